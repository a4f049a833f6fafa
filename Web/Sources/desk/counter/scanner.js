// A keyboard-style scanner, wherever the focus is. Outside a field, all that is typed before Enter is
// a code. Within one, only what comes faster than fingers can type, and the field is put back as it was.
import { showError } from "../ui/parts.js";

const BURST_GAP_MS = 40;
const GIVE_UP_MS = 1500;

/** @type {{take: (code: string) => unknown, scope?: Element}[]} */
const handlers = [];
/** @type {{code: string, start: number, last: number, field?: HTMLInputElement, before: string} | undefined} */
let typed;
/** Codes are dealt with one after the other, however fast they come. */
let queue = Promise.resolve();

/**
 * The latest to ask gets the codes. While a dialog is open, only one whose `scope` is in it does.
 * @param {(code: string) => unknown} take
 * @param {AbortSignal} [signal]
 * @param {Element} [scope]
 */
export function onScan(take, signal, scope) {
  if (signal?.aborted) return;
  const handler = { take, scope };
  handlers.push(handler);
  signal?.addEventListener("abort", () => handlers.splice(handlers.indexOf(handler), 1));
}

function currentHandler() {
  const dialog = [...document.querySelectorAll("dialog[open]")].pop();
  return handlers.filter(({ scope }) => !dialog || (scope && dialog.contains(scope))).pop();
}

/** @param {string} code */
export function deliver(code) {
  queue = queue
    .then(async () => {
      await currentHandler()?.take(code.trim());
    })
    .catch(showError);
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const { key, target, timeStamp } = event;
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  const isField = target instanceof Element && target.matches("input:not([type=checkbox]), select, textarea");
  const field = isField ? /** @type {HTMLInputElement} */ (target) : undefined;
  // A password manager types as fast as a scanner, and some fields are there to be scanned into.
  if (
    !key ||
    isShortcut ||
    event.repeat ||
    !currentHandler() ||
    field?.matches("[type=password], .takes-scans")
  )
    return;
  if (typed && (typed.field !== field || timeStamp - typed.last > (field ? 5 * BURST_GAP_MS : GIVE_UP_MS)))
    typed = undefined;
  if (key.length === 1 && (typed || key !== " ")) {
    typed = typed ?? { code: "", start: timeStamp, last: timeStamp, field, before: field?.value ?? "" };
    typed.code = typed.code + key;
    typed.last = timeStamp;
    if (!field) event.preventDefault();
  } else if ((key === "Enter" || key === "Tab") && typed) {
    const { code, start, before } = typed;
    typed = undefined;
    const isBurst = code.length >= 3 && timeStamp - start < code.length * BURST_GAP_MS;
    if (!isBurst && (field || key === "Tab")) return;
    event.preventDefault();
    event.stopPropagation();
    if (field && field.value !== before) {
      field.value = before;
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
    }
    deliver(code);
  } else if (!["Shift", "Alt", "AltGraph", "Control", "CapsLock", "Dead"].includes(key)) {
    typed = undefined;
  }
}

addEventListener("keydown", onKeyDown, true);
