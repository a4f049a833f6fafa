// The loan that is being scanned, and those that are parked. Both outlast a reload.
import { connection } from "../data/api.js";
import { setting } from "../data/storage.js";
import { addDays } from "../values/clock.js";
import { randomId } from "../values/text.js";
import { nextOpen, now, wall } from "../values/time.js";
import { lastOffer } from "./active-offer.js";

const current = setting("draft", /** @type {Draft | null} */ (null), "sessionStorage");
const parked = setting("parked", /** @type {Draft[]} */ ([]));
/** @returns {Draft} */
export function newDraft() {
  const hour = `${wall(now()).slice(0, 14)}00`;
  return {
    id: randomId(),
    room: connection.room ?? "",
    due: nextOpen(addDays(hour, 1)),
    tags: [],
    stock: {},
  };
}

export function currentDraft() {
  const draft = current.get();
  return draft && draft.room === connection.room && (draft.person || draft.passing || hasGear(draft))
    ? draft
    : newDraft();
}

export const saveDraft = current.set;
/** @param {Draft} draft */
export const hasGear = (draft) => draft.tags.length > 0 || Object.values(draft.stock).some(Boolean);
export const parkedDrafts = () => parked.get().filter((draft) => draft.room === connection.room);

/** @param {Draft} draft */
export function park(draft) {
  unpark(draft);
  parked.set([...parked.get(), draft]);
}

/** @param {Draft} draft */
export const unpark = (draft) => parked.set(parked.get().filter((other) => other.id !== draft.id));

/**
 * A loan that did not go through is still there to mend, with its signature.
 * @param {Offer} offer
 */
export function handBack(offer) {
  saveDraft(offer.outcome?.isRefused ? offer.draft : null);
  lastOffer.set(offer);
}
