import GearbusBusHost
import GearbusInventory

await ServiceDefinition.inventory.run()
