import GearbusBusHost
import GearbusGateway

await ServiceDefinition.gateway.run()
