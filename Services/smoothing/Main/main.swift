import GearbusBusHost
import GearbusInkWork
import GearbusSmoothing

OneCall.answerIfAsked()
await ServiceDefinition.smoothing.run()
