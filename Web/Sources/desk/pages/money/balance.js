// What one borrower owes, over all their bookings.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { live } from "../../ui/live.js";
import { button, card, linkTo, stacked } from "../../ui/parts.js";
import { gearOf, titleOf } from "../../values/bookings.js";
import { money } from "../../values/money.js";
import { payBalance } from "./entry-forms.js";

/**
 * @param {AbortSignal} signal
 * @param {string} person
 */
export function balanceOf(signal, person) {
  return live(signal, ["booking", "entry"], async () => {
    const balance = await call("inventory.balance", { person });
    const { owed, accruingFees, depositsHeld, currency } = balance;
    /** @param {Child} name @param {number} amount @param {string} [classes] */
    const row = (name, amount, classes) =>
      h("li", { class: classes }, h("div.grow", name), h("span.number", money(amount, currency)));
    const unsettled = balance.bookings.filter((each) => each.balance !== 0 && each.currency === currency);
    return card(
      "Balance",
      h(
        "ul.rows.bill",
        unsettled.map((each) =>
          row(stacked(linkTo(titleOf(each), `/booking/${each.id}`), gearOf(each)), each.balance),
        ),
        row(owed < 0 ? "To refund" : "Owed now", Math.abs(owed), "sum total"),
        accruingFees > 0 && row("Late fees so far, charged on return", accruingFees, "sum"),
        depositsHeld > 0 && row("Deposits held", depositsHeld, "sum"),
      ),
      may("desk") && owed > 0 && button("Take payment", () => payBalance(balance)),
      button("Statement", () => download("sharing.statement", { person })),
    );
  });
}
