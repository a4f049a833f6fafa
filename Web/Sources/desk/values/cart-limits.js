// The limits that a cart goes past by itself. The room also counts other bookings, and is the judge.
import { lengthInWords } from "../rules/model-rules.js";
import { DAY, MINUTE, onClock } from "./clock.js";
import { gearOfRule, rulesAbout } from "./gear-rules.js";
import { counted, matchKey } from "./text.js";
import { now, wall } from "./time.js";

const HOUR = 60 * MINUTE;
const WEEK = 7 * DAY;
const A_MONDAY = onClock("2001-01-01");

/**
 * How many pieces of a model a rule counts. A kit counts by those of its parts that the rule is for, and
 * otherwise as itself.
 * @param {LoanRule} rule
 * @param {Model} model
 * @param {Map<string, Model>} models
 */
function piecesUnder(rule, model, models) {
  /** @param {string} id */
  const covers = (id) =>
    rule.model
      ? id === rule.model
      : matchKey(models.get(id)?.category ?? "") === matchKey(rule.category ?? "");
  const parts = model.contents.reduce((sum, part) => sum + (covers(part.model) ? part.quantity : 0), 0);
  return parts || Number(covers(model.id));
}

/**
 * The most of a period that lies between one Monday and the next.
 * @param {number} from
 * @param {number} to
 */
function mostInAWeek(from, to) {
  const monday = from + WEEK - ((from - A_MONDAY) % WEEK);
  return Math.min(WEEK, Math.max(Math.min(to, monday) - from, to - monday));
}

/**
 * A sentence for each. A lesson's most at once depends on the size of its class, which only the room knows.
 * @param {{from: string, to: string, counts: Record<string, number>}} cart
 * @param {{rules: LoanRule[], isLesson?: boolean}} limits
 * @param {Map<string, Model>} models
 */
export function limitsExceeded({ from, to, counts }, { rules, isLesson }, models) {
  const chosen = Object.keys(counts).flatMap((id) => (counts[id] > 0 && models.get(id)) || []);
  const [start, end] = [onClock(from), onClock(to)];
  return [...new Set(chosen.flatMap((model) => rulesAbout(model, rules, models)))].flatMap((rule) => {
    const { mostAtOnce, longestLoanHours, hoursPerWeek, noticeMinutes } = rule;
    const pieces = chosen.reduce(
      (sum, model) => sum + counts[model.id] * piecesUnder(rule, model, models),
      0,
    );
    const problems = [
      !isLesson &&
        mostAtOnce &&
        pieces > mostAtOnce &&
        `at most ${mostAtOnce} at once, and the cart has ${pieces}`,
      longestLoanHours &&
        end - start > longestLoanHours * HOUR &&
        `for up to ${lengthInWords(longestLoanHours)}, and these dates are longer`,
      hoursPerWeek &&
        mostInAWeek(start, end) > hoursPerWeek * HOUR &&
        `up to ${counted(hoursPerWeek, "hour")} a week, and these dates take more`,
      noticeMinutes &&
        start - onClock(wall(now())) < noticeMinutes * MINUTE &&
        "it needs more notice than these dates give",
    ];
    return problems.flatMap((words) => (words ? `${gearOfRule(rule)}: ${words}.` : []));
  });
}
