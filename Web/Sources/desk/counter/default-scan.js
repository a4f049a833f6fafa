// What a scan does on a page that has no use of its own for it.
import { connection } from "../data/api.js";
import { copy } from "../data/copy.js";
import { findInCopy, identify } from "../data/identify.js";
import { holderOf } from "../data/open-bookings.js";
import { session, signIn } from "../data/session.js";
import { parseAddress } from "../frame/routes.js";
import { toast } from "../ui/parts.js";
import { play } from "./sound.js";

/** @param {string} code It switches its worker in, if it is one. */
const isBadge = (code) =>
  signIn({ badge: code }).then(
    () => true,
    () => false,
  );

/**
 * @param {string} code
 * @param {(path: string) => Promise<void>} open The next code waits until that page is there to take it.
 */
export async function defaultScan(code, open) {
  await copy.loading;
  const known = findInCopy(code);
  // A badge is a secret, and so goes to the sign-in before anybody else is asked about it.
  if (session.desk && copy.cursor && !known.unit && !known.person && (await isBadge(code)))
    return play("good");
  const { unit, archived, person = archived } = await identify(code);
  if (!unit && !person) {
    if (session.desk && !copy.cursor && (await isBadge(code))) return play("good");
    play("bad");
    return toast(`${code} is neither a tag nor a person's number in this room.`, {
      isBad: true,
      stays: false,
    });
  }
  if (parseAddress(location.hash).name === "today" || !connection.isUp)
    return open(`/${unit && holderOf(unit) ? "in" : "out"}?code=${encodeURIComponent(code)}`);
  play("good");
  return open(unit ? `/unit/${unit.id}` : `/person/${person?.id}`);
}
