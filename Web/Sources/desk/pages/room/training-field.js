// The training that a rule needs. A name that nobody has a record of would shut everybody out.
import { all } from "../../data/api.js";
import { fill, h } from "../../ui/dom.js";
import { text } from "../../ui/fields.js";
import { button, notice } from "../../ui/parts.js";
import { matchKey, nearestFirst } from "../../values/text.js";
import { namesOfTrainings } from "../people/training-form.js";

const MOST_SUGGESTED = 4;

/** @param {string | null} [value] */
export async function trainingField(value) {
  const [records, rules] = await Promise.all([
    all("inventory.listTrainingRecords", {}),
    all("inventory.listRules", {}),
  ]);
  const held = namesOfTrainings(records);
  const field = text("Training needed", value, { suggestions: namesOfTrainings([...records, ...rules]) });
  const input = /** @type {HTMLInputElement} */ (field.node.querySelector("input"));
  const warning = field.node.appendChild(h("div", { role: "status" }));
  field.node.classList.add("whole");
  /** @param {string} name */
  const suggestion = (name) => button(name, () => ((input.value = name), input.focus(), check()), "small");
  function check() {
    const typed = field.read();
    const isUnknown = typed !== "" && !held.some((name) => matchKey(name) === matchKey(typed));
    const nearest = nearestFirst(held, typed).slice(0, MOST_SUGGESTED);
    fill(
      warning,
      isUnknown &&
        notice(
          `Nobody has a record of this training, so the rule refuses everybody it is for.${held.length > 0 ? " Did you mean one of these?" : ""}`,
          "warn",
          held.length > 0 && h("div.actions", nearest.map(suggestion)),
        ),
    );
  }
  input.addEventListener("input", check);
  check();
  return field;
}
