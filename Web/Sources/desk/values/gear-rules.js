// Which of the rules that the room has listed are about a model, and how rules and training read.
import { addDays } from "./clock.js";
import { matchKey } from "./text.js";
import { dayText, now, wall, when } from "./time.js";

/**
 * Those for the model, its category and, for a kit, its parts.
 * @param {Model} model
 * @param {LoanRule[]} rules
 * @param {Map<string, Model>} models
 */
export function rulesAbout(model, rules, models) {
  const ids = [model.id, ...model.contents.map((part) => part.model)];
  const categories = ids.flatMap((id) => models.get(id)?.category ?? []).map(matchKey);
  return rules.filter((rule) =>
    rule.model ? ids.includes(rule.model) : categories.includes(matchKey(rule.category ?? "")),
  );
}

/**
 * A rule as it reads for a lesson: its most at once counts for each student, and no instructor has to approve.
 * @param {LoanRule} rule
 * @returns {LoanRule}
 */
export const forLesson = (rule) => ({
  ...rule,
  words: rule.words
    .filter((words) => !words.startsWith("needs an instructor"))
    .map((words) => (words === `at most ${rule.mostAtOnce} at once` ? `${words} for each student` : words)),
});

/** @param {LoanRule} rule */
export const gearOfRule = (rule) => rule.modelName ?? `All in ${rule.category}`;

/** @param {LoanRule} rule */
export function limitsOf(rule) {
  const words = rule.words.join(", ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * The last day on which a training holds, or the time at which it lapses if that is not a midnight.
 * @param {string} until
 */
export const lastValid = (until) =>
  wall(until).endsWith("T00:00") ? dayText(addDays(wall(until).slice(0, 10), -1)) : when(until);

/** @param {TrainingRecord} record */
export const hasLapsed = ({ until }) => Date.parse(until ?? "") <= now();
