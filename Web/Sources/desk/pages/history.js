// What happened, to everything or to one thing.
import { copy } from "../data/copy.js";
import { choice } from "../ui/fields.js";
import { listing } from "../ui/listing.js";
import { empty, heading, linkTo, stacked } from "../ui/parts.js";
import { inWords } from "../values/text.js";
import { when } from "../values/time.js";

const ACTIONS = [
  ..."created changed confirmed declined cancelled overridden out in passed lost damaged repair".split(" "),
  ..."moved delivered written-off unused money voided synced backdated".split(" "),
  ..."rule training waitlist draw problem".split(" "),
];
const KINDS =
  "booking unit model person repair entry rule training waitlistEntry draw drawEntry problem".split(" ");
const WORDS = new Map([
  ["out", "Checked out"],
  ["in", "Checked in"],
  ["synced", "Sent late"],
  ["backdated", "Entered afterwards"],
  ["passed", "Passed on"],
  ["unused", "Back unused"],
  ["money", "Payment or charge"],
  ["rule", "Gear rule"],
  ["waitlist", "Waiting list"],
  ["problem", "Reported problem"],
]);

/** @param {string} action */
const worded = (action) => WORDS.get(action) ?? inWords(action);

/** @param {HistoryEvent} event */
function subjects({ booking, number, unit, tag, person, model }) {
  const borrower = copy.person.get(person ?? "");
  const gear = copy.model.get(model ?? "");
  const links = [
    unit && linkTo(tag, `/unit/${unit}`),
    booking && linkTo(`No. ${number}`, `/booking/${booking}`),
    borrower && linkTo(borrower.name, `/person/${person}`),
    gear && linkTo(gear.name, `/model/${model}`),
  ];
  return links.filter(Boolean).flatMap((each, index) => (index > 0 ? [" · ", each] : each));
}

/**
 * @param {AbortSignal} signal
 * @param {RequestOf<"inventory.listHistory">} subject Nothing, for the whole room.
 */
export function historyOf(signal, subject) {
  const isWhole = Object.keys(subject).length === 0;
  /** @type {Record<string, Field<string>>} */
  const filters = isWhole
    ? { action: choice("Show", [["", "Everything"], ...ACTIONS.map((action) => [action, worded(action)])]) }
    : {};
  return listing(signal, {
    operation: "inventory.listHistory",
    kinds: KINDS,
    size: isWhole ? 50 : 15,
    filters,
    request: ({ action }) => ({ ...subject, action: action || undefined, sort: "-at" }),
    columns: [
      ["When", (event) => when(event.at), "time"],
      ["What", (event) => stacked(worded(event.action), event.note)],
      ["About", subjects],
      ["By", (event) => event.by, "extra"],
    ],
    none: () => empty("Nothing has happened yet."),
  });
}

/** @param {View} view */
export default function history({ signal }) {
  return [heading("History"), historyOf(signal, {})];
}
