import GearbusBusHost

/// Keeps values that are costly to work out from the tables, and tells each use what has changed since.
///
/// It goes by the change feed, so it is right across replicas and restores. A value that reflects
/// writes which are not committed yet is seen by others only once they are.
package final class FeedCache<Key: Hashable & Sendable, Value: Sendable>: Sendable {
  /// What has changed since a value was kept. A thing may be named although the value has its change.
  package struct News {
    /// The ids of each kind of thing.
    package fileprivate(set) var ids: [String: Set<String>] = [:]
  }

  private struct Entry {
    var value: Value
    /// The value has all changes up to this one.
    var mark: FeedMark?
    /// It may have some later ones, up to this one.
    var limit: FeedMark?
    var size: Int
    var usedAt = MonotonicTime.now
  }

  private struct Draft: Commit.Draft {
    let cache: FeedCache
    let key: Key
    var entry: Entry
    /// How many of the commit's changes the value has.
    let changeCount: Int

    func publish(endingAt last: FeedMark?) {
      var entry = entry
      entry.limit = last
      cache.keep(entry, for: key)
    }
  }

  private struct DraftKey: Hashable {
    let cache: ObjectIdentifier
    let key: Key
  }

  private struct Contents {
    var entries: [Key: Entry] = [:]
    var size = 0
  }

  private let sizes: ClosedRange<Int>
  private let size: @Sendable (Value) -> Int
  private let kept = Locked(Contents())

  /// A value below the least of `sizes` is not worth keeping. All together stay within the most.
  package init(keeping sizes: ClosedRange<Int>, size: @escaping @Sendable (Value) -> Int) {
    self.sizes = sizes
    self.size = size
  }

  /// The value as of this transaction. `update` is given a kept one with the news of its `room`, or
  /// nil if there is none, and gives the value as it is now. By taking the kept one it saves a copy.
  package func value(
    for key: Key, inRoom room: String, in transaction: Transaction,
    update: (inout Value?, News) throws -> Value
  ) throws -> Value {
    let commit = transaction.commit
    let draftKey = DraftKey(cache: ObjectIdentifier(self), key: key)
    var news = News()
    var old: Value?
    var mark: FeedMark?
    var known = 0
    // The draft is taken out, so that its value can change in place.
    if let draft = commit.drafts.removeValue(forKey: draftKey) as? Draft {
      old = draft.entry.value
      mark = draft.entry.mark
      known = draft.changeCount
    } else if let kept = kept.withLock({ $0.entries[key] }),
      let latest = try read(&news, inRoom: room, after: kept, in: transaction)
    {
      old = kept.value
      mark = latest
    }
    if old != nil {
      for change in commit.changes[known...] where change.room == room {
        news.ids[change.kind, default: []].insert(change.id)
      }
    }
    let value = try update(&old, news)
    var entry = Entry(value: value, mark: mark, size: size(value))
    guard entry.size >= sizes.lowerBound else { return value }
    entry.mark =
      try mark
      ?? transaction.first(
        "SELECT * FROM gearbus_changes ORDER BY position DESC LIMIT 1", FeedMark.init(row:))
    commit.drafts[draftKey] = Draft(
      cache: self, key: key, entry: entry, changeCount: commit.changes.count)
    if commit.changes.isEmpty { keep(entry, for: key) }
    return value
  }

  /// Gives the feed's last row, or nil if it is quicker or safer to start afresh.
  private func read(
    _ news: inout News, inRoom room: String, after kept: Entry, in transaction: Transaction
  ) throws -> FeedMark? {
    guard let mark = kept.mark else { return nil }
    let limit = kept.limit ?? mark
    let most = kept.size / 4 + 4
    let rows = try transaction.rows(
      """
      SELECT * FROM gearbus_changes WHERE position >= \(mark.position) AND (room = \(room)
        OR position IN (\(mark.position), \(limit.position), (SELECT MAX(position) FROM gearbus_changes)))
      ORDER BY position LIMIT \(most)
      """
    ) { try (mark: FeedMark(row: $0), kind: $0["kind"] as String, room: $0["room"] as String?) }
    guard rows.first?.mark == mark, rows.contains(where: { $0.mark == limit }), rows.count < most
    else { return nil }
    for row in rows.dropFirst() where row.room == room {
      news.ids[row.kind, default: []].insert(row.mark.id)
    }
    return rows.last?.mark
  }

  private func keep(_ entry: Entry, for key: Key) {
    guard entry.mark != nil else { return }
    kept.withLock { kept in
      kept.size += entry.size - (kept.entries.updateValue(entry, forKey: key)?.size ?? 0)
      guard kept.size > sizes.upperBound else { return }
      // A tenth more goes than has to, so that this sorting is rare.
      for (other, old) in kept.entries.sorted(by: { $0.value.usedAt < $1.value.usedAt })
      where kept.size > sizes.upperBound / 10 * 9 && other != key {
        kept.size -= old.size
        kept.entries[other] = nil
      }
    }
  }
}
