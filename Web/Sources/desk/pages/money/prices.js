// Every model's rates.
import { may, room } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { text } from "../../ui/fields.js";
import { listing } from "../../ui/listing.js";
import { button, empty, heading, linkTo, stacked } from "../../ui/parts.js";
import { money } from "../../values/money.js";
import { joined } from "../../values/text.js";
import { withPartRates } from "../gear/model-fields.js";
import { editPrices } from "../gear/model-form.js";

/** @param {View} view */
export default function prices({ signal }) {
  const tax = room().taxPercent > 0 ? ` Tax of ${room().taxPercent}% comes on top.` : "";
  return [
    heading(
      "Prices",
      may("staff") && [
        linkTo("Tax and fees", "/settings/rules", "button"),
        linkTo("Price classes", "/settings/groups", "button"),
      ],
    ),
    h("p.quiet.lead", `A loan costs the cheapest mix of weeks and days that covers it.${tax}`),
    listing(signal, {
      operation: "inventory.listModels",
      kinds: ["model"],
      filters: { search: text("Search", "", { type: "search" }) },
      request: ({ search }) => ({ search: search || undefined }),
      columns: [
        [
          "Model",
          (model) =>
            stacked(
              linkTo(model.name, `/model/${model.id}`),
              joined(
                model.partRates && "Priced by its parts",
                model.classRates.length > 0 &&
                  `Other rates for ${model.classRates.map((rate) => rate.priceClass).join(", ")}`,
              ),
            ),
        ],
        ["Day", (model) => money(withPartRates(model).dayRate), "number"],
        ["Week", (model) => money(withPartRates(model).weekRate), "number extra"],
        ["Once", (model) => money(withPartRates(model).price), "number extra"],
        ["Deposit", (model) => money(model.deposit), "number extra"],
        ["Late fee", (model) => money(model.lateFee), "number extra"],
        may("staff") && ["", (model) => button("Edit", () => editPrices(model), "small"), "number"],
      ],
      none: () =>
        empty("Prices belong to models, and there are none yet.", linkTo("Models", "/models", "button")),
    }),
  ];
}
