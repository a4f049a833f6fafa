// Categories, renter types and price classes.
import { all, call } from "../../data/api.js";
import { h } from "../../ui/dom.js";
import { text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { button, card } from "../../ui/parts.js";

const GROUPS = [
  ["category", "Categories", "They sort the catalogue."],
  ["renter-type", "Renter types", "They decide which gear somebody sees, and colour the timeline."],
  ["price-class", "Price classes", "They decide which rates somebody pays."],
];

/** @param {AbortSignal} signal */
export function groups(signal) {
  return live(signal, ["group"], async () => {
    const known = await all("inventory.listGroups", {});
    return h(
      "div.columns",
      GROUPS.map(([kind, title, purpose]) =>
        card(
          title,
          [
            h("p.quiet", purpose),
            h(
              "ul.rows",
              known
                .filter((group) => group.kind === kind)
                .map(({ id, name }) =>
                  h(
                    "li",
                    h("span.grow", name),
                    button(
                      "Rename",
                      () =>
                        ask(`Rename ${name}`, { name: text("Name", name, { required: true }) }, (values) =>
                          call("inventory.updateGroup", { ...values, id }),
                        ),
                      "small",
                    ),
                    button("Delete", () => call("inventory.deleteGroup", { id }), "small"),
                  ),
                ),
            ),
          ],
          button("Add", () =>
            ask(
              `Add to the ${title.toLowerCase()}`,
              { name: text("Name", "", { required: true }) },
              (values) => call("inventory.createGroup", { ...values, kind }),
            ),
          ),
        ),
      ),
    );
  });
}
