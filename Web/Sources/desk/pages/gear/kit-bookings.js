// Coming bookings of a kit that holds something else now.
import { all, call } from "../../data/api.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { ask } from "../../ui/forms.js";
import { stacked, toast } from "../../ui/parts.js";
import { counted, explain } from "../../values/text.js";

const LISTED = 8;

/**
 * Goes on past a booking for which the new parts are not free, and says afterwards which those were.
 * @param {string[]} ids
 */
async function follow(ids) {
  const refusals = [];
  for (const id of ids) {
    try {
      await call("inventory.changeBooking", { id, updateKits: true });
    } catch (error) {
      const [booking] = await all("inventory.listBookings", { id });
      refusals.push(`No. ${booking.number} keeps the old parts: ${explain(error)}`);
    }
  }
  const done = `${counted(ids.length - refusals.length, "booking")} changed.`;
  toast([done, ...refusals].join("\n"), { isBad: refusals.length > 0 });
}

/** @param {Model} kit With its `outdatedBookings`. */
export async function askWhetherBookingsFollow({ name, included }) {
  const ids = included?.outdatedBookings ?? [];
  if (ids.length === 0) return;
  const first = await Promise.all(ids.slice(0, LISTED).map((id) => all("inventory.listBookings", { id })));
  const intro = [
    h("p", `${name} has other parts now than in ${counted(ids.length, "coming booking")}.`),
    h(
      "ul.rows",
      first.flat().map((each) => h("li", stacked(`No. ${each.number} · ${each.personName}`, periodOf(each)))),
      ids.length > LISTED && h("li.quiet", `And ${ids.length - LISTED} more`),
    ),
  ];
  await ask("Should coming bookings follow?", {}, () => follow(ids), {
    intro,
    submit: "Give them the new parts",
    dismiss: "Leave them as booked",
  });
}
