// Which unit or person a scanned code is.
import { matchKey } from "../values/text.js";
import { all, call, connection, Failure } from "./api.js";
import { copy, keep, relist, tagged, unitTagged } from "./copy.js";
import { announce } from "./events.js";

/** @param {string} code */
export function findInCopy(code) {
  const unit = unitTagged(code);
  const key = matchKey(code);
  return {
    unit,
    person: unit
      ? undefined
      : [...copy.person.values()].find((each) => each.number && matchKey(each.number) === key),
  };
}

/**
 * Which unit or person a code is. Until the copy is whole, the room is asked.
 * @param {string} code
 */
export async function identify(code) {
  await copy.loading;
  if (copy.cursor || !connection.isUp) return findInCopy(code);
  const { unit, person } = await call("inventory.lookUp", { code }, { timeout: 4000 }).catch((error) => {
    if (error instanceof Failure && (error.status === "not-found" || error.isUnanswered))
      return { unit: null, person: null };
    throw error;
  });
  if (person) keep("person", person.id, person);
  if (unit) {
    const [packed, holders] = await Promise.all([
      all("inventory.listUnits", { packedIn: unit.id }),
      unit.booking ? all("inventory.listBookings", { id: unit.booking }) : [],
    ]);
    for (const each of [unit, ...packed]) keep("unit", each.id, tagged(each));
    for (const booking of holders) keep("booking", booking.id, booking);
    if (!copy.has.has("model")) await relist("model");
  }
  if (!copy.has.has("booking")) await relist("booking");
  announce("copy");
  return findInCopy(code);
}
