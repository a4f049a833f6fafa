// The forms for models, their prices, and units.
import { all, call } from "../../data/api.js";
import { copy } from "../../data/copy.js";
import { amount, choice, emptied, moment, number, paragraph, text, ticks } from "../../ui/fields.js";
import { only, picker } from "../../ui/finder.js";
import { ask } from "../../ui/forms.js";
import { go } from "../../ui/parts.js";
import { isStock } from "../../values/bookings.js";
import { linesIn } from "../../values/text.js";

export const KINDS = new Map([
  ["tagged", "Tagged units"],
  ["counted", "Counted stock"],
  ["consumable", "Consumable"],
  ["kit", "Kit"],
  ["space", "Space"],
]);
export const CONDITIONS = ["ok", "noted", "minor-fault", "broken", "not-for-loan", "lost", "retired"];

/** @param {string} kind */
export const groupNames = async (kind) =>
  (await all("inventory.listGroups", { kind })).map((group) => group.name);

/** @param {string} label */
export const tagsField = (label) =>
  paragraph(label, "", { className: "takes-scans", hint: "One on each line. Scan them, or type them." });

/**
 * @param {Model} [model] Left out for a new one.
 * @param {string} [firstKind]
 */
export async function editModel(model, firstKind = "tagged") {
  const [categories, renterTypes] = await Promise.all(["category", "renter-type"].map(groupNames));
  const fields = {
    name: text("Name", model?.name, { required: true }),
    kind: choice("Kind", [...KINDS], model?.kind ?? firstKind, { disabled: Boolean(model) }),
    category: text("Category", model?.category, { suggestions: categories }),
    manufacturer: text("Maker", model?.manufacturer),
    stock: number("How many there are", model?.stock ?? 1),
    dayRate: amount("Day rate", model?.dayRate),
    contents: picker("In the kit", "model", {
      chosen: model?.contents.map((part) => [part.model, part.quantity]),
      hasCounts: true,
      isWanted: (part) => part.kind !== "kit",
    }),
    tags: tagsField("Tags of its units, or of a kit's cases"),
    description: paragraph("Description", model?.description),
    renterTypes: ticks("Only for these renter types", renterTypes, model?.renterTypes ?? []),
  };
  const hasStock = () => isStock({ kind: fields.kind.read() }) || fields.kind.read() === "space";
  const fit = () => {
    [fields.stock.node.hidden, fields.tags.node.hidden] = [!hasStock(), hasStock() || Boolean(model)];
    fields.contents.node.hidden = fields.kind.read() !== "kit";
  };
  fields.kind.node.addEventListener("change", fit);
  fit();
  const saved = await ask(
    model ? "Edit the model" : firstKind === "kit" ? "New kit" : "New model",
    fields,
    ({ contents, tags, stock, kind, ...values }) => {
      const request = {
        ...values,
        stock: hasStock() ? stock : undefined,
        contents:
          kind === "kit" ? [...contents].map(([model, quantity]) => ({ model, quantity })) : undefined,
      };
      return model
        ? call("inventory.updateModel", {
            ...request,
            id: model.id,
            version: model.version,
            clear: emptied(values),
          })
        : call("inventory.createModel", { ...request, kind, tags: hasStock() ? undefined : linesIn(tags) });
    },
  );
  if (saved && !model) go(`/model/${saved.id}`);
}

/** @param {Model} model */
export async function editPrices(model) {
  const classes = await groupNames("price-class");
  const own = {
    dayRate: amount("Day rate", model.dayRate),
    weekRate: amount("Week rate", model.weekRate),
    price: amount("Once for each piece", model.price),
    deposit: amount("Deposit", model.deposit),
    lateFee: amount("Late fee for a day", model.lateFee),
    replacementValue: amount("Replacement value", model.replacementValue),
  };
  const special = classes.map((name) => {
    const rate = model.classRates.find((each) => each.priceClass === name);
    return [
      amount(`${name}: day`, rate?.dayRate),
      amount(`${name}: week`, rate?.weekRate),
      amount(`${name}: once`, rate?.price),
    ];
  });
  const intro =
    "Bookings that exist keep the rates that they were made with. A price class with no rate of its own pays the usual ones.";
  await ask(
    `Prices of ${model.name}`,
    { ...own, ...Object.fromEntries(special.flat().map((field, index) => [`rate ${index}`, field])) },
    () => {
      const values = Object.fromEntries(Object.entries(own).map(([name, field]) => [name, field.read()]));
      const classRates = special
        .map((rate) => rate.map((field) => field.read()))
        .flatMap(([dayRate, weekRate, price], index) =>
          (dayRate ?? weekRate ?? price) === null
            ? []
            : [{ priceClass: classes[index], dayRate, weekRate, price }],
        );
      return call("inventory.updateModel", {
        ...values,
        id: model.id,
        version: model.version,
        classRates,
        clear: emptied(values),
      });
    },
    { intro },
  );
}

/** @param {Unit} [unit] Left out for a new one. */
export async function editUnit(unit) {
  const cases = [...copy.unit.values()].filter((each) =>
    copy.model.get(each.model)?.contents.some((part) => part.model === unit?.model),
  );
  const packedIn = choice(
    "Packed in the case",
    [["", "None"], ...cases.map((each) => [each.id, each.tag])],
    unit?.packedIn,
  );
  packedIn.node.hidden = cases.length === 0;
  const fields = {
    model: picker("Model", "model", {
      isSingle: true,
      chosen: unit ? [[unit.model, 1]] : [],
      isWanted: (model) => ["tagged", "kit"].includes(model.kind),
    }),
    tag: text("Tag", unit?.tag, { required: true }),
    name: text("Its own name", unit?.name),
    serial: text("Serial number", unit?.serial),
    location: text("Location", unit?.location),
    condition: choice("Condition", CONDITIONS, unit?.condition),
    conditionNote: text("Note on its condition", unit?.conditionNote),
    purchaseDate: moment("Bought on", "date", unit?.purchaseDate),
    purchaseCost: amount("Cost", unit?.purchaseCost),
    supplier: text("Supplier", unit?.supplier),
    packedIn,
    notes: paragraph("Notes", unit?.notes),
  };
  const saved = await ask(unit ? `Edit ${unit.tag}` : "New unit", fields, (values) => {
    const request = {
      ...values,
      model: only(values.model, "model"),
      packedIn: cases.length > 0 ? values.packedIn : undefined,
    };
    return unit
      ? call("inventory.updateUnit", {
          ...request,
          id: unit.id,
          version: unit.version,
          clear: emptied(values),
        })
      : call("inventory.createUnit", request);
  });
  if (saved && !unit) go(`/unit/${saved.id}`);
}
