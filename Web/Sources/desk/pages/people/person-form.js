// The form for a borrower.
import { call } from "../../data/api.js";
import { groupNames } from "../../data/groups.js";
import { may } from "../../data/session.js";
import { choice, paragraph, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";

/** @param {Person} [person] Left out for a new one. */
export async function editPerson(person) {
  /** @param {string} label @param {string} kind @param {string | null} [value] */
  async function group(label, kind, value) {
    const names = await groupNames(kind);
    const field = choice(label, [["", "None"], ...names.map((name) => [name, name])], value);
    field.node.hidden = names.length === 0 || !may("staff");
    return field;
  }
  const fields = {
    name: text("Name", person?.name, { required: true }),
    number: text("Number on their card", person?.number),
    email: text("E-mail address", person?.email, { type: "email" }),
    phone: text("Phone", person?.phone, { type: "tel" }),
    renterType: await group("Renter type", "renter-type", person?.renterType),
    priceClass: await group("Price class", "price-class", person?.priceClass),
    address: paragraph("Address", person?.address, { rows: 2 }),
    deskNote: text("Warning when their card is scanned", person?.deskNote),
    notes: paragraph("Notes, which they never see", person?.notes, { rows: 2 }),
  };
  return ask(person ? "Edit the person" : "New person", fields, (values) =>
    person
      ? call("inventory.updatePerson", { ...values, id: person.id, version: person.version })
      : call("inventory.createPerson", {
          ...Object.fromEntries(Object.entries(values).filter(([, value]) => value)),
          name: values.name,
        }),
  );
}
