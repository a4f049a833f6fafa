// Dates first, and then what is free for them.
import { all, call } from "../../data/api.js";
import { classesTaughtBy, ownPerson, readModels } from "../../data/borrower.js";
import { listen } from "../../data/events.js";
import { may, room } from "../../data/session.js";
import { fill, h } from "../../ui/dom.js";
import { choice, text } from "../../ui/fields.js";
import { dialog } from "../../ui/forms.js";
import { limitsOn, readLimits } from "../../ui/gear-rules.js";
import { live } from "../../ui/live.js";
import { badge, button, empty, heading, linkTo, notice, stepper } from "../../ui/parts.js";
import { photo } from "../../ui/photos.js";
import { holdsBack, isDrawn } from "../../values/draws.js";
import { money } from "../../values/money.js";
import { counted, hasWords, joined } from "../../values/text.js";
import { drawNotice } from "../draws/draw-notice.js";
import { cartContents, cartLines, setCount, setLesson } from "./cart-contents.js";
import { dates } from "./dates.js";

const TILES = 60;
const KINDS = ["booking", "unit", "repair", "model", "rule", "training", "draw", "minute"];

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
  const person = await ownPerson();
  let models = await readModels();
  let limits = await readLimits(undefined);
  /** Those that hold gear back for the cart's dates. */
  let draws = /** @type {Draw[]} */ ([]);
  /** @type {Map<string, number>} */
  let free = new Map();
  let isStale = true;
  let shown = TILES;
  const taught = await classesTaughtBy(cartContents().lesson && person?.id);
  const lesson = taught.find((each) => each.id === cartContents().lesson);
  const categories = [...new Set([...models.values()].flatMap((model) => model.category ?? []))].sort();
  const search = text("Search", "", { type: "search" });
  const category = choice("Category", [["", "All"], ...categories.map((name) => [name, name])]);
  const cartBar = h("div.cart-bar");

  /** @param {Model} model */
  function rulesOf(model) {
    const isLesson = Boolean(lesson && cartContents().lesson);
    return limitsOn(model, { ...limits, isLesson }, models, cartContents().to);
  }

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
      rulesOf(model),
      !!model.deposit && h("p", `Deposit: ${money(model.deposit)}.`),
    ]);
  }

  /** @param {Model} model */
  function tile(model) {
    const count = cartContents().counts[model.id] ?? 0;
    const most = free.get(model.id) ?? 0;
    /** @param {number} quantity */
    const set = (quantity) => (setCount(model.id, quantity), tiles.refresh());
    const draw = draws.find((each) => isDrawn(each, model));
    const add = button(most > 0 ? "Add" : "Wait for it", () => set(1));
    // The stepper's plus has this name too, so the keyboard's focus passes to it.
    add.dataset.key = `One more of ${model.name}`;
    add.setAttribute("aria-label", most > 0 ? `Add ${model.name}` : `Wait for it: ${model.name}`);
    return h(
      "li.tile",
      { class: most === 0 ? "gone" : "" },
      photo(model),
      h(
        "div.grow",
        button(model.name, () => details(model), "plain"),
        h("div.quiet", rates(model, person?.priceClass)),
        rulesOf(model),
        h(
          "div.actions",
          draw
            ? badge("In a draw", "info")
            : most === 0
              ? badge("None free")
              : badge(`${most} free`, count > most ? "bad" : "good"),
          h("span.grow"),
          count > 0
            ? stepper(model.name, count, most || Infinity, set)
            : draw && !may("staff")
              ? linkTo("See the draw", `/draws/${draw.id}`, "button")
              : add,
        ),
      ),
    );
  }

  listen(["model", "all"], () => models.clear(), signal);
  listen([...KINDS, "all"], () => (isStale = true), signal);
  const tiles = live(signal, KINDS, async (again) => {
    if (isStale) {
      const { from, to } = cartContents();
      isStale = false;
      try {
        const [offered, coming, own] = await Promise.all([
          call("inventory.availability", { from, to }),
          all("inventory.listDraws", { over: false }),
          readLimits(person?.id),
        ]);
        free = new Map(offered.models.map((entry) => [entry.id, entry.free]));
        draws = coming.filter((draw) => holdsBack(draw, { from, to }));
        limits = own;
        if ([...free.keys()].some((id) => !models.has(id))) models = await readModels();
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
    const found = [...free.keys()]
      .flatMap((id) => models.get(id) ?? [])
      .filter((model) => !category.read() || model.category === category.read())
      .filter((model) => hasWords(joined(model.name, model.manufacturer, model.category), search.read()))
      .sort((a, b) => Number(!free.get(a.id)) - Number(!free.get(b.id)));
    if (found.length === 0)
      return empty(
        free.size > 0
          ? "Nothing fits that. Try fewer words, or all categories."
          : "The room has nothing that can be booked for these dates. Ask its staff.",
      );
    return [
      draws.map(drawNotice),
      h("ul.tiles", found.slice(0, shown).map(tile)),
      found.length > shown &&
        h(
          "div.actions.more",
          button("Show more", () => ((shown += TILES), again())),
        ),
    ];
  });
  /** @type {HTMLElement} */
  const purpose = h(
    "div",
    lesson &&
      notice(
        `You are booking for a lesson of ${joined(lesson.name, lesson.section)}.`,
        "info",
        button("Book for myself", () => (setLesson(), fill(purpose), tiles.refresh())),
      ),
  );
  return [
    heading(may("desk") ? "New booking" : "Find gear"),
    purpose,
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
