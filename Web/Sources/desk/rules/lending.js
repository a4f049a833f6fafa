// Gear leaves the room.
import { MINUTE, momentIn } from "../values/clock.js";
import { matchKey } from "../values/text.js";
import { grow, substitute, unscannedOn } from "./lines.js";
import {
  closeUnpooled,
  countAt,
  hasCrossedDesk,
  isLendable,
  isWaiting,
  moveStock,
  piecesOf,
  WAITING,
  withStatus,
} from "./pieces.js";
import { editable, priced, reading, startedDays } from "./prices.js";

/** @typedef {import("./pieces.js").Count} Count */
/** @typedef {import("./pieces.js").Editable} Editable */
/** @typedef {import("./pieces.js").Facts} Facts */
/** @typedef {{tag: string, insteadOf: string}} Substitute */

/**
 * The scanned units, and with each kit's case those in it that can be lent.
 * @param {Tagged[]} scanned
 * @param {(id: string) => Tagged[]} shelvedIn The units of a case that are not out.
 */
export function withPacked(scanned, shelvedIn) {
  /** @param {Tagged} a @param {Tagged} b */
  const byTag = (a, b) => (matchKey(a.tag) < matchKey(b.tag) ? -1 : 1);
  return [
    ...new Set([...scanned, ...scanned.flatMap((unit) => shelvedIn(unit.id).filter(isLendable).sort(byTag))]),
  ];
}

/**
 * A walk-up loan of these units and counts, before it is handed over, and how many of each model its
 * units added. It has no id or number yet.
 * @param {string | null} due A wall time, or null for a loan without an end.
 * @param {Tagged[]} units
 * @param {Count[]} counts On top of those that its kits hold.
 * @param {Facts} facts
 */
export function walkUp(due, units, counts, facts) {
  const { id: room, timeZone, currency, taxPercent, depositCap } = facts.room;
  const from = facts.at - (facts.at % MINUTE);
  const to = due ? momentIn(timeZone, due) : null;
  /** @type {Editable} */
  const booking = {
    ...{ id: "", number: 0, version: 0, room, person: "", personName: "" },
    ...{ status: "confirmed", overdue: false, atRisk: false, lines: [] },
    ...{
      subtotal: 0,
      discount: 0,
      tax: 0,
      total: 0,
      deposit: 0,
      currency,
      taxPercent,
      terms: { depositCap },
    },
    ...{ depositHeld: 0, fees: 0, accruingFee: 0, paid: 0, balance: 0 },
    from: new Date(from).toISOString(),
    to: to === null ? null : new Date(to).toISOString(),
    chargedDays: to === null ? 0 : startedDays(reading(facts.room, to) - reading(facts.room, from)),
  };
  const added = makePlaces(booking, units, [], facts);
  for (const { model, quantity } of counts) grow(booking, model, quantity, facts);
  return { booking: priced(booking), added };
}

/**
 * The booking with a place for each of these units and counts. Also gives the substitutes that could be
 * made, how many of each model it lacked besides, and the models that still wait for a unit.
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {{counts?: Count[], substitutes?: Substitute[] | null}} request
 * @param {Facts} facts
 * @returns {{booking: Booking, substitutes: Substitute[], added: Map<string, number>, unscanned: string[]}}
 */
export function amend(before, units, { counts = [], substitutes: wanted }, facts) {
  const booking = editable(before, facts);
  const substitutes = (wanted ?? []).filter((each) => substitute(booking, each, units, facts));
  const unscanned = unscannedOn(booking, units);
  const added = makePlaces(booking, units, counts, facts);
  if (added.size + substitutes.length === 0) return { booking: before, substitutes, added, unscanned };
  // When anybody but staff asks for more, the prices that staff set give way to the rates.
  for (const line of booking.lines)
    if (line.model && !facts.isStaff) line.terms = { ...line.terms, amount: null };
  return { booking: priced(booking), substitutes, added, unscanned };
}

/**
 * The units have left the desk, so they get a place whether or not the booking has one for them.
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {{stock?: Count[] | null, add?: boolean | null, substitutes?: Substitute[] | null}} request
 * @param {Facts} facts
 */
export const checkOut = (before, units, { stock, add, substitutes }, facts) =>
  handOver(
    amend(before, units, { counts: (add && stock) || [], substitutes }, facts).booking,
    units,
    stock,
    facts,
  );

/**
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {Count[] | null | undefined} counts Without them, all its counted gear goes.
 * @param {Facts} facts
 * @returns {Booking}
 */
export function handOver(before, units, counts, facts) {
  const booking = editable(before, facts);
  // Pinned units go first, so that none loses its place to a unit scanned before it.
  const pinned = new Set(
    piecesOf(booking)
      .filter(isWaiting)
      .map((piece) => piece.unit),
  );
  for (const unit of firstThose(units, ({ id }) => pinned.has(id))) place(booking, unit);
  moveStock(booking, counts, ["prepped", "held"], (piece, line) => {
    piece.stage = line.kind === "consumable" ? "used" : "out";
  });
  // A free text goes along with the rest, and a kit without cases with the first of its parts.
  const begun = new Set(
    booking.lines.filter((line) => line.pieces.some(hasCrossedDesk)).map((line) => line.partOf),
  );
  for (const line of booking.lines.filter(
    (each) => !each.terms.pooled && (!each.model || begun.has(each.id)),
  ))
    for (const piece of line.pieces.filter(isWaiting)) piece.stage = "out";
  // With only consumables gone there is nothing to wait for.
  if (
    countAt(
      booking.lines.filter((line) => line.terms.pooled),
      "used",
    ) > 0
  )
    closeUnpooled(booking, (piece) => (piece.stage = "used"));
  return withStatus(booking, facts.at);
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} isFirst
 */
const firstThose = (items, isFirst) => [...items.filter(isFirst), ...items.filter((item) => !isFirst(item))];

/**
 * Adds whatever the booking has no place for, and says how many of each model that was.
 * @param {Editable} booking
 * @param {Tagged[]} units
 * @param {Count[]} counts
 * @param {Facts} facts
 */
function makePlaces(booking, units, counts, facts) {
  /** @type {Map<string, number>} */
  const scanned = new Map();
  for (const { model } of units) scanned.set(model, (scanned.get(model) ?? 0) + 1);
  const wanted = [...scanned].map(([model, quantity]) => ({ model, quantity }));
  /** @type {Map<string, number>} */
  const added = new Map();
  // Kits go first, since their parts make places too.
  for (const { model, quantity } of firstThose(
    [...wanted, ...counts],
    (each) => facts.models.get(each.model)?.kind === "kit",
  )) {
    const lacking =
      quantity -
      countAt(
        booking.lines.filter((line) => line.model === model),
        ...WAITING,
      );
    if (lacking <= 0) continue;
    grow(booking, model, lacking, facts);
    added.set(model, lacking);
  }
  return added;
}

/**
 * Sends a unit out in the place of its own pin, else of a unit yet to be chosen, else of another pin.
 * A packed unit prefers a kit's line, and a loose one a line of its own.
 * @param {Editable} booking
 * @param {Tagged} unit
 */
function place(booking, unit) {
  const [best] = booking.lines
    .filter((line) => line.terms.pooled && line.model === unit.model)
    .flatMap((line) =>
      line.pieces.filter(isWaiting).map((piece) => {
        const claim = piece.unit === unit.id ? 0 : !piece.unit ? 2 : piece.stage === "held" ? 4 : 6;
        return { line, piece, rank: claim + (!line.partOf === !unit.packedIn ? 0 : 1) };
      }),
    )
    .sort((a, b) => a.rank - b.rank);
  if (!best) return;
  const { line, piece } = best;
  const sent = piece.unit === unit.id ? piece : { unit: unit.id, tag: unit.tag, pinned: false };
  piece.quantity -= 1;
  line.pieces = [...line.pieces.filter((each) => each.quantity > 0), { ...sent, quantity: 1, stage: "out" }];
}
