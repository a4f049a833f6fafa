// The ledger, and who still owes or is owed.
import { may } from "../../data/session.js";
import { bookingColumns } from "../../ui/bookings.js";
import { download } from "../../ui/downloads.js";
import { choice } from "../../ui/fields.js";
import { listing } from "../../ui/listing.js";
import { button, empty, heading, linkTo, stacked, tabs } from "../../ui/parts.js";
import { money } from "../../values/money.js";
import { inWords, joined } from "../../values/text.js";
import { when } from "../../values/time.js";
import { recordEntry } from "./entry-forms.js";

/** @param {AbortSignal} signal */
const owing = (signal) =>
  listing(signal, {
    operation: "inventory.listBookings",
    kinds: ["booking"],
    filters: {},
    request: () => ({ owedNow: true, sort: "-number" }),
    columns: [
      bookingColumns(true)[0],
      [
        "Balance",
        ({ balance, depositHeld, status, currency }) =>
          stacked(
            money(Math.abs(balance), currency),
            joined(
              balance < 0 && "to refund",
              depositHeld > 0 && status !== "out" && `deposit of ${money(depositHeld, currency)} held`,
            ),
          ),
        "number",
      ],
      ["", (booking) => button("Record…", () => recordEntry(booking), "small"), "number"],
    ],
    none: () => empty("Nobody owes anything now, and nobody is owed."),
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
