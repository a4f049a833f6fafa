// The repairs that are overdue, and the units whose service is due and not yet in the queue.
import { all } from "../../data/api.js";
import { h } from "../../ui/dom.js";
import { linkTo, stacked } from "../../ui/parts.js";
import { waitingCard, whileConnected } from "../../ui/waiting-cards.js";
import { joined } from "../../values/text.js";
import { dayOf, dayText, midSentence } from "../../values/time.js";

const ROWS = 10;

/**
 * @param {string} title
 * @param {{unit: string, tag: string, about: string}[]} units
 */
function unitsCard(title, units) {
  const rows = units
    .slice(0, ROWS)
    .map(({ unit, tag, about }) => h("li", stacked(linkTo(tag, `/unit/${unit}`), about)));
  return waitingCard(title, rows, {
    count: String(units.length),
    more: linkTo("Open the repairs", "/repairs", "button small"),
  });
}

/** @param {AbortSignal} signal */
export function upkeep(signal) {
  return whileConnected(signal, ["repair", "unit", "model", "minute"], async () => {
    const [repairs, services] = await Promise.all([
      all("inventory.listRepairs", { over: false, sort: "due" }),
      all("inventory.listServiceDue", { withinDays: 0 }),
    ]);
    const overdue = repairs.flatMap(({ unit, tag, due, vendor, note }) =>
      due && due < dayOf()
        ? { unit, tag, about: joined(`Due ${midSentence(dayText(due))}`, vendor, note) }
        : [],
    );
    const unplanned = services.flatMap(({ unit, tag, modelName, repair }) =>
      repair ? [] : { unit, tag, about: modelName },
    );
    return [unitsCard("Overdue repairs", overdue), unitsCard("Service due", unplanned)];
  });
}
