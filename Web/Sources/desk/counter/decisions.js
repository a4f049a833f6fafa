// What a worker is asked about a loan. Each answer is a change to its draft, and nothing else.
import { copy, modelName } from "../data/copy.js";
import { may } from "../data/session.js";
import { h } from "../ui/dom.js";
import { choice, moment } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { askToOverride } from "../ui/override.js";
import { button } from "../ui/parts.js";
import { now, wall } from "../values/time.js";
import { loanOf } from "./offer.js";
import { notOverridden, verdictOn } from "./preview.js";

/**
 * @typedef {object} Editor
 * @property {() => Draft} draft
 * @property {(changes: Partial<Draft>) => void} change
 */

/**
 * The units that a booking has no place for: of each model those that are to go as well, and then the latest.
 * @param {Draft} draft
 * @param {import("./offer.js").Loan} loan
 */
export function extrasOn({ instead = {} }, { booking, units, added, substitutes }) {
  return [...(booking ? added : [])].flatMap(([model, count]) =>
    units
      .filter((unit) => unit.model === model && !substitutes.some(({ tag }) => tag === unit.tag))
      .sort((a, b) => Number(instead[a.tag] === "") - Number(instead[b.tag] === ""))
      .slice(-count),
  );
}

/**
 * Those that could stand in for something booked, and that nobody has decided about.
 * @param {Draft} draft
 */
export const undecidedExtras = (draft, loan = loanOf(draft)) =>
  loan.unscanned.length === 0 ? [] : extrasOn(draft, loan).filter((unit) => draft.instead?.[unit.tag] !== "");

/** @param {string} model @param {Tagged} unit */
const isAlike = (model, unit) => copy.model.get(model)?.category === copy.model.get(unit.model)?.category;

/**
 * Models of the unit's own kind and category come first, so that a camera is not offered in place of a kit.
 * @param {Draft} draft
 * @param {Tagged} unit
 */
function replaceable(draft, unit) {
  /** @param {string} id */
  const likeness = (id) =>
    2 * Number(copy.model.get(id)?.kind === copy.model.get(unit.model)?.kind) + Number(isAlike(id, unit));
  return [...loanOf(draft).unscanned].sort((a, b) => likeness(b) - likeness(a));
}

/** @param {Editor} editor @param {Tagged} unit @param {string} model Empty for as well. */
function decide({ draft, change }, unit, model) {
  change({ instead: { ...draft().instead, [unit.tag]: model } });
  return true;
}

/**
 * Gives true once it is decided.
 * @param {Editor} editor
 * @param {Tagged} unit
 */
export function askInstead(editor, unit) {
  const models = replaceable(editor.draft(), unit);
  const choices = [
    ...models.map((id) => [id, `Instead of ${modelName(id)}`]),
    ["", "As well as what is booked"],
  ];
  return ask(
    `${unit.tag} is not booked`,
    { model: choice(`${modelName(unit.model)} goes`, choices, isAlike(models[0], unit) ? models[0] : "") },
    ({ model }) => decide(editor, unit, model),
    { intro: "What it replaces is taken off the booking, and is not charged.", submit: "Go on" },
  );
}

/**
 * @param {Editor} editor
 * @param {Tagged} unit
 */
export function insteadButtons(editor, unit) {
  const [first, ...more] = replaceable(editor.draft(), unit);
  return h(
    "div.actions",
    button(`Instead of ${modelName(first)}`, () => decide(editor, unit, first), "small"),
    more.length > 0 && button("Instead of another…", () => askInstead(editor, unit), "small"),
    button("As well", () => decide(editor, unit, ""), "small"),
  );
}

/** @param {Problem[]} problems */
export const mayOverride = (problems) => may("staff") && problems.some((each) => each.rule);

/**
 * Gives true once staff have given a reason, which covers the problems that there are now.
 * @param {Editor} editor
 * @param {Problem[]} [problems]
 */
export function askForReason({ draft, change }, problems = verdictOn(draft()).problems) {
  const open = notOverridden(problems, draft()).filter((each) => each.rule);
  return askToOverride(open.map((each) => each.message).join(" "), (given) => {
    const reason = [draft().override?.reason, given].filter(Boolean).join("; ");
    change({ override: { reason, rules: problems.flatMap((each) => each.rule ?? []) } });
    return true;
  });
}

/**
 * Asks staff for the true time of something that they enter afterwards. Gives null for now.
 * @param {string} title
 * @param {string} [given]
 */
export function askWhen(title, given) {
  const at = moment("When was it?", "datetime-local", given ?? wall(now()), {
    max: wall(now()),
    hint: "Prices and fees follow this time. Leave it empty for now.",
  });
  return ask(title, { at }, (values) => values.at, { submit: "Use this time" });
}
