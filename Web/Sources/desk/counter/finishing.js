// From a scanned loan to its signature. Whatever would refuse the hand-over is said before anybody signs.
import { room, session } from "../data/session.js";
import { setUnlockCode, unlockCodeName } from "../data/unlock.js";
import { text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { setActiveOffer } from "./active-offer.js";
import { askForReason, askInstead, mayOverride, undecidedExtras } from "./decisions.js";
import { saveDraft } from "./draft.js";
import { contentOf, loanOf, offerOf } from "./offer.js";
import { askAbout, notOverridden } from "./preview.js";
import { agreement, conclude } from "./signing.js";

/** @typedef {import("./decisions.js").Editor} Editor */

/**
 * Asks what is still open, and throws what stands in the way. Undefined if the worker called it off.
 * @param {Editor} editor
 * @returns {Promise<Offer | undefined>}
 */
async function readyOffer(editor) {
  const draft = editor.draft();
  const loan = loanOf(draft);
  if (draft.booking && !loan.booking)
    throw new Error("That booking is no longer open. Make it a walk-up loan.");
  if (!draft.booking && !draft.passing && Date.parse(loan.quote.to ?? "") <= loan.at)
    throw new Error("The time that it is due has passed. Choose a later one.");
  const [extra] = undecidedExtras(draft, loan);
  if (extra) return (await askInstead(editor, extra)) ? readyOffer(editor) : undefined;
  const { problems, priced } = await askAbout(draft);
  if (draft !== editor.draft()) return readyOffer(editor);
  const open = notOverridden(problems, draft);
  if (open.every((each) => each.rule) && mayOverride(open))
    return (await askForReason(editor, problems)) ? readyOffer(editor) : undefined;
  if (open.length > 0) throw new Error(open.map((each) => each.message).join(" "));
  if (draft.passing && !priced) throw new Error("Passing a loan on needs a connection to the room.");
  // A reason that nothing needs any more must not let a later problem through.
  return offerOf(problems.length > 0 ? draft : { ...draft, override: undefined }, priced);
}

/**
 * Hands the device to the borrower, or else sends the hand-over and gives it with its outcome.
 * @param {Editor} editor
 * @param {{isWitnessed?: boolean}} how
 * @returns {Promise<Offer | undefined>}
 */
export async function finishLoan(editor, how = {}) {
  const offer = await readyOffer(editor);
  if (!offer) return undefined;
  const { signed } = offer.draft;
  if (!room().signatures) return conclude(offer);
  if (signed?.content === contentOf(offer)) return conclude(offer, signed.signature);
  if (how.isWitnessed) {
    return ask("Witness their agreement", {}, () => conclude(offer, { witnessed: true }), {
      intro: agreement(offer),
      submit: "They agreed to this before me",
    });
  }
  offer.isUnlocked = !session.desk && !room().locksAfterSigning;
  if (!offer.isUnlocked && !unlockCodeName() && !(await chooseUnlockCode())) return undefined;
  saveDraft(null);
  setActiveOffer(offer);
  return undefined;
}

function chooseUnlockCode() {
  const code = text("Code", "", {
    type: "password",
    inputMode: "numeric",
    minLength: 4,
    required: true,
    hint: "Four digits or more. It lasts until you sign out.",
  });
  const intro =
    "While a borrower signs, this device shows nothing else. Choose the code with which you take it back.";
  return ask(
    "Choose an unlock code",
    { code },
    (values) => setUnlockCode(values.code, "Unlock code").then(() => true),
    { intro, submit: "Hand it to the borrower" },
  );
}
