// Finds people and models in the copy by their words.
import { joined, searchKey } from "../values/text.js";
import { copy } from "./copy.js";

/** @typedef {{title: string, detail?: string, choose: () => unknown}} Found */

export const MOST_FOUND = 8;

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
  const words = searchKey(text).split(" ");
  const found = /** @type {Item[]} */ ([]);
  for (const item of items) {
    const key = keys.get(item) ?? searchKey(names(item).join(" "));
    keys.set(item, key);
    if (words.every((word) => key.includes(word)) && isWanted(item) && found.push(item) === MOST_FOUND) break;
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
 * @param {Map<string, Model>} [models] For a borrower, who has no copy.
 * @returns {Found[]}
 */
export function findModels(text, choose, isWanted = () => true, models = copy.model) {
  return matching(
    models.values(),
    text,
    (model) => [model.name, model.category],
    (model) => !model.archived && isWanted(model),
  ).map((model) => ({ title: model.name, detail: model.category ?? "", choose: () => choose(model) }));
}
