// Counting back the gear that has no tags.
import { assumedBack, countAt, isStock } from "../rules.js";
import { modelName } from "../data/copy.js";
import { number } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { returnStock } from "./returns.js";

/**
 * By model, the counted gear that is out, or else that was taken as back without a count.
 * @param {Booking} booking
 */
export function countable({ lines }) {
  const models = new Set(lines.filter(isStock).map((line) => line.model ?? ""));
  return [...models].flatMap((model) => {
    const own = lines.filter((line) => line.model === model);
    const count = countAt(own, "out") || own.reduce((sum, line) => sum + assumedBack(line), 0);
    return count > 0 ? { model, count } : [];
  });
}

/**
 * @param {Booking} booking
 * @param {string} [at]
 */
export function countStock(booking, at) {
  /** @type {Record<string, Field<number | null>>} */
  const fields = Object.fromEntries(
    countable(booking).map(({ model, count }) => [
      model,
      number(modelName(model), count, { max: count, required: true }),
    ]),
  );
  return ask(
    "How many are back?",
    fields,
    (counts) =>
      returnStock(
        booking,
        Object.entries(counts).map(([model, count]) => ({ model, quantity: count ?? 0 })),
        at,
      ),
    { submit: "Take them back" },
  );
}
