// How bookings, prices and units look wherever they are shown.
import { isLendable } from "../rules.js";
import { gearOf, isOffer, isOverdue } from "../values/bookings.js";
import { money } from "../values/money.js";
import { counted, inWords } from "../values/text.js";
import { midSentence, when } from "../values/time.js";
import { h } from "./dom.js";
import { badge, linkTo, stacked } from "./parts.js";

/** @param {Booking} booking */
export function statusOf(booking) {
  /** @type {Record<string, "good" | "warn" | "info">} */
  const tones = { requested: "warn", confirmed: "good", out: "info" };
  const status = isOverdue(booking)
    ? badge("Overdue", "bad")
    : badge(inWords(booking.status), tones[booking.status]);
  return [status, booking.atRisk && [" ", badge("At risk", "bad")]];
}

/**
 * What sets a booking apart from a plain one.
 * @param {Booking} booking
 */
export function marksOf(booking) {
  const marks = [
    isOffer(booking) && badge("Offer, not accepted yet", "warn"),
    booking.status === "requested" &&
      Boolean(booking.approvers?.length) &&
      badge("Instructor may decide", "info"),
    booking.lesson && badge("Lesson"),
    booking.series && badge("Weekly"),
    booking.draw && badge("Won in a draw"),
  ];
  return marks.map((mark) => mark && [" ", mark]);
}

/** @param {Repair} repair */
export const repairInWords = ({ to }) =>
  to ? `In repair until ${midSentence(when(to))}` : "In repair, with no date for its return";

/** @param {Unit} unit */
export function conditionOf(unit) {
  if (unit.repair) return badge(repairInWords(unit.repair), "bad");
  return badge(inWords(unit.condition), unit.condition === "ok" ? "good" : isLendable(unit) ? "warn" : "bad");
}

/** @param {Pick<Booking, "from" | "to">} period */
export const periodOf = ({ from, to }) => `${when(from)} → ${when(to)}`;

/**
 * @param {boolean} namesBorrower
 * @returns {Column<Booking>[]}
 */
export function bookingColumns(namesBorrower) {
  return [
    [
      "Booking",
      (each) =>
        stacked(
          [
            linkTo(
              `No. ${each.number}${namesBorrower ? ` · ${each.personName}` : ""}`,
              `/booking/${each.id}`,
            ),
            marksOf(each),
          ],
          gearOf(each),
        ),
    ],
    ["From", (each) => when(each.from), "time"],
    ["To", (each) => when(each.to), "time extra"],
    ["Status", statusOf],
    ["Total", (each) => each.total > 0 && money(each.total, each.currency), "number extra"],
  ];
}

/**
 * The lines of a booking or a quote, and how they add up. A room without prices sees no amounts.
 * @param {Quote} quote
 * @param {(line: Line) => Child} [details]
 * @param {[string, number][]} [more] Rows after the total. One with no amount is left out.
 */
export function bill(
  { lines, currency, subtotal, discount, tax, taxPercent, total, chargedDays, deposit },
  details,
  more = [],
) {
  const isPriced = subtotal > 0 || deposit > 0 || more.some(([, amount]) => amount !== 0);
  /** @param {Line} line */
  const withParts = (line) =>
    lines.reduce((amount, part) => amount + (part.partOf === line.id ? part.amount : 0), line.amount);
  /** @param {string} name @param {number} amount @param {string} [classes] */
  const sum = (name, amount, classes) =>
    h("li.sum", { class: classes }, h("span.grow", name), h("span.number", money(amount, currency)));
  return h(
    "ul.rows.bill",
    lines.map((line) =>
      h(
        "li",
        { class: line.partOf ? "part" : "" },
        h("div.grow", stacked(`${line.quantity} × ${line.name}`, details?.(line))),
        isPriced && !line.partOf && h("span.number", money(withParts(line), currency)),
      ),
    ),
    isPriced && [
      discount + tax > 0 && sum("Subtotal", subtotal),
      discount > 0 && sum("Discount", -discount),
      tax > 0 && sum(`Tax, ${taxPercent}%`, tax),
      sum(chargedDays > 0 ? `Total for ${counted(chargedDays, "day")}` : "Total", total, "total"),
      deposit > 0 && sum("Deposit, refundable", deposit),
      more.map(([name, amount]) => amount !== 0 && sum(name, amount)),
    ],
  );
}
