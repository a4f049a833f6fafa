// The globals that the desk's modules expect of a browser. A test imports this before any of them.
import { File } from "node:buffer";
import { webcrypto } from "node:crypto";
import "./clock.js";
import "./indexed-db.js";

class Storage extends Map {
  getItem(key) {
    return this.get(key) ?? null;
  }
  setItem(key, value) {
    if (this.isFull) throw new Error("The storage is full.");
    this.set(key, value);
  }
  removeItem(key) {
    this.delete(key);
  }
}

const listeners = [];

/** Calls the window's listeners. */
export function dispatch(type, event = {}) {
  for (const each of listeners) if (each.type === type) each.listener(event);
}

const globals = {
  window: globalThis,
  addEventListener: (type, listener) => listeners.push({ type, listener }),
  document: Object.assign(new EventTarget(), { hidden: false, querySelectorAll: () => [] }),
  location: { replace: (address) => (location.href = address) },
  history: { replaceState: (state, title, address) => (location.hash = address) },
  localStorage: new Storage(),
  sessionStorage: new Storage(),
  isSecureContext: true,
  crypto: webcrypto,
  File,
  Element: class extends EventTarget {},
  BroadcastChannel: class {
    postMessage() {}
  },
};
for (const [name, value] of Object.entries(globals))
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
