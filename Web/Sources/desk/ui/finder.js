// A search box with a list of what it finds, for the pointer and the keyboard alike.
import { MOST_FOUND } from "../data/search.js";
import { randomId } from "../values/text.js";
import { fill, h } from "./dom.js";
import { showError, stacked } from "./parts.js";

/** @typedef {import("../data/search.js").Found} Found */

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
  let found = /** @type {Found[]} */ ([]);
  let active = -1;

  /** @param {Found[]} matches */
  function show(matches, chosen = -1) {
    found = matches.slice(0, MOST_FOUND);
    active = chosen;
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
    Promise.resolve(match?.choose()).catch(showError);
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
