// A booking's lines grow, and one model takes the place of another.
import { countAt, isWaiting, WAITING } from "./pieces.js";
import { ratesOf } from "./prices.js";

/** @typedef {import("./pieces.js").Editable} Editable */
/** @typedef {import("./pieces.js").Facts} Facts */

/**
 * Adds to a model's line and to those of its parts. A price that staff set no longer holds for them.
 * @param {Editable} booking
 * @param {string} model
 * @param {number} quantity
 * @param {Facts} facts
 */
export function grow(booking, model, quantity, facts) {
  const own =
    booking.lines.find((line) => !line.partOf && line.model === model) ?? addLine(booking, model, facts);
  for (const line of booking.lines.filter((each) => each === own || each.partOf === own.id)) {
    const more = quantity * (line.terms.perKit ?? 1);
    if (more === 0) continue;
    line.pieces.push({ quantity: more, stage: "held", pinned: false });
    line.quantity += more;
    line.terms = { ...line.terms, amount: null };
  }
}

/**
 * Appends a line without pieces, and for a kit those of its parts.
 * @param {Editable} booking
 * @param {string} id
 * @param {Facts} facts
 */
function addLine(booking, id, facts) {
  const line = newLine(booking, id, facts);
  booking.lines.push(line);
  for (const part of facts.models.get(id)?.contents ?? [])
    booking.lines.push(newLine(booking, part.model, facts, { kit: line, perKit: part.quantity }));
  return line;
}

/**
 * @param {Editable} booking
 * @param {string} id
 * @param {Facts} facts
 * @param {{kit: Editable["lines"][number], perKit: number}} [within]
 * @returns {Editable["lines"][number]}
 */
function newLine(booking, id, facts, within) {
  // The copy has no archived model, nor one that was made since it last heard from the room.
  const model = facts.models.get(id);
  return {
    id: Math.max(0, ...booking.lines.map((each) => each.id)) + 1,
    model: id,
    kind: model?.kind ?? "tagged",
    name: model?.name ?? "Gear",
    partOf: within?.kit.id,
    quantity: 0,
    pieces: [],
    amount: 0,
    terms: { ...(model && ratesOf(model, within?.kit.terms, facts)), perKit: within?.perKit, pooled: true },
  };
}

/**
 * How many more of a model wait than have been scanned.
 * @param {Booking} booking
 * @param {string | null | undefined} model
 * @param {Tagged[]} units
 */
function lacking(booking, model, units) {
  const lines = booking.lines.filter((line) => line.model === model);
  return countAt(lines, ...WAITING) - units.filter((unit) => unit.model === model).length;
}

/**
 * The models that still wait for a unit, and so could give way to another.
 * @param {Editable} booking
 * @param {Tagged[]} units
 */
export function unscannedOn(booking, units) {
  /** @param {Line} line */
  const spare = (line) => Math.min(countAt([line], ...WAITING), lacking(booking, line.model, units));
  /** @param {Line} kit */
  const hasAllParts = (kit) =>
    booking.lines.every(
      (part) => part.partOf !== kit.id || part.kind !== "tagged" || spare(part) >= (part.terms.perKit ?? 1),
    );
  const lines = booking.lines.filter(
    (line) => (line.kind === "tagged" || (line.kind === "kit" && hasAllParts(line))) && spare(line) > 0,
  );
  return [...new Set(lines.flatMap((line) => line.model ?? []))];
}

/**
 * Takes one piece of a model off the booking, and makes a place for a scanned unit. What stands in for a
 * kit's part is a part of that kit. False if the unit has a place, or the model needs no unit any more.
 * @param {Editable} booking
 * @param {{tag: string, insteadOf: string}} wanted
 * @param {Tagged[]} units
 * @param {Facts} facts
 */
export function substitute(booking, { tag, insteadOf }, units, facts) {
  const unit = units.find((each) => each.tag === tag);
  if (!unit || lacking(booking, unit.model, units) >= 0 || !unscannedOn(booking, units).includes(insteadOf))
    return false;
  const own = booking.lines.filter((line) => line.model === insteadOf && line.pieces.some(isWaiting));
  const old = own.find((line) => !line.partOf === !unit.packedIn) ?? own[0];
  const share = old.quantity === 1 ? (old.terms.perKit ?? 1) : 0;
  for (const line of booking.lines.filter((each) => each === old || each.partOf === old.id))
    dropWaiting(line, line === old ? 1 : (line.terms.perKit ?? 1), units);
  const kit = booking.lines.find((line) => line.id === old.partOf);
  if (kit && facts.models.get(unit.model)?.kind !== "kit") {
    const parts = booking.lines.filter((line) => line.partOf === kit.id);
    const part =
      parts.find((line) => line.model === unit.model) ??
      newLine(booking, unit.model, facts, { kit, perKit: 0 });
    if (!parts.includes(part))
      booking.lines.splice(booking.lines.indexOf(parts[parts.length - 1]) + 1, 0, part);
    part.pieces.push({ quantity: 1, stage: "held", pinned: false });
    part.quantity += 1;
    part.terms = { ...part.terms, amount: null, perKit: (part.terms.perKit ?? 0) + share };
  } else {
    grow(booking, unit.model, 1, facts);
  }
  const emptied = booking.lines.filter((line) => line.pieces.length === 0).map((line) => line.id);
  booking.lines = booking.lines.filter(
    (line) => !emptied.includes(line.id) && !emptied.includes(line.partOf ?? 0),
  );
  return true;
}

/**
 * Pieces whose unit is not chosen yet go first.
 * @param {Editable["lines"][number]} line
 * @param {number} count
 * @param {Tagged[]} spared
 */
function dropWaiting(line, count, spared) {
  const waiting = line.pieces.filter(
    (piece) => isWaiting(piece) && !spared.some((unit) => unit.id === piece.unit),
  );
  let left = count;
  for (const piece of [...waiting.filter((each) => !each.unit), ...waiting.filter((each) => each.unit)]) {
    const dropped = Math.min(left, piece.quantity);
    piece.quantity -= dropped;
    line.quantity -= dropped;
    left -= dropped;
  }
  line.pieces = line.pieces.filter((piece) => piece.quantity > 0);
  if (left < count) line.terms = { ...line.terms, amount: null };
}
