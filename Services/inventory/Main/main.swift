import GearbusInventory
import GearbusServiceHost

await ServiceDefinition.inventory.run()
