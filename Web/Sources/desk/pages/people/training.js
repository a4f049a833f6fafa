// Who has had which training.
import { all, call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { choice } from "../../ui/fields.js";
import { askFirst } from "../../ui/forms.js";
import { listing } from "../../ui/listing.js";
import { live } from "../../ui/live.js";
import { badge, button, card, empty, heading, linkTo, stacked } from "../../ui/parts.js";
import { DAY } from "../../values/clock.js";
import { hasLapsed, lastValid } from "../../values/gear-rules.js";
import { joined } from "../../values/text.js";
import { dayOf, dayText, midSentence, now } from "../../values/time.js";
import { classChoices, grantTraining, trainingNames } from "./training-form.js";

const SOON_DAYS = 30;
const soon = () => now() + SOON_DAYS * DAY;

/** @param {TrainingRecord} record */
function validity(record) {
  if (!record.until) return badge("Does not lapse", "good");
  if (hasLapsed(record)) return badge(`Lapsed after ${midSentence(lastValid(record.until))}`, "bad");
  return badge(
    `Until ${midSentence(lastValid(record.until))}`,
    Date.parse(record.until) < soon() ? "warn" : "good",
  );
}

/** @param {TrainingRecord} record */
const origin = ({ grantedAt, grantedBy }) =>
  joined(dayText(dayOf(grantedAt)), grantedBy && `by ${grantedBy}`);

/** @param {TrainingRecord} record */
function actions({ id, person, personName, training }) {
  const revoke = () =>
    askFirst(
      `Revoke “${training}” for ${personName}?`,
      "Bookings that relied on it stay, and need an override at approval and at the counter.",
      "Revoke",
      () => call("inventory.revokeTraining", { id }),
    );
  return h(
    "div.actions",
    button("Renew", () => grantTraining({ person, training }), "small"),
    button("Revoke", revoke, "small"),
  );
}

/**
 * One person's records. A borrower who has none is shown nothing.
 * @param {AbortSignal} signal
 * @param {string} person
 */
export function trainingOf(signal, person) {
  return live(signal, ["training"], async () => {
    const records = await all("inventory.listTrainingRecords", { person });
    if (records.length === 0 && !may("desk")) return null;
    const rows = records.map((record) =>
      h(
        "li",
        h("div.grow", stacked([record.training, " ", validity(record)], origin(record))),
        may("staff") && actions(record),
      ),
    );
    return card(
      "Training",
      rows.length > 0 ? h("ul.rows", rows) : h("p.quiet", "None is recorded."),
      may("staff") && button("Grant a training", () => grantTraining({ person })),
    );
  });
}

/** @param {View} view */
export default async function training({ signal }) {
  const [names, classes] = await Promise.all([trainingNames(), classChoices()]);
  return [
    heading(
      "Training",
      may("staff") && [
        button("Grant a training", () => grantTraining(), "primary"),
        button("Export", () => download("inventory.export", { kind: "training" })),
      ],
    ),
    listing(signal, {
      operation: "inventory.listTrainingRecords",
      kinds: ["training", "person"],
      filters: {
        name: choice("Which training", [["", "All"], ...names.map((name) => [name, name])]),
        enrolledIn: choice("Class", [["", "All"], ...classes]),
        lapsing: choice("Show", [
          ["", "All"],
          ["soon", `Lapsed, or lapsing in ${SOON_DAYS} days`],
        ]),
      },
      request: ({ name, enrolledIn, lapsing }) => ({
        training: name || undefined,
        enrolledIn: enrolledIn || undefined,
        lapsesBefore: lapsing ? new Date(soon()).toISOString() : undefined,
      }),
      columns: [
        [
          "Person",
          (each) =>
            stacked(linkTo(each.personName, `/person/${each.person}`), [each.training, " ", validity(each)]),
        ],
        ["Granted", origin, "extra"],
        may("staff") && ["", actions],
      ],
      none: () => empty("No training is recorded yet. A gear rule can ask for one before gear is lent."),
    }),
  ];
}
