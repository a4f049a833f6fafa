// Dates first, and then what is free for them.
import { all, call } from "../../data/api.js";
import { listen } from "../../data/events.js";
import { may, room } from "../../data/session.js";
import { fill, h } from "../../ui/dom.js";
import { choice, text } from "../../ui/fields.js";
import { dialog } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { badge, button, empty, heading, linkTo, stepper } from "../../ui/parts.js";
import { photo } from "../../ui/photos.js";
import { money } from "../../values/money.js";
import { counted, joined, searchKey } from "../../values/text.js";
import { cartContents, cartLines, setCount } from "./cart-contents.js";
import { dates } from "./dates.js";

const TILES = 60;

/**
 * @param {Model} model
 * @param {string | null} [priceClass]
 */
function rates(model, priceClass) {
  const { dayRate, weekRate, price } =
    model.classRates.find((rate) => rate.priceClass === priceClass) ?? model.partRates ?? model;
  return joined(
    !!dayRate && `${money(dayRate)} a day`,
    !!weekRate && `${money(weekRate)} a week`,
    !!price && `${money(price)} each`,
  );
}

/** @param {View} view */
export default async function browse({ signal }) {
  const [person] = may("desk") ? [] : await all("inventory.listPeople", {});
  /** @type {Map<string, Model>} */
  let models = new Map();
  /** @type {Map<string, number>} */
  let free = new Map();
  let isStale = true;
  let shown = TILES;
  const readModels = async () =>
    (models = new Map((await all("inventory.listModels", {})).map((model) => [model.id, model])));
  await readModels();
  const categories = [...new Set([...models.values()].flatMap((model) => model.category ?? []))].sort();
  const search = text("Search", "", { type: "search" });
  const category = choice("Category", [["", "All"], ...categories.map((name) => [name, name])]);
  const cartBar = h("div.cart-bar");

  /** @param {Model} model */
  function details(model) {
    const parts = model.contents
      .map((part) => `${part.quantity} × ${models.get(part.model)?.name ?? "a part"}`)
      .join(", ");
    return dialog(model.name, () => [
      h(
        "div.gallery",
        model.photos.map((id) => photo(model, id)),
      ),
      h("p.quiet", joined(model.manufacturer, model.category, rates(model, person?.priceClass))),
      model.description && h("p.words", model.description),
      parts && h("p", `In the kit: ${parts}.`),
      !!model.deposit && h("p", `Deposit: ${money(model.deposit)}.`),
    ]);
  }

  /** @param {Model} model */
  function tile(model) {
    const count = cartContents().counts[model.id] ?? 0;
    const most = free.get(model.id) ?? 0;
    /** @param {number} quantity */
    const set = (quantity) => (setCount(model.id, quantity), tiles.refresh());
    const add = button("Add", () => set(1));
    // The stepper's plus has this name too, so the keyboard's focus passes to it.
    add.dataset.key = `One more of ${model.name}`;
    add.setAttribute("aria-label", `Add ${model.name}`);
    return h(
      "li.tile",
      { class: most === 0 ? "gone" : "" },
      photo(model),
      h(
        "div.grow",
        button(model.name, () => details(model), "plain"),
        h("div.quiet", rates(model, person?.priceClass)),
        h(
          "div.actions",
          most === 0 ? badge("None free") : badge(`${most} free`, count > most ? "bad" : "good"),
          h("span.grow"),
          count > 0 ? stepper(model.name, count, most, set) : most > 0 && add,
        ),
      ),
    );
  }

  listen(["model", "all"], () => models.clear(), signal);
  listen(["booking", "unit", "repair", "model", "all", "minute"], () => (isStale = true), signal);
  const tiles = live(signal, ["booking", "unit", "repair", "model", "minute"], async (again) => {
    if (isStale) {
      const { from, to } = cartContents();
      isStale = false;
      try {
        free = new Map(
          (await call("inventory.availability", { from, to })).models.map((entry) => [entry.id, entry.free]),
        );
        if ([...free.keys()].some((id) => !models.has(id))) await readModels();
      } catch (error) {
        isStale = true;
        throw error;
      }
    }
    const pieces = cartLines().reduce((sum, line) => sum + line.quantity, 0);
    fill(
      cartBar,
      pieces > 0 && linkTo(`See the cart: ${counted(pieces, "piece")}`, "/cart", "button primary"),
    );
    const words = searchKey(search.read()).split(" ");
    const found = [...free.keys()]
      .flatMap((id) => models.get(id) ?? [])
      .filter((model) => {
        const key = searchKey(joined(model.name, model.manufacturer, model.category));
        return (
          (!category.read() || model.category === category.read()) &&
          words.every((word) => key.includes(word))
        );
      })
      .sort((a, b) => Number(!free.get(a.id)) - Number(!free.get(b.id)));
    if (found.length === 0)
      return empty(
        free.size > 0
          ? "Nothing fits that. Try fewer words, or all categories."
          : "The room has nothing that can be booked for these dates. Ask its staff.",
      );
    return [
      h("ul.tiles", found.slice(0, shown).map(tile)),
      found.length > shown &&
        h(
          "div.actions.more",
          button("Show more", () => ((shown += TILES), again())),
        ),
    ];
  });
  return [
    heading(may("desk") ? "New booking" : "Find gear"),
    h(
      "section.card",
      h("h2", "When do you need it?"),
      dates(() => ((isStale = true), tiles.refresh())),
      h("p.quiet", `Times are those of the room, in ${room().timeZone.replace(/_/g, " ")}.`),
    ),
    h("div.filters", { oninput: () => ((shown = TILES), tiles.refresh()) }, search.node, category.node),
    tiles,
    cartBar,
  ];
}
