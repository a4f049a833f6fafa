import Foundation
import GearbusServiceHost

extension ServiceDefinition {
  /// Pen strokes into curves. It stores nothing.
  package static let smoothing = ServiceDefinition("smoothing", version: gearbusVersion) {
    service in
    let lane = Lane("smoothing", width: ProcessInfo.processInfo.activeProcessorCount)
    service.handle(Smooth.self) { request, _ in try await lane.run { request.perform() } }
  }
}
