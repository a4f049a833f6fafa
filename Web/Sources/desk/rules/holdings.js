// When somebody has some gear, or is to have it, and how much.
import { MINUTE } from "../values/clock.js";
import { hasCrossedDesk, isWaiting, piecesOf, sum } from "./pieces.js";
import { reading } from "./prices.js";

/** @typedef {{from: number, to: number}} Period */
/** @typedef {Period & {quantity: number}} Span */

export const HOUR = 60 * MINUTE;

/** @param {Booking} booking */
export const endOf = (booking) => (booking.to ? Date.parse(booking.to) : Infinity);
/** @param {Booking} booking @returns {Period} */
export const periodOf = (booking) => ({ from: Date.parse(booking.from), to: endOf(booking) });
/** @param {Period} a @param {Period} b */
export const overlap = (a, b) => a.from < b.to && b.from < a.to;
/** @param {Period} period @param {Room} room */
export const lengthOnClock = ({ from, to }, room) =>
  to === Infinity ? to : reading(room, to) - reading(room, from);

/**
 * Gear that is late counts until it is back, and gear that nobody came for was never had.
 * @param {Booking[]} bookings
 * @param {(booking: Booking) => Line[]} linesOf Those that count.
 * @param {number} at
 * @returns {Span[]}
 */
export function holdings(bookings, linesOf, at) {
  return bookings.flatMap((booking) => {
    const { from, to } = periodOf(booking);
    const start = piecesOf(booking).some(hasCrossedDesk) ? Math.max(from, at) : from;
    return linesOf(booking)
      .flatMap((line) => line.pieces)
      .flatMap((piece) => {
        const { stage, quantity } = piece;
        const left = piece.out ? Date.parse(piece.out.at) : from;
        const back = piece.lost ?? piece.returned;
        if (isWaiting(piece)) return to > at ? { from: start, to, quantity } : [];
        if (stage === "out") return { from: left, to: Math.max(to, at + MINUTE), quantity };
        // A return that still waits in the queue has no stamp.
        if (["in", "shelved", "lost"].includes(stage))
          return { from: left, to: back ? Date.parse(back.at) : at, quantity };
        return stage === "used" ? { from, to, quantity } : [];
      })
      .filter((span) => span.from < span.to);
  });
}

/**
 * The most at one moment of a period.
 * @param {Span[]} spans
 * @param {Period} period
 */
export function peak(spans, period) {
  const within = spans.filter((span) => overlap(span, period));
  /** @param {number} moment */
  const heldAt = (moment) =>
    sum(within.filter((span) => span.from <= moment && moment < span.to).map((span) => span.quantity));
  return Math.max(0, ...within.map((span) => heldAt(Math.max(span.from, period.from))));
}

/**
 * @param {Period[]} periods
 * @param {number} gap Those that are less than this apart become one.
 */
function joined(periods, gap) {
  /** @type {Period[]} */
  const all = [];
  for (const { from, to } of [...periods].sort((a, b) => a.from - b.from)) {
    const last = all[all.length - 1];
    if (last && from - gap < last.to) last.to = Math.max(last.to, to);
    else all.push({ from, to });
  }
  return all;
}

/**
 * A period with all that overlaps or follows on it. A loan ends at a break of an hour beyond the turnaround.
 * @param {Span[]} spans
 * @param {Period} period
 * @param {Room} room
 */
export const loanAround = (spans, period, room) =>
  joined([...spans, period], HOUR + room.bufferMinutes * MINUTE).find(
    ({ from, to }) => from <= period.from && period.to <= to,
  ) ?? period;

/**
 * For how long there is any of it within a period, on the room's clock.
 * @param {Span[]} spans
 * @param {Period} period
 * @param {Room} room
 */
export function timeWithin(spans, period, room) {
  const parts = spans
    .filter((span) => overlap(span, period))
    .map(({ from, to }) => ({ from: Math.max(from, period.from), to: Math.min(to, period.to) }));
  return sum(joined(parts, 1).map((part) => lengthOnClock(part, room)));
}
