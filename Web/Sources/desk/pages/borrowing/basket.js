// The dates and gear of a booking that has not been made yet. They outlast a reload.
import { link } from "../../data/api.js";
import { account } from "../../data/session.js";
import { setting } from "../../data/storage.js";
import { h } from "../../ui/dom.js";
import { moment } from "../../ui/fields.js";
import { addDays, DAY, nextOpen, now, onClock, wall } from "../../values/time.js";

/** @typedef {{owner: string, from: string, to: string, counts: Record<string, number>}} Basket */

const saved = setting("basket", /** @type {Basket | null} */ (null));

/** @returns {Basket} */
export function basket() {
  const [owner, old] = [`${account().id} ${link.room}`, saved.get()];
  if (old?.owner === owner) return old;
  const from = nextOpen(`${addDays(wall(now()), 1).slice(0, 10)}T10:00`);
  return { owner, from, to: nextOpen(addDays(from, 1)), counts: {} };
}

export const emptyBasket = () => saved.set(null);
export const basketLines = () =>
  Object.entries(basket().counts)
    .filter(([, quantity]) => quantity > 0)
    .map(([model, quantity]) => ({ model, quantity }));

/**
 * @param {string} model
 * @param {number} quantity
 */
export const setCount = (model, quantity) =>
  saved.set({ ...basket(), counts: { ...basket().counts, [model]: quantity } });

/** @param {{from: string, to: string}} period */
export const setPeriod = (period) => saved.set({ ...basket(), ...period });

/**
 * The two dates. Moving the first past the second takes that along.
 * @param {() => void} changed
 */
export function dates(changed) {
  const [from, to] = [
    moment("Collect", "datetime-local", basket().from),
    moment("Bring back", "datetime-local", basket().to),
  ];
  return h("div.filters.dates", from.node, to.node, {
    onchange() {
      const [start, old] = [from.read(), basket()];
      let end = to.read();
      // A year that is half typed is a date too.
      if (!start || !end || start < "2000" || end < "2000") return;
      if (end <= start && start !== old.from) {
        end = addDays(start, Math.max(DAY / 24, onClock(old.to) - onClock(old.from)) / DAY);
        /** @type {HTMLInputElement} */ (to.node.querySelector("input")).value = end;
      }
      setPeriod({ from: start, to: end });
      changed();
    },
  });
}
