// The room's rules for a hand-over at the desk. Whether the gear is free is known only to the room.
import { MINUTE } from "../values/clock.js";
import { counted } from "../values/text.js";
import { endOf, holdings, HOUR, lengthOnClock, loanAround, peak, periodOf } from "./holdings.js";
import { hasGrown, lengthInWords, ruleBreaches } from "./model-rules.js";
import { hoursOn, takesReturnsAt } from "./opening.js";
import { countAt, hasCrossedDesk, piecesOf, sum, WAITING } from "./pieces.js";
import { reading } from "./prices.js";

/** @typedef {import("./pieces.js").Facts} Facts */
/** @typedef {{rule: string, message: string, model?: string}} Breach */
/**
 * @typedef {object} Borrower
 * @property {Pick<Person, "id" | "name" | "block" | "renterType">} person
 * @property {Booking[]} others Their other bookings that are open, have a balance, or have just ended.
 * @property {RoomClass[]} classes All of the room's, each with its students.
 * @property {ReplyOf<"inventory.createRule">[]} rules All of the room's.
 * @property {ReplyOf<"inventory.listTrainingRecords">["items"]} trainings The same.
 * @property {(amount: number) => string} money
 */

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
  // An instructor's own loans, and the lessons of each class, count apart.
  const along = {
    ...borrower,
    others: borrower.others.filter(({ lesson }) => (lesson ?? null) === (booking.lesson ?? null)),
  };
  const { inTerm, isConfined } = classesFor(booking, borrower, facts);
  return [
    ...(old ? [] : timeBreaches(booking, facts)),
    ...standingBreaches(borrower, facts),
    ...(booking === old
      ? []
      : [
          ...accessBreaches(booking, old, borrower, { inTerm, isConfined }, facts),
          ...(booking.lesson ? [] : limitBreaches(booking, old, along, facts)),
          ...joinedLoanBreaches(booking, old, along, facts),
        ]),
    ...ruleBreaches(booking, old, along, inTerm, facts),
  ];
}

/**
 * The borrower's classes whose term holds the loan, and whether one keeps them to those classes' models.
 * @param {Booking} booking
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function classesFor(booking, { person, classes }, { room }) {
  /** @param {number} moment */
  const dayOf = (moment) => new Date(reading(room, moment)).toISOString().slice(0, 10);
  const first = dayOf(Date.parse(booking.from));
  const last = booking.to ? dayOf(endOf(booking) - 1) : "9999-12-31";
  const own = classes.filter((each) =>
    [...each.instructors, ...(each.included?.students ?? [])].includes(person.id),
  );
  /** @param {RoomClass} group @param {string} until */
  const runs = (group, until) => (group.firstDay ?? first) <= first && (group.lastDay ?? until) >= until;
  return {
    inTerm: own.filter((each) => runs(each, last)),
    isConfined: own.some(
      (each) => each.exclusive && runs(each, first) && !each.instructors.includes(person.id),
    ),
  };
}

/**
 * The room's longest loan, for a model that the borrower also has just before or after.
 * @param {Booking} booking
 * @param {Booking | undefined} old
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function joinedLoanBreaches(booking, old, { person, others }, { room, at }) {
  const hours = room.longestLoanHours;
  if (!hours || lengthOnClock(periodOf(booking), room) > hours * HOUR) return [];
  const line = booking.lines.find(({ model }) => {
    /** @param {Booking} each */
    const linesOf = (each) =>
      each.lines.filter((own) => model && own.model === model && own.kind !== "consumable");
    const loan = loanAround(holdings(others, linesOf, at), periodOf(booking), room);
    return hasGrown(booking, old, linesOf) && lengthOnClock(loan, room) > hours * HOUR;
  });
  if (!line?.model) return [];
  const message = `${person.name} would have "${line.name}" for longer than the ${lengthInWords(hours)} that this room allows. Bookings that follow one another count as one loan.`;
  return [{ rule: "longest-loan", model: line.model, message }];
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
  if (hours && lengthOnClock(periodOf(booking), room) > hours * HOUR) {
    found.push({
      rule: "longest-loan",
      message: `The loan is longer than the ${lengthInWords(hours)} that this room allows.`,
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
 * @param {ReturnType<typeof classesFor>} own
 * @param {Facts} facts
 */
function accessBreaches(booking, old, { person, classes }, { inTerm, isConfined }, { models }) {
  const granted = new Set(inTerm.flatMap((each) => each.models));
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
  const uses = [...open, booking].map((each) => ({
    from: Date.parse(each.from),
    to: Math.max(endOf(each), at + MINUTE),
    quantity: countAt(
      each.lines.filter((line) => line.kind === "tagged" || line.kind === "counted"),
      ...WAITING,
      "out",
    ),
  }));
  const most = peak(uses, periodOf(booking));
  if (most > (room.piecesPerPerson ?? Infinity)) {
    found.push({
      rule: "pieces-per-person",
      message: `${name} would have ${most} pieces at one time, and this room allows ${room.piecesPerPerson}.`,
    });
  }
  return found;
}
