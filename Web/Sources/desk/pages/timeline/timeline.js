// Units by days. Only the rows in sight exist as elements, however many there are.
import { call } from "../../data/api.js";
import { groupNames } from "../../data/groups.js";
import { periodOf } from "../../ui/bookings.js";
import { fill, h } from "../../ui/dom.js";
import { choice, text, tick } from "../../ui/fields.js";
import { live } from "../../ui/live.js";
import { button, empty, heading, iconButton, linkTo } from "../../ui/parts.js";
import { addDays, DAY, onClock, written } from "../../values/clock.js";
import { joined, searchKey } from "../../values/text.js";
import { dayOf, now, wall } from "../../values/time.js";
import { enableDragging } from "./dragging.js";
import { rowsOf } from "./rows.js";

const ROW_HEIGHT = 44;
/** Rows that are kept beyond each edge. */
const SPARE = 10;
const HUES = 8;

/** @param {View} view */
export default async function timeline({ signal }) {
  const renterTypes = await groupNames("renter-type");
  const search = text("Search", "", { type: "search" });
  const busy = tick("Only what is booked");
  const length = choice("Days", ["7", "14", "28"], innerWidth < 700 ? "7" : "14");
  const month = h("div.label");
  const days = h("div.days");
  const body = h("div.tracks");
  const scroller = h(
    "div.timeline",
    { "tabIndex": 0, "role": "region", "aria-label": "Units by days" },
    h("div.scale", month, days),
    body,
  );
  let first = addDays(dayOf(), -1);
  /** The window that `models` was read for. */
  let shown = { first, count: 1 };
  let models = /** @type {TimelineRow[]} */ ([]);
  let rows = /** @type {import("./rows.js").Row[]} */ ([]);
  /** @type {Map<number, HTMLElement>} */
  const drawn = new Map();

  /** @param {string | null | undefined} type */
  const hue = (type) =>
    renterTypes.includes(type ?? "") ? `hue-${1 + (renterTypes.indexOf(type ?? "") % (HUES - 1))}` : "hue-0";
  /** @param {string | number} time In percent of the window. */
  const place = (time) =>
    Math.max(0, Math.min(100, (100 * (onClock(wall(time)) - onClock(shown.first))) / (shown.count * DAY)));

  /** @param {import("./rows.js").Span} span */
  function bar(span) {
    const { booking, personName, quantity, status, stage, overdue, renterType } = span;
    const isOver = !["held", "prepped", "out"].includes(stage ?? "");
    const state = overdue ? "overdue" : status === "requested" ? "requested" : isOver ? "over" : "";
    const title = joined(
      booking ? `No. ${span.number}, ${personName}` : "Repair",
      renterType,
      periodOf(span),
      state !== "over" && state,
    );
    const moves = booking && !isOver && !overdue && (status === "out" ? span.to && "end" : "whole");
    const element = booking
      ? h(
          "a.span",
          {
            "href": `#/booking/${booking}`,
            "class": `${hue(renterType)} ${state}`,
            title,
            "aria-label": title,
            "draggable": false,
            "data-booking": booking,
            "data-moves": moves || null,
          },
          h("span", `${quantity > 1 ? `${quantity} × ` : ""}${personName}`),
          moves && span.to && h("span.handle"),
        )
      : h("div.span.repair", { title }, h("span", "Repair"));
    element.style.left = `${place(span.from)}%`;
    element.style.setProperty("--width", `${(span.to ? place(span.to) : 100) - place(span.from)}%`);
    return element;
  }

  /** @param {number} index */
  function track(index) {
    const { title, path, isModel, isOff, spans } = rows[index];
    const element = h(
      "div.track",
      { class: isModel ? "model" : isOff ? "off" : "" },
      h("div.label", { title }, path ? linkTo(title, path) : title),
      h("div.days", spans.map(bar)),
    );
    element.style.top = `${index * ROW_HEIGHT}px`;
    return element;
  }

  /** @param {boolean} [isAfresh] */
  function draw(isAfresh) {
    const from = Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - SPARE);
    const to = Math.min(rows.length, from + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE);
    if (isAfresh) {
      drawn.clear();
      for (let index = from; index < to; index += 1) drawn.set(index, track(index));
      return fill(body, [...drawn.values()]);
    }
    for (const [index, element] of drawn)
      if ((index < from || index >= to) && drawn.delete(index)) element.remove();
    // The elements stay in the order of the rows, which is the order of the Tab key.
    for (let index = to - 1; index >= from; index -= 1) {
      if (!drawn.has(index)) drawn.set(index, body.insertBefore(track(index), drawn.get(index + 1) ?? null));
    }
  }

  function arrange() {
    const key = searchKey(search.read());
    rows = models.flatMap((model) => {
      if (!key || searchKey(model.name).includes(key)) return rowsOf(model, busy.read());
      const units = model.units.filter((unit) => searchKey(unit.tag).includes(key));
      return units.length > 0 ? rowsOf({ ...model, units }, busy.read()) : [];
    });
    body.style.height = `${rows.length * ROW_HEIGHT}px`;
    scroller.style.setProperty("--days", String(shown.count));
    scroller.style.setProperty("--now", `${place(now()) % 100 || -1}%`);
    month.textContent = written(shown.first, { month: "short", year: "numeric" });
    fill(
      days,
      Array.from({ length: shown.count }, (_, index) => addDays(shown.first, index)).map((day) =>
        h(
          "div",
          { class: day === dayOf() ? "today" : "" },
          h("span", written(day, day.endsWith("-01") ? { month: "short" } : { weekday: "short" })),
          String(Number(day.slice(8))),
        ),
      ),
    );
    draw(true);
  }

  const status = live(signal, ["booking", "repair", "unit", "model"], async () => {
    const wanted = { first, count: Number(length.read()) };
    // Some zones skip midnight once a year, and none skips noon.
    const period = {
      from: `${addDays(wanted.first, -1)}T12:00`,
      to: `${addDays(wanted.first, wanted.count)}T12:00`,
    };
    /** @param {import("./rows.js").Span} span */
    const isInSight = ({ from, to }) =>
      dayOf(from) < addDays(wanted.first, wanted.count) && (!to || wall(to) > `${wanted.first}T00:00`);
    const read = /** @type {TimelineRow[]} */ ([]);
    const isFirst = models.length === 0;
    let cursor;
    do {
      /** @type {ReplyOf<"inventory.listTimeline">} */
      const page = await call("inventory.listTimeline", {
        ...period,
        cursor,
        limit: cursor || !isFirst ? 1000 : 50,
      });
      read.push(
        ...page.items.map((model) => ({
          ...model,
          unassigned: model.unassigned.filter(isInSight),
          units: model.units.map((unit) => ({ ...unit, spans: unit.spans.filter(isInSight) })),
        })),
      );
      cursor = page.next;
      if ((isFirst || !cursor) && !isDragging()) (([models, shown] = [read, wanted]), arrange());
    } while (cursor && !signal.aborted);
    scroller.hidden = models.length === 0;
    return (
      models.length === 0 && empty("There is no gear to show yet.", linkTo("Models", "/models", "button"))
    );
  });
  const isDragging = enableDragging(
    body,
    () => days.clientWidth / shown.count,
    () => (draw(true), status.refresh()),
  );
  scroller.addEventListener("scroll", () => draw(), { passive: true });
  for (const field of [search, busy]) field.node.addEventListener("input", arrange);
  length.node.addEventListener("change", status.refresh);
  /** @param {string} day */
  const startOn = (day) => ((first = day), void status.refresh());
  const legend = [
    ["hue-0", renterTypes.length > 0 ? "No renter type" : "Booked"],
    ...renterTypes.map((type) => [hue(type), type]),
    ["hue-0 requested", "Requested"],
    ["overdue", "Overdue"],
    ["repair", "Repair"],
  ];
  return [
    heading(
      "Timeline",
      iconButton("left", "A week earlier", () => startOn(addDays(first, -7))),
      button("Today", () => startOn(addDays(dayOf(), -1))),
      iconButton("right", "A week later", () => startOn(addDays(first, 7))),
    ),
    h("div.filters", search.node, length.node, busy.node),
    h(
      "p.legend",
      legend.map(([classes, name]) => h("span", h("i", { class: classes }), name)),
    ),
    status,
    scroller,
    h(
      "p.quiet",
      "Drag a booking to move it, or its right end to extend it. With the keyboard: the arrow keys, with Shift for the end, and then Enter.",
    ),
  ];
}
