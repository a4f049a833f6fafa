import GearbusBusHost
import GearbusSharing

await ServiceDefinition.sharing.run()
