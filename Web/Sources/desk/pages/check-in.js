// Check-in: each scan counts at once.
import { countAt, isStock } from "../rules.js";
import { connection } from "../data/api.js";
import { modelName, unitTagged } from "../data/copy.js";
import { listen } from "../data/events.js";
import { identify } from "../data/identify.js";
import { bookingWithId, holderOf, openBookings } from "../data/open-bookings.js";
import { findPeople } from "../data/search.js";
import { reportDamage } from "../counter/damage.js";
import { returnStock, returnSummary, returnUnit, undoScan } from "../counter/returns.js";
import { findUnits, scanPanel, unknown } from "../counter/scan-panel.js";
import { deliver } from "../counter/scanner.js";
import { statusOf } from "../ui/bookings.js";
import { fill, h } from "../ui/dom.js";
import { number } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { button, card, empty, heading, linkTo, showError, stacked, toast } from "../ui/parts.js";
import { afterPaint } from "../ui/redraw.js";
import { isOverdue, titleOf } from "../values/bookings.js";
import { counted, explain, joined } from "../values/text.js";
import { when } from "../values/time.js";

/** How many of the latest loans stay in sight. */
const LOANS_SHOWN = 3;

/** @param {Booking} booking */
function countStock(booking) {
  const out = new Map();
  for (const line of booking.lines.filter(isStock))
    out.set(line.model, (out.get(line.model) ?? 0) + countAt([line], "out"));
  /** @type {Record<string, Field<number | null>>} */
  const fields = Object.fromEntries(
    [...out]
      .filter(([, count]) => count > 0)
      .map(([model, count]) => [model, number(modelName(model), count, { max: count, required: true })]),
  );
  return ask(
    "How many are back?",
    fields,
    (counts) =>
      returnStock(
        booking,
        Object.entries(counts).map(([model, count]) => ({ model, quantity: count ?? 0 })),
      ),
    { submit: "Take them back" },
  );
}

/** @param {Booking} booking */
function stillOut(booking) {
  const rows = booking.lines.flatMap((line) =>
    line.pieces
      .filter((piece) => piece.stage === "out")
      .map(({ tag, quantity }) =>
        h(
          "li",
          h("div.grow", stacked(tag ?? `${quantity} × ${line.name}`, tag && line.name)),
          tag && unitTagged(tag) && button("It is back", () => deliver(tag), "small"),
        ),
      ),
  );
  const hasStock = countAt(booking.lines.filter(isStock), "out") > 0;
  return card(booking.personName, [
    h(
      "p.quiet",
      joined(titleOf(booking), rows.length > 0 ? `due ${when(booking.to)}` : returnSummary(booking)),
      " ",
      statusOf(booking),
    ),
    h("ul.rows", rows),
    hasStock && h("p.quiet", "Counted gear comes back with the last tagged unit, unless you count it first."),
    h(
      "div.actions",
      booking.number > 0 && [
        hasStock && button("Count it", () => countStock(booking)),
        linkTo("Open the booking", `/booking/${booking.id}`, "button"),
      ],
    ),
  ]);
}

/** @param {View} view */
export default async function checkIn({ id, query, signal }) {
  let shown = id ? [id] : [];
  let count = 0;
  const loans = h("div");
  const tally = h("span.quiet");
  const search = (/** @type {string} */ words) => [
    ...findPeople(words, showPerson).slice(0, 4),
    ...findUnits(words, (unit) => Boolean(holderOf(unit))),
  ];
  const { bar, log, report } = scanPanel(signal, { prompt: "Scan, or type to find", search, take });

  function draw() {
    const bookings = shown.flatMap((each) => bookingWithId(each) ?? []);
    tally.textContent = count > 0 ? `${counted(count, "unit")} back` : "";
    fill(
      loans,
      bookings.length > 0
        ? bookings.map(stillOut)
        : h(
            "div.card",
            empty("Scan what comes back, one tag after another. A card shows what its holder has out."),
          ),
    );
  }

  /** @param {Person} person */
  function showPerson(person) {
    const own = openBookings().filter((each) => each.person === person.id && each.status === "out");
    shown = own.map((each) => each.id);
    report({
      tone: own.length > 0 ? "good" : "warn",
      title: person.name,
      detail: `${counted(
        countAt(
          own.flatMap((each) => each.lines),
          "out",
        ),
        "piece",
      )} out`,
    });
    draw();
  }

  /** @param {string} code */
  async function take(code) {
    const { unit, person } = await identify(code);
    if (!unit) return person ? showPerson(person) : report(unknown(code));
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    const holder = holderOf(unit);
    if (holder) return receive(unit, holder, report);
    // With no connection, another desk may have lent it since this one last heard.
    const update = report({
      tone: "warn",
      title,
      detail: joined("It is not out", unit.location && `it belongs at ${unit.location}`),
      actions:
        !connection.isUp &&
        button(
          "Note it as back",
          () => receive(unit, undefined, (result) => (update(result), update)),
          "small",
        ),
    });
  }

  /**
   * The line is there at once, and is corrected when the room has answered.
   * @param {Tagged} unit
   * @param {Booking | undefined} holder
   * @param {typeof report} say
   */
  function receive(unit, holder, say) {
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    const isLate = holder && isOverdue(holder);
    count = count + 1;
    shown = [...new Set([holder?.id ?? "", ...shown])].slice(0, LOANS_SHOWN);
    const sent = returnUnit(unit, holder);
    const detail = joined(isLate && "Late", returnSummary(holder), unit.location && `to ${unit.location}`);
    const update = say({ tone: isLate ? "warn" : "good", title, detail });
    sent.then(
      (result) => {
        const [booking] = result?.bookings ?? [];
        const missing = result?.missing
          .map((part) => `${part.tag ?? `${part.quantity} ×`} ${part.name}`)
          .join(", ");
        const damage = button(
          "Damage",
          async () => {
            const note = await reportDamage(unit, booking?.id ?? (holder?.number ? holder.id : undefined));
            if (note) update({ tone: "warn", title, detail: joined(detail, `Damage: ${note}`) });
          },
          "small",
        );
        const undo =
          result &&
          button(
            "Undo",
            async () => {
              await undoScan(unit);
              count -= 1;
              update({ tone: "warn", title, detail: "Undone: it is out again." });
              draw();
            },
            "small",
          );
        const owed =
          booking && countAt(booking.lines, "out") === 0
            ? joined(isLate && "Late", returnSummary(booking), unit.location && `to ${unit.location}`)
            : detail;
        update({
          tone: isLate || missing ? "warn" : "good",
          title,
          detail: joined(owed, missing && `scan these too: ${missing}`, !result && "not sent yet"),
          actions: [damage, undo],
        });
      },
      (error) => {
        count -= 1;
        update({ tone: "bad", title, detail: explain(error) });
        if (signal.aborted) toast(`${unit.tag} was not checked in. ${explain(error)}`, { isBad: true });
        draw();
      },
    );
  }

  listen(["copy", "outbox"], afterPaint(draw), signal);
  draw();
  const code = query.get("code");
  history.replaceState(null, "", "#/in");
  // The scan that led here comes before those that are waiting behind it.
  if (code) await take(code).catch(showError);
  return [heading("Check in", tally), h("div.counter", h("div", bar, log), loans)];
}
