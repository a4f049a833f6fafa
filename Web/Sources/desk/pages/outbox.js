// What this device has not sent yet, and what the room refused.
import { connection } from "../data/api.js";
import { discard, retry, settle, steps, unsettledSteps, waitingSteps } from "../data/outbox.js";
import { may } from "../data/session.js";
import { h } from "../ui/dom.js";
import { saveFile } from "../ui/downloads.js";
import { askFirst } from "../ui/forms.js";
import { live } from "../ui/live.js";
import { button, card, empty, heading, linkTo, stacked } from "../ui/parts.js";
import { joined } from "../values/text.js";
import { when } from "../values/time.js";
import { remedies } from "./inbox.js";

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
  const problem = {
    message,
    rule,
    isTaken: Boolean(booking),
    booking: booking ?? step.fields.id ?? step.fields.booking,
  };
  return h(
    "li.wraps",
    about(step),
    remedies(
      problem,
      (override) => retry(step, override),
      (note) => settle(step, note),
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
