// The loan as it stands while it is scanned: who, until when, what, and for how much.
import { countAt, isStock, WAITING } from "../rules.js";
import { call } from "../data/api.js";
import { copy, modelName } from "../data/copy.js";
import { openBookings } from "../data/open-bookings.js";
import { room } from "../data/session.js";
import { bill } from "../ui/bookings.js";
import { fill, h } from "../ui/dom.js";
import { choice, moment } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { overridable } from "../ui/override.js";
import { badge, button, notice, stepper, toast } from "../ui/parts.js";
import { canGoOut } from "../values/bookings.js";
import { addDays } from "../values/clock.js";
import { counted } from "../values/text.js";
import { nextOpen, when } from "../values/time.js";
import { hasGear, newDraft } from "./draft.js";
import { loanOf } from "./offer.js";
import { deliver } from "./scanner.js";

/**
 * @typedef {object} Counter
 * @property {() => Draft} draft
 * @property {(changes: Partial<Draft>) => void} change
 * @property {() => unknown} finish
 * @property {() => void} setAside
 * @property {(next: Draft, keepsOld?: boolean) => void} start
 */

/** @param {Counter} counter */
export function loanPanel({ draft, change, finish, setAside, start }) {
  const head = h("div");
  const body = h("div");
  const foot = h("div.actions.foot");
  // It is never redrawn, so that a change at another desk does not interrupt typing in it.
  const due = moment("Due back", "datetime-local", null, {
    hint: "Leave it empty for a loan without an end.",
  });
  const dueInput = /** @type {HTMLInputElement} */ (due.node.querySelector("input"));
  dueInput.addEventListener("change", () => change({ due: due.read() }));
  /** @param {number} days */
  const after = (days) =>
    button(
      counted(days, "day"),
      () => change({ due: nextOpen(addDays(newDraft().due ?? "", days - 1)) }),
      "small",
    );
  const timing = h("div.due", due.node, h("div.actions", [1, 3, 7].map(after)));

  /** @param {ReturnType<typeof loanOf>} loan */
  function borrower({ person, booking }) {
    if (!draft().person)
      return [
        h("h2", "Who is borrowing?"),
        h("p.quiet", "Scan their card or type their name. Gear can be scanned before or after."),
      ];
    const own = openBookings().filter(
      (each) => each.person === draft().person && (canGoOut(each) || each === booking),
    );
    const which = choice(
      "For",
      [
        ["", "A walk-up loan"],
        ...own.map((each) => [each.id, `Booking ${each.number}, from ${when(each.from)}`]),
      ],
      draft().booking,
    );
    which.node.addEventListener("change", () =>
      change({ booking: which.read() || undefined, collectedBy: undefined, stock: {} }),
    );
    const mates = booking?.crew?.filter((mate) => mate.may === "collect") ?? [];
    const signer = choice(
      "Collected by",
      [["", "The borrower"], ...mates.map((mate) => [mate.account, mate.name])],
      draft().collectedBy,
    );
    signer.node.addEventListener("change", () => change({ collectedBy: signer.read() || undefined }));
    return [
      h("h2", person?.name ?? booking?.personName),
      person?.block && notice(`May not borrow: ${person.block}`, "bad"),
      (own.length > 0 || draft().booking) && which.node,
      mates.length > 0 && signer.node,
      booking && h("p.quiet", `Due back: ${when(booking.to)}`),
      booking?.notes && h("p.words", booking.notes),
    ];
  }

  /** @param {ReturnType<typeof loanOf>} loan */
  function gear({ quote, units, stock, booking }) {
    const left = new Set(units);
    const tags = new Set(draft().tags);
    /** @type {Set<string>} */
    const counters = new Set();
    return bill(quote, (line) => {
      const model = line.model ?? "";
      const waiting = countAt([line], ...WAITING);
      if (isStock(line) && (booking || !line.partOf) && !counters.has(model) && counters.add(model)) {
        return stepper(modelName(model), stock.get(model) ?? 0, copy.model.get(model)?.stock ?? 0, (count) =>
          change({ stock: { ...draft().stock, [model]: count } }),
        );
      }
      const own = [...left].filter((unit) => unit.model === model).slice(0, waiting);
      for (const unit of own) left.delete(unit);
      const pinned = line.pieces
        .filter((piece) => piece.tag && WAITING.includes(piece.stage) && !tags.has(piece.tag))
        .map((piece) => piece.tag);
      const short =
        line.kind === "tagged" || (line.kind === "kit" && copy.model.get(model)?.units)
          ? waiting - own.length
          : 0;
      return h(
        "div.actions",
        own.map(({ tag }) => (tags.has(tag) ? chip(tag) : badge(tag))),
        short > 0 && badge(`${short} to scan${pinned.length > 0 ? `: ${pinned.join(", ")}` : ""}`, "warn"),
      );
    });
  }

  /** @param {string} tag */
  function chip(tag) {
    const remove = button(
      [tag, icon("cross")],
      () => change({ tags: draft().tags.filter((other) => other !== tag) }),
      "small",
    );
    remove.setAttribute("aria-label", `Remove ${tag}`);
    return remove;
  }

  /** @param {Booking} booking */
  async function prep({ id }) {
    await overridable((override) => call("inventory.prepBooking", { id, tags: draft().tags, override }));
    start(newDraft(), false);
    toast("It is prepped, and waits for its borrower.");
  }

  function draw() {
    const loan = loanOf(draft());
    const { booking, quote, stock } = loan;
    if (document.activeElement !== dueInput) dueInput.value = draft().due ?? "";
    timing.hidden = Boolean(draft().booking) || !draft().person;
    const isStarted = Boolean(draft().person) || hasGear(draft());
    const pieces = booking?.lines.flatMap((line) => line.pieces) ?? [];
    const prepped = pieces.flatMap(({ tag, stage }) =>
      tag && stage === "prepped" && !draft().tags.includes(tag) ? [tag] : [],
    );
    const sign = button(room().signatures ? "Sign" : "Hand over", finish, "primary grow");
    sign.disabled =
      !draft().person ||
      !(hasGear(draft()) || [...stock.values()].some(Boolean) || booking?.lines.every((line) => !line.model));
    fill(head, borrower(loan));
    fill(
      body,
      quote.lines.length > 0 && gear(loan),
      prepped.length > 0 &&
        button(`Add ${counted(prepped.length, "prepped unit")}`, () => prepped.forEach(deliver)),
    );
    fill(
      foot,
      isStarted && [
        sign,
        booking && draft().tags.length > 0 && button("Only prep", () => prep(booking)),
        button("Park", setAside),
        button("Discard", () => start(newDraft(), false)),
      ],
    );
  }
  return { node: h("section.card.loan", { "aria-label": "This loan" }, head, timing, body, foot), draw };
}
