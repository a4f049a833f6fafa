// The ledger, and who still owes or is owed.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { bookingColumns } from "../../ui/bookings.js";
import { amount, choice, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { listing } from "../../ui/live.js";
import { button, empty, heading, linkTo, stacked, tabs } from "../../ui/parts.js";
import { download } from "../../ui/sharing.js";
import { money } from "../../values/money.js";
import { inWords, joined } from "../../values/text.js";
import { when } from "../../values/time.js";

/** @param {Booking} booking */
export function recordEntry({ id, number, currency, balance }) {
  const kinds = ["payment", "deposit", ...(may("staff") ? ["refund", "deposit-refund", "charge"] : [])];
  const fields = {
    kind: choice("What", kinds, balance < 0 ? "refund" : "payment"),
    amount: amount("Amount", Math.abs(balance) || null, { currency, required: true }),
    method: text("Method", "", { suggestions: ["Cash", "Card", "Transfer"] }),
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

/** @param {Entry} entry */
export function voidEntry({ id, amount, currency }) {
  return ask(
    `Void ${money(amount, currency)}`,
    { reason: text("Why?", "", { required: true }) },
    ({ reason }) => call("inventory.voidEntry", { id, reason }),
    { intro: "The entry stays, and another reverses it.", submit: "Void", isRisky: true },
  );
}

/** @param {AbortSignal} signal */
const owing = (signal) =>
  listing(signal, {
    operation: "inventory.listBookings",
    kinds: ["booking"],
    filters: {},
    request: () => ({ owing: true, sort: "-number" }),
    columns: [
      bookingColumns(true)[0],
      [
        "Balance",
        ({ balance, currency }) => stacked(money(Math.abs(balance), currency), balance < 0 && "to refund"),
        "number",
      ],
      ["", (booking) => button("Record…", () => recordEntry(booking), "small"), "number"],
    ],
    none: () => empty("Nobody owes anything, and nobody is owed."),
  });

/** @param {AbortSignal} signal */
const ledger = (signal) =>
  listing(signal, {
    operation: "inventory.listEntries",
    kinds: ["entry"],
    filters: {
      kind: choice("Show", [
        ["", "All"],
        "payment",
        "refund",
        "deposit",
        "deposit-refund",
        "late-fee",
        "replacement",
        "charge",
      ]),
    },
    request: ({ kind }) => ({ kind: kind || undefined, sort: "-at" }),
    columns: [
      ["When", (entry) => when(entry.at), "time"],
      [
        "What",
        (entry) =>
          stacked(
            linkTo(inWords(entry.kind), `/booking/${entry.booking}`),
            joined(entry.reverses && "Reversal", entry.method, entry.note),
          ),
      ],
      ["By", (entry) => entry.by, "extra"],
      ["Amount", (entry) => money(entry.amount, entry.currency), "number"],
    ],
    none: () => empty("No money has changed hands yet. Record a payment on its booking."),
  });

/** @param {View} view */
export default function payments({ id, signal }) {
  return [
    heading(
      "Payments",
      may("staff") && button("Export", () => download("inventory.export", { kind: "payments" })),
    ),
    tabs(
      "/payments",
      [
        ["owing", "To be paid"],
        ["ledger", "Ledger"],
      ],
      id || "owing",
    ),
    id === "ledger" ? ledger(signal) : owing(signal),
  ];
}
