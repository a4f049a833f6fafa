// Sending a unit to repair, and what can be done about that repair.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { amount, emptied, moment, text, tick } from "../../ui/fields.js";
import { ask, askFirst } from "../../ui/forms.js";
import { button } from "../../ui/parts.js";
import { now, wall } from "../../values/time.js";

/** @param {Partial<Repair>} old */
const workFields = ({ note, vendor, cost, due, to, isService }) => ({
  isService: tick("It is the regular service", isService),
  note: text("What is being done?", note),
  vendor: text("Vendor", vendor),
  cost: amount("Cost", cost),
  due: moment("Due", "date", due, { hint: "For planning. It does not free the unit." }),
  to: moment("Back on", "datetime-local", to && wall(to), {
    hint: "It can be booked from then. Leave it empty if nobody knows yet.",
  }),
});

/** @param {{tag?: string, isService?: boolean}} [known] */
export function sendToRepair(known = {}) {
  const tag = text("Tag", known.tag, { required: true, className: "takes-scans" });
  tag.node.hidden = Boolean(known.tag);
  const from = moment("Starts", "datetime-local", null, { hint: "Leave it empty if it starts now." });
  return ask(`Send ${known.tag ?? "a unit"} to repair`, { tag, ...workFields(known), from }, (values) =>
    call("inventory.createRepair", values),
  );
}

/** @param {Repair} repair */
function edit(repair) {
  const { id, version, tag } = repair;
  return ask(`The repair of ${tag}`, workFields(repair), ({ to, ...values }) =>
    call("inventory.updateRepair", {
      ...values,
      id,
      version,
      to: to === (repair.to ? wall(repair.to) : null) ? undefined : to,
      clear: emptied(values),
    }),
  );
}

/** @param {Repair} repair */
function finish({ id, tag, cost, note }) {
  return ask(
    `Finish the repair of ${tag}`,
    { cost: amount("Cost", cost), note: text("What was done?", note) },
    (values) => call("inventory.finishRepair", { ...values, id }),
    { intro: "The unit is in order again, and goes to the waiting list first.", submit: "Finish" },
  );
}

/** @param {Repair} repair */
export const isOver = ({ to }) => Date.parse(to ?? "") <= now();

/** @param {Repair} repair */
export const isPlanned = ({ from }) => Date.parse(from) > now();

/** @param {Repair} repair */
export function repairActions(repair) {
  const callOff = () =>
    askFirst(
      `Call off the repair of ${repair.tag}?`,
      "The unit can be booked for that time.",
      "Call off",
      () => call("inventory.deleteRepair", { id: repair.id }),
    );
  return (
    may("staff") &&
    h(
      "div.actions",
      isPlanned(repair)
        ? button("Call off", callOff, "small")
        : !isOver(repair) && button("Finish", () => finish(repair), "small"),
      button("Change", () => edit(repair), "small"),
    )
  );
}
