// The one screen that a borrower sees while they hold the tablet.
import { countAt, WAITING } from "../rules.js";
import { connection } from "../data/api.js";
import { submit } from "../data/outbox.js";
import { account, room, signOut } from "../data/session.js";
import { checkUnlockCode, unlockCodeName } from "../data/unlock.js";
import { bill } from "../ui/bookings.js";
import { fill, h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { askFirst, form } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { button, facts } from "../ui/parts.js";
import { explain, joined } from "../values/text.js";
import { now, when } from "../values/time.js";
import { activeOffer, setActiveOffer } from "./active-offer.js";
import { handBack } from "./draft.js";
import { contentOf } from "./offer.js";
import { pad } from "./pad.js";
import { onScan } from "./scanner.js";

/**
 * Sends the offer's step, and notes how that went.
 * @param {Offer} offer
 * @param {Signature} [signature]
 */
export async function conclude(offer, signature) {
  const { step } = offer;
  step.fields.signature = signature;
  try {
    const result = await submit(step);
    offer.outcome = {
      message: `${offer.draft.passing ? "Passed on" : "Checked out"} to ${offer.borrower}.`,
      booking: result?.bookings[0].id,
      isQueued: !result,
    };
  } catch (error) {
    if (signature) offer.draft = { ...offer.draft, signed: { content: contentOf(offer), signature } };
    const kept = signature && "The signature is kept, and holds as long as the loan stays the same.";
    offer.outcome = { message: joined(explain(error), kept), isRefused: true };
  }
  return offer;
}

/** @param {Offer} offer */
const signatureOf = ({ strokes, typedName }) =>
  typedName === undefined ? { strokes } : { typedName: typedName.trim() };

/** @param {Offer} offer */
export function agreement({ quote, handed, counts, borrower, due, step }) {
  const left = new Map(Object.entries(handed).map(([model, tags]) => [model, [...tags]]));
  const stock = { ...counts };
  const lines = bill(quote, (line) => {
    const waiting = countAt([line], ...WAITING);
    const tags = left.get(line.model ?? "")?.splice(0, waiting) ?? [];
    const model = line.model ?? "";
    const taken = line.kind === "tagged" ? tags.length : Math.min(waiting, stock[model] ?? waiting);
    if (model in stock) stock[model] -= taken;
    return joined(tags.join(", "), taken < waiting && `${waiting - taken} not collected now`);
  });
  return h(
    "div.agreement",
    h(
      "section.card",
      h("h2", "What you are taking"),
      facts([
        ["Borrower", borrower],
        ["Handed over", step.fields.at && when(step.fields.at)],
        ["Due back", when(due)],
      ]),
      lines,
    ),
    step.occasion.terms && h("section.card", h("h2", "Terms"), h("p.words", step.occasion.terms)),
  );
}

/**
 * @param {Offer} offer
 * @param {() => void} finish
 */
function signatureScreen(offer, finish) {
  const changed = () => {
    const isTyping = offer.typedName !== undefined;
    done.disabled = isTyping ? !offer.typedName?.trim() : offer.strokes.length === 0;
    for (const node of [canvas, ...controls]) node.hidden = isTyping;
    name.node.hidden = !isTyping;
    otherWay.textContent = isTyping ? "Draw instead" : "Type my name instead";
    activeOffer.set(offer);
  };
  const { canvas, controls } = pad({
    label: "Signature",
    width: 600,
    height: 200,
    colour: "#14306b",
    strokes: offer.strokes,
    changed,
  });
  const name = text("Your full name", offer.typedName, { maxLength: 200, autocapitalize: "words" });
  name.node.addEventListener("input", () => ((offer.typedName = name.read()), changed()));
  const otherWay = button(
    "",
    () => {
      offer.typedName = offer.typedName === undefined ? name.read() : undefined;
      changed();
      name.node.querySelector("input")?.focus();
    },
    "plain",
  );
  const done = button(
    "I agree and sign",
    async () => {
      sheet.inert = true;
      offer.isAgreed = true;
      offer.step.occasion.at = new Date(now()).toISOString();
      activeOffer.set(offer);
      await conclude(offer, signatureOf(offer)).then(finish);
    },
    "primary",
  );
  const decline = button("Do not sign", () => {
    offer.outcome = { message: "The borrower did not sign. Nothing has been checked out.", isRefused: true };
    finish();
  });
  const sheet = h(
    "section.card.signature",
    h("div.card-head", h("h2", "Sign here"), otherWay),
    canvas,
    name.node,
    h("div.actions", controls, h("span.grow"), decline, done),
  );
  changed();
  return [h("header.heading", h("h1", "Loan agreement"), h("p.quiet", room().name)), agreement(offer), sheet];
}

/**
 * For a worker with their own sign-in. The next scan does the same.
 * @param {Offer} offer
 * @param {AbortSignal} signal
 */
function backButton(offer, signal) {
  /** @param {string} [code] */
  const leave = (code) => (handBack(offer), setActiveOffer(null, code));
  onScan(leave, signal);
  return button("Back to the desk", () => leave(), "primary");
}

/**
 * @param {Offer} offer
 * @param {AbortSignal} signal
 */
function unlockForm(offer, signal) {
  const code = text(`${unlockCodeName()} of ${account().name ?? account().username}`, "", {
    type: "password",
    inputMode: "numeric",
    required: true,
  });
  /** @param {() => unknown} then */
  const leave = (then) => {
    handBack(offer);
    return then();
  };
  /** @param {string} given */
  const unlock = (given) => checkUnlockCode(given).then(() => leave(() => setActiveOffer(null)));
  onScan(unlock, signal);
  const warning = connection.isUp
    ? "A worker then has to sign in again."
    : "There is no connection, so nobody can sign in again until the room is back.";
  const forgot = button(
    "Forgot it?",
    () =>
      askFirst("Sign this device out?", warning, "Sign out", () =>
        leave(() => (activeOffer.set(null), signOut())),
      ),
    "plain",
  );
  return form({ code }, (values) => unlock(values.code), { submit: "Unlock", more: forgot });
}

/**
 * @param {Offer} offer
 * @param {AbortSignal} signal
 */
function thanksScreen(offer, signal) {
  const isSigned = !offer.outcome?.isRefused;
  return h(
    "div.thanks",
    icon(isSigned ? "check" : "warning"),
    h("h1", isSigned ? "Thank you" : "Nothing has been lent yet"),
    h("p", "Please hand this back to the desk."),
    offer.isUnlocked ? backButton(offer, signal) : h("section.card", unlockForm(offer, signal)),
  );
}

/**
 * @param {Offer} offer
 * @param {AbortSignal} signal
 */
export function signing(offer, signal) {
  const screen = h("main.signing");
  function draw() {
    if (offer.outcome) activeOffer.set(offer);
    fill(screen, offer.outcome ? thanksScreen(offer, signal) : signatureScreen(offer, draw));
    // On a tablet the keyboard would cover the thanks.
    if (matchMedia("(pointer: fine)").matches)
      setTimeout(() => screen.querySelector(".thanks")?.querySelector("input")?.focus());
  }
  // After a reload in mid-sending the step goes again, which does no harm.
  const settled = offer.isAgreed && !offer.outcome ? conclude(offer, signatureOf(offer)) : Promise.resolve();
  settled.then(() => {
    if (offer.isUnlocked || unlockCodeName()) return draw();
    // The code went with a sign-in that ended, so whoever is here has just signed in.
    offer.outcome = offer.outcome ?? {
      message: "It was not signed. Nothing has been checked out.",
      isRefused: true,
    };
    handBack(offer);
    setActiveOffer(null);
  });
  return screen;
}
