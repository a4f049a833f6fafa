// Bookings that the waiting list has offered, and that lapse unless they are accepted.
import { all, call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { askFirst } from "../../ui/forms.js";
import { button, notice, toast } from "../../ui/parts.js";
import { midSentence, when } from "../../values/time.js";

/**
 * @param {string} booking
 * @param {string} person
 */
export function offerActions(booking, person) {
  async function accept() {
    const { status } = await call("inventory.acceptOffer", { booking });
    toast(status === "requested" ? "It is accepted, and waits for approval." : "It is booked.");
  }
  const turnDown = () =>
    askFirst("Turn the offer down?", "The gear goes to the next in line.", "Turn it down", async () => {
      const entries = await all("inventory.listWaitlist", { person, open: true });
      const entry = entries.find((each) => each.booking === booking);
      if (!entry) throw new Error("This offer is not open any more.");
      await call("inventory.leaveWaitlist", { id: entry.id });
    });
  return h("div.actions", button("Accept", accept, "primary"), button("Turn down", turnDown));
}

/** @param {Booking} booking */
export function offerNotice({ id, person, offeredUntil }) {
  const whose = may("desk")
    ? "The waiting list has offered this gear"
    : "The gear that you waited for is free";
  return (
    offeredUntil &&
    notice(
      `${whose}. Unless it is accepted by ${midSentence(when(offeredUntil))}, it goes to the next in line.`,
      "warn",
      offerActions(id, person),
    )
  );
}
