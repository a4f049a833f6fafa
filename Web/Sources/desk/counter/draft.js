// The loan that is being scanned, and those that are parked. Both outlast a reload.
import { link } from "../data/api.js";
import { bookingWithId, holderOf } from "../data/books.js";
import { copy, unitsPackedIn, unitTagged } from "../data/copy.js";
import { makeStep } from "../data/outbox.js";
import { room } from "../data/session.js";
import { setting } from "../data/storage.js";
import { countAt, isLendable, isStock, WAITING } from "../values/bookings.js";
import { counted, randomId } from "../values/text.js";
import { addDays, now, nextOpen, wall } from "../values/time.js";
import { estimate } from "./estimate.js";
import { lastOffer } from "./held.js";

const current = setting("draft", /** @type {Draft | null} */ (null), "sessionStorage");
const parked = setting("parked", /** @type {Draft[]} */ ([]));
/** @returns {Draft} */
export function newDraft() {
  const hour = `${wall(now()).slice(0, 14)}00`;
  return { id: randomId(), room: link.room ?? "", due: nextOpen(addDays(hour, 1)), tags: [], stock: {} };
}

export function currentDraft() {
  const draft = current.get();
  return draft && draft.room === link.room && (draft.person || hasGear(draft)) ? draft : newDraft();
}

export const saveDraft = current.set;
/** @param {Draft} draft */
export const hasGear = (draft) => draft.tags.length > 0 || Object.values(draft.stock).some(Boolean);
export const parkedDrafts = () => parked.get().filter((draft) => draft.room === link.room);

/** @param {Draft} draft */
export function park(draft) {
  unpark(draft);
  parked.set([...parked.get(), draft]);
}

/** @param {Draft} draft */
export const unpark = (draft) => parked.set(parked.get().filter((other) => other.id !== draft.id));

/**
 * A loan that did not go through is still there to mend.
 * @param {Offer} offer
 */
export function handBack(offer) {
  saveDraft(offer.outcome?.isRefused ? offer.draft : null);
  lastOffer.set(offer);
}

/**
 * What a draft comes to, by the books as they are now.
 * @param {Draft} draft
 */
export function loanOf(draft) {
  const booking = bookingWithId(draft.booking);
  const person = copy.person.get(draft.person ?? "");
  const scanned = draft.tags.flatMap((tag) => unitTagged(tag) ?? []);
  const packed = scanned
    .flatMap((unit) => unitsPackedIn(unit.id))
    .filter((unit) => isLendable(unit) && !holderOf(unit));
  const units = [...new Set([...scanned, ...packed])];
  const stock = new Map();
  for (const line of booking?.lines.filter(isStock) ?? [])
    stock.set(line.model, (stock.get(line.model) ?? 0) + countAt([line], ...WAITING));
  for (const [model, count] of Object.entries(draft.stock)) stock.set(model, count);
  const due = booking ? (booking.to ?? null) : draft.due;
  return {
    booking,
    person,
    units,
    due,
    stock: /** @type {Map<string, number>} */ (stock),
    quote: estimate({ person, booking, due, units, stock }),
  };
}

/**
 * Freezes a draft into what the borrower is shown.
 * @param {Draft} draft
 * @returns {Offer}
 */
export function offerOf(draft) {
  const { booking, person, units, due, stock, quote } = loanOf(draft);
  const name = person?.name ?? booking?.personName ?? "";
  const mate = booking?.crew?.find((each) => each.account === draft.collectedBy);
  const counts = [...stock]
    .filter(([, quantity]) => quantity > 0)
    .map(([model, quantity]) => ({ model, quantity }));
  const pieces = counts.reduce((sum, count) => sum + count.quantity, units.length);
  const common = { units, summary: `${counted(pieces, "piece")} out to ${name}` };
  const shown = { terms: room().terms, total: quote.total };
  const { tags } = draft;
  const step = booking
    ? makeStep(
        {
          ...common,
          operation: "inventory.checkOut",
          fields: {
            id: booking.id,
            tags,
            stock: Object.keys(draft.stock).length > 0 ? counts : undefined,
            add: quote.added.size > 0,
            collectedBy: mate?.account,
          },
        },
        shown,
      )
    : makeStep(
        {
          ...common,
          operation: "inventory.walkUp",
          fields: { person: draft.person, to: due, tags, stock: counts },
        },
        shown,
      );
  if (!booking) {
    const zeros = {
      number: 0,
      depositHeld: 0,
      fees: 0,
      accruingFee: 0,
      paid: 0,
      version: 0,
      overdue: false,
      atRisk: false,
    };
    const parties = { room: draft.room, person: draft.person ?? "", personName: name };
    // A wall time has no offset, so it is given the one that the room has now.
    const to = due && new Date(now() + Date.parse(`${due}Z`) - Date.parse(`${wall(now())}Z`)).toISOString();
    step.loan = {
      ...quote,
      ...zeros,
      ...parties,
      id: `queued-${step.occasion.id}`,
      status: "out",
      from: step.occasion.at,
      to,
      balance: quote.total,
    };
  }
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
