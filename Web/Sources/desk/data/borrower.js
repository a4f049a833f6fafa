// What a borrower's pages need to know, which the desk has in its copy of the room.
import { all } from "./api.js";
import { may } from "./session.js";

/**
 * The person whom a borrower's account is tied to. Those at the desk act for others, and have none.
 * @returns {Promise<Person | undefined>}
 */
export const ownPerson = async () => (may("desk") ? undefined : (await all("inventory.listPeople", {}))[0]);

/** @param {string | undefined} person */
export async function classesTaughtBy(person) {
  if (!person) return [];
  const classes = await all("inventory.listClasses", { person });
  return classes.filter((each) => each.instructors.includes(person));
}

/** The models that whoever is signed in may see, by id. */
export const readModels = async () =>
  new Map((await all("inventory.listModels", {})).map((model) => [model.id, model]));
