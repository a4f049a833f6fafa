// What each unit's scan has done to a loan, and what stands against it. A line is worded anew when the
// room, a later scan or the worker has changed that.
import { modelName } from "../data/copy.js";
import { button } from "../ui/parts.js";
import { counted, joined } from "../values/text.js";
import { askForReason, extrasOn, insteadButtons, mayOverride, undecidedExtras } from "./decisions.js";
import { loanOf } from "./offer.js";
import { notOverridden, verdictOn } from "./preview.js";

/** @typedef {import("./scan-panel.js").Result} Result */

/**
 * @param {import("./decisions.js").Editor} editor
 * @returns {(unit: Tagged) => Result}
 */
function wording(editor) {
  const draft = editor.draft();
  const loan = loanOf(draft);
  const open = notOverridden(verdictOn(draft, loan).problems, draft);
  const extras = extrasOn(draft, loan);
  const undecided = undecidedExtras(draft, loan);
  return (unit) => {
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    if (!draft.tags.includes(unit.tag)) return { tone: "warn", title, detail: "Taken off this loan." };
    const packed = loan.units.filter((each) => each.packedIn === unit.id);
    // What is wrong with the loan as a whole is said with its latest scan.
    const problems = open.filter(({ tag }) =>
      tag
        ? [unit, ...packed].some((each) => each.tag === tag)
        : unit.tag === draft.tags[draft.tags.length - 1],
    );
    const replaced = loan.substitutes.find((each) => each.tag === unit.tag)?.insteadOf;
    const [isExtra, isUndecided] = [extras, undecided].map((units) => units.some(({ id }) => id === unit.id));
    return {
      tone: problems.length > 0 ? "bad" : isExtra || unit.conditionNote ? "warn" : "good",
      title,
      detail: joined(
        ...problems.map((each) => each.message),
        replaced && `Instead of ${modelName(replaced)}`,
        isExtra && (isUndecided ? "Not booked. Instead, or as well?" : "Not booked, so it is added"),
        packed.length > 0 && `With ${counted(packed.length, "part")} in its case`,
        unit.conditionNote,
      ),
      actions: isUndecided
        ? insteadButtons(editor, unit)
        : mayOverride(problems) && button("Override…", () => askForReason(editor), "small"),
    };
  };
}

/**
 * @param {import("./decisions.js").Editor} editor
 * @param {import("./scan-panel.js").Report} report
 */
export function scanLines(editor, report) {
  /** @type {Map<string, {unit: Tagged, shown: string, update: (result: Result) => void}>} */
  const lines = new Map();
  /** @param {Result} result */
  const textOf = ({ detail, actions }) => `${detail} ${actions instanceof Node && actions.textContent}`;
  return {
    /** @param {Tagged} unit */
    add(unit) {
      const result = wording(editor)(unit);
      lines.set(unit.id, { unit, shown: textOf(result), update: report(result) });
    },
    restate() {
      const resultFor = wording(editor);
      for (const line of lines.values()) {
        const result = resultFor(line.unit);
        if (textOf(result) !== line.shown) line.update(result);
        line.shown = textOf(result);
      }
    },
    clear: () => lines.clear(),
  };
}
