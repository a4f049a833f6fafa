import GearbusInkWork
import GearbusServiceHost
import GearbusSmoothing

OneCall.answerIfAsked()
await ServiceDefinition.smoothing.run()
