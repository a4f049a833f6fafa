// The idempotency keys of calls that have had no answer, so that asking the same again does not do it
// twice. They outlast a reload of the tab, even one in mid-call.
import { randomId } from "../values/text.js";
import { setting } from "./storage.js";

/** @typedef {{name: string, key: string, at: number, isUnderWay?: boolean, isPrivate?: boolean}} OpenCall */

/** After this long, the same request is taken to be meant a second time. */
const KEPT_MS = 30 * 60000;
/** Secrets stay out of the browser's storage, and a step at the counter has an id of its own. */
const UNSTORED = /password|pin|badge|code|secret|token|occasion/i;

const saved = setting("openCalls", /** @type {OpenCall[] | null} */ (null), "sessionStorage");
let open = saved.get() ?? [];

/** @param {OpenCall[]} calls */
function keep(calls) {
  open = calls.filter((each) => each.isUnderWay || Date.now() - each.at < KEPT_MS);
  saved.set(open.filter((each) => !each.isPrivate).map(({ name, key, at }) => ({ name, key, at })));
}

export const forgetCalls = () => keep([]);

/**
 * @param {string} name The same for calls that ask the same.
 * @param {object} fields
 */
export function beginCall(name, fields) {
  const earlier = open.find(
    (each) => each.name === name && !each.isUnderWay && Date.now() - each.at < KEPT_MS,
  );
  const isPrivate = Object.keys(fields).some((field) => UNSTORED.test(field));
  const own = { name, key: earlier?.key ?? randomId(), at: Date.now(), isUnderWay: true, isPrivate };
  keep([...open.filter((each) => each !== earlier), own]);
  /** @param {boolean} isInDoubt Whether it may have been done without an answer saying so. */
  const end = (isInDoubt) => {
    Object.assign(own, { isUnderWay: false, at: Date.now() });
    keep(open.filter((each) => isInDoubt || each !== own));
  };
  return { key: own.key, isRepeat: Boolean(earlier), end };
}
