// What a draft comes to, and the offer that the borrower signs for it.
import { addUnbooked, countAt, isStock, WAITING, walkUp, withPacked } from "../rules.js";
import { copy, unitsPackedIn, unitTagged } from "../data/copy.js";
import { bookingWithId, factsFor, holderOf } from "../data/open-bookings.js";
import { makeStep } from "../data/outbox.js";
import { room } from "../data/session.js";
import { counted } from "../values/text.js";
import { now } from "../values/time.js";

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
 * By the open bookings as they are now. `quote` is the booking as it would be with what is scanned.
 * @param {Draft} draft
 */
export function loanOf(draft) {
  const booking = bookingWithId(draft.booking);
  const facts = factsFor(draft.person, now());
  const scanned = draft.tags.flatMap((tag) => unitTagged(tag) ?? []);
  const units = withPacked(scanned, (id) => unitsPackedIn(id).filter((unit) => !holderOf(unit)));
  const booked = booking ? waitingStock(addUnbooked(booking, units, [], facts).booking) : [];
  const stock = new Map([...booked, ...Object.entries(draft.stock)]);
  const { booking: quote, added } = booking
    ? addUnbooked(booking, units, asCounts(stock), facts)
    : walkUp(draft.due, units, asCounts(stock), facts);
  const due = booking ? (booking.to ?? null) : draft.due;
  return { booking, person: copy.person.get(draft.person ?? ""), units, due, stock, quote, added };
}

/**
 * Freezes a draft into what the borrower is shown. The outbox reports it if the room's total differs.
 * @param {Draft} draft
 * @returns {Offer}
 */
export function offerOf(draft) {
  const { booking, person, units, due, stock, quote, added } = loanOf(draft);
  const { tags } = draft;
  const name = person?.name ?? booking?.personName ?? "";
  const mate = booking?.crew?.find((each) => each.account === draft.collectedBy);
  const counts = asCounts(stock);
  const pieces = counts.reduce((sum, count) => sum + count.quantity, units.length);
  const step = makeStep(
    {
      units,
      summary: `${counted(pieces, "piece")} out to ${name}`,
      operation: booking ? "inventory.checkOut" : "inventory.walkUp",
      fields: booking
        ? {
            id: booking.id,
            tags,
            stock: Object.keys(draft.stock).length > 0 ? counts : undefined,
            add: added.size > 0,
            collectedBy: mate?.account,
          }
        : { person: draft.person, to: due, tags, stock: counts },
    },
    { terms: room().terms, total: quote.total },
  );
  if (!booking)
    step.loan = { ...quote, id: `queued-${step.occasion.id}`, person: draft.person ?? "", personName: name };
  /** @type {Record<string, string[]>} */
  const handed = {};
  for (const { model, tag } of units) handed[model] = [...(handed[model] ?? []), tag];
  return {
    draft,
    step,
    borrower: mate ? `${mate.name}, for ${name}` : name,
    due,
    quote,
    handed,
    strokes: [],
  };
}
