// How a wish looks, with what became of it.
import { may } from "../../data/session.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { badge, linkTo } from "../../ui/parts.js";
import { gearOf } from "../../values/bookings.js";
import { explain } from "../../values/text.js";
import { midSentence, when } from "../../values/time.js";
import { standing } from "../bookings/waiting-list.js";

/** @typedef {DrawEntry["wishes"][number]} Wish */
/** @typedef {Wish["choices"][number]} Choice */

/**
 * @param {Choice} choice
 * @param {number} index Among the wish's choices.
 */
export const choiceInWords = (choice, index) => [
  index > 0 && "or ",
  h("strong", gearOf(choice)),
  " ",
  h("span.quiet", periodOf(choice)),
];

/** @param {DrawEntry} entry */
export const isServed = ({ outcomes }) => Boolean(outcomes?.some(({ choice }) => typeof choice === "number"));

/** @param {WaitlistEntry} place */
function placeInLine(place) {
  const { booking, status, offeredUntil } = place;
  const list = may("desk") ? "/waiting-list" : "/bookings";
  return h(
    "div",
    "Waiting list: ",
    linkTo(standing(place), booking ? `/booking/${booking}` : list),
    status === "offered" && ` to be accepted by ${midSentence(when(offeredUntil))}`,
  );
}

/**
 * @param {DrawEntry} entry
 * @param {number} rank
 * @param {WaitlistEntry} [place] What the wish has become on the waiting list.
 */
export function wishWithOutcome({ wishes, outcomes, adjustments }, rank, place) {
  const outcome = outcomes?.[rank];
  const adjustment = adjustments?.find((each) => each.wish === rank);
  const won = outcome?.booking
    ? linkTo(badge("Booked", "good"), `/booking/${outcome.booking}`)
    : badge("Would get this", "good");
  const marks = [
    adjustment && (adjustment.kind === "first" ? badge("Put first", "info") : badge("Refused", "bad")),
    outcome?.waits &&
      !place &&
      linkTo(badge("To the waiting list", "warn"), may("desk") ? "/waiting-list" : "/bookings"),
  ];
  const reason = outcome?.reason ?? adjustment?.reason;
  return h(
    "div.grow",
    wishes[rank].choices.map((choice, index) =>
      h("div", choiceInWords(choice, index), outcome?.choice === index && [" ", won]),
    ),
    h(
      "div.quiet",
      marks.map((mark) => mark && [mark, " "]),
      reason && explain(reason),
    ),
    place && placeInLine(place),
  );
}
