// The queue of repairs, and the units whose service is due.
import { copy } from "../../data/copy.js";
import { may } from "../../data/session.js";
import { periodOf } from "../../ui/bookings.js";
import { download } from "../../ui/downloads.js";
import { choice } from "../../ui/fields.js";
import { listing } from "../../ui/listing.js";
import { badge, button, card, empty, heading, linkTo, stacked, tabs } from "../../ui/parts.js";
import { money } from "../../values/money.js";
import { counted, joined } from "../../values/text.js";
import { dayOf, dayText } from "../../values/time.js";
import { isOver, isPlanned, repairActions, sendToRepair } from "./repair-form.js";

/** @param {Repair} repair */
export function repairMarks(repair) {
  const marks = [
    repair.isService && badge("Service", "info"),
    isPlanned(repair) && badge("Planned"),
    repair.due && repair.due < dayOf() && !isOver(repair) && badge("Overdue", "bad"),
  ];
  return marks.map((mark) => mark && [" ", mark]);
}

/**
 * @param {AbortSignal} signal
 * @param {boolean} over
 */
function repairList(signal, over) {
  /** @param {Repair} repair */
  const gear = ({ unit }) => copy.model.get(copy.unit.get(unit)?.model ?? "")?.name;
  return listing(signal, {
    operation: "inventory.listRepairs",
    kinds: ["repair", "minute"],
    filters: {},
    request: () => ({ over, sort: over ? "-to" : "due" }),
    columns: [
      [
        "Unit",
        (each) =>
          stacked([linkTo(each.tag, `/unit/${each.unit}`), repairMarks(each)], joined(gear(each), each.note)),
      ],
      ["Vendor", (each) => each.vendor, "extra"],
      ["Away", periodOf, "extra"],
      ["Due", (each) => each.due && dayText(each.due), "time"],
      ["Cost", (each) => money(each.cost), "number extra"],
      ["", repairActions],
    ],
    none: () => empty(over ? "No repair has been finished yet." : "No repair is under way or planned."),
  });
}

/** @param {ServiceDue} due */
function standing({ dueOn, loans, loansLeft }) {
  const byLoans = typeof loansLeft === "number" && `${loans} of ${counted(loans + loansLeft, "loan")}`;
  return joined(dueOn && dayText(dueOn), byLoans);
}

/** @param {AbortSignal} signal */
function serviceList(signal) {
  return listing(signal, {
    operation: "inventory.listServiceDue",
    kinds: ["repair", "unit", "model"],
    filters: {
      within: choice(
        "Due",
        [
          ["0", "Now"],
          ["30", "Within 30 days"],
          ["90", "Within 90 days"],
        ],
        "30",
      ),
    },
    request: ({ within }) => ({ withinDays: Number(within) }),
    columns: [
      [
        "Unit",
        (each) =>
          stacked(
            [linkTo(each.tag, `/unit/${each.unit}`), each.isDue && [" ", badge("Due", "warn")]],
            each.modelName,
          ),
      ],
      ["Counted since", (each) => dayText(each.since), "time extra"],
      ["Falls due", standing],
      [
        "",
        ({ tag, repair }) =>
          repair
            ? badge("In the queue", "info")
            : button("Service", () => sendToRepair({ tag, isService: true }), "small"),
      ],
    ],
    none: () => empty("No service is due. To set how often it is, edit a model."),
  });
}

/** @param {View} view */
export default function repairs({ id, signal }) {
  const isFinished = id === "finished";
  return [
    heading(
      "Repairs",
      button("Send to repair", () => sendToRepair(), "primary"),
      may("staff") && button("Export", () => download("inventory.export", { kind: "repairs" })),
    ),
    tabs(
      "/repairs",
      [
        ["queue", "To do"],
        ["finished", "Finished"],
      ],
      isFinished ? "finished" : "queue",
    ),
    isFinished
      ? repairList(signal, true)
      : [card("Queue", repairList(signal, false)), card("Service due", serviceList(signal))],
  ];
}
