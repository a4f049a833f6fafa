// An instructor's classes: their lessons, and their students' bookings.
import { all } from "../../data/api.js";
import { classesTaughtBy, ownPerson } from "../../data/borrower.js";
import { marksOf, periodOf, statusOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { live } from "../../ui/live.js";
import { button, card, empty, go, heading, linkTo, stacked, tabs } from "../../ui/parts.js";
import { gearOf, isOpen } from "../../values/bookings.js";
import { joined } from "../../values/text.js";
import { decisionsOn } from "../bookings/decisions.js";
import { setLesson } from "./cart-contents.js";

const EARLIER_SHOWN = 20;

/** @param {View} view */
export default async function myClasses({ id, signal }) {
  const self = await ownPerson();
  const classes = await classesTaughtBy(self?.id);
  const shown = classes.find((each) => each.id === id) ?? classes[0];
  if (!shown)
    return [
      heading("My classes"),
      empty("No class names you as its instructor. The room's staff can do that."),
    ];
  let showsAll = false;

  /** @param {Booking} booking */
  function row(booking) {
    const decisions = decisionsOn(booking, self);
    const title = linkTo(booking.lesson ? gearOf(booking) : booking.personName, `/booking/${booking.id}`);
    return h(
      "li",
      h(
        "div.grow",
        stacked(
          [title, " ", statusOf(booking), marksOf(booking)],
          [
            h("div", joined(booking.lesson ? booking.personName : gearOf(booking), periodOf(booking))),
            decisions && booking.notes && h("div.words", booking.notes),
          ],
        ),
      ),
      decisions && h("div.actions", decisions),
    );
  }
  /** @param {string} title @param {Booking[]} bookings @param {string} [none] */
  const section = (title, bookings, none) =>
    bookings.length > 0
      ? card(title, h("ul.rows", bookings.map(row)))
      : none && card(title, h("p.quiet", none));

  return [
    heading(
      "My classes",
      button("Book for a lesson", () => (setLesson(shown.id), go("/browse")), "primary"),
    ),
    tabs(
      "/my-classes",
      classes.map((each) => [each.id, joined(each.name, each.section)]),
      shown.id,
    ),
    live(signal, ["booking", "minute"], async (again) => {
      const bookings = await all("inventory.listBookings", { ofClass: shown.id, sort: "from" });
      const toDecide = bookings.filter((each) => decisionsOn(each, self));
      const open = bookings.filter((each) => isOpen(each) && !toDecide.includes(each));
      const earlier = bookings.filter((each) => !isOpen(each)).reverse();
      return [
        section("For you to decide", toDecide),
        section(
          "Lessons",
          open.filter((each) => each.lesson),
          "Nothing is booked for a lesson.",
        ),
        section(
          "Students' bookings",
          open.filter((each) => !each.lesson),
          "No student has anything booked.",
        ),
        section("Earlier", showsAll ? earlier : earlier.slice(0, EARLIER_SHOWN)),
        !showsAll &&
          earlier.length > EARLIER_SHOWN &&
          button(`Show all ${earlier.length}`, () => ((showsAll = true), again())),
      ];
    }),
  ];
}
