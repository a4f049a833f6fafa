// What the desk keeps in the browser: small settings, and a database for the copy and the outbox.

/**
 * A JSON value under a name. Where the browser refuses to keep it, it lasts as long as the page.
 * @template Value
 * @param {string} name
 * @param {Value} standard
 * @param {"localStorage" | "sessionStorage"} [place] The second is one tab's own.
 */
export function setting(name, standard, place = "localStorage") {
  const key = `gearbus.${name}`;
  /** @type {Value | undefined} */
  let unsaved;
  return {
    key,
    /** @returns {Value} */
    get() {
      try {
        return unsaved ?? JSON.parse(window[place].getItem(key) ?? JSON.stringify(standard));
      } catch (error) {
        return standard;
      }
    },
    /** @param {Value} value */
    set(value) {
      try {
        unsaved = undefined;
        if (value === null) window[place].removeItem(key);
        else window[place].setItem(key, JSON.stringify(value));
      } catch (error) {
        unsaved = value;
      }
    },
  };
}

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("gearbus", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("copy");
      opening.result.createObjectStore("outbox", { keyPath: "order", autoIncrement: true });
    };
    opening.onsuccess = () => {
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * Runs one transaction, and gives the result of the request that `work` returns once it is on disk.
 * @param {"copy" | "outbox"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} work
 * @returns {Promise<any>}
 */
export async function transact(name, mode, work) {
  /** @param {IDBDatabase} database */
  const begin = (database) =>
    /** @type {IDBTransaction} */ (
      Reflect.apply(database.transaction, database, [
        name,
        mode,
        { durability: name === "outbox" ? "strict" : "relaxed" },
      ])
    );
  // A browser may close the connection of a page that has been in the background.
  const transaction = await (opened = opened ?? open())
    .then(begin)
    .catch(() => (opened = open()).then(begin));
  const request = work(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}
