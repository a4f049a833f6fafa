// The open bookings as the counter should see them: the copy, with the steps that still wait.
import { checkOut, handOver, takeBack } from "../rules.js";
import { isOpen } from "../values/bookings.js";
import { momentIn } from "../values/clock.js";
import { connection } from "./api.js";
import { copy } from "./copy.js";
import { listen } from "./events.js";
import { waitingSteps } from "./outbox.js";
import { may, room } from "./session.js";

/** @type {{bookings: Map<string, Booking>, holders: Map<string, Booking>} | undefined} */
let cached;
listen(["copy", "outbox"], () => (cached = undefined));

export const openBookings = () => [...current().bookings.values()].filter(isOpen);
/**
 * All that the copy has of somebody's, open or not.
 * @param {string} person
 */
export const bookingsOf = (person) =>
  [...current().bookings.values()].filter((each) => each.person === person);
/** @param {string | undefined} id */
export const bookingWithId = (id) => current().bookings.get(id ?? "");
/**
 * The booking that a unit is out on.
 * @param {Tagged} unit
 */
export const holderOf = (unit) => current().holders.get(unit.id);

/**
 * What the rules need to know for a step.
 * @param {string | undefined} borrower
 * @param {number} at
 * @returns {import("../rules.js").Facts}
 */
export function factsFor(borrower, at) {
  const priceClass = copy.person.get(borrower ?? "")?.priceClass;
  return { room: room(), models: copy.model, units: copy.unit, priceClass, isStaff: may("staff"), at };
}

/** @param {Booking} booking */
export const unitsOut = (booking) =>
  booking.lines
    .flatMap((line) => line.pieces)
    .flatMap(({ unit, stage }) => (unit && stage === "out" ? [unit] : []));

function current() {
  if (cached) return cached;
  const bookings = new Map(copy.booking);
  /** @type {Map<string, Booking>} */
  const holders = new Map();
  for (const booking of bookings.values()) for (const unit of unitsOut(booking)) holders.set(unit, booking);
  for (const step of waitingSteps().filter((each) => each.room === connection.room)) {
    const named = step.loan ?? bookings.get(step.fields.id ?? step.fields.booking ?? "");
    const before = named ?? holders.get(step.units[0]?.id);
    if (!before) continue;
    const after = afterStep(before, step);
    for (const unit of unitsOut(before)) if (holders.get(unit)?.id === before.id) holders.delete(unit);
    for (const unit of unitsOut(after)) holders.set(unit, after);
    bookings.set(after.id, after);
  }
  cached = { bookings, holders };
  return cached;
}

/**
 * @param {Booking} booking
 * @param {Step} step
 */
function afterStep(booking, { operation, units, fields, occasion }) {
  const at = fields.at ? momentIn(room().timeZone, fields.at) : Date.parse(occasion.at);
  const facts = factsFor(booking.person, at);
  if (operation === "inventory.walkUp") return handOver(booking, units, null, facts);
  if (operation === "inventory.checkIn" && (booking.status === "out" || fields.stock))
    return takeBack(booking, units, fields.stock, facts);
  // The copy may have heard of the step before its answer arrived.
  const out = unitsOut(booking);
  if (operation !== "inventory.checkOut" || units.some((unit) => out.includes(unit.id))) return booking;
  return checkOut(booking, units, fields, facts);
}
