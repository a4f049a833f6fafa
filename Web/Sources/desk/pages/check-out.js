// Check-out: scan or find the person, scan the gear, sign.
import { call, link } from "../data/api.js";
import { bookingWithId, holderOf, openBookings } from "../data/books.js";
import { copy, keep, modelName, unitsPackedIn } from "../data/copy.js";
import { announce, listen } from "../data/events.js";
import { may, room } from "../data/session.js";
import { setUnlockCode, unlockCodeName } from "../data/unlock.js";
import {
  currentDraft,
  handBack,
  hasGear,
  loanOf,
  newDraft,
  offerOf,
  park,
  parkedDrafts,
  saveDraft,
  unpark,
} from "../counter/draft.js";
import { hold, lastOffer } from "../counter/held.js";
import { loanPanel } from "../counter/loan-panel.js";
import { takeBack } from "../counter/returns.js";
import { deliver } from "../counter/scanner.js";
import { conclude } from "../counter/signing.js";
import { findUnits, identify, station, unknown } from "../counter/station.js";
import { fill, h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { findModels, findPeople } from "../ui/finder.js";
import { ask, askToOverride, overridable } from "../ui/forms.js";
import { afterPaint } from "../ui/live.js";
import { button, complain, heading, linkTo, notice } from "../ui/parts.js";
import { download, share } from "../ui/sharing.js";
import { goesOutToday, isLendable, isOverdue, isStock, requestedLines } from "../values/bookings.js";
import { counted, inWords, joined } from "../values/text.js";
import { now } from "../values/time.js";
import { editPerson } from "./people/edit.js";

/** @param {View} view */
export default async function checkOut({ id, query, signal }) {
  let draft = currentDraft();
  const drawSoon = afterPaint(draw);
  const [outcome, waiting] = [h("div"), h("div.actions.parked")];
  const panel = loanPanel({ draft: () => draft, change, finish, setAside, start });
  const { bar, log, report } = station(signal, { prompt: "Scan, or type to find", search, take });

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    saveDraft((draft = { ...draft, ...changes }));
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
    saveDraft((draft = next));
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
    const [title, holder, before] = [`${unit.tag} · ${modelName(unit.model)}`, holderOf(unit), loanOf(draft)];
    if (before.units.includes(unit))
      return report({ tone: "warn", title, detail: "It is on this loan already." });
    if (!isLendable(unit))
      return report({
        tone: "bad",
        title,
        detail: joined(`It cannot be lent: ${inWords(unit.condition).toLowerCase()}`, unit.conditionNote),
      });
    if (holder) {
      const actions = button("Take it back first", () => takeBack(unit, holder).then(() => deliver(code)));
      return report({ tone: "bad", title, detail: `It is still out to ${holder.personName}.`, actions });
    }
    forgetOutcome();
    change({ tags: [...draft.tags, unit.tag] });
    const { quote, due } = loanOf(draft);
    const added = quote.added.get(unit.model) ?? 0;
    const isExtra = Boolean(draft.booking) && added > (before.quote.added.get(unit.model) ?? 0);
    const packed = unitsPackedIn(unit.id).length;
    const detail = joined(
      isExtra && "Not booked, so it is added",
      packed > 0 && `With ${counted(packed, "part")} in its case`,
      unit.conditionNote,
    );
    const update = report({ tone: isExtra || unit.conditionNote ? "warn" : "good", title, detail });
    if (added === 0 || !link.isUp) return;
    // Better to hear of a clash now than after the signature.
    call("inventory.availability", { from: new Date(now()).toISOString(), to: due, model: unit.model }).then(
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
    const { booking, quote, due } = loanOf(draft);
    if (draft.booking && !booking) throw new Error("That booking is no longer open. Make it a walk-up loan.");
    if (!booking && due && Date.parse(offerOf(draft).step.loan?.to ?? "") <= now())
      throw new Error("The time that it is due has passed. Choose a later one.");
    if (booking && quote.added.size > 0 && link.isUp) await addToBooking(booking, quote.added);
    const offer = offerOf(draft);
    if (!room().signatures) return conclude(offer).then(() => settle(offer));
    if (!unlockCodeName() && !(await chooseUnlockCode())) return;
    saveDraft(null);
    hold(offer);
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
    const papers =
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
        papers,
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
  const [booked, code, person] = [
    bookingWithId(id),
    query.get("code"),
    copy.person.get(query.get("person") ?? ""),
  ];
  if (booked)
    choose(copy.person.get(booked.person) ?? { id: booked.person, name: booked.personName }, booked);
  if (person) choose(person);
  history.replaceState(null, "", "#/out");
  // The scan that led here comes before those that are waiting behind it.
  if (code) await take(code).catch(complain);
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
