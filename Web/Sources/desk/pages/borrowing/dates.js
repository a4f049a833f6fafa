// The fields for the cart's period.
import { h } from "../../ui/dom.js";
import { moment } from "../../ui/fields.js";
import { addDays, DAY, onClock } from "../../values/clock.js";
import { cartContents, setPeriod } from "./cart-contents.js";

/**
 * The two dates. Moving the first past the second takes that along.
 * @param {() => void} changed
 */
export function dates(changed) {
  const from = moment("Collect", "datetime-local", cartContents().from);
  const to = moment("Bring back", "datetime-local", cartContents().to);
  return h("div.filters.dates", from.node, to.node, {
    onchange() {
      const start = from.read();
      const old = cartContents();
      let end = to.read();
      // A year that is half typed is a date too.
      if (!start || !end || start < "2000" || end < "2000") return;
      if (end <= start && start !== old.from) {
        end = addDays(start, Math.max(DAY / 24, onClock(old.to) - onClock(old.from)) / DAY);
        /** @type {HTMLInputElement} */ (to.node.querySelector("input")).value = end;
      }
      setPeriod({ from: start, to: end });
      changed();
    },
  });
}
