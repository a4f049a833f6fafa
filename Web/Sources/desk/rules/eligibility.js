// The room's rules for a hand-over at the desk. Whether the gear is free is known only to the room.
import { MINUTE } from "../values/clock.js";
import { counted } from "../values/text.js";
import { hoursOn, takesReturnsAt } from "./opening.js";
import { countAt, hasCrossedDesk, piecesOf, sum, WAITING } from "./pieces.js";
import { reading } from "./prices.js";

/** @typedef {import("./pieces.js").Facts} Facts */
/** @typedef {{rule: string, message: string, model?: string}} Breach */
/**
 * @typedef {object} Borrower
 * @property {Pick<Person, "id" | "name" | "block" | "renterType">} person
 * @property {Booking[]} others Their other bookings that are open or have a balance.
 * @property {RoomClass[]} classes All of the room's, each with its students.
 * @property {(amount: number) => string} money
 */

/** @param {Booking} booking */
const endOf = (booking) => (booking.to ? Date.parse(booking.to) : Infinity);

/**
 * The sum of the balances of those that have begun.
 * @param {Booking[]} bookings
 * @param {Pick<Facts, "room" | "at">} facts
 */
export function owedBy(bookings, { room, at }) {
  /** @param {Booking} booking */
  const wasMissed = (booking) =>
    endOf(booking) <= at &&
    booking.paid === 0 &&
    booking.fees === 0 &&
    !piecesOf(booking).some(hasCrossedDesk) &&
    booking.lines.some((line) => line.model && line.kind !== "space");
  const counting = bookings.filter(
    (each) =>
      each.currency === room.currency &&
      (each.status === "confirmed"
        ? Date.parse(each.from) <= at && !wasMissed(each)
        : each.status !== "requested"),
  );
  return sum(counting.map((booking) => booking.balance));
}

/**
 * Only what differs from the old booking is held against the new one.
 * @param {Booking} booking With a place for all that was scanned.
 * @param {Booking | undefined} old Undefined for a walk-up loan.
 * @param {Borrower} borrower
 * @param {Facts} facts
 * @returns {Breach[]}
 */
export function breaches(booking, old, borrower, facts) {
  return [
    ...(old ? [] : timeBreaches(booking, facts)),
    ...standingBreaches(borrower, facts),
    ...(booking === old
      ? []
      : [...accessBreaches(booking, old, borrower, facts), ...limitBreaches(booking, old, borrower, facts)]),
  ];
}

/**
 * @param {Booking} booking
 * @param {Facts} facts
 */
function timeBreaches(booking, { room }) {
  const found = [];
  const end = booking.to ? reading(room, endOf(booking)) : Infinity;
  if (booking.to && !takesReturnsAt(room, end)) {
    const hours = hoursOn(room, end)
      .map((span) => `${span.from} to ${span.to}`)
      .join(" and ");
    found.push({
      rule: room.closedDays.includes(new Date(end).toISOString().slice(0, 10))
        ? "closed-day"
        : "opening-hours",
      message: hours
        ? `On the day that it is due, the room is open ${hours}.`
        : "The room is closed on the day that it is due.",
    });
  }
  const hours = room.longestLoanHours;
  if (hours && end - reading(room, Date.parse(booking.from)) > hours * 60 * MINUTE) {
    const limit = hours % 24 === 0 ? counted(hours / 24, "day") : counted(hours, "hour");
    found.push({
      rule: "longest-loan",
      message: `The loan is longer than the ${limit} that this room allows.`,
    });
  }
  return found;
}

/**
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function standingBreaches({ person: { name, block }, others, money }, facts) {
  const { room, at } = facts;
  const found = [];
  if (block) found.push({ rule: "block", message: `${name} may not borrow: ${block}` });
  const late = room.blocksOverdue && others.find((each) => each.status === "out" && endOf(each) <= at);
  if (late)
    found.push({
      rule: "overdue",
      message: `${name} may not borrow while booking ${late.number} is overdue.`,
    });
  const owed = owedBy(others, facts);
  const limit = room.balanceLimit ?? Infinity;
  if (owed > limit)
    found.push({
      rule: "balance",
      message: `${name} owes ${money(owed)}, and may not borrow while that is more than ${money(limit)}.`,
    });
  return found;
}

/**
 * @param {Booking} booking
 * @param {Booking | undefined} old
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function accessBreaches(booking, old, { person, classes }, { room, models }) {
  /** @param {number} moment */
  const dayOf = (moment) => new Date(reading(room, moment)).toISOString().slice(0, 10);
  const first = dayOf(Date.parse(booking.from));
  const last = booking.to ? dayOf(endOf(booking) - 1) : "9999-12-31";
  const own = classes.filter((each) =>
    [...each.instructors, ...(each.included?.students ?? [])].includes(person.id),
  );
  /** @param {RoomClass} group @param {string} until */
  const runs = (group, until) => (group.firstDay ?? first) <= first && (group.lastDay ?? until) >= until;
  const granted = new Set(own.filter((each) => runs(each, last)).flatMap((each) => each.models));
  const isConfined = own.some(
    (each) => each.exclusive && runs(each, first) && !each.instructors.includes(person.id),
  );
  const listed = new Set(classes.flatMap((each) => each.models));
  /** @param {string} id */
  const typesOf = (id) => models.get(id)?.renterTypes ?? [];
  /** @param {string} id */
  const isRestricted = (id) => listed.has(id) || typesOf(id).length > 0;
  /** @param {string} id */
  const isOpen = (id) =>
    granted.has(id) || (!isConfined && (!isRestricted(id) || typesOf(id).includes(person.renterType ?? "")));
  // Whoever is given a kit that is kept for some is given its parts. An open kit opens nothing.
  const grantedKits = booking.lines
    .filter((line) => line.kind === "kit" && isRestricted(line.model ?? ""))
    .map((line) => line.id);
  return booking.lines.flatMap(({ id, model, name, quantity, partOf }) => {
    const had = old?.lines.find((line) => line.id === id && line.model === model)?.quantity ?? 0;
    if (!model || quantity <= had || grantedKits.includes(partOf ?? 0) || isOpen(model)) return [];
    return {
      rule: "access",
      model,
      message: `"${name}" is not open to ${person.name} then, by renter type or class.`,
    };
  });
}

/**
 * @param {Booking} booking
 * @param {Booking | undefined} old
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function limitBreaches(booking, old, { person: { name }, others }, { room, at }) {
  const found = [];
  const open = others.filter(
    (each) => each.status === "out" || (["requested", "confirmed"].includes(each.status) && endOf(each) > at),
  );
  if (!old && open.length >= (room.bookingsPerPerson ?? Infinity)) {
    found.push({
      rule: "bookings-per-person",
      message: `${name} has ${counted(open.length, "open booking")}, and this room allows ${room.bookingsPerPerson}.`,
    });
  }
  // A kit counts by its parts. Consumables and spaces do not count.
  const uses = [...open, booking]
    .map((each) => ({
      from: Date.parse(each.from),
      to: Math.max(endOf(each), at + MINUTE),
      pieces: countAt(
        each.lines.filter((line) => line.kind === "tagged" || line.kind === "counted"),
        ...WAITING,
        "out",
      ),
    }))
    .filter((use) => use.from < endOf(booking) && Date.parse(booking.from) < use.to);
  const peak = Math.max(
    ...uses.map(({ from }) =>
      sum(uses.filter((use) => use.from <= from && from < use.to).map((use) => use.pieces)),
    ),
  );
  if (peak > (room.piecesPerPerson ?? Infinity)) {
    found.push({
      rule: "pieces-per-person",
      message: `${name} would have ${peak} pieces at one time, and this room allows ${room.piecesPerPerson}.`,
    });
  }
  return found;
}
