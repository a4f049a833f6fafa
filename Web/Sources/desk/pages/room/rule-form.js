// The form for a rule on a model or a category.
import { all, call } from "../../data/api.js";
import { groupNames } from "../../data/groups.js";
import { choice, emptied, moment, number } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { only, picker } from "../../ui/picker.js";
import { gearOfRule } from "../../values/gear-rules.js";
import { joined } from "../../values/text.js";
import { wall } from "../../values/time.js";
import { trainingField } from "./training-field.js";

const INTRO = "Leave empty what it does not limit. Nothing that is booked is cancelled.";

/** @param {LoanRule} [old] */
async function limitFields(old) {
  return {
    mostAtOnce: number("Most at once", old?.mostAtOnce, { min: 1, hint: "Over all of a person's bookings." }),
    longestLoanHours: number("Longest loan, in hours", old?.longestLoanHours, {
      min: 1,
      hint: "Bookings that follow one another count as one.",
    }),
    noticeMinutes: number("Minutes of notice", old?.noticeMinutes, { hint: "A day has 1,440." }),
    hoursPerWeek: number("Hours a week", old?.hoursPerWeek, { min: 1, hint: "From Monday to Sunday." }),
    mostExtensions: number("Most extensions", old?.mostExtensions, { hint: "Zero allows none." }),
    approval: choice(
      "Approval",
      [
        ["", "As for other gear"],
        ["automatic", "Confirmed at once"],
        ["instructor", "By an instructor, or the desk"],
        ["staff", "By the desk"],
      ],
      old?.approval,
    ),
    training: await trainingField(old?.training),
    kept: number("Kept for the class", old?.kept, { min: 1, hint: "Others can book only the rest." }),
    keptUntil: moment("Kept until", "datetime-local", old?.keptUntil && wall(old.keptUntil)),
  };
}

/** @param {string} [model] The one that it is for, if that is known. */
export async function addRule(model) {
  const [categories, renterTypes, classes, limits] = await Promise.all([
    groupNames("category"),
    groupNames("renter-type"),
    all("inventory.listClasses", {}),
    limitFields(),
  ]);
  /** @type {[string, {renterType?: string, forClass?: string}][]} */
  const audiences = [["Everybody", {}]];
  for (const name of renterTypes) audiences.push([`Renter type: ${name}`, { renterType: name }]);
  for (const each of classes)
    audiences.push([`Class: ${joined(each.name, each.section)}`, { forClass: each.id }]);
  const fields = {
    category: choice("Gear", [["", "One model"], ...categories.map((name) => [name, `Category: ${name}`])]),
    audience: choice(
      "For whom",
      audiences.map(([title], index) => [String(index), title]),
    ),
    model: picker("Model", "model", { isSingle: true, chosen: model ? [[model, 1]] : [] }),
    ...limits,
  };
  const canKeep = () =>
    !fields.category.read() && Boolean(audiences[Number(fields.audience.read())][1].forClass);
  function fit() {
    fields.model.node.hidden = Boolean(fields.category.read());
    fields.kept.node.hidden = fields.keptUntil.node.hidden = !canKeep();
  }
  for (const field of [fields.category, fields.audience]) field.node.addEventListener("change", fit);
  fit();
  await ask(
    "Add a rule",
    fields,
    ({ category, model, approval, training, kept, keptUntil, audience, ...numbers }) =>
      call("inventory.createRule", {
        ...numbers,
        ...(category ? { category } : { model: only(model, "model") }),
        ...audiences[Number(audience)][1],
        ...(canKeep() && { kept, keptUntil }),
        approval: approval || undefined,
        training: training || undefined,
      }),
    { intro: INTRO },
  );
}

/** @param {LoanRule} rule */
export async function editRule(rule) {
  const fields = await limitFields(rule);
  fields.kept.node.hidden = fields.keptUntil.node.hidden = !(rule.model && rule.forClass);
  await ask(
    joined(gearOfRule(rule), rule.className ?? rule.renterType),
    fields,
    (values) => {
      const limits = { ...values, approval: values.approval || null };
      return call("inventory.updateRule", {
        ...limits,
        id: rule.id,
        version: rule.version,
        clear: emptied(limits),
      });
    },
    { intro: INTRO },
  );
}
