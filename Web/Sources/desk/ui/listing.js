// A table of one of the room's lists.
import { call } from "../data/api.js";
import { h } from "./dom.js";
import { live } from "./live.js";
import { button, empty, table } from "./parts.js";

/**
 * A list from the room, a page at a time, under its filters.
 * @template {ListName} Name
 * @template {Record<string, Field<unknown>>} Filters
 * @param {AbortSignal} signal
 * @param {object} list
 * @param {Name} list.operation
 * @param {Filters} list.filters
 * @param {(values: Values<Filters>) => RequestOf<Name>} list.request
 * @param {string[]} list.kinds
 * @param {(Column<ItemOf<Name>> | false)[]} list.columns
 * @param {() => Child} list.none What to show when there is nothing, with no filter on.
 * @param {number} [list.size]
 */
export function listing(signal, { operation, filters, request, kinds, columns, none, size = 50 }) {
  const read = () =>
    /** @type {Values<Filters>} */ (
      Object.fromEntries(Object.entries(filters).map(([name, field]) => [name, field.read()]))
    );
  const unfiltered = JSON.stringify(read());
  let pages = 1;
  const rows = live(signal, kinds, async (again) => {
    /** @type {ItemOf<Name>[]} */
    const items = [];
    let cursor;
    do {
      const limit = Math.min(1000, size * pages - items.length);
      const page = /** @type {{items: ItemOf<Name>[], next?: string}} */ (
        await call(operation, { ...request(read()), limit, cursor })
      );
      items.push(...page.items);
      cursor = page.next;
    } while (cursor && items.length < size * pages);
    if (items.length === 0)
      return JSON.stringify(read()) === unfiltered
        ? none()
        : empty("Nothing fits that. Try fewer words, or another filter.");
    return [
      table(columns, items),
      cursor &&
        h(
          "div.actions.more",
          button("Show more", () => ((pages += 1), again())),
        ),
    ];
  });
  const controls = Object.values(filters).map((field) => field.node);
  const bar =
    controls.length > 0 && h("div.filters", { oninput: () => ((pages = 1), rows.refresh()) }, controls);
  return Object.assign(h("div", bar, rows), { refresh: rows.refresh });
}
