// The pages that are in a borrower's menu only when they have a use.
import { call } from "../data/api.js";
import { classesTaughtBy, ownPerson } from "../data/borrower.js";

export async function extraPages() {
  const [draws, classes] = await Promise.all([
    call("inventory.listDraws", { over: false, limit: 1 }),
    ownPerson().then((person) => classesTaughtBy(person?.id)),
  ]);
  // Only the first of them is sure of a tab on a phone.
  return [...(classes.length > 0 ? ["my-classes"] : []), ...(draws.items.length > 0 ? ["draws"] : [])];
}
