// The rules for models and categories, for a hand-over at the desk.
import { addDays, MINUTE, momentIn, onClock, wallIn } from "../values/clock.js";
import { counted, matchKey } from "../values/text.js";
import {
  endOf,
  holdings,
  HOUR,
  lengthOnClock,
  loanAround,
  overlap,
  peak,
  periodOf,
  timeWithin,
} from "./holdings.js";
import { countAt, WAITING } from "./pieces.js";

/** @typedef {import("./pieces.js").Facts} Facts */
/** @typedef {import("./eligibility.js").Borrower} Borrower */
/** @typedef {import("./eligibility.js").Breach} Breach */
/** @typedef {ReplyOf<"inventory.createRule">} Rule */

/** @param {number} hours */
export const lengthInWords = (hours) =>
  hours % 24 === 0 ? counted(hours / 24, "day") : counted(hours, "hour");

/**
 * Whether a booking has more of some gear than it had.
 * @param {Booking} booking
 * @param {Booking | undefined} old
 * @param {(booking: Booking) => Line[]} linesOf
 */
export function hasGrown(booking, old, linesOf) {
  /** @param {Booking} each */
  const wanted = (each) => countAt(linesOf(each), ...WAITING, "out", "used");
  return wanted(booking) > (old ? wanted(old) : 0);
}

/**
 * @param {Booking} booking With a place for all that was scanned.
 * @param {Booking | undefined} old Undefined for a walk-up loan.
 * @param {Borrower} borrower With only the other bookings that count along with this one.
 * @param {RoomClass[]} classes Those that the borrower takes or teaches, and whose term holds the loan.
 * @param {Facts} facts
 * @returns {Breach[]}
 */
export function ruleBreaches(booking, old, borrower, classes, facts) {
  const { person, others } = borrower;
  const binding = borrower.rules.filter(({ forClass, renterType }) =>
    forClass ? classes.some(({ id }) => id === forClass) : !renterType || renterType === person.renterType,
  );
  const lesson = borrower.classes.find(({ id }) => id === booking.lesson);
  const heads = Math.max(1, lesson?.included?.students?.length ?? 1);
  return binding.flatMap((rule) => {
    const linesOf = linesUnder(rule, facts);
    const own = linesOf(booking);
    const isMore = hasGrown(booking, old, linesOf);
    if (!isMore && countAt(own, ...WAITING) === 0) return [];
    const [most, longest, weekly] = LIMITS.map((limit) => limitOf(rule, limit, binding));
    // What is added to a loan that is overdue counts from now.
    const isOver = old && endOf(booking) <= facts.at;
    const held = isOver ? { ...booking, to: new Date(facts.at + MINUTE).toISOString() } : booking;
    const spans = holdings([...others, held], linesOf, facts.at);
    const windows = [periodOf(booking), ...(isOver ? [{ from: facts.at, to: endOf(held) }] : [])];
    const count = isMore
      ? Math.max(...windows.map((window) => peak(spans, window)))
      : countAtPickUp(booking, others, linesOf);
    const loan = loanAround(holdings(others, linesOf, facts.at), periodOf(booking), facts.room);
    const isRelied = booking.trainings?.some((name) => matchKey(name) === matchKey(rule.training ?? ""));
    const problems = {
      "training": (isMore || isRelied) && lacksTraining(rule, booking, borrower, facts),
      "most-at-once":
        count > most * heads && `allows at most ${most} at once, and ${person.name} would have ${count}.`,
      "longest-loan":
        isMore &&
        lengthOnClock(loan, facts.room) > longest * HOUR &&
        `allows a loan of up to ${lengthInWords(longest)}, with bookings that follow one another.`,
      "hours-per-week":
        isMore &&
        windows
          .flatMap((window) => weeksOf(window, facts.room))
          .some((week) => timeWithin(spans, week, facts.room) > weekly * HOUR) &&
        `allows ${counted(weekly, "hour")} a week, and ${person.name} would have more.`,
    };
    const subject = rule.model ? `"${rule.modelName}"` : `the category "${rule.category}"`;
    const model = own[own.length - 1].model ?? undefined;
    return Object.entries(problems).flatMap(([name, words]) =>
      words ? { rule: name, model, message: `The rule for ${subject} ${words}` } : [],
    );
  });
}

const LIMITS = /** @type {const} */ (["mostAtOnce", "longestLoanHours", "hoursPerWeek"]);

/**
 * A rule's limit, unless another for the same gear is for fewer people, or for a class too and more generous.
 * @param {Rule} rule
 * @param {typeof LIMITS[number]} limit
 * @param {Rule[]} binding
 */
function limitOf(rule, limit, binding) {
  /** @param {Rule} each */
  const rank = (each) => (each.forClass ? 2 : each.renterType ? 1 : 0);
  const [first] = binding
    .filter((each) => each[limit] && each.model === rule.model && each.category === rule.category)
    .sort((a, b) => rank(b) - rank(a) || Number(b[limit]) - Number(a[limit]));
  return first === rule ? Number(rule[limit]) : Infinity;
}

/**
 * A kit counts by those of its parts that the rule is for, and otherwise as itself.
 * @param {Rule} rule
 * @param {Facts} facts
 * @returns {(booking: Booking) => Line[]}
 */
function linesUnder(rule, { models }) {
  return (booking) => {
    const covered = booking.lines.filter(({ model }) =>
      rule.model ? model === rule.model : models.get(model ?? "")?.category === rule.category,
    );
    return covered.filter((kit) => !covered.some((line) => line.partOf === kit.id));
  };
}

/**
 * How many the borrower would have, if another loan is still out that was not meant to overlap this one.
 * @param {Booking} booking
 * @param {Booking[]} others
 * @param {(booking: Booking) => Line[]} linesOf
 */
function countAtPickUp(booking, others, linesOf) {
  const apart = others.filter((other) => !overlap(periodOf(other), periodOf(booking)));
  if (countAt(apart.flatMap(linesOf), "out") === 0) return 0;
  return countAt(others.flatMap(linesOf), "out") + countAt(linesOf(booking), ...WAITING, "out");
}

/**
 * @param {Rule} rule
 * @param {Booking} booking
 * @param {Borrower} borrower
 * @param {Facts} facts
 */
function lacksTraining({ training }, booking, { person, trainings }, { at }) {
  if (!training) return false;
  const record = trainings.find(
    (each) => each.person === person.id && matchKey(each.training) === matchKey(training),
  );
  if (!record) return `needs the training "${training}", which ${person.name} has not had.`;
  return (
    Date.parse(record.until ?? "") < Math.max(endOf(booking), at) &&
    `needs the training "${training}" for the whole loan, and that of ${person.name} does not last so long.`
  );
}

/**
 * The first two weeks that a period reaches into. One that reaches into a third fills the second.
 * @param {import("./holdings.js").Period} period
 * @param {Room} room
 */
function weeksOf(period, { timeZone }) {
  const day = wallIn(timeZone, period.from).slice(0, 10);
  const monday = addDays(day, -((new Date(onClock(day)).getUTCDay() + 6) % 7));
  /** @param {number} days */
  const midnight = (days) => momentIn(timeZone, `${addDays(monday, days)}T00:00`);
  return [0, 7]
    .map((days) => ({ from: midnight(days), to: midnight(days + 7) }))
    .filter((week) => overlap(week, period));
}
