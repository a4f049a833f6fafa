// The open bookings as the counter should see them: the copy, with the steps that still wait.
import { link } from "./api.js";
import { copy } from "./copy.js";
import { listen } from "./events.js";
import { waitingSteps } from "./outbox.js";
import { countAt, isOpen, isStock, WAITING } from "../values/bookings.js";

/** @type {{bookings: Map<string, Booking>, holders: Map<string, Booking>} | undefined} */
let books;
listen(["copy", "outbox"], () => (books = undefined));

export const openBookings = () => [...current().bookings.values()].filter(isOpen);
/** @param {string | undefined} id */
export const bookingWithId = (id) => current().bookings.get(id ?? "");
/**
 * The booking that a unit is out on.
 * @param {Tagged} unit
 */
export const holderOf = (unit) => current().holders.get(unit.id);

function current() {
  if (books) return books;
  const bookings = new Map(copy.booking);
  /** @type {Map<string, Booking>} */
  const holders = new Map();
  /** @param {Booking} booking */
  const index = (booking) => {
    for (const line of booking.lines) {
      for (const { unit, stage } of line.pieces) if (unit && stage === "out") holders.set(unit, booking);
    }
  };
  bookings.forEach(index);
  /** @type {Set<Booking>} */
  const own = new Set();
  for (const step of waitingSteps().filter((each) => each.room === link.room)) {
    const isReturn = step.operation === "inventory.checkIn";
    const named = step.loan ?? bookings.get(step.fields.id ?? step.fields.booking ?? "");
    const before = named ?? holders.get(step.units[0]?.id);
    if (!before || step.operation === "inventory.reportDamage") continue;
    const booking = own.has(before) ? before : /** @type {Booking} */ (JSON.parse(JSON.stringify(before)));
    if (isReturn) takeBack(step, booking);
    else handOver(step, booking);
    if (isReturn)
      for (const unit of step.units) if (holders.get(unit.id)?.id === booking.id) holders.delete(unit.id);
    if (!isReturn || !own.has(booking)) index(booking);
    bookings.set(booking.id, booking);
    own.add(booking);
  }
  return (books = { bookings, holders });
}

/**
 * Moves up to so many pieces of a model from some stages to another, and says how many were left.
 * @param {Booking} booking
 * @param {{model: string, quantity: number}} count
 * @param {(piece: Piece) => boolean} isChosen
 * @param {Partial<Piece>} change
 */
function move(booking, { model, quantity }, isChosen, change) {
  let left = quantity;
  for (const line of booking.lines.filter((each) => each.model === model)) {
    line.pieces = line.pieces
      .flatMap((piece) => {
        const moved = isChosen(piece) ? Math.min(left, piece.quantity) : 0;
        left -= moved;
        return [
          { ...piece, quantity: piece.quantity - moved },
          { ...piece, ...change, quantity: moved },
        ];
      })
      .filter((piece) => piece.quantity > 0);
  }
  return left;
}

/**
 * @param {Step} step
 * @param {Booking} booking
 */
function handOver({ units, fields }, booking) {
  /** @param {Piece} piece */
  const waits = (piece) => WAITING.includes(piece.stage);
  for (const { id, tag, model } of units) {
    const out = { unit: id, tag, stage: "out", quantity: 1, pinned: false };
    /** @type {((piece: Piece) => boolean)[]} */
    const choices = [
      (piece) => piece.unit === id && (waits(piece) || piece.stage === "out"),
      (piece) => waits(piece) && !piece.unit,
      waits,
    ];
    if (choices.some((isChosen) => move(booking, { model, quantity: 1 }, isChosen, out) === 0)) continue;
    booking.lines.push({
      id: -booking.lines.length,
      model,
      kind: "tagged",
      name: copy.model.get(model)?.name ?? tag,
      quantity: 1,
      pieces: [out],
      amount: 0,
    });
  }
  const booked = booking.lines
    .filter(isStock)
    .map((line) => ({ model: line.model ?? "", quantity: line.quantity }));
  for (const count of fields.id ? (fields.stock ?? booked) : booked) {
    move(booking, count, waits, {
      stage: copy.model.get(count.model)?.kind === "consumable" ? "used" : "out",
    });
  }
  // A free text, and a kit that has no case, go along with the rest.
  for (const line of booking.lines.filter(
    (each) => !each.model || (each.kind === "kit" && !copy.model.get(each.model)?.units),
  )) {
    for (const piece of line.pieces.filter(waits)) piece.stage = "out";
  }
  booking.status = "out";
}

/**
 * @param {Step} step
 * @param {Booking} booking
 */
function takeBack({ units, fields }, booking) {
  const back = new Set(units.map((unit) => unit.id));
  const out = () => booking.lines.flatMap((line) => line.pieces).filter((piece) => piece.stage === "out");
  for (const piece of out()) if (back.has(piece.unit ?? "")) piece.stage = "in";
  for (const count of fields.stock ?? [])
    move(booking, count, (piece) => piece.stage === "out", { stage: "in" });
  if (!fields.stock && !out().some((piece) => piece.unit)) for (const piece of out()) piece.stage = "in";
  if (out().length === 0) booking.status = countAt(booking.lines, ...WAITING) > 0 ? "confirmed" : "returned";
}
