// What this device has not sent yet, and what the room refused.
import { connection } from "../data/api.js";
import { discard, retry, settle, steps, unsettledSteps, waitingSteps } from "../data/outbox.js";
import { may } from "../data/session.js";
import { h } from "../ui/dom.js";
import { saveFile } from "../ui/downloads.js";
import { text } from "../ui/fields.js";
import { ask, askFirst } from "../ui/forms.js";
import { live } from "../ui/live.js";
import { askToOverride } from "../ui/override.js";
import { button, card, empty, heading, linkTo, notice, stacked } from "../ui/parts.js";
import { explain, joined } from "../values/text.js";
import { when } from "../values/time.js";

/** @param {Step} step */
function about({ summary, units, occasion }) {
  return h(
    "div.grow",
    stacked(
      h("strong", summary),
      joined(when(occasion.at), `by ${occasion.author.username}`, units.map((unit) => unit.tag).join(", ")),
    ),
  );
}

/** @param {Step} step All of it, with its signature, for the room's records. */
function saveCopy(step) {
  saveFile(
    new File([JSON.stringify({ ...step, photo: undefined })], `step-${step.occasion.id}.json`, {
      type: "application/json",
    }),
  );
  if (step.photo) saveFile(new File([step.photo], `step-${step.occasion.id}.jpg`, { type: "image/jpeg" }));
}

/** @param {Step} step */
function unsettled(step) {
  const { message = "", rule, booking } = step.problem ?? {};
  const booked = booking ?? step.fields.id ?? step.fields.booking;
  const note = () =>
    ask(
      "Mark it as settled",
      { note: text("What was done about it?", "", { required: true }) },
      (values) => settle(step, values.note),
      {
        intro: booking
          ? "The agreement has the total that was signed for. The booking's price is yours to keep or change."
          : "The room will not be told of this step. Put its records right first.",
      },
    );
  return h(
    "li.wraps",
    about(step),
    notice(explain(message), booking ? "warn" : "bad"),
    h(
      "div.actions",
      !booking && button("Try again", () => retry(step), "primary"),
      rule &&
        may("staff") &&
        button("Override…", () => askToOverride(message, (reason) => retry(step, reason))),
      booked && linkTo("Open the booking", `/booking/${booked}`, "button"),
      may("staff") ? button("Mark as settled…", note) : h("span.quiet", "Staff can mark it as settled."),
    ),
  );
}

/** @param {Step} step */
function settled(step) {
  const remove = () =>
    askFirst("Delete this record?", "Its signature and photo are on this device alone.", "Delete", () =>
      discard(step),
    );
  return h(
    "li.wraps",
    about(step),
    h("p.quiet", joined(step.settled?.note, step.settled?.by, when(step.settled?.at))),
    h(
      "div.actions",
      button("Save a copy", () => saveCopy(step)),
      may("staff") && button("Delete", remove),
    ),
  );
}

/** @param {View} view */
export default function outbox({ signal }) {
  return [
    heading("Outbox"),
    live(signal, ["outbox", "connection"], () => {
      const open = unsettledSteps();
      const waiting = waitingSteps();
      const done = steps.filter((step) => step.settled);
      return [
        open.length + waiting.length === 0 &&
          h(
            "div.card",
            empty(
              "The room has everything that was done on this device.",
              linkTo("Back to today", "/today", "button"),
            ),
          ),
        open.length > 0 && card("To settle", h("ul.rows", open.map(unsettled))),
        waiting.length > 0 &&
          card("Waiting to be sent", [
            h(
              "p.quiet",
              connection.isUp
                ? "They are being sent."
                : "They go by themselves once the room can be reached. A reload or a sign-out does not lose them.",
            ),
            h(
              "ul.rows",
              waiting.map((step) => h("li", about(step))),
            ),
          ]),
        done.length > 0 && card("Settled", h("ul.rows", done.map(settled))),
      ];
    }),
  ];
}
