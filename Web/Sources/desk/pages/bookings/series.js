// Booking or changing several weeks at once, of which the room may refuse some.
import { all, Failure } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { choice } from "../../ui/fields.js";
import { dialog } from "../../ui/forms.js";
import { askToOverride, overridable } from "../../ui/override.js";
import { button, stacked, toast } from "../../ui/parts.js";
import { counted, explain } from "../../values/text.js";
import { dayText } from "../../values/time.js";

/** @typedef {NonNullable<NonNullable<Booking["included"]>["skipped"]>} Skipped */
/** @typedef {(how: {override?: string, skipRefused?: boolean}) => Promise<Booking>} Send */

/**
 * Says which weeks are refused, and offers to go on without them.
 * @param {Skipped} skipped
 * @param {number} weeks
 * @param {"Book" | "Change"} verb
 * @param {(override?: string) => Promise<Booking>} sendRest
 * @returns {Promise<Booking | undefined>}
 */
async function offerRest(skipped, weeks, verb, sendRest) {
  /** @type {Booking | undefined} */
  let booking;
  const rule = skipped.find((week) => week.rule);
  const rest = weeks - skipped.length;
  await dialog(`Not possible in ${skipped.length} of ${weeks} weeks`, (close) => {
    /** @param {string} [override] */
    const send = async (override) => ((booking = await sendRest(override)), close());
    return [
      h(
        "ul.rows",
        skipped.map(({ day, message }) => h("li", stacked(h("strong", dayText(day)), explain(message)))),
      ),
      h(
        "div.actions",
        button(`${verb} the other ${rest === 1 ? "week" : `${rest} weeks`}`, () => send(), "primary"),
        rule && may("staff") && button("Override…", () => askToOverride(rule.message, send)),
        button("Back", close),
      ),
    ];
  });
  return booking;
}

/**
 * Sends a request for one or more weeks. Staff can override a rule, and anybody can leave out the weeks
 * that are refused.
 * @param {number} weeks
 * @param {"Book" | "Change"} verb
 * @param {Send} send
 */
export async function sendForWeeks(weeks, verb, send) {
  const booking = await overridable((given) =>
    send({ override: given }).catch(async (error) => {
      /** @type {Skipped | undefined} */
      const skipped = error instanceof Failure ? error.details.skipped : undefined;
      if (!skipped || skipped.length >= weeks) throw error;
      const rest = await offerRest(skipped, weeks, verb, (override = given) =>
        send({ override, skipRefused: true }),
      );
      // Without its details, so that the one who went back is asked nothing more.
      if (!rest) throw new Failure(error.status, error.message);
      return rest;
    }),
  );
  const left = booking.included?.skipped ?? [];
  if (left.length > 0)
    toast(`${counted(left.length, "week")} left out: ${left.map(({ day }) => dayText(day)).join("; ")}.`, {
      stays: true,
    });
  return booking;
}

/**
 * A field that reads as how many weeks a change is for. It is hidden unless later ones are booked.
 * @param {Booking} booking
 * @param {Booking[]} [weeks] Those that it can be for, if not all of the series.
 * @returns {Promise<Field<number>>}
 */
export async function weeksField({ series, number }, weeks) {
  const later = (weeks ?? (series ? await all("inventory.listBookings", { series }) : [])).filter(
    (each) => each.number > number && ["requested", "confirmed"].includes(each.status),
  );
  const field = choice("Which weeks", [
    ["this", "This week"],
    ["later", "This and all later weeks"],
  ]);
  field.node.hidden = later.length === 0;
  return { ...field, read: () => (field.read() === "later" ? later.length + 1 : 1) };
}
