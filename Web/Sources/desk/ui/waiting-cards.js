// Cards on Today that are read from the room, and are there only while they have rows.
import { connection, Failure } from "../data/api.js";
import { h } from "./dom.js";
import { live } from "./live.js";
import { badge, card } from "./parts.js";

/**
 * @param {string} title
 * @param {Child[]} rows
 * @param {{count?: string, more?: Child}} options For a card that shows only the first of its rows.
 */
export const waitingCard = (title, rows, { count = String(rows.length), more } = {}) =>
  rows.length > 0 && card([title, " ", badge(count, "warn")], [h("ul.rows", rows), more]);

/**
 * It shows nothing until the room has answered, nor while the room is away.
 * @param {AbortSignal} signal
 * @param {string[]} kinds
 * @param {(again: () => Promise<void>) => Promise<Child>} draw
 */
export function whileConnected(signal, kinds, draw) {
  const node = live(signal, [...kinds, "connection"], async (again) => {
    if (!connection.isUp) return null;
    try {
      return await draw(again);
    } catch (error) {
      if (error instanceof Failure && error.isUnanswered) return null;
      throw error;
    }
  });
  node.replaceChildren();
  return node;
}
