// Approving or declining one request, for the desk and for instructors.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { overridable } from "../../ui/override.js";
import { button } from "../../ui/parts.js";

/**
 * Nothing, unless it is a request that whoever is signed in can decide on.
 * @param {Booking} booking
 * @param {Person} [self]
 */
export function decisionsOn({ id, version, status, approvers }, self) {
  if (status !== "requested" || !(may("desk") || (self && approvers?.includes(self.id)))) return null;
  const approve = () =>
    overridable((override) => call("inventory.confirmBooking", { id, version, override }));
  const decline = () =>
    ask(
      "Decline the request",
      { reason: text("Why? The borrower sees this") },
      ({ reason }) => call("inventory.declineBooking", { id, version, reason: reason || undefined }),
      { submit: "Decline", isRisky: true },
    );
  return [button("Approve", approve, "primary"), button("Decline", decline)];
}
