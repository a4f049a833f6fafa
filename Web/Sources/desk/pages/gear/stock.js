// Deliveries and write-offs.
import { call } from "../../data/api.js";
import { number, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";

/**
 * @param {Model} model
 * @param {string} title
 * @param {string} question
 * @param {1 | -1} sign
 */
function adjust({ id, stock }, title, question, sign) {
  return ask(
    title,
    {
      change: number("How many?", null, { min: 1, required: true }),
      reason: text(question, "", { required: true }),
    },
    ({ change, reason }) =>
      call("inventory.adjustStock", { model: id, change: sign * (change ?? 0), reason }),
    { intro: `The stock is ${stock}.`, submit: "Record" },
  );
}

/** @param {Model} model */
export const recordDelivery = (model) =>
  adjust(model, `Delivery of ${model.name}`, "Where are they from?", 1);
/** @param {Model} model */
export const writeOff = (model) => adjust(model, `Write off ${model.name}`, "What became of them?", -1);
