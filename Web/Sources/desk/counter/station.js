// What every scanning page has: a box to type in, the camera, and a line for each result.
import { all, call, Failure, link } from "../data/api.js";
import { copy, keep, modelName, relist, tagged, unitTagged } from "../data/copy.js";
import { announce } from "../data/events.js";
import { fill, h } from "../ui/dom.js";
import { finder, matching } from "../ui/finder.js";
import { icon } from "../ui/icons.js";
import { stacked } from "../ui/parts.js";
import { matchKey } from "../values/text.js";
import { camera } from "./camera.js";
import { deliver, onScan } from "./scanner.js";
import { play } from "./sound.js";

/** @typedef {{tone: "good" | "warn" | "bad", title: string, detail?: Child, actions?: Child}} Result */

const LINES_KEPT = 500;

/** @param {string} code */
function known(code) {
  const unit = unitTagged(code);
  const key = matchKey(code);
  return {
    unit,
    person: unit
      ? undefined
      : [...copy.person.values()].find((each) => each.number && matchKey(each.number) === key),
  };
}

/**
 * Which unit or person a code is. Until the copy is whole, the room is asked.
 * @param {string} code
 */
export async function identify(code) {
  await copy.loading;
  if (copy.cursor || !link.isUp) return known(code);
  const { unit, person } = await call("inventory.lookUp", { code }, { timeout: 4000 }).catch((error) => {
    if (error instanceof Failure && (error.status === "not-found" || error.isUnanswered))
      return { unit: null, person: null };
    throw error;
  });
  if (person) keep("person", person.id, person);
  if (unit) {
    const [packed, holders] = await Promise.all([
      all("inventory.listUnits", { packedIn: unit.id }),
      unit.booking ? all("inventory.listBookings", { id: unit.booking }) : [],
    ]);
    for (const each of [unit, ...packed]) keep("unit", each.id, tagged(each));
    for (const booking of holders) keep("booking", booking.id, booking);
    if (!copy.has.has("model")) await relist("model");
  }
  if (!copy.has.has("booking")) await relist("booking");
  announce("copy");
  return known(code);
}

/**
 * Units to choose in place of scanning them.
 * @param {string} text
 * @param {(unit: Tagged) => boolean} [isWanted]
 * @returns {import("../ui/finder.js").Found[]}
 */
export function findUnits(text, isWanted) {
  return matching(copy.unit.values(), text, (unit) => [unit.tag, modelName(unit.model)], isWanted).map(
    (unit) => ({ title: unit.tag, detail: modelName(unit.model), choose: () => deliver(unit.tag) }),
  );
}

/**
 * @param {AbortSignal} signal
 * @param {object} options
 * @param {string} options.prompt
 * @param {(text: string) => import("../ui/finder.js").Found[]} options.search
 * @param {(code: string) => unknown} options.take
 */
export function station(signal, { prompt, search, take }) {
  onScan(take, signal);
  const { toggle, picture } = camera(signal);
  const box = finder(prompt, search, (text) => {
    const { unit, person } = known(text);
    const isCode = Boolean(unit || person) || search(text).length === 0;
    if (isCode) deliver(text);
    return isCode;
  });
  const log = h("ol.results", { "aria-label": "Scans, the latest first", "aria-live": "polite" });

  /**
   * Adds a line, and gives the way to change it once more is known.
   * @param {Result} first
   */
  function report(first) {
    const line = h("li");
    let heard = "";
    /** @param {Result} result */
    const show = ({ tone, title, detail, actions }) => {
      line.className = tone;
      fill(
        line,
        icon(tone === "good" ? "check" : tone === "warn" ? "warning" : "cross"),
        h("div.grow", stacked(h("strong", title), detail)),
        actions && h("div.actions", actions),
      );
      if (tone !== heard) play(tone);
      heard = tone;
    };
    show(first);
    log.prepend(line);
    log.children[LINES_KEPT]?.remove();
    return show;
  }
  return { bar: h("div", h("div.scan-bar", box, toggle), picture), log, report };
}

/**
 * @param {string} code
 * @returns {Result}
 */
export function unknown(code) {
  return {
    tone: "bad",
    title: `${code} is not known`,
    detail: "It is neither a tag nor a person's number in this room.",
  };
}
