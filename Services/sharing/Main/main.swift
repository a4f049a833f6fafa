import GearbusServiceHost
import GearbusSharing

await ServiceDefinition.sharing.run()
