// Check-out: scan or find the person, scan the gear, sign.
import { isLendable, isStock } from "../rules.js";
import { call, connection } from "../data/api.js";
import { copy, keep, modelName, unitsPackedIn } from "../data/copy.js";
import { announce, listen } from "../data/events.js";
import { identify } from "../data/identify.js";
import { bookingWithId, holderOf, openBookings } from "../data/open-bookings.js";
import { findModels, findPeople } from "../data/search.js";
import { may, room } from "../data/session.js";
import { setUnlockCode, unlockCodeName } from "../data/unlock.js";
import { lastOffer, setActiveOffer } from "../counter/active-offer.js";
import {
  currentDraft,
  handBack,
  hasGear,
  newDraft,
  park,
  parkedDrafts,
  saveDraft,
  unpark,
} from "../counter/draft.js";
import { loanPanel } from "../counter/loan-panel.js";
import { loanOf, offerOf } from "../counter/offer.js";
import { returnUnit } from "../counter/returns.js";
import { findUnits, scanPanel, unknown } from "../counter/scan-panel.js";
import { deliver } from "../counter/scanner.js";
import { conclude } from "../counter/signing.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/downloads.js";
import { text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { askToOverride, overridable } from "../ui/override.js";
import { button, heading, linkTo, notice, showError } from "../ui/parts.js";
import { afterPaint } from "../ui/redraw.js";
import { share } from "../ui/sharing.js";
import { goesOutToday, isOverdue, requestedLines } from "../values/bookings.js";
import { counted, inWords, joined } from "../values/text.js";
import { now } from "../values/time.js";
import { editPerson } from "./people/person-form.js";

/** @param {View} view */
export default async function checkOut({ id, query, signal }) {
  let draft = currentDraft();
  const drawSoon = afterPaint(draw);
  const outcome = h("div");
  const waiting = h("div.actions.parked");
  const panel = loanPanel({ draft: () => draft, change, finish, setAside, start });
  const { bar, log, report } = scanPanel(signal, { prompt: "Scan, or type to find", search, take });

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    draft = { ...draft, ...changes };
    saveDraft(draft);
    drawSoon();
  }

  function draw() {
    panel.draw();
    fill(
      waiting,
      parkedDrafts().map((other) =>
        button(
          `Parked: ${copy.person.get(other.person ?? "")?.name ?? "nobody yet"}, ${counted(other.tags.length, "tag")}`,
          () => start(other),
        ),
      ),
    );
  }

  /** @param {Draft} next Whatever has been scanned for another is parked, and never lost. */
  function start(next, keepsOld = true) {
    if (keepsOld && hasGear(draft)) park(draft);
    unpark(next);
    fill(log);
    forgetOutcome();
    draft = next;
    saveDraft(draft);
    draw();
  }

  function setAside() {
    park(draft);
    start(newDraft());
  }

  /** @param {string} words */
  function search(words) {
    const people = findPeople(words, choose);
    const stock = findModels(
      words,
      (model) =>
        change({ stock: { ...draft.stock, [model.id]: (loanOf(draft).stock.get(model.id) ?? 0) + 1 } }),
      isStock,
    );
    const units = findUnits(words, (unit) => !holderOf(unit) && !draft.tags.includes(unit.tag));
    return draft.person
      ? [...stock.slice(0, 3), ...units.slice(0, 6), ...people]
      : [...people, ...stock, ...units];
  }

  /**
   * @param {Pick<Person, "id" | "name" | "block">} person
   * @param {Booking} [wanted]
   */
  function choose(person, wanted) {
    const own = openBookings().filter((each) => each.person === person.id);
    const booking = wanted ?? own.filter(goesOutToday).sort((a, b) => a.from.localeCompare(b.from))[0];
    const isOther = draft.person && (draft.person !== person.id || (wanted && wanted.id !== draft.booking));
    const earlier = parkedDrafts().find(
      (other) => other.person === person.id && (!wanted || other.booking === wanted.id),
    );
    if (earlier && (isOther || !hasGear(draft))) start(earlier);
    else if (isOther) start({ ...newDraft(), person: person.id, booking: booking?.id });
    else if (!draft.person) change({ person: person.id, booking: booking?.id });
    forgetOutcome();
    const trouble = joined(
      person.block && `May not borrow: ${person.block}`,
      own.some(isOverdue) && "Has overdue gear",
    );
    const chosen = bookingWithId(draft.booking);
    report({
      tone: person.block ? "bad" : trouble ? "warn" : "good",
      title: person.name,
      detail: trouble || (chosen ? `Booking ${chosen.number}` : "Walk-up loan"),
    });
  }

  /** @param {string} code */
  async function take(code) {
    const { unit, person } = await identify(code);
    if (person)
      return person.id === draft.person && draft.tags.length > 0
        ? void finish().catch(refuse)
        : choose(person);
    if (!unit) return report(unknown(code));
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    const holder = holderOf(unit);
    const before = loanOf(draft);
    if (before.units.includes(unit))
      return report({ tone: "warn", title, detail: "It is on this loan already." });
    if (!isLendable(unit))
      return report({
        tone: "bad",
        title,
        detail: joined(`It cannot be lent: ${inWords(unit.condition).toLowerCase()}`, unit.conditionNote),
      });
    if (holder) {
      const actions = button("Take it back first", () => returnUnit(unit, holder).then(() => deliver(code)));
      return report({ tone: "bad", title, detail: `It is still out to ${holder.personName}.`, actions });
    }
    forgetOutcome();
    change({ tags: [...draft.tags, unit.tag] });
    const after = loanOf(draft);
    const added = after.added.get(unit.model) ?? 0;
    const isExtra = Boolean(draft.booking) && added > (before.added.get(unit.model) ?? 0);
    const packed = unitsPackedIn(unit.id).length;
    const detail = joined(
      isExtra && "Not booked, so it is added",
      packed > 0 && `With ${counted(packed, "part")} in its case`,
      unit.conditionNote,
    );
    const update = report({ tone: isExtra || unit.conditionNote ? "warn" : "good", title, detail });
    if (added === 0 || !connection.isUp) return;
    // Better to hear of a clash now than after the signature.
    call("inventory.availability", {
      from: new Date(now()).toISOString(),
      to: after.due,
      model: unit.model,
    }).then(
      ({ models }) => {
        if (models[0].free < added)
          update({
            tone: "warn",
            title,
            detail: "Promised to somebody else before it would be back. Try an earlier time, or leave it.",
          });
      },
      () => undefined,
    );
  }

  /** @param {Error} error */
  const refuse = (error) => report({ tone: "bad", title: "Not ready to hand over", detail: error.message });

  async function finish() {
    const { booking, quote, added } = loanOf(draft);
    if (draft.booking && !booking) throw new Error("That booking is no longer open. Make it a walk-up loan.");
    if (!booking && Date.parse(quote.to ?? "") <= now())
      throw new Error("The time that it is due has passed. Choose a later one.");
    if (booking && added.size > 0 && connection.isUp) await addToBooking(booking, added);
    const offer = offerOf(draft);
    if (!room().signatures) return conclude(offer).then(() => settle(offer));
    if (!unlockCodeName() && !(await chooseUnlockCode())) return;
    saveDraft(null);
    setActiveOffer(offer);
  }

  /** @param {Offer} offer */
  function settle(offer) {
    handBack(offer);
    draft = currentDraft();
    if (!offer.outcome?.isRefused) fill(log);
    showOutcome();
    draw();
  }

  function forgetOutcome() {
    if (!outcome.hasChildNodes()) return;
    lastOffer.set(null);
    fill(outcome);
  }

  function showOutcome() {
    const offer = lastOffer.get();
    if (!offer?.outcome) return;
    const { message, booking, isQueued, isRefused, rule } = offer.outcome;
    // The signature holds only for what was signed for.
    const override =
      rule &&
      may("staff") &&
      button("Override…", () =>
        askToOverride(message, async (reason) => {
          if (JSON.stringify(draft) !== JSON.stringify(offer.draft))
            throw new Error("The loan has changed since, so it has to be signed again.");
          offer.step.fields.override = reason;
          await conclude(offer).then(() => settle(offer));
        }),
      );
    const documents =
      booking &&
      h(
        "div.actions",
        button("Agreement", () => download("sharing.agreement", { booking })),
        button("Share", () => share("the agreement", { kind: "agreement", booking })),
        linkTo("Open the booking", `/booking/${booking}`, "button"),
      );
    fill(
      outcome,
      notice(
        joined(message, isQueued && "It is kept here, and is sent when the room is back."),
        isRefused ? "bad" : "good",
        override,
        documents,
      ),
    );
  }

  listen(["copy", "outbox"], drawSoon, signal);
  signal.addEventListener(
    "abort",
    () => lastOffer.get()?.outcome?.isRefused || (outcome.hasChildNodes() && lastOffer.set(null)),
  );
  draw();
  showOutcome();
  const booked = bookingWithId(id);
  const code = query.get("code");
  const person = copy.person.get(query.get("person") ?? "");
  if (booked)
    choose(copy.person.get(booked.person) ?? { id: booked.person, name: booked.personName }, booked);
  if (person) choose(person);
  history.replaceState(null, "", "#/out");
  // The scan that led here comes before those that are waiting behind it.
  if (code) await take(code).catch(showError);
  const newPerson = button("New person", async () => {
    const added = await editPerson();
    if (added) (keep("person", added.id, added), choose(added));
  });
  return [
    heading("Check out", newPerson),
    waiting,
    outcome,
    h("div.counter", h("div", bar, log), panel.node),
  ];
}

/**
 * The room prices what is added, and says whether it fits, before anybody signs for it.
 * @param {Booking} booking
 * @param {Map<string, number>} added
 */
async function addToBooking(booking, added) {
  const lines = [...requestedLines(booking), ...[...added].map(([model, quantity]) => ({ model, quantity }))];
  try {
    const changed = await overridable((override) =>
      call(
        "inventory.changeBooking",
        { id: booking.id, lines, version: booking.version, override },
        { timeout: 4000 },
      ),
    );
    keep("booking", changed.id, changed);
    announce("copy");
  } catch (error) {
    if (!(/** @type {import("../data/api.js").Failure} */ (error).isUnanswered)) throw error;
  }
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
