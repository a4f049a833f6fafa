import GearbusRegistry
import GearbusServiceHost

await ServiceDefinition.registry.run()
