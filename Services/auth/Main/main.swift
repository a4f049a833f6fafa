import GearbusAuth
import GearbusServiceHost

await ServiceDefinition.auth.run()
