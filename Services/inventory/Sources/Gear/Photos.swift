import Foundation
import GearbusDatabase

extension Ledger {
  func addPhoto(_ request: AddPhoto, attachments: [Data]) throws -> GearModel {
    guard attachments.count == 1, let picture = attachments.first else {
      throw ServiceError(.invalid, "inventory.addPhoto needs the picture as its one attachment.")
    }
    guard picture.count <= AddPhoto.byteLimit else {
      throw ServiceError(
        .tooLarge, "The picture has \(picture.count) bytes, and may have \(AddPhoto.byteLimit).")
    }
    guard let format = Self.format(of: picture) else {
      throw ServiceError(.invalid, "The picture must be a JPEG, PNG, WebP or GIF file.")
    }
    let before = try find(GearModel.self, request.model, field: "model")
    guard before.photos.count < AddPhoto.countLimit else {
      throw ServiceError(
        .conflict,
        "\(before.name.quoted) has \(before.photos.count) photos, which is the most that a model may have."
      )
    }
    var model = before
    model.photos.append(
      try transaction.files.store(picture, named: "photo.\(format)", contentType: "image/\(format)")
        .id)
    return try save(model, replacing: before)
  }

  func photo(_ request: GetPhoto) throws -> Response<StoredFile> {
    let model = try listModels(ListModels(id: request.model)).items.first.orNotFound(
      "model", "names no model")
    let id = try model.photos.first { $0 == request.photo ?? $0 }.orNotFound(
      "photo", "names no photo of \(model.name.quoted)")
    return try Response(
      transaction.files.find(id), attachments: [transaction.files.contents(of: id)])
  }

  /// Deletes the photos that are not among these.
  func keepPhotos(_ kept: [StoredFile.ID]?, of model: inout GearModel) throws {
    guard let kept else { return }
    for (index, id) in kept.enumerated() where !model.photos.contains(id) {
      throw ServiceError(
        .notFound, field: "photos[\(index)]", "names no photo of \(model.name.quoted)")
    }
    for id in model.photos where !kept.contains(id) { try transaction.files.delete(id) }
    model.photos = kept.withoutRepeats
  }

  /// By the file's first bytes, so that nothing which a browser would run passes for a picture.
  private static func format(of picture: Data) -> String? {
    if picture.starts(with: [0xFF, 0xD8, 0xFF]) { return "jpeg" }
    if picture.starts(with: [0x89] + "PNG\r\n".utf8) { return "png" }
    if picture.starts(with: "GIF8".utf8) { return "gif" }
    return picture.starts(with: "RIFF".utf8) && picture.dropFirst(8).starts(with: "WEBP".utf8)
      ? "webp" : nil
  }
}
