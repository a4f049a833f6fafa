// What is in the cart, what it costs, and asking for it.
import { all, call, Failure } from "../../data/api.js";
import { may, room } from "../../data/session.js";
import { bill } from "../../ui/bookings.js";
import { fill, h } from "../../ui/dom.js";
import { number, paragraph } from "../../ui/fields.js";
import { form } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { overridable } from "../../ui/override.js";
import { badge, button, card, empty, go, heading, linkTo, notice, stepper, toast } from "../../ui/parts.js";
import { only, picker } from "../../ui/picker.js";
import { explain } from "../../values/text.js";
import { wall, when } from "../../values/time.js";
import { cartContents, cartLines, emptyCart, setCount, setPeriod } from "./cart-contents.js";
import { dates } from "./dates.js";

/** @param {View} view */
export default async function cart({ signal }) {
  if (cartLines().length === 0)
    return [
      heading("Cart"),
      h(
        "div.card",
        empty(
          "The cart is empty. Pick your dates, and add what you need.",
          linkTo("Find gear", "/browse", "button primary"),
        ),
      ),
    ];
  const [self] = may("desk") ? [] : await all("inventory.listPeople", {});
  const borrower = picker("Borrower", "person", { isSingle: true, chosen: self ? [[self.id, 1]] : [] });
  const weeks = number("Weeks in a row", 1, { min: 1, max: 52, hint: "More than one repeats it each week." });
  borrower.node.hidden = weeks.node.hidden = !may("desk");
  const period = h("div");
  const suggestion = h("div");
  const drawDates = () =>
    fill(
      period,
      dates(() => gear.refresh()),
    );

  const gear = live(signal, ["booking", "model", "unit"], async (again) => {
    const { from, to } = cartContents();
    const lines = cartLines();
    const [person] = borrower.read().keys();
    if (lines.length === 0) return empty("The cart is empty.", linkTo("Find gear", "/browse", "button"));
    const offered = new Map(
      (await call("inventory.availability", { from, to })).models.map((entry) => [entry.id, entry]),
    );
    /** @param {string} model */
    const control = (model) => {
      const count = cartContents().counts[model];
      const { name, free } = offered.get(model) ?? { name: "this", free: 0 };
      return h(
        "div.actions",
        stepper(name, count, free, (quantity) => (setCount(model, quantity), again())),
        count > free && badge(free > 0 ? `Only ${free} free then` : "None free then", "bad"),
      );
    };
    const quote =
      person && (await call("inventory.quote", { person, from, to, lines }).catch((error) => explain(error)));
    if (typeof quote === "object") return bill(quote, (line) => !line.partOf && control(line.model ?? ""));
    return [
      h(
        "ul.rows",
        lines.map(({ model }) =>
          h("li", h("span.grow", offered.get(model)?.name ?? "No longer on offer"), control(model)),
        ),
      ),
      h("p.quiet", quote || (may("desk") && "Choose the borrower to see the price.")),
    ];
  });
  borrower.node.addEventListener("change", gear.refresh);

  /**
   * @param {unknown} error
   * @returns {never}
   */
  function offerNextFit(error) {
    const next = error instanceof Failure && error.details.nextFit;
    const take = () => (
      setPeriod({ from: wall(next.from), to: wall(next.to) }),
      drawDates(),
      fill(suggestion),
      gear.refresh()
    );
    fill(
      suggestion,
      next?.to &&
        notice(`All of it is free from ${when(next.from)}.`, "info", button("Use those dates", take)),
    );
    throw error;
  }
  const request = form(
    { person: borrower, notes: paragraph("Notes for the desk"), weeks },
    async (values) => {
      const { from, to } = cartContents();
      const fields = {
        person: only(values.person, "borrower"),
        from,
        to,
        lines: cartLines(),
        notes: values.notes || undefined,
        weeks: values.weeks,
      };
      const booking = await overridable((override) =>
        call("inventory.createBooking", { ...fields, override }),
      ).catch(offerNextFit);
      emptyCart();
      go(`/booking/${booking.id}`);
      toast(booking.status === "requested" ? "Your request is with the staff." : "It is booked.");
    },
    { submit: may("desk") || room().autoConfirm ? "Book it" : "Request it" },
  );
  drawDates();
  return [
    heading(
      "Cart",
      linkTo("Add more", "/browse", "button"),
      button("Empty it", () => (emptyCart(), go("/browse"))),
    ),
    h(
      "div.columns",
      card("Gear", [period, gear]),
      card(
        may("desk") ? "Booking" : "Request",
        may("desk") || self
          ? [request, suggestion]
          : empty("Your account is not tied to a borrower of this room yet. Ask its staff to do that."),
      ),
    ),
  ];
}
