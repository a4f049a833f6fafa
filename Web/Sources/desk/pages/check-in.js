// Check-in: each scan counts at once.
import { countAt, isStock } from "../rules.js";
import { connection } from "../data/api.js";
import { modelName, repairOf, unitTagged } from "../data/copy.js";
import { listen } from "../data/events.js";
import { identify } from "../data/identify.js";
import { bookingWithId, holderOf, openBookings } from "../data/open-bookings.js";
import { findPeople } from "../data/search.js";
import { may, room } from "../data/session.js";
import { reportCard } from "../counter/cards.js";
import { countable, countStock } from "../counter/counting.js";
import { reportDamage } from "../counter/damage.js";
import { askWhen } from "../counter/decisions.js";
import { returnSummary, returnUnit, undoScan } from "../counter/returns.js";
import { findUnits, scanPanel, unknown } from "../counter/scan-panel.js";
import { deliver } from "../counter/scanner.js";
import { repairInWords, statusOf } from "../ui/bookings.js";
import { fill, h } from "../ui/dom.js";
import { button, card, empty, heading, linkTo, notice, showError, stacked, toast } from "../ui/parts.js";
import { afterPaint } from "../ui/redraw.js";
import { titleOf } from "../values/bookings.js";
import { momentIn } from "../values/clock.js";
import { counted, explain, joined } from "../values/text.js";
import { now, when } from "../values/time.js";
import { releaseButton } from "./bookings/actions.js";

/** How many of the latest loans stay in sight. */
const LOANS_SHOWN = 3;

/**
 * @param {Booking} booking
 * @param {(booking: Booking) => unknown} count
 */
function stillOut(booking, count) {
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
  const comesAlong = booking.lines.some(
    (line) => isStock(line) && line.pieces.some(({ stage, tally }) => stage === "out" && tally !== "short"),
  );
  return card(booking.personName, [
    h(
      "p.quiet",
      joined(titleOf(booking), rows.length > 0 ? `due ${when(booking.to)}` : returnSummary(booking)),
      " ",
      statusOf(booking),
    ),
    h("ul.rows", rows),
    comesAlong && h("p.quiet", "Counted gear comes back with the last tagged unit, unless you count it."),
    h(
      "div.actions",
      countable(booking).length > 0 && button("Count it", () => count(booking)),
      releaseButton(booking),
      booking.number > 0 && linkTo("Open the booking", `/booking/${booking.id}`, "button"),
    ),
  ]);
}

/** @param {View} view */
export default async function checkIn({ id, query, signal }) {
  let shown = id ? [id] : [];
  let count = 0;
  /** When the gear really came back, while staff empty a drop box. It ends with the page. */
  let at = /** @type {string | undefined} */ (undefined);
  const earlier = h("div");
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
    const backToNow = button("Back to now", () => ((at = undefined), draw()), "small");
    fill(earlier, at && notice(`Returns are entered as of ${when(at)}.`, "warn", backToNow));
    fill(
      loans,
      bookings.length > 0
        ? bookings.map((each) => stillOut(each, recount))
        : h(
            "div.card",
            empty("Scan what comes back, one tag after another. A card shows what its holder has out."),
          ),
    );
  }

  /** @param {Booking} booking */
  async function recount(booking) {
    if ((await countStock(booking, at)) === undefined) return;
    const isShort = countable(bookingWithId(booking.id) ?? booking).length > 0;
    report({ tone: isShort ? "warn" : "good", title: "Counted", detail: returnSummary(booking) });
  }

  async function backdate() {
    const given = await askWhen("Enter earlier returns", at);
    if (given !== undefined) at = given ?? undefined;
    draw();
  }

  /** @param {Person} person */
  function showPerson(person) {
    const own = openBookings().filter((each) => each.person === person.id && each.status === "out");
    shown = own.map((each) => each.id);
    const lines = own.flatMap((each) => each.lines);
    reportCard(person, `${counted(countAt(lines, "out"), "piece")} out`, report);
    draw();
  }

  /** @param {string} code */
  async function take(code) {
    const { unit, person, archived } = await identify(code);
    if (!unit) return person ? showPerson(person) : report(unknown(code, archived));
    const title = `${unit.tag} · ${modelName(unit.model)}`;
    const holder = holderOf(unit);
    if (holder) return receive(unit, holder, report);
    const repair = repairOf(unit);
    // With no connection, another desk may have lent it since this one last heard.
    const update = report({
      tone: "warn",
      title,
      detail: joined(
        "It is not out",
        repair && repairInWords(repair),
        unit.location && `it belongs at ${unit.location}`,
      ),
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
    const isLate = Date.parse(holder?.to ?? "") <= (at ? momentIn(room().timeZone, at) : now());
    count = count + 1;
    shown = [...new Set([holder?.id ?? "", ...shown])].slice(0, LOANS_SHOWN);
    const sent = returnUnit(unit, holder, at);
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
            const note = await reportDamage(unit, booking?.id ?? holder?.id);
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
  const backdater = may("staff") && button("Earlier time…", backdate);
  return [heading("Check in", tally, backdater), earlier, h("div.counter", h("div", bar, log), loans)];
}
