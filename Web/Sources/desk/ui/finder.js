// A search box with a list of what it finds, for the pointer and the keyboard alike.
import { copy } from "../data/copy.js";
import { fill, h } from "./dom.js";
import { complain, iconButton, stacked, stepper } from "./parts.js";
import { joined, randomId, searchKey } from "../values/text.js";

/** @typedef {{title: string, detail?: string, choose: () => unknown}} Found */

const SHOWN = 8;

/**
 * @param {string} label
 * @param {(text: string) => Found[]} search
 * @param {(text: string) => boolean} [enter] Has the first say when Enter is pressed with nothing chosen.
 */
export function finder(label, search, enter) {
  const id = `finder-${randomId()}`;
  const list = h("ul.found", { id, "role": "listbox", "aria-label": "Matches", "hidden": true });
  const input = h("input", {
    "type": "text",
    "role": "combobox",
    "placeholder": label,
    "autocomplete": "off",
    "autocapitalize": "none",
    "spellcheck": false,
    "aria-label": label,
    "aria-controls": id,
    "aria-expanded": "false",
    "aria-autocomplete": "list",
  });
  let [found, active] = [/** @type {Found[]} */ ([]), -1];

  /** @param {Found[]} matches */
  function show(matches, chosen = -1) {
    [found, active] = [matches.slice(0, SHOWN), chosen];
    list.hidden = found.length === 0;
    input.setAttribute("aria-expanded", String(!list.hidden));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${id}-${active}`);
    fill(
      list,
      found.map((match, index) =>
        h(
          "li",
          {
            "id": `${id}-${index}`,
            "role": "option",
            "aria-selected": String(index === active),
            "onclick": () => choose(match),
          },
          stacked(match.title, match.detail),
        ),
      ),
    );
  }

  /** @param {Found} [match] */
  function choose(match) {
    input.value = "";
    show([]);
    Promise.resolve(match?.choose()).catch(complain);
  }

  // A scanner types far faster than this, so its keys start no search.
  let typing = 0;
  const look = () => (input.value.trim() ? search(input.value) : []);
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => show(look()), 80);
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move && found.length > 0)
      show(found, (Math.max(active, move < 0 ? 0 : -1) + move + found.length) % found.length);
    else if (event.key === "Escape" && found.length > 0) show([]);
    else if (event.key !== "Enter") return;
    else if (active >= 0) choose(found[active]);
    else if (input.value.trim() && enter?.(input.value.trim())) choose();
    else if (look().length === 1) choose(look()[0]);
    else show(look());
    event.preventDefault();
  });
  return h("div.finder", input, list);
}

/** @type {WeakMap<object, string>} */
const keys = new WeakMap();

/**
 * The first few things that have every word of a text.
 * @template {object} Item
 * @param {Iterable<Item>} items
 * @param {string} text
 * @param {(item: Item) => (string | null | undefined)[]} names
 * @param {(item: Item) => boolean} [isWanted]
 */
export function matching(items, text, names, isWanted = () => true) {
  const [words, found] = [searchKey(text).split(" "), /** @type {Item[]} */ ([])];
  for (const item of items) {
    const key = keys.get(item) ?? searchKey(names(item).join(" "));
    keys.set(item, key);
    if (words.every((word) => key.includes(word)) && isWanted(item) && found.push(item) === SHOWN) break;
  }
  return found;
}

/**
 * @param {string} text
 * @param {(person: Person) => unknown} choose
 * @returns {Found[]}
 */
export function findPeople(text, choose) {
  return matching(
    copy.person.values(),
    text,
    (person) => [person.name, person.number, person.email],
    (person) => !person.archived,
  ).map((person) => ({
    title: person.name,
    detail: joined(person.number, person.email),
    choose: () => choose(person),
  }));
}

/**
 * @param {string} text
 * @param {(model: Model) => unknown} choose
 * @param {(model: Model) => boolean} [isWanted]
 * @returns {Found[]}
 */
export function findModels(text, choose, isWanted = () => true) {
  return matching(
    copy.model.values(),
    text,
    (model) => [model.name, model.category],
    (model) => !model.archived && isWanted(model),
  ).map((model) => ({ title: model.name, detail: model.category ?? "", choose: () => choose(model) }));
}

/**
 * A field for choosing people or models. It reads as their quantities by id, in the order chosen.
 * @param {string} label
 * @param {"person" | "model"} kind
 * @param {{chosen?: [string, number][], isSingle?: boolean, hasCounts?: boolean, isWanted?: (model: Model) => boolean}} options
 * @returns {Field<Map<string, number>>}
 */
export function picker(label, kind, { chosen = [], isSingle, hasCounts, isWanted } = {}) {
  const [counts, list] = [new Map(chosen), h("ul.rows")];
  /** @param {string} id @param {number} count */
  function set(id, count) {
    if (isSingle) counts.clear();
    if (count > 0) counts.set(id, count);
    else counts.delete(id);
    draw();
    node.dispatchEvent(new Event("change", { bubbles: true }));
  }
  function draw() {
    fill(
      list,
      [...counts].map(([id, count]) => {
        const name = copy[kind].get(id)?.name ?? "Archived";
        const control = hasCounts
          ? stepper(name, count, 1e6, (value) => set(id, value))
          : iconButton("cross", `Remove ${name}`, () => set(id, 0));
        return h("li", h("span.grow", name), control);
      }),
    );
  }
  /** @param {{id: string}} thing */
  const add = ({ id }) => set(id, (counts.get(id) ?? 0) + 1);
  const box = finder(kind === "person" ? "Find a person" : "Find a model", (text) =>
    kind === "person" ? findPeople(text, add) : findModels(text, add, isWanted),
  );
  const node = h("fieldset.field.whole", h("legend", label), box, list);
  draw();
  return { node, label, read: () => counts };
}

/**
 * The one thing that a picker has.
 * @param {Map<string, number>} chosen
 * @param {string} noun
 */
export function only(chosen, noun) {
  const [id] = chosen.keys();
  if (!id) throw new Error(`Find and choose a ${noun} first.`);
  return id;
}
