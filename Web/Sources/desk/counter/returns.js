// Taking gear back.
import { assumedBack, countAt, WAITING } from "../rules.js";
import { call } from "../data/api.js";
import { keep } from "../data/copy.js";
import { announce } from "../data/events.js";
import { bookingWithId } from "../data/open-bookings.js";
import { makeStep, submit } from "../data/outbox.js";
import { money } from "../values/money.js";
import { joined } from "../values/text.js";

/**
 * The booking is named, so that a step which waits cannot end somebody else's later loan.
 * @param {Tagged} unit
 * @param {Booking | undefined} holder
 * @param {string} [at] When it really came back, if that was earlier.
 */
export function returnUnit(unit, holder, at) {
  const fields = { tags: [unit.tag], booking: holder?.id, at };
  return submit(
    makeStep({
      operation: "inventory.checkIn",
      fields,
      units: [unit],
      summary: `Back${holder ? ` from ${holder.personName}` : ""}`,
    }),
  );
}

/**
 * @param {Booking} booking
 * @param {{model: string, quantity: number}[]} stock
 * @param {string} [at]
 */
export function returnStock(booking, stock, at) {
  const fields = { booking: booking.id, stock, at };
  return submit(
    makeStep({
      operation: "inventory.checkIn",
      fields,
      units: [],
      summary: `Counted gear back from ${booking.personName}`,
    }),
  );
}

/** @param {Tagged} unit */
export async function undoScan(unit) {
  const booking = await call("inventory.undoScan", { tag: unit.tag });
  keep("booking", booking.id, booking);
  announce("copy");
}

/**
 * Who had it, what they still have, and what they owe.
 * @param {Booking | undefined} booking
 */
export function returnSummary(booking) {
  const now = bookingWithId(booking?.id) ?? booking;
  if (!now) return "";
  // A kit without a case is out for as long as a part is, and is no piece of its own.
  const out = countAt(
    now.lines.filter((line) => line.kind !== "kit" || line.terms?.pooled !== false),
    "out",
  );
  const uncounted = now.lines.filter(assumedBack).map((line) => `${assumedBack(line)} × ${line.name}`);
  return joined(
    now.personName,
    out > 0 ? `${out} still out` : "all back",
    out === 0 &&
      countAt(now.lines, ...WAITING) > 0 &&
      `${countAt(now.lines, ...WAITING)} not collected and still held`,
    uncounted.length > 0 && `not counted: ${uncounted.join(", ")}`,
    out === 0 && now.balance > 0 && `${money(now.balance, now.currency)} to pay`,
    out === 0 && now.depositHeld > 0 && `give back the deposit of ${money(now.depositHeld, now.currency)}`,
  );
}
