// Check-out: scan or find the person, scan the gear, sign.
import { isLendable, isStock } from "../rules.js";
import { copy, keep, modelName, repairOf } from "../data/copy.js";
import { listen } from "../data/events.js";
import { identify } from "../data/identify.js";
import { bookingWithId, holderOf, openBookings } from "../data/open-bookings.js";
import { findModels, findPeople } from "../data/search.js";
import { lastOffer } from "../counter/active-offer.js";
import { reportCard } from "../counter/cards.js";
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
import { finishLoan } from "../counter/finishing.js";
import { loanPanel } from "../counter/loan-panel.js";
import { loanOf } from "../counter/offer.js";
import { previewer } from "../counter/preview.js";
import { returnUnit } from "../counter/returns.js";
import { scanLines } from "../counter/scan-lines.js";
import { findUnits, scanPanel, unknown } from "../counter/scan-panel.js";
import { deliver } from "../counter/scanner.js";
import { repairInWords } from "../ui/bookings.js";
import { fill, h } from "../ui/dom.js";
import { download } from "../ui/downloads.js";
import { button, heading, linkTo, notice, showError } from "../ui/parts.js";
import { afterPaint } from "../ui/redraw.js";
import { share } from "../ui/sharing.js";
import { goesOutToday } from "../values/bookings.js";
import { counted, inWords, joined } from "../values/text.js";
import { editPerson } from "./people/person-form.js";

/** @param {View} view */
export default async function checkOut({ id, query, signal }) {
  let draft = currentDraft();
  const editor = { draft: () => draft, change };
  const drawSoon = afterPaint(draw);
  const askRoom = previewer(editor.draft, drawSoon);
  const refresh = () => (drawSoon(), askRoom());
  const outcome = h("div");
  const waiting = h("div.actions.parked");
  const panel = loanPanel({ ...editor, finish, setAside, start });
  const { bar, log, report } = scanPanel(signal, { prompt: "Scan, or type to find", search, take });
  const lines = scanLines(editor, report);

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    draft = { ...draft, ...changes };
    saveDraft(draft);
    refresh();
  }

  function draw() {
    panel.draw();
    lines.restate();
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
    lines.clear();
    draft = next;
    saveDraft(draft);
    draw();
    askRoom();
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
    if (draft.passing) return people;
    return draft.person
      ? [...stock.slice(0, 3), ...units.slice(0, 6), ...people]
      : [...people, ...stock, ...units];
  }

  /**
   * @param {Parameters<typeof reportCard>[0]} person
   * @param {Booking} [wanted]
   */
  function choose(person, wanted) {
    const own = openBookings().filter((each) => each.person === person.id);
    const booking = wanted ?? own.filter(goesOutToday).sort((a, b) => a.from.localeCompare(b.from))[0];
    const isOther =
      (draft.person || draft.passing) &&
      (draft.person !== person.id || (wanted && wanted.id !== draft.booking));
    const earlier = parkedDrafts().find(
      (other) => other.person === person.id && (!wanted || other.booking === wanted.id),
    );
    if (draft.passing && !wanted) change({ person: person.id, override: undefined });
    else if (earlier && (isOther || !hasGear(draft))) start(earlier);
    else if (isOther) start({ ...newDraft(), person: person.id, booking: booking?.id });
    else if (!draft.person) change({ person: person.id, booking: booking?.id });
    forgetOutcome();
    const chosen = bookingWithId(draft.booking ?? draft.passing);
    reportCard(person, chosen ? `Booking ${chosen.number}` : "Walk-up loan", report, draft.booking);
  }

  /** @param {string} code */
  async function take(code) {
    const { unit, person, archived } = await identify(code);
    if (person) return person.id === draft.person && draft.tags.length > 0 ? void finish() : choose(person);
    if (!unit) return report(unknown(code, archived));
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    const holder = holderOf(unit);
    const before = loanOf(draft);
    const repair = repairOf(unit, before.at);
    if (before.units.includes(unit))
      return report({ tone: "warn", title, detail: "It is on this loan already." });
    if (draft.passing)
      return report({ tone: "bad", title, detail: "A loan is passed on as it is. Lend this afterwards." });
    if (!isLendable(unit))
      return report({
        tone: "bad",
        title,
        detail: joined(`It cannot be lent: ${inWords(unit.condition).toLowerCase()}`, unit.conditionNote),
      });
    if (holder) {
      const actions = button("Take it back first", () =>
        returnUnit(unit, holder, draft.at).then(() => deliver(code)),
      );
      return report({ tone: "bad", title, detail: `It is still out to ${holder.personName}.`, actions });
    }
    if (repair) return report({ tone: "bad", title, detail: joined(repairInWords(repair), repair.note) });
    forgetOutcome();
    change({ tags: [...draft.tags, unit.tag] });
    lines.add(unit);
  }

  /** @param {{isWitnessed: boolean}} [how] */
  async function finish(how) {
    const offer = await finishLoan(editor, how).catch((error) => {
      if (error instanceof TypeError) throw error;
      report({ tone: "bad", title: "Not ready to hand over", detail: error.message });
    });
    if (!offer) return;
    handBack(offer);
    draft = currentDraft();
    if (!offer.outcome?.isRefused) (fill(log), lines.clear());
    showOutcome();
    draw();
    askRoom();
  }

  function forgetOutcome() {
    if (!outcome.hasChildNodes()) return;
    lastOffer.set(null);
    fill(outcome);
  }

  function showOutcome() {
    const offer = lastOffer.get();
    if (!offer?.outcome) return;
    const { message, booking, isQueued, isRefused } = offer.outcome;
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
        documents,
      ),
    );
  }

  listen(["copy", "outbox", "connection", "minute"], refresh, signal);
  signal.addEventListener(
    "abort",
    () => lastOffer.get()?.outcome?.isRefused || (outcome.hasChildNodes() && lastOffer.set(null)),
  );
  if (query.has("pass")) start({ ...newDraft(), passing: query.get("pass") ?? "" });
  draw();
  askRoom();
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
