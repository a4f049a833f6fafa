// The bookings whose gear may not be there, however far ahead they start.
import { all, call } from "../../data/api.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { button, linkTo, stacked } from "../../ui/parts.js";
import { waitingCard, whileConnected } from "../../ui/waiting-cards.js";
import { gearOf } from "../../values/bookings.js";
import { joined } from "../../values/text.js";

const ROWS = 25;

/** @param {Booking} booking */
const row = (booking) =>
  h(
    "li",
    stacked(linkTo(booking.personName, `/booking/${booking.id}`), joined(periodOf(booking), gearOf(booking))),
  );

/** @param {AbortSignal} signal */
export function atRisk(signal) {
  let showsAll = false;
  return whileConnected(signal, ["booking", "unit", "repair", "model", "minute"], async (again) => {
    const request = { atRisk: true, sort: "from" };
    const { items, next } = showsAll
      ? { items: await all("inventory.listBookings", request), next: null }
      : await call("inventory.listBookings", { ...request, limit: ROWS });
    return waitingCard("At risk", items.map(row), {
      count: `${items.length}${next ? "+" : ""}`,
      more: next && button("Show all", () => ((showsAll = true), again())),
    });
  });
}
