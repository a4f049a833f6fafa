// What can be told from a draw itself.
import { now, wall } from "./time.js";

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
