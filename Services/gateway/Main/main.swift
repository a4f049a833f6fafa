import GearbusGateway
import GearbusServiceHost

await ServiceDefinition.gateway.run()
