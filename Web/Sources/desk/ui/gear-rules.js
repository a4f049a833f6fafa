// The rules that bind one borrower, as they are shown beside gear.
import { all } from "../data/api.js";
import { may } from "../data/session.js";
import { forLesson, gearOfRule, hasLapsed, lastValid, limitsOf, rulesAbout } from "../values/gear-rules.js";
import { matchKey } from "../values/text.js";
import { wall } from "../values/time.js";
import { h } from "./dom.js";
import { badge } from "./parts.js";

/** @typedef {{rules: LoanRule[], trainings: TrainingRecord[], isLesson?: boolean}} Limits */

/**
 * @param {string | undefined} person
 * @returns {Promise<Limits>}
 */
export async function readLimits(person) {
  if (!person) return { rules: [], trainings: [] };
  const [rules, trainings] = await Promise.all([
    all("inventory.listRules", { person }),
    all("inventory.listTrainingRecords", { person }),
  ]);
  return { rules, trainings };
}

/**
 * @param {TrainingRecord | undefined} record
 * @param {string} end The loan's, on the room's clock.
 */
function trainingBadge(record, end) {
  const who = may("desk") ? "They" : "You";
  if (!record) return badge(`${who} lack this training`, "bad");
  if (hasLapsed(record)) return badge("The training has lapsed", "bad");
  return record.until && wall(record.until) < end
    ? badge(`The training ends too soon: ${lastValid(record.until)}`, "warn")
    : badge(`${who} have this training`, "good");
}

/**
 * @param {Model | undefined} model
 * @param {Limits} limits
 * @param {Map<string, Model>} models
 * @param {string} end The loan's, on the room's clock.
 */
export function limitsOn(model, { rules, trainings, isLesson }, models, end) {
  const worded = isLesson ? rules.map(forLesson) : rules;
  const shown = model ? rulesAbout(model, worded, models).filter((rule) => rule.words.length > 0) : [];
  /** @param {string} name */
  const recordOf = (name) => trainings.find((each) => matchKey(each.training) === matchKey(name));
  return (
    shown.length > 0 &&
    h(
      "ul.limits",
      shown.map((rule) =>
        h(
          "li",
          rule.model === model?.id ? limitsOf(rule) : `${gearOfRule(rule)}: ${rule.words.join(", ")}`,
          rule.training && [" ", trainingBadge(recordOf(rule.training), end)],
        ),
      ),
    )
  );
}
