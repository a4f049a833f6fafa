// The line for gear that is taken: all of it for the desk, and their own places for a borrower.
import { all, call } from "../../data/api.js";
import { readModels } from "../../data/borrower.js";
import { may } from "../../data/session.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { choice } from "../../ui/fields.js";
import { askFirst } from "../../ui/forms.js";
import { listing } from "../../ui/listing.js";
import { live } from "../../ui/live.js";
import { badge, button, card, empty, heading, linkTo, stacked } from "../../ui/parts.js";
import { gearOf } from "../../values/bookings.js";
import { explain, inWords } from "../../values/text.js";
import { midSentence, when } from "../../values/time.js";
import { offerActions } from "./offers.js";
import { bookingTabs } from "./tabs.js";

/** A borrower is not told when those ahead of them leave, so their place is read again each minute. */
const KINDS = ["waitlistEntry", "booking", "minute"];

/** @param {WaitlistEntry} entry */
export function standing({ status, position }) {
  if (status === "waiting") return badge(`No. ${position} in line`, "info");
  return badge(inWords(status), status === "offered" ? "warn" : status === "booked" ? "good" : "");
}

/** @param {WaitlistEntry} entry */
function about(entry) {
  const { booking, reason, offeredUntil, status, draw } = entry;
  return stacked(
    [
      booking ? linkTo(gearOf(entry), `/booking/${booking}`) : h("strong", gearOf(entry)),
      " ",
      standing(entry),
    ],
    [
      h("div", periodOf(entry), draw && [" · ", linkTo("From a draw", `/draws/${draw}`)]),
      reason && h("div", explain(reason)),
      status === "offered" && h("strong", `To be accepted by ${midSentence(when(offeredUntil))}`),
    ],
  );
}

/** @param {WaitlistEntry} entry */
function actions(entry) {
  const { id, status, booking, person, personName } = entry;
  if (status === "offered" && booking) return offerActions(booking, person);
  const leave = () =>
    askFirst(
      may("desk") ? `Take ${personName} off the waiting list?` : "Leave the waiting list?",
      `The place in line for ${gearOf(entry)} is lost.`,
      may("desk") ? "Take off" : "Leave",
      () => call("inventory.leaveWaitlist", { id }),
    );
  return status === "waiting" && h("div.actions", button(may("desk") ? "Take off" : "Leave", leave, "small"));
}

/**
 * It shows nothing while they wait for nothing.
 * @param {AbortSignal} signal
 * @param {string} person
 */
export function placesOf(signal, person) {
  return live(signal, KINDS, async () => {
    const entries = await all("inventory.listWaitlist", { person, open: true });
    const rows = entries.map((entry) => h("li", h("div.grow", about(entry)), actions(entry)));
    return rows.length > 0 && card("Waiting list", h("ul.rows", rows));
  });
}

/** @param {View} view */
export default async function waitingList({ signal }) {
  const models = [...(await readModels()).values()].map(({ id, name }) => [id, name]);
  return [
    heading(
      "Waiting list",
      linkTo("Add somebody", "/browse", "button"),
      may("staff") && button("Export", () => download("inventory.export", { kind: "waitlist" })),
    ),
    bookingTabs("waiting-list"),
    listing(signal, {
      operation: "inventory.listWaitlist",
      kinds: KINDS,
      filters: {
        state: choice("Show", [
          ["open", "In line"],
          ["over", "Earlier"],
        ]),
        model: choice("Gear", [["", "All"], ...models.sort((a, b) => a[1].localeCompare(b[1]))]),
      },
      request: ({ state, model }) => ({ open: state === "open", model: model || undefined }),
      columns: [
        [
          "Who waits, and for what",
          (each) => [linkTo(each.personName, `/person/${each.person}`), about(each)],
        ],
        ["Joined", (each) => when(each.joinedAt), "time extra"],
        ["", actions],
      ],
      none: () => empty("Nobody is waiting. When gear is taken, the cart offers a place in line."),
    }),
  ];
}
