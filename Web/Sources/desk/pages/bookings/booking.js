// One booking, for its borrower and for the desk.
import { all, call, one } from "../../data/api.js";
import { ownPerson } from "../../data/borrower.js";
import { may } from "../../data/session.js";
import { bill, marksOf, statusOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { badge, button, card, facts, heading, linkTo, notice, stacked } from "../../ui/parts.js";
import { share } from "../../ui/sharing.js";
import { isOpen } from "../../values/bookings.js";
import { money } from "../../values/money.js";
import { counted, inWords, joined } from "../../values/text.js";
import { midSentence, when } from "../../values/time.js";
import { historyOf } from "../history.js";
import { recordEntry, voidEntry } from "../money/entry-forms.js";
import { actionsOn, changePrice, nameCrew } from "./actions.js";
import { decisionsOn } from "./decisions.js";
import { offerNotice } from "./offers.js";
import { problemRow } from "./problems.js";

/** @param {Line} line */
function pieces(line) {
  return line.pieces
    .filter((piece) => piece.tag || piece.stage !== "held")
    .map(({ tag, unit, quantity, stage, chargedDays }) =>
      h(
        "span.piece",
        tag && unit && may("desk") ? linkTo(tag, `/unit/${unit}`) : (tag ?? String(quantity)),
        " ",
        badge(inWords(stage), stage === "out" ? "info" : stage === "lost" ? "bad" : ""),
        typeof chargedDays === "number" && ` for ${counted(chargedDays, "day")}`,
      ),
    );
}

/** @param {Booking} booking */
function payments(booking) {
  const entries = booking.included?.entries ?? [];
  const voided = new Set(entries.map((entry) => entry.reverses));
  if (entries.length === 0 && !may("desk")) return null;
  return card(
    "Payments",
    entries.length === 0
      ? h("p.quiet", "Nothing has been paid or charged.")
      : h(
          "ul.rows",
          entries.map((entry) =>
            h(
              "li",
              h(
                "div.grow",
                stacked(
                  inWords(entry.kind) + (entry.reverses ? ", reversed" : ""),
                  joined(when(entry.at), entry.method, entry.note),
                ),
              ),
              h("span.number", money(entry.amount, entry.currency)),
              may("staff") &&
                !entry.reverses &&
                !voided.has(entry.id) &&
                button("Void", () => voidEntry(entry), "small"),
            ),
          ),
        ),
    may("desk") && button("Record…", () => recordEntry(booking)),
  );
}

/**
 * @param {Booking} booking
 * @param {ItemOf<"inventory.listHandOvers">[]} handOvers
 */
function papers({ id, number }, handOvers) {
  /** @param {string} kind */
  const paper = (kind) => button(inWords(kind), () => download("sharing.document", { booking: id, kind }));
  /** @param {string} handOver */
  const reverse = (handOver) =>
    ask(
      "Void this hand-over",
      { reason: text("Why?", "", { required: true }) },
      ({ reason }) => call("inventory.voidCheckOut", { id, handOver, reason }),
      {
        intro:
          "Its gear counts as never having left. The agreement stays on record, and the booking stays open with all that is on it now.",
        submit: "Void",
        isRisky: true,
      },
    );
  return card("Agreements and papers", [
    handOvers.length === 0
      ? h("p.quiet", "The signed agreement is here once the gear has been collected.")
      : h(
          "ul.rows",
          handOvers.map((each) =>
            h(
              "li",
              h(
                "div.grow",
                stacked(
                  ["Agreement ", each.voidedAt && badge("Voided", "bad")],
                  joined(
                    when(each.at),
                    each.staff,
                    each.enteredAt && `entered ${midSentence(when(each.enteredAt))}`,
                  ),
                ),
              ),
              h(
                "div.actions",
                button(
                  "PDF",
                  () => download("sharing.agreement", { booking: id, handOver: each.id }),
                  "small",
                ),
                button(
                  "Share",
                  () => share(`agreement ${number}`, { kind: "agreement", booking: id, handOver: each.id }),
                  "small",
                ),
                may("staff") && !each.voidedAt && button("Void", () => reverse(each.id), "small"),
              ),
            ),
          ),
        ),
    h(
      "div.actions",
      may("desk") && paper("pick-list"),
      paper("quote"),
      paper("receipt"),
      button("Share the booking", () => share(`booking ${number}`, { kind: "booking", booking: id })),
    ),
  ]);
}

/** @param {View} view */
export default async function booking({ id, signal }) {
  const self = await ownPerson();
  return [
    live(signal, ["booking", "entry", "handOver", "problem"], async () => {
      const booking = await one("inventory.listBookings", { id, room: null, include: ["person", "entries"] });
      // A crew mate or an instructor sees the booking, and neither its borrower's details nor its agreements.
      const isOwn = Boolean(booking.included?.person);
      const [handOvers, problems, [lesson]] = await Promise.all([
        isOwn ? all("inventory.listHandOvers", { booking: id, kind: "out" }) : [],
        isOwn ? all("inventory.listProblems", { booking: id, room: booking.room }) : [],
        booking.lesson ? all("inventory.listClasses", { id: booking.lesson, room: booking.room }) : [],
      ]);
      const { balance, total, status } = booking;
      const crew = booking.crew?.map((mate) => `${mate.name} (may ${mate.may})`).join(", ");
      return [
        heading(
          [`Booking ${booking.number} `, statusOf(booking), marksOf(booking)],
          decisionsOn(booking, self),
          isOwn && actionsOn(booking),
        ),
        isOwn && offerNotice(booking),
        status === "requested" &&
          notice(
            `The gear is held until ${booking.approvers ? "an instructor or the desk decides" : "staff decide"}${booking.expiresAt ? `, or else until ${midSentence(when(booking.expiresAt))}` : ""}.`,
          ),
        booking.atRisk &&
          notice("Some of this gear may not be there: it is late, broken or in repair.", "warn"),
        problems.length > 0 &&
          card(
            "Reported problems",
            h(
              "ul.rows",
              problems.map((each) => problemRow(each, false)),
            ),
          ),
        h(
          "div.columns",
          card(
            "Gear",
            bill(booking, pieces, [
              ["Fees", booking.fees],
              ["Late fee so far", booking.accruingFee],
              ["Paid", booking.paid],
              ["Deposit held", booking.depositHeld],
              [balance < 0 ? "To refund" : "To pay", balance === total ? 0 : Math.abs(balance)],
            ]),
            may("staff") && button("Price…", () => changePrice(booking)),
          ),
          h(
            "div",
            card(
              "Details",
              facts([
                [
                  "Borrower",
                  may("desk") ? linkTo(booking.personName, `/person/${booking.person}`) : booking.personName,
                ],
                ["From", when(booking.from)],
                ["To", when(booking.to)],
                ["Lesson of", lesson && joined(lesson.name, lesson.section)],
                ["Repeats", booking.series && "Weekly"],
                ["Needs training", booking.trainings?.join(", ")],
                ["Reason", booking.statusReason],
                ["Crew", crew],
                ["Notes", booking.notes && h("span.words", booking.notes)],
              ]),
              !may("desk") && isOwn && isOpen(booking) && button("Crew…", () => nameCrew(booking)),
            ),
            isOwn && papers(booking, handOvers),
            payments(booking),
          ),
        ),
      ];
    }),
    may("desk") && card("History", historyOf(signal, { booking: id })),
  ];
}
