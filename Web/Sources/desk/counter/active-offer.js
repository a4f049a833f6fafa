// Whether a borrower holds this device. It is kept in the browser, so that a reload, the Back button
// and another tab all lead to the signature pad and nowhere else.
import { announce } from "../data/events.js";
import { setting } from "../data/storage.js";

export const activeOffer = setting("held", /** @type {Offer | null} */ (null));

/** How the last hand-over went, until the worker has moved on. */
export const lastOffer = setting("lastOffer", /** @type {Offer | null} */ (null), "sessionStorage");

/**
 * @param {Offer | null} offer
 * @param {string} [code] A scan with which the worker has begun the next loan.
 */
export function setActiveOffer(offer, code) {
  activeOffer.set(offer);
  // Whatever address the borrower tried, the worker comes back to the loan.
  if (!offer) history.replaceState(null, "", code ? `#/out?code=${encodeURIComponent(code)}` : "#/out");
  announce("held");
}

addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key === activeOffer.key && !oldValue !== !newValue) announce("held");
});
