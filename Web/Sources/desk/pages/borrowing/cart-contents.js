// The dates and gear of a booking that has not been made yet. They outlast a reload.
import { connection } from "../../data/api.js";
import { account } from "../../data/session.js";
import { setting } from "../../data/storage.js";
import { addDays } from "../../values/clock.js";
import { nextOpen, now, wall } from "../../values/time.js";

/** @typedef {{owner: string, from: string, to: string, counts: Record<string, number>, lesson?: string}} Cart */

const saved = setting("basket", /** @type {Cart | null} */ (null));

/** @returns {Cart} */
export function cartContents() {
  const owner = `${account().id} ${connection.room}`;
  const old = saved.get();
  if (old?.owner === owner) return old;
  const from = nextOpen(`${addDays(wall(now()), 1).slice(0, 10)}T10:00`);
  return { owner, from, to: nextOpen(addDays(from, 1)), counts: {} };
}

export const emptyCart = () => saved.set(null);
export const cartLines = () =>
  Object.entries(cartContents().counts)
    .filter(([, quantity]) => quantity > 0)
    .map(([model, quantity]) => ({ model, quantity }));

/**
 * @param {string} model
 * @param {number} quantity
 */
export const setCount = (model, quantity) =>
  saved.set({ ...cartContents(), counts: { ...cartContents().counts, [model]: quantity } });

/** @param {string} [lesson] The class for whose lesson the gear is. */
export const setLesson = (lesson) => saved.set({ ...cartContents(), lesson });

/** @param {{from: string, to: string}} period */
export const setPeriod = (period) => saved.set({ ...cartContents(), ...period });
