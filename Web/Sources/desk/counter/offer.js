// What a draft comes to, and the offer that the borrower signs for it.
import { amend, breaches, countAt, isStock, WAITING, walkUp, withPacked } from "../rules.js";
import { copy, repairOf, unitsPackedIn, unitTagged } from "../data/copy.js";
import { bookingsOf, bookingWithId, factsFor, holderOf, unitsOut } from "../data/open-bookings.js";
import { makeStep } from "../data/outbox.js";
import { room } from "../data/session.js";
import { momentIn } from "../values/clock.js";
import { money } from "../values/money.js";
import { counted } from "../values/text.js";
import { now } from "../values/time.js";

/** @typedef {ReturnType<typeof loanOf>} Loan */

/** @param {Map<string, number>} stock */
const asCounts = (stock) =>
  [...stock].filter(([, quantity]) => quantity > 0).map(([model, quantity]) => ({ model, quantity }));

/**
 * The counted gear that waits on a booking, by model.
 * @param {Booking} booking
 */
function waitingStock(booking) {
  /** @type {Map<string, number>} */
  const stock = new Map();
  for (const line of booking.lines.filter(isStock))
    stock.set(line.model ?? "", (stock.get(line.model ?? "") ?? 0) + countAt([line], ...WAITING));
  return stock;
}

/**
 * By the copy as it is now. `quote` is the booking as it would be with what is scanned. Only the room can
 * price a loan that is passed on, so that has a quote without lines.
 * @param {Draft} draft
 */
export function loanOf(draft) {
  const booking = bookingWithId(draft.booking);
  const passed = bookingWithId(draft.passing);
  const person = copy.person.get(draft.person ?? "");
  const facts = factsFor(draft.person, draft.at ? momentIn(room().timeZone, draft.at) : now());
  const scanned = draft.tags.flatMap((tag) => unitTagged(tag) ?? []);
  const going = withPacked(scanned, (id) =>
    unitsPackedIn(id).filter((unit) => !holderOf(unit) && !repairOf(unit, facts.at)),
  );
  const wanted = Object.entries(draft.instead ?? {}).flatMap(([tag, insteadOf]) =>
    insteadOf ? { tag, insteadOf } : [],
  );
  const booked = booking ? waitingStock(amend(booking, going, { substitutes: wanted }, facts).booking) : [];
  const stock = new Map([...booked, ...Object.entries(draft.stock)]);
  const due = (booking ?? passed) ? ((booking ?? passed)?.to ?? null) : draft.due;
  const { booking: quote, ...changes } = booking
    ? amend(booking, going, { counts: asCounts(stock), substitutes: wanted }, facts)
    : { ...walkUp(draft.due, going, asCounts(stock), facts), substitutes: [], unscanned: [] };
  const others = bookingsOf(draft.person ?? "").filter((each) => each.id !== booking?.id);
  const borrower = person && {
    ...{ person, others, money, classes: [...copy.class.values()] },
    ...{ rules: [...copy.rule.values()], trainings: [...copy.training.values()] },
  };
  return {
    ...{ booking, passed, person, due, stock, quote, ...changes, at: facts.at },
    units: passed ? unitsOut(passed).flatMap((id) => copy.unit.get(id) ?? []) : going,
    breaches: borrower && !draft.passing ? breaches(quote, booking, borrower, facts) : [],
  };
}

/**
 * The hand-over that a draft asks for, without its signature and override. A preview takes the same fields.
 * @param {Draft} draft
 * @param {Loan} loan
 * @returns {Pick<Step, "operation" | "fields">}
 */
export function requestFor(draft, { booking, due, stock, added, substitutes }) {
  const { person, tags, at } = draft;
  if (draft.passing) return { operation: "inventory.passLoan", fields: { id: draft.passing, person } };
  if (!draft.booking)
    return { operation: "inventory.walkUp", fields: { person, to: due, tags, stock: asCounts(stock), at } };
  const fields = {
    ...{ id: draft.booking, tags, add: added.size > 0, at },
    stock: Object.keys(draft.stock).length > 0 ? asCounts(stock) : undefined,
    substitutes: substitutes.length > 0 ? substitutes : undefined,
    collectedBy: booking?.crew?.find((each) => each.account === draft.collectedBy)?.account,
  };
  return { operation: "inventory.checkOut", fields };
}

/**
 * Freezes a draft into what the borrower is shown. The room's inbox has it if the books come to another total.
 * @param {Draft} draft
 * @param {{quote: Quote, at: number}} [priced] By the room, and when. Otherwise the copy's price is shown.
 * @returns {Offer}
 */
export function offerOf(draft, priced) {
  const loan = loanOf(draft);
  const { booking, person, units, due, stock } = loan;
  const { quote, at } = priced ?? loan;
  const name = person?.name ?? booking?.personName ?? "";
  const mate = booking?.crew?.find((each) => each.account === draft.collectedBy);
  const pieces = asCounts(stock).reduce((sum, count) => sum + count.quantity, units.length);
  const summary = `${counted(pieces, "piece")} ${draft.passing ? "passed on" : "out"} to ${name}`;
  const step = makeStep(
    { ...requestFor(draft, loan), units, summary },
    { terms: room().terms, total: quote.total, shownAt: new Date(at).toISOString() },
  );
  if (priced) step.version = (booking ?? loan.passed)?.version;
  if (draft.override) step.fields.override = draft.override.reason;
  if (step.operation === "inventory.walkUp")
    step.loan = {
      ...loan.quote,
      id: `queued_${step.occasion.id}`,
      person: draft.person ?? "",
      personName: name,
    };
  /** @type {Record<string, string[]>} */
  const handed = {};
  for (const { model, tag } of units) handed[model] = [...(handed[model] ?? []), tag];
  const borrower = mate ? `${mate.name}, for ${name}` : name;
  return {
    draft,
    step,
    borrower,
    due,
    quote,
    handed,
    counts: booking && Object.fromEntries(stock),
    strokes: [],
  };
}

/**
 * All that a signature is given for.
 * @param {Offer} offer
 */
export function contentOf({ step, borrower, due, quote, handed }) {
  const lines = quote.lines.map(({ name, quantity, amount }) => [name, quantity, amount]);
  const { stock, at } = step.fields;
  return JSON.stringify([
    borrower,
    due,
    lines,
    quote.total,
    quote.deposit,
    handed,
    stock,
    at,
    step.occasion.terms,
  ]);
}
