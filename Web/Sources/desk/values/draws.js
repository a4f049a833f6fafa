// What can be told from a draw itself.
import { gearOf } from "./bookings.js";
import { addHours } from "./clock.js";
import { lastOpen, now, wall } from "./time.js";

/** @param {Draw} draw */
export const isUndecided = (draw) => ["scheduled", "open", "closed"].includes(draw.status);

/**
 * Whether the draw is why its gear shows as not free for a period.
 * @param {Draw} draw
 * @param {{from: string, to: string}} period On the room's clock.
 */
export const holdsBack = (draw, { from, to }) =>
  isUndecided(draw) && Date.parse(draw.from) > now() && wall(draw.from) < to && from < wall(draw.to);

/**
 * Whether the draw has a model, or a part of a kit.
 * @param {Draw} draw
 * @param {Model} model
 */
export const isDrawn = (draw, model) =>
  [model.id, ...model.contents.map((part) => part.model)].some((id) => draw.models.includes(id));

/**
 * The latest end of a wish, on the room's clock.
 * @param {Draw} draw
 * @param {string} from
 * @param {{longestLoanHours?: number | null}[]} limits The room, and the rules for the gear.
 */
export function latestEnd(draw, from, limits) {
  const ends = limits.flatMap(({ longestLoanHours: hours }) => (hours ? addHours(from, hours) : []));
  return lastOpen(from, [wall(draw.to), ...ends].sort()[0]);
}

/**
 * By the rank of each wish, the entry of the waiting list that it became. That is one with its first choice.
 * @param {DrawEntry} entry
 * @param {WaitlistEntry[]} waiting The entrant's.
 */
export function placesOfWishes({ draw, wishes, outcomes, adjustments }, waiting) {
  const left = new Set(waiting.filter((each) => each.draw === draw));
  return wishes.map(({ choices: [first] }, rank) => {
    const isRefused = adjustments?.some(({ wish, kind }) => wish === rank && kind !== "first");
    if (isRefused || typeof outcomes?.[rank]?.choice === "number") return undefined;
    const place = [...left].find(
      (each) => each.from === first.from && each.to === first.to && gearOf(each) === gearOf(first),
    );
    if (place) left.delete(place);
    return place;
  });
}
