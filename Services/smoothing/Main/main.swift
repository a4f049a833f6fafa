import GearbusServiceHost
import GearbusSmoothing

await ServiceDefinition.smoothing.run()
