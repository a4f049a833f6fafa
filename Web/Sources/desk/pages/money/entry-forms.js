// Recording and voiding a payment, a fee or a deposit.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { amount, choice, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { money } from "../../values/money.js";

const methodField = () => text("Method", "", { suggestions: ["Cash", "Card", "Transfer"] });

/** @param {Booking} booking */
export function recordEntry({ id, number, currency, balance }) {
  const kinds = ["payment", "deposit", ...(may("staff") ? ["refund", "deposit-refund", "charge"] : [])];
  const fields = {
    kind: choice("What", kinds, balance < 0 ? "refund" : "payment"),
    amount: amount("Amount", Math.abs(balance) || null, { currency, required: true }),
    method: methodField(),
    note: text("Note"),
  };
  return ask(
    `Money on booking ${number}`,
    fields,
    ({ kind, amount, method, note }) =>
      call("inventory.createEntry", {
        booking: id,
        kind,
        amount: amount ?? 0,
        method: method || undefined,
        note: note || undefined,
      }),
    { submit: "Record" },
  );
}

/**
 * Gives the balance that is left.
 * @param {Balance} balance
 */
export function payBalance({ person, personName, currency, owed }) {
  return ask(
    `Payment from ${personName}`,
    {
      amount: amount("Amount", owed, { currency, required: true }),
      method: methodField(),
      note: text("Note"),
    },
    ({ amount, method, note }) =>
      call("inventory.payBalance", {
        person,
        amount: amount ?? 0,
        method: method || undefined,
        note: note || undefined,
      }),
    {
      intro: `They owe ${money(owed, currency)}. A payment goes to their oldest booking first.`,
      submit: "Record",
    },
  );
}

/** @param {Entry} entry */
export function voidEntry({ id, amount, currency }) {
  return ask(
    `Void ${money(amount, currency)}`,
    { reason: text("Why?", "", { required: true }) },
    ({ reason }) => call("inventory.voidEntry", { id, reason }),
    { intro: "The entry stays, and another reverses it.", submit: "Void", isRisky: true },
  );
}
