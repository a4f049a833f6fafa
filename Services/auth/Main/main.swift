import GearbusAuth
import GearbusBusHost

await ServiceDefinition.auth.run()
