// Tells somebody who looks for gear that a draw holds some of it back.
import { periodOf } from "../../ui/bookings.js";
import { linkTo, notice } from "../../ui/parts.js";
import { midSentence, when } from "../../values/time.js";

/** @param {Draw} draw */
export function drawNotice(draw) {
  const isOpen = draw.status === "open";
  const next = isOpen
    ? `Enter by ${midSentence(when(draw.closesAt))}.`
    : draw.status === "scheduled"
      ? `It opens ${midSentence(when(draw.opensAt))}.`
      : "What is left can be booked once it is confirmed.";
  return notice(
    `The draw “${draw.name}” shares out some gear for ${periodOf(draw)}. ${next}`,
    "info",
    linkTo(isOpen ? "Enter the draw" : "See the draw", `/draws/${draw.id}`, "button"),
  );
}
