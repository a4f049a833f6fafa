// What a booking costs.
import { DAY, MINUTE, offsetIn } from "../values/clock.js";
import { hoursOn } from "./opening.js";
import { sum } from "./pieces.js";

/** @typedef {import("./pieces.js").Editable} Editable */
/** @typedef {import("./pieces.js").Facts} Facts */
/** @typedef {import("./pieces.js").LineTerms} LineTerms */

/**
 * A copy to change. Release 1.0.0 kept bookings without their terms: a line then keeps its amount until
 * it grows, and today's rates stand in for those that it was booked at.
 * @param {Booking} booking
 * @param {Facts} facts
 * @returns {Editable}
 */
export function editable(booking, facts) {
  /** @param {Line} line @returns {LineTerms} */
  const assumedTerms = ({ model: id, kind, partOf, quantity, amount }) => {
    const model = facts.models.get(id ?? "");
    const kit = booking.lines.find((line) => line.id === partOf);
    return {
      ...(model && ratesOf(model, kit && assumedTerms(kit), facts)),
      amount,
      perKit: kit && quantity / kit.quantity,
      pooled: kind === "kit" ? Boolean(model?.units) : Boolean(id),
    };
  };
  return {
    ...booking,
    terms: booking.terms ?? { discount: booking.discount, depositCap: facts.room.depositCap },
    lines: booking.lines.map((line) => ({
      ...line,
      terms: line.terms ?? assumedTerms(line),
      pieces: line.pieces.map((piece) => ({ ...piece })),
    })),
  };
}

/**
 * A moment as the room's clock shows it, so that a clock change neither adds a day nor drops one.
 * @param {Room} room
 * @param {number} moment
 */
export const reading = (room, moment) => moment + offsetIn(room.timeZone, moment);

/** @param {number} length */
export const startedDays = (length) => Math.max(1, Math.ceil(length / DAY));

/**
 * To four decimals of a percent, with halves rounded up.
 * @param {number} amount
 * @param {number} percent
 */
const percentOf = (amount, percent) =>
  Number((BigInt(amount) * BigInt(Math.round(percent * 10000)) + BigInt(500000)) / BigInt(1000000));

/**
 * What a kit states for itself stands in place of its parts'.
 * @param {Model} model
 * @param {Omit<LineTerms, "pooled"> | undefined} kit The rates of the kit that it is a part of.
 * @param {Facts} facts
 * @returns {Omit<LineTerms, "pooled">}
 */
export function ratesOf(model, kit, facts) {
  const { dayRate, weekRate, price } =
    model.classRates.find((rate) => rate.priceClass === facts.priceClass) ?? model;
  const { lateFeePercent } = facts.room;
  const fee =
    model.lateFee ??
    (lateFeePercent > 0 && typeof dayRate === "number" ? percentOf(dayRate, lateFeePercent) : null);
  const stated = kit ?? {};
  return {
    ...(typeof (stated.dayRate ?? stated.weekRate ?? stated.price) !== "number" && {
      dayRate,
      weekRate,
      price,
    }),
    ...(typeof stated.deposit !== "number" && { deposit: model.deposit }),
    ...(typeof stated.lateFee !== "number" && { lateFee: fee }),
  };
}

/**
 * The cheapest mix of weeks and days that covers a loan.
 * @param {LineTerms} terms
 * @param {number} days
 */
function piecePrice({ dayRate, weekRate, price }, days) {
  const day = dayRate ?? NaN;
  const week = weekRate ?? NaN;
  const ways = [
    day * days,
    week * Math.ceil(days / 7),
    week * Math.floor(days / 7) + day * (days % 7),
  ].filter(Number.isFinite);
  return (ways.length > 0 ? Math.min(...ways) : 0) + (price ?? 0);
}

/**
 * @param {Editable} booking
 * @returns {Booking}
 */
export function priced(booking) {
  const terms = booking.terms ?? {};
  const lines = booking.lines.map((line) => ({
    ...line,
    amount:
      line.terms.amount ??
      sum(
        line.pieces
          .filter(({ stage }) => stage !== "swapped" && stage !== "unused")
          .map((piece) => piece.quantity * piecePrice(line.terms, piece.chargedDays ?? booking.chargedDays)),
      ),
  }));
  const subtotal = sum(lines.map((line) => line.amount));
  const discount = Math.min(
    subtotal,
    percentOf(subtotal, terms.discountPercent ?? 0) + (terms.discount ?? 0),
  );
  const tax = percentOf(subtotal - discount, booking.taxPercent);
  const total = subtotal - discount + tax;
  const deposits = sum(lines.map((line) => line.quantity * (line.terms.deposit ?? 0)));
  const deposit = terms.deposit ?? Math.min(deposits, terms.depositCap ?? deposits);
  return {
    ...booking,
    lines,
    subtotal,
    discount,
    tax,
    total,
    deposit,
    balance: total + booking.fees - booking.paid,
  };
}

/**
 * If the room says so, the days on which it is closed are taken out of the calendar first.
 * @param {Booking} booking
 * @param {Facts} facts
 */
export function lateDays(booking, { room, at }) {
  const due = Date.parse(booking.to ?? "");
  if (!(at > due)) return 0;
  const from = reading(room, due);
  const to = reading(room, at);
  let closed = 0;
  for (let day = from - (from % DAY); room.lateFeeSkipsClosedDays && day < to; day += DAY)
    if (hoursOn(room, day).length === 0) closed += Math.min(to, day + DAY) - Math.max(from, day);
  return at - closed > due + room.graceMinutes * MINUTE ? startedDays(to - from - closed) : 0;
}

/**
 * The cap that goes by a piece's value counts a kit with its parts.
 * @param {Editable} booking
 * @param {Editable["lines"][number]} line
 * @param {Piece} piece
 * @param {number} days
 * @param {Facts} facts
 */
export function lateFee(booking, line, piece, days, { room, models, units }) {
  /** @param {Line} own @param {Piece} [one] */
  const valueOf = (own, one) =>
    models.get(own.model ?? "")?.replacementValue ?? units.get(one?.unit ?? "")?.purchaseCost ?? 0;
  const parts = booking.lines.filter((part) => part.partOf === line.id);
  const value =
    valueOf(line, piece) +
    sum(parts.map((part) => valueOf(part, part.pieces[part.pieces.length - 1]) * (part.terms.perKit ?? 1)));
  const percent = room.lateFeeCapPercent ?? null;
  const share = percent !== null && value > 0 ? percentOf(value, percent) : Infinity;
  return Math.min((line.terms.lateFee ?? 0) * days, room.lateFeeCap ?? Infinity, share) * piece.quantity;
}
