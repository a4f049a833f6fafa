// As much of IndexedDB as the desk uses, in memory.

/** Each store's records by their keys. While `isFull`, a transaction that writes is aborted. */
export const disk = { copy: new Map(), outbox: new Map(), isFull: false };
let lastKey = 100;

function transaction(name, mode) {
  const isAborted = disk.isFull && mode === "readwrite";
  const records = isAborted ? new Map() : disk[name];
  const store = {
    get: (key) => ({ result: structuredClone(records.get(key)) }),
    getAll: () => ({
      result: [...records].sort(([a], [b]) => a - b).map(([, value]) => structuredClone(value)),
    }),
    delete: (key) => ({ result: void records.delete(key) }),
    clear: () => ({ result: records.clear() }),
    put(value, key = value.order ?? ++lastKey) {
      records.set(key, structuredClone(name === "outbox" ? { ...value, order: key } : value));
      return { result: key };
    },
  };
  const running = { objectStore: () => store, error: new Error("The disk is full.") };
  setImmediate(() => (isAborted ? running.onabort() : running.oncomplete()));
  return running;
}

globalThis.indexedDB = {
  open() {
    const opening = { result: { transaction } };
    setImmediate(() => opening.onsuccess());
    return opening;
  },
};
