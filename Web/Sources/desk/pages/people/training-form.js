// Recording a training.
import { all, call } from "../../data/api.js";
import { choice, moment, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { toast } from "../../ui/parts.js";
import { only, picker } from "../../ui/picker.js";
import { counted, joined, matchKey } from "../../values/text.js";

/** @param {{training?: string | null}[]} things Records or rules. */
export function namesOfTrainings(things) {
  const names = things.flatMap((each) => each.training ?? []);
  return [...new Map(names.map((name) => [matchKey(name), name])).values()].sort();
}

/** Those that rules ask for, and those that somebody has. */
export async function trainingNames() {
  const lists = await Promise.all([all("inventory.listTrainingRecords", {}), all("inventory.listRules", {})]);
  return namesOfTrainings(lists.flat());
}

/** The room's classes, as the choices of a field. */
export const classChoices = async () =>
  (await all("inventory.listClasses", {})).map((each) => [each.id, joined(each.name, each.section)]);

/** @param {{person?: string, enrolledIn?: string, training?: string}} known */
export async function grantTraining({ person, enrolledIn, training } = {}) {
  const [suggestions, classes] = await Promise.all([trainingNames(), classChoices()]);
  const fields = {
    training: text("Training", training, { required: true, suggestions }),
    enrolledIn: choice(
      "For",
      [["", "One person"], ...classes.map(([id, name]) => [id, `The class ${name}`])],
      enrolledIn,
    ),
    person: picker("Person", "person", { isSingle: true, chosen: person ? [[person, 1]] : [] }),
    until: moment("Last day", "date", null, { hint: "Leave it empty if it does not lapse." }),
    grantedBy: text("Given by", "", { hint: "Leave it empty if that was you." }),
  };
  const fit = () => (fields.person.node.hidden = Boolean(person || fields.enrolledIn.read()));
  fields.enrolledIn.node.hidden = Boolean(person);
  fields.enrolledIn.node.addEventListener("change", fit);
  fit();
  const granted = await ask(
    training ? "Renew the training" : "Grant a training",
    fields,
    (values) =>
      call("inventory.grantTraining", {
        ...(values.enrolledIn
          ? { enrolledIn: values.enrolledIn }
          : { person: only(values.person, "person") }),
        training: values.training,
        until: values.until,
        grantedBy: values.grantedBy || undefined,
      }),
    { submit: "Grant" },
  );
  if (granted) toast(`It is recorded for ${counted(granted.records.length, "person", "people")}.`);
}
