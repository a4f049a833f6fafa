// What waits for staff besides requests: reported problems, closed draws, offline steps that did not go
// through, and stock that is low.
import { all, call } from "../data/api.js";
import { may } from "../data/session.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { askToOverride } from "../ui/override.js";
import { button, linkTo, notice, stacked } from "../ui/parts.js";
import { waitingCard, whileConnected } from "../ui/waiting-cards.js";
import { counted, explain, joined } from "../values/text.js";
import { midSentence, when } from "../values/time.js";
import { problemRow } from "./bookings/problems.js";
import { recordDelivery } from "./gear/stock.js";

const STEPS = new Map([
  ["inventory.checkOut", "Check-out"],
  ["inventory.walkUp", "Walk-up loan"],
  ["inventory.passLoan", "Loan passed on"],
  ["inventory.checkIn", "Return"],
  ["inventory.reportDamage", "Damage"],
]);

/**
 * A step's problem and what can be done about it, here and in the outbox of the device that it is from.
 * @param {{message: string, rule?: string | null, isTaken: boolean, booking?: string | null}} problem
 * @param {(override?: string) => unknown} retry
 * @param {(note: string) => unknown} settle
 */
export function remedies({ message, rule, isTaken, booking }, retry, settle) {
  const note = () =>
    ask(
      "Mark it as settled",
      { note: text("What was done about it?", "", { required: true }) },
      (values) => settle(values.note),
      {
        intro: isTaken
          ? "The agreement has the total that was signed for. The booking's price is yours to keep or change."
          : "The step is then never taken. Put the room's records right first.",
      },
    );
  return [
    notice(explain(message), isTaken ? "warn" : "bad"),
    h(
      "div.actions",
      !isTaken && button("Try again", () => retry(), "primary"),
      rule && may("staff") && button("Override…", () => askToOverride(message, retry)),
      booking && linkTo("Open the booking", `/booking/${booking}`, "button"),
      may("staff") ? button("Mark as settled…", note) : h("span.quiet", "Staff can mark it as settled."),
    ),
  ];
}

/** @param {StepProblem} problem */
function stepRow(problem) {
  const { id, operation, personName, done, tags } = problem;
  return h(
    "li.wraps",
    h(
      "div.grow",
      stacked(
        h("strong", joined(STEPS.get(operation), personName)),
        joined(when(done.at), done.by && `by ${done.by}`, tags.join(", ")),
      ),
    ),
    remedies(
      problem,
      (override) => call("inventory.retryStep", { id, override }),
      (note) => call("inventory.settleStep", { id, note }),
    ),
  );
}

/** @param {Draw} draw */
function drawRow({ id, name, from, entrants }) {
  return h(
    "li",
    stacked(
      linkTo(name, `/draws/${id}`),
      `${counted(entrants, "entry", "entries")}. Its period starts ${midSentence(when(from))}.`,
    ),
  );
}

/** @param {Model} model */
function stockRow(model) {
  return h(
    "li",
    h(
      "div.grow",
      stacked(
        linkTo(model.name, `/model/${model.id}`),
        `${model.stock} left, reorder at ${model.reorderLevel}`,
      ),
    ),
    may("staff") && button("Delivery", () => recordDelivery(model)),
  );
}

/**
 * It shows nothing while nothing waits, or the room is away.
 * @param {AbortSignal} signal
 */
export function inbox(signal) {
  return whileConnected(signal, ["problem", "draw", "stepProblem", "model"], async () => {
    const [reported, draws, problems, low] = await Promise.all([
      all("inventory.listProblems", { settled: false }),
      all("inventory.listDraws", { over: false }),
      all("inventory.listStepProblems", {}),
      all("inventory.listModels", { toReorder: true }),
    ]);
    return [
      waitingCard(
        "Reported problems",
        reported.map((each) => problemRow(each, true)),
      ),
      waitingCard("Draws to confirm", draws.filter((each) => each.status === "closed").map(drawRow)),
      waitingCard("Offline steps to settle", problems.map(stepRow)),
      waitingCard("To reorder", low.map(stockRow)),
    ];
  });
}
