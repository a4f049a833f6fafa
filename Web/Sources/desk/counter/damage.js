// Notes damage to a unit, with a sketch on a photo of it.
import { modelName } from "../data/copy.js";
import { makeStep, submit } from "../data/outbox.js";
import { fill, h } from "../ui/dom.js";
import { choice, file, text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { showError, toast } from "../ui/parts.js";
import { asJPEG, readPicture } from "../ui/pictures.js";
import { pad } from "./pad.js";

/** @returns {Field<HTMLCanvasElement | undefined>} */
function sketch() {
  const chooser = file("Photo, to mark the damage on", { accept: "image/*" });
  const place = h("div.sketch");
  /** @type {ReturnType<typeof pad> | undefined} */
  let surface;
  chooser.node.addEventListener("change", async () => {
    const chosen = chooser.read();
    const picture = chosen && (await readPicture(chosen).catch(showError));
    surface = picture
      ? pad({ label: "Sketch", width: picture.width, height: picture.height, colour: "#f5261b", picture })
      : undefined;
    fill(place, surface && [surface.canvas, h("div.actions", surface.controls)]);
  });
  return { node: h("div.whole", chooser.node, place), label: "Photo", read: () => surface?.flattened() };
}

/**
 * Gives what was noted, or undefined if it was called off.
 * @param {Tagged} unit
 * @param {string} [booking] The loan that it came back from.
 */
export function reportDamage(unit, booking) {
  const conditions = [
    ["noted", "Cosmetic: worth a note"],
    ["minor-fault", "Faulty, and can still be lent"],
    ["broken", "Broken: cannot be lent"],
  ];
  const fields = {
    condition: choice("How bad is it?", conditions, "minor-fault"),
    note: text("What is wrong?", "", { required: true }),
    picture: sketch(),
  };
  return ask(
    `Damage to ${unit.tag}, ${modelName(unit.model)}`,
    fields,
    async ({ condition, note, picture }) => {
      const photo = picture && (await (await asJPEG(picture)).arrayBuffer());
      const result = await submit(
        makeStep({
          operation: "inventory.reportDamage",
          fields: { tag: unit.tag, condition, note, booking },
          units: [unit],
          photo,
          summary: `Damage: ${note}`,
        }),
      );
      const affected = result?.affected.map((each) => `${each.number} (${each.personName})`).join(", ");
      if (affected) toast(`These bookings are now at risk: ${affected}.`, { stays: true });
      return note;
    },
    { submit: "Save the note" },
  );
}
