// How documents and mails look.
import { call } from "../../data/api.js";
import { h } from "../../ui/dom.js";
import { choice, file, number, paragraph, text, tick } from "../../ui/fields.js";
import { ask, form } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { badge, button, card, stacked, toast } from "../../ui/parts.js";
import { inWords } from "../../values/text.js";

const OF_BOOKING = "name room number from to gear total status";
/** What is filled in, for the mails that have more or other than a booking's. */
const PLACEHOLDERS = new Map([
  ["offer", `${OF_BOOKING} until link`],
  ["approval-request", `${OF_BOOKING} borrower link`],
  ["draw-result", "name room draw place entrants result link"],
  ["training-lapsing", "name room training until"],
  ["problem-answer", "name room number problem answer link"],
]);

/** @param {string} kind */
const placeholdersOf = (kind) =>
  (PLACEHOLDERS.get(kind) ?? OF_BOOKING)
    .split(" ")
    .map((name) => `{${name}}`)
    .join(", ");

/** @param {AbortSignal} signal */
export function documentSettings(signal) {
  return live(signal, [], async (again) => {
    const old = await call("sharing.stationery", {});
    const fields = {
      paper: choice("Paper", [["a4", "A4"], "letter"], old.paper),
      replyTo: text("Answers to mails go to", old.replyTo, { type: "email" }),
      dueSoonHours: number("Remind borrowers, in hours before gear is due", old.dueSoonHours, {
        required: true,
      }),
      trainingReminderDays: number(
        "Remind them, in days before a training lapses",
        old.trainingReminderDays,
        { min: 1, max: 365 },
      ),
      logo: file("Logo, as a PNG or JPEG", { accept: "image/png,image/jpeg" }),
    };
    /** @param {DocumentSettings["texts"][number]} mail */
    const edit = ({ kind, subject, body, enabled }) =>
      ask(
        `The ${inWords(kind).toLowerCase()} mail`,
        {
          subject: text("Subject", subject),
          enabled: tick("Send it", enabled),
          body: paragraph("Text", body, {
            rows: 8,
            hint: `${placeholdersOf(kind)} are filled in. Empty brings back the standard words.`,
          }),
        },
        (values) => call("sharing.updateStationery", { texts: [{ ...values, kind }] }).then(again),
      );
    return h(
      "div.columns",
      card(
        "Documents",
        form(
          fields,
          async ({ logo, ...values }) => {
            await call("sharing.updateStationery", values);
            if (logo) await call("sharing.setLogo", {}, { attachment: logo });
            toast("Saved.");
            await again();
          },
          { more: old.hasLogo && button("Remove the logo", () => call("sharing.setLogo", {}).then(again)) },
        ),
      ),
      card(
        "Mails",
        h(
          "ul.rows",
          old.texts.map((mail) =>
            h(
              "li",
              h("div.grow", stacked([inWords(mail.kind), " ", !mail.enabled && badge("Off")], mail.subject)),
              button("Edit", () => edit(mail), "small"),
            ),
          ),
        ),
      ),
    );
  });
}
