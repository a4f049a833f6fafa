// Parts of a page that follow the room's changes.
import { call, Failure } from "../data/api.js";
import { listen } from "../data/events.js";
import { fill, h } from "./dom.js";
import { button, empty, linkTo, table } from "./parts.js";
import { may } from "../data/session.js";
import { explain } from "../values/text.js";

/**
 * What stands in place of something that could not be read.
 * @param {unknown} error
 * @param {() => unknown} again
 */
export function failed(error, again) {
  if (!(error instanceof Failure)) reportError(error);
  const isOffline = error instanceof Failure && error.status === "offline";
  const text = isOffline
    ? "This needs a connection to the room. It will load by itself when there is one."
    : explain(error);
  return empty(
    text,
    button("Try again", again),
    isOffline && may("desk") && linkTo("The counter still works", "/today", "button"),
  );
}

/**
 * Draws its content now, and again after each change of these kinds.
 * @param {AbortSignal} signal
 * @param {string[]} kinds
 * @param {(again: () => Promise<void>) => Child | Promise<Child>} draw
 */
export function live(signal, kinds, draw) {
  const node = h("div.live", h("p.quiet.loading", "Loading…"));
  let [isDrawing, isStale] = [false, false];
  async function refresh() {
    isStale = true;
    if (isDrawing) return;
    isDrawing = true;
    node.setAttribute("aria-busy", "true");
    while (isStale && !signal.aborted) {
      isStale = false;
      try {
        const content = await draw(refresh);
        await unpressed();
        fill(node, content);
      } catch (error) {
        fill(node, failed(error, refresh));
      }
    }
    node.removeAttribute("aria-busy");
    isDrawing = false;
  }
  listen([...kinds, "all"], refresh, signal);
  refresh();
  return Object.assign(node, { refresh });
}

/** @type {Promise<unknown> | undefined} */
let press;
addEventListener(
  "pointerdown",
  () => {
    press = new Promise((release) => {
      for (const name of ["pointerup", "pointercancel"])
        addEventListener(name, () => setTimeout(release, 30), { once: true });
      setTimeout(release, 700);
    });
  },
  true,
);

/** A button that was replaced under a finger would lose its click. */
const unpressed = () => press;

/**
 * Puts a redrawing off until what matters more is on the screen, and does it once for many calls.
 * @param {() => void} draw
 */
export function afterPaint(draw) {
  let isDue = false;
  return async () => {
    if (isDue) return;
    isDue = true;
    await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume, 30)));
    await unpressed();
    isDue = false;
    draw();
  };
}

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
