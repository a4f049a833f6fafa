// What a loan would cost and what stands in its way, before anybody signs. The copy answers at once, and the
// room has the last word whenever it can be reached.
import { call, connection, Failure } from "../data/api.js";
import { waitingSteps } from "../data/outbox.js";
import { MINUTE } from "../values/clock.js";
import { explain } from "../values/text.js";
import { now } from "../values/time.js";
import { loanOf, requestFor } from "./offer.js";

/**
 * @typedef {object} Verdict
 * @property {Problem[]} problems
 * @property {{quote: Quote, at: number}} [priced] By the room, and when.
 */

/** The room's latest answer, and the question that it is to. */
let latest = { question: "", verdict: /** @type {Verdict} */ ({ problems: [] }) };

/** @param {Draft} draft @param {import("./offer.js").Loan} loan */
const questionOf = (draft, loan) =>
  JSON.stringify([requestFor(draft, loan).fields, (loan.booking ?? loan.passed)?.version]);

/**
 * The best that is known without asking.
 * @param {Draft} draft
 * @returns {Verdict}
 */
export function verdictOn(draft, loan = loanOf(draft)) {
  if (connection.isUp && latest.question === questionOf(draft, loan)) return latest.verdict;
  return {
    problems: loan.breaches.map(({ rule, message, model }) => ({
      ...{ rule, message },
      tag: loan.units.filter((unit) => unit.model === model).pop()?.tag,
    })),
  };
}

/**
 * Asks the room, unless it is away or has yet to hear of this device's earlier steps.
 * @param {Draft} draft
 * @returns {Promise<Verdict>}
 */
export async function askAbout(draft) {
  const loan = loanOf(draft);
  const at = now();
  let reply;
  if (draft.person && connection.isUp && waitingSteps().length === 0) {
    reply = await call("inventory.previewCheckOut", requestFor(draft, loan).fields, { timeout: 4000 }).catch(
      (error) => {
        if (!(error instanceof Failure)) throw error;
        return error.isUnanswered ? undefined : { problems: [{ message: error.message }], quote: null };
      },
    );
  }
  // A walk-up loan starts with the minute, so it has to be plain in which one it was priced.
  if (reply && Math.floor(at / MINUTE) !== Math.floor(now() / MINUTE)) return askAbout(draft);
  const problems = reply?.problems.map((each) => ({ ...each, message: explain(each.message) })) ?? [];
  const priced = reply?.quote ? { quote: reply.quote, at } : undefined;
  latest = { question: reply ? questionOf(draft, loan) : "", verdict: { problems, priced } };
  return reply ? latest.verdict : verdictOn(draft, loan);
}

/**
 * Gives a function that has the room asked. Calls while it is being asked lead to one more question.
 * @param {() => Draft} draft
 * @param {(verdict: Verdict) => void} answered Only for the draft as it still is.
 */
export function previewer(draft, answered) {
  let isAsking = false;
  let isStale = false;
  return async () => {
    isStale = true;
    if (isAsking) return;
    isAsking = true;
    try {
      while (isStale) {
        isStale = false;
        const asked = draft();
        const verdict = await askAbout(asked);
        if (asked === draft()) answered(verdict);
      }
    } finally {
      isAsking = false;
    }
  };
}

/**
 * The problems that the draft's override was not given for. A reason for one does not cover the next.
 * @param {Problem[]} problems
 * @param {Draft} draft
 */
export function notOverridden(problems, { override }) {
  const rules = [...(override?.rules ?? [])];
  return problems.filter(
    ({ rule }) => !rules.includes(rule ?? "") || !rules.splice(rules.indexOf(rule ?? ""), 1),
  );
}
