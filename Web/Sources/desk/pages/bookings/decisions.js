// Approving or declining one request, or the rest of its series, for the desk and for instructors.
import { all, call } from "../../data/api.js";
import { classesTaughtBy, ownPerson } from "../../data/borrower.js";
import { may } from "../../data/session.js";
import { text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { overridable } from "../../ui/override.js";
import { button } from "../../ui/parts.js";
import { weeksField } from "./series.js";

/**
 * The weeks of a series that wait for a decision. An instructor can list them only by class.
 * @param {Booking} booking
 */
async function requestedWeeks({ series }) {
  if (!series) return [];
  const request = { series, status: "requested" };
  if (may("desk")) return all("inventory.listBookings", request);
  const classes = await classesTaughtBy((await ownPerson())?.id);
  const lists = await Promise.all(
    classes.map(({ id }) => all("inventory.listBookings", { ...request, ofClass: id })),
  );
  return [...new Map(lists.flat().map((week) => [week.id, week])).values()];
}

/**
 * It asks first only if later weeks wait too.
 * @param {Booking} booking
 */
export async function approveRequest(booking) {
  const { id, version } = booking;
  const weeks = await weeksField(booking, await requestedWeeks(booking));
  const send = () =>
    overridable((override) =>
      call("inventory.confirmBooking", { id, version, override, andLater: weeks.read() > 1 }),
    );
  return weeks.node.hidden ? send() : ask("Approve the request", { weeks }, send, { submit: "Approve" });
}

/** @param {Booking} booking */
export async function declineRequest(booking) {
  const { id, version } = booking;
  return ask(
    "Decline the request",
    {
      reason: text("Why? The borrower sees this"),
      weeks: await weeksField(booking, await requestedWeeks(booking)),
    },
    ({ reason, weeks }) =>
      call("inventory.declineBooking", { id, version, reason: reason || undefined, andLater: weeks > 1 }),
    { submit: "Decline", isRisky: true },
  );
}

/**
 * Nothing, unless it is a request that whoever is signed in can decide on.
 * @param {Booking} booking
 * @param {Person} [self]
 */
export function decisionsOn(booking, self) {
  const { status, approvers } = booking;
  if (status !== "requested" || !(may("desk") || (self && approvers?.includes(self.id)))) return null;
  return [
    button("Approve", () => approveRequest(booking), "primary"),
    button("Decline", () => declineRequest(booking)),
  ];
}
