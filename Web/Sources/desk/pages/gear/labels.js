// Sheets and rolls of QR labels.
import { setting } from "../../data/storage.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { choice, number, tagsField } from "../../ui/fields.js";
import { form } from "../../ui/forms.js";
import { heading, toast } from "../../ui/parts.js";
import { picker } from "../../ui/picker.js";
import { linesIn } from "../../values/text.js";

const SHEETS = [
  ["avery-5160", "Letter, 30 labels (Avery 5160)"],
  ["avery-5167", "Letter, 80 labels (Avery 5167)"],
  ["avery-5163", "Letter, 10 labels (Avery 5163)"],
  ["avery-l7160", "A4, 21 labels (Avery L7160)"],
  ["avery-l7651", "A4, 65 labels (Avery L7651)"],
  ["brother-dk-11209", "Roll, 62 × 29 mm (Brother DK-11209)"],
  ["dymo-30334", "Roll, 57 × 32 mm (Dymo 30334)"],
];
const lastSheet = setting("labelSheet", SHEETS[0][0]);

/** @param {View} view */
export default function labels({ query }) {
  const model = query.get("model");
  const tags = tagsField("Or for these tags");
  /** @type {HTMLTextAreaElement} */ (tags.node.querySelector("textarea")).value = query.get("tag") ?? "";
  const fields = {
    model: picker("For the units of a model", "model", {
      isSingle: true,
      chosen: model ? [[model, 1]] : [],
      isWanted: (each) => each.units > 0,
    }),
    tags,
    sheet: choice("Labels", SHEETS, lastSheet.get()),
    skip: number("Labels already used on the first sheet", 0),
  };
  return [
    heading("Labels"),
    h(
      "section.card.narrow",
      form(
        fields,
        async ({ model, tags, sheet, skip }) => {
          lastSheet.set(sheet);
          await download("sharing.labels", {
            sheet,
            skip,
            ...(linesIn(tags).length > 0 ? { tags: linesIn(tags) } : { model: [...model.keys()][0] }),
          });
          toast("Print the PDF at its actual size, not fitted to the page.");
        },
        {
          intro:
            "Each label has its tag as a QR code and as text. With no model and no tags, every unit gets one.",
          submit: "Make the PDF",
        },
      ),
    ),
  ];
}
