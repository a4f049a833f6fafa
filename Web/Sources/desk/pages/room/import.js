// Importing a spreadsheet: a dry run shows what would happen, and each column's meaning can be changed.
import { call } from "../../data/api.js";
import { upload } from "../../data/files.js";
import { fill, h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { choice, file, text } from "../../ui/fields.js";
import { live } from "../../ui/live.js";
import { button, card, heading, notice, stacked, table } from "../../ui/parts.js";
import { counted, explain, inWords, joined, randomId } from "../../values/text.js";

const BYTE_LIMIT = 64 * 2 ** 20;
const FINDINGS_SHOWN = 100;
const timeout = 600000;

/**
 * The room's advice names the command line's flags. Here the same choices are on the page.
 * @param {string} message
 */
function withoutFlags(message) {
  const controls = {
    "as": "The rows are",
    "map": "Means",
    "date-order": "Dates such as 03/04",
    "decimal-mark": "Amounts such as 1,234",
  };
  const [, fact, flag] = message.match(/^(.*[.;:]) [^.;:]*?--(as|map|date-order|decimal-mark)\b/) ?? [];
  return flag
    ? `${fact.slice(0, -1)}. You can settle that under “${controls[/** @type {keyof typeof controls} */ (flag)]}”.`
    : message;
}

/**
 * @param {string} title
 * @param {ImportReport["errors"]} list
 * @param {boolean} open
 */
function findings(title, list, open) {
  /** @type {Column<typeof list[number]>[]} */
  const columns = [
    ["Where", ({ tab, row, column }) => joined(tab, !!row && `Row ${row}`, column)],
    ["What", (each) => withoutFlags(each.message)],
  ];
  return (
    list.length > 0 &&
    h(
      "details",
      { open },
      h("summary", `${title}: ${list.length >= 1000 ? "1,000 or more" : list.length}`),
      table(columns, list.slice(0, FINDINGS_SHOWN)),
      list.length > FINDINGS_SHOWN && h("p.quiet", `These are the first ${FINDINGS_SHOWN}.`),
    )
  );
}

/** @param {ImportReport} report */
const counts = ({ created, updated, unchanged }) =>
  `${counted(created, "new row")}, ${updated.toLocaleString()} changed, ${unchanged.toLocaleString()} the same`;

/**
 * @param {AbortSignal} signal
 * @param {string} id The upload.
 * @param {(report: ImportReport) => void} done
 */
function preview(signal, id, done) {
  /** @type {Map<string, string>} */
  const map = new Map();
  const options = {
    content: choice("The rows are", [
      ["", "Tell from the headings"],
      "gear",
      "models",
      "people",
      "bookings",
      "payments",
      ["rules", "Gear rules"],
      "training",
    ]),
    dateOrder: choice("Dates such as 03/04", [
      ["", "Tell from the file"],
      ["mdy", "Month first"],
      ["dmy", "Day first"],
    ]),
    decimalMark: choice("Amounts such as 1,234", [
      ["", "Tell from the file"],
      ["point", "Comma for thousands"],
      ["comma", "Comma for decimals"],
    ]),
    className: text("Enrol its people in the class"),
  };
  const request = () => ({
    file: id,
    map: Object.fromEntries(map),
    ...Object.fromEntries(Object.entries(options).map(([name, field]) => [name, field.read() || undefined])),
  });

  /** @param {HTMLProgressElement} progress */
  async function run(progress) {
    const job = randomId();
    progress.hidden = false;
    const ticking = setInterval(
      () =>
        call("inventory.importProgress", { job }).then(
          ({ done, total }) => total && (progress.value = done / total),
          () => undefined,
        ),
      700,
    );
    const report = await call("inventory.import", { ...request(), job }, { timeout }).finally(() =>
      clearInterval(ticking),
    );
    if (report.errors.length === 0) done(report);
    else await result.refresh();
  }

  /** @param {ImportReport["tables"][number]} sheet */
  function mapping({ tab, content, source, rows, columns, fields }) {
    /** @param {typeof columns[number]} column */
    function meaning({ heading, field }) {
      // A table is taken for models until one of its columns is known to hold tags.
      const offered = content === "models" ? ["tag", ...fields] : fields;
      const chosen = map.get(heading) ?? (!field ? "ignore" : fields.includes(field) ? field : "custom");
      const select = h(
        "select",
        {
          "aria-label": `Meaning of ${heading}`,
          "onchange": () => (map.set(heading, select.value), result.refresh()),
        },
        [
          ["ignore", "Leave it out"],
          ["custom", "A field of its own"],
          ...offered.map((name) => [name, inWords(name)]),
        ].map(([value, title]) => h("option", { value, selected: value === chosen }, title)),
      );
      return select;
    }
    return card(
      joined(tab, `${counted(rows, "row")} of ${content}`, source && `from ${source}`),
      table(
        [
          ["Column", (column) => stacked(column.heading, column.sample)],
          ["Means", meaning],
        ],
        columns,
      ),
    );
  }

  const result = live(signal, [], async () => {
    const report = await call("inventory.import", { ...request(), dryRun: true }, { timeout });
    const progress = h("progress", { "hidden": true, "aria-label": "Importing" });
    const isClean = report.errors.length === 0;
    return [
      isClean
        ? notice(
            `${counts(report)}. Nothing has been imported yet.`,
            "info",
            progress,
            button("Import", () => run(progress), "primary"),
          )
        : notice(
            "Nothing can be imported until every error is mended. Change what a column means below, or mend the file and choose it again.",
            "bad",
          ),
      findings("Errors", report.errors, true),
      findings("Warnings", report.warnings, report.warnings.length < 6),
      findings("What would change", report.changes, false),
      report.tables.map(mapping),
    ];
  });
  return [
    h(
      "div.filters",
      { onchange: result.refresh },
      Object.values(options).map((field) => field.node),
    ),
    result,
  ];
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} [imported]
 */
export function importer(signal, imported) {
  const chooser = file("A CSV, TSV or Excel file", {
    accept: ".csv,.tsv,.txt,.xlsx",
    hint: "Gear, people, class lists, loans, payments, gear rules or training. You see what would change before anything does.",
  });
  const place = h("div");
  const input = /** @type {HTMLInputElement} */ (chooser.node.querySelector("input"));
  let latest = "";
  // A file that was mended has the same name, and choosing it again has to count as a change.
  input.addEventListener("click", () => (input.value = ""));
  input.addEventListener("change", async () => {
    const chosen = chooser.read();
    const turn = (latest = randomId());
    if (!chosen) return;
    fill(place, h("p.quiet.loading", "Reading the file…"));
    try {
      if (chosen.size > BYTE_LIMIT) throw new Error("The file is larger than 64 MiB. Split it in two.");
      const { id } = await upload("inventory", chosen);
      if (turn !== latest) return;
      fill(
        place,
        preview(signal, id, (report) => {
          fill(place, notice(`Imported: ${counts(report)}.`, "good"));
          imported?.();
        }),
      );
    } catch (error) {
      fill(place, notice(explain(error), "bad"));
    }
  });
  return [h("section.card", chooser.node), place];
}

/** @param {View} view */
export default function importPage({ signal }) {
  return [
    heading(
      "Import",
      button("Export everything", () => download("inventory.export", { kind: "all", format: "xlsx" })),
    ),
    importer(signal),
  ];
}
