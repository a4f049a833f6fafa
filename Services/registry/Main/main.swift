import GearbusBusHost
import GearbusRegistry

await ServiceDefinition.registry.run()
