// The room's reports, each as a chart over its table.
import { call } from "../../data/api.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { moment } from "../../ui/fields.js";
import { live } from "../../ui/live.js";
import { button, card, empty, heading, table, tabs } from "../../ui/parts.js";
import { money } from "../../values/money.js";
import { dayText, when } from "../../values/time.js";

const BARS = 12;
const ROWS = 200;
/** Each report's title, the column that names a bar, and those that it shows. */
const REPORTS = {
  "use": ["Use", "model", "use"],
  "turned-away": ["Turned away", "model", "refused", "declined", "expired"],
  "overdue": ["Overdue", "borrower", "daysLate"],
  "revenue": ["Revenue", "month", "rentals", "fees"],
  "deposits": ["Deposits", "borrower", "deposit"],
  "value": ["Value", "model", "replacementValue"],
};

/**
 * @param {RoomReport} report
 * @param {string} name
 * @param {any} value
 */
function shown({ columns, currency }, name, value) {
  const content = columns.find((column) => column.name === name)?.content;
  if (value === null || value === undefined) return "";
  if (content === "money") return money(value, currency);
  if (content === "time" || content === "date") return content === "time" ? when(value) : dayText(value);
  return typeof value === "number" && name !== "booking"
    ? value.toLocaleString() + (content === "percent" ? "%" : "")
    : String(value);
}

/**
 * @param {RoomReport} report
 * @param {string} label
 * @param {string[]} series
 */
function chart(report, label, series) {
  /** @param {Record<string, any>} row */
  const sum = (row) => series.reduce((total, name) => total + Math.max(0, row[name] ?? 0), 0);
  const rows =
    label === "month"
      ? report.rows.slice(-BARS)
      : [...report.rows].sort((a, b) => sum(b) - sum(a)).slice(0, BARS);
  const most = Math.max(0, ...rows.map(sum));
  /** @param {string} name @param {number} index @param {number} value */
  function part(name, index, value) {
    const bar = h("span", { class: `hue-${index}`, title: shown(report, name, value) });
    bar.style.width = `${(100 * Math.max(0, value)) / most}%`;
    return bar;
  }
  return (
    most > 0 &&
    h(
      "figure.chart",
      h(
        "figcaption.legend",
        series.map((name, index) =>
          h(
            "span",
            h("i", { class: `hue-${index}` }),
            report.columns.find((column) => column.name === name)?.title,
          ),
        ),
        report.rows.length > BARS &&
          h(
            "span",
            `The ${BARS} ${label === "month" ? "latest" : "largest"} of ${report.rows.length.toLocaleString()}`,
          ),
      ),
      rows.map((row) => [
        h("span.name", String(row[label])),
        h(
          "span.bar",
          series.map((name, index) => part(name, index, row[name] ?? 0)),
        ),
        h("span.number", shown(report, series[0], sum(row))),
      ]),
    )
  );
}

/** @param {View} view */
export default function reports({ id, signal }) {
  const [kind, [, label, ...series]] =
    Object.entries(REPORTS).find(([name]) => name === id) ?? Object.entries(REPORTS)[0];
  const from = moment("From", "date");
  const to = moment("To", "date");
  const period = () => ({ from: from.read(), to: to.read() });
  const filters = h(
    "div.filters",
    { hidden: ["overdue", "deposits", "value"].includes(kind), onchange: () => body.refresh() },
    from.node,
    to.node,
  );
  const body = live(signal, [], async () => {
    const report = await call("inventory.report", { kind, ...period() }, { timeout: 120000 });
    const totals =
      Object.keys(report.totals).length > 0 ? [{ [report.columns[0].name]: "All", ...report.totals }] : [];
    /** @type {Column<Record<string, any>>[]} */
    const columns = report.columns.map(({ name, title, content }, index) => [
      title,
      (row) => shown(report, name, row[name]),
      `${["money", "number", "percent"].includes(content) && index > 0 ? "number" : ""} ${index === 0 || name === label || name === series[0] ? "" : "extra"}`,
    ]);
    return card(
      report.title,
      [
        report.from && report.to && h("p.quiet", `${dayText(report.from)} → ${dayText(report.to)}`),
        report.rows.length === 0
          ? empty("There is nothing to report here.")
          : [chart(report, label, series), table(columns, [...report.rows.slice(0, ROWS), ...totals])],
        report.rows.length > ROWS &&
          h("p.quiet", `These are the first ${ROWS} rows. The files have them all.`),
        report.notes.map((note) => h("p.quiet", note)),
      ],
      [
        ["csv", "CSV"],
        ["xlsx", "Excel"],
      ].map(([format, name]) =>
        button(name, () => download("inventory.export", { report: kind, format, ...period() })),
      ),
    );
  });
  return [
    heading("Reports"),
    tabs(
      "/reports",
      Object.entries(REPORTS).map(([name, [title]]) => [name, title]),
      kind,
    ),
    filters,
    body,
  ];
}
