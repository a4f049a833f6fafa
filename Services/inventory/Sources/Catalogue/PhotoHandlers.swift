import Foundation
import GearbusDatabase

struct PhotoHandlers {
  let modelStore: ModelStore
  let unitStore: UnitStore
  let photoStore: PhotoStore
  let modelHandlers: ModelHandlers

  func add(_ request: AddPhoto, attachments: [Data]) throws -> GearModel {
    let before = try modelStore.find(request.model, field: "model")
    var model = before
    model.photos = try photoStore.adding(attachments, to: model.photos, of: model.name.quoted)
    return try modelStore.save(model, replacing: before)
  }

  func photo(_ request: GetPhoto) throws -> Response<StoredFile> {
    let model = try modelHandlers.list(ListModels(id: request.model)).items.first.orNotFound(
      "model", "names no model")
    return try photoStore.photo(request.photo, among: model.photos, of: model.name.quoted)
  }

  func photo(_ request: GetUnitPhoto) throws -> Response<StoredFile> {
    let unit = try unitStore.find(request.unit, field: "unit")
    return try photoStore.photo(request.photo, among: unit.photos ?? [], of: unit.tag)
  }
}
