// What a scan does on a page that has no use of its own for it.
import { connection } from "../data/api.js";
import { identify } from "../data/identify.js";
import { holderOf } from "../data/open-bookings.js";
import { session, signIn } from "../data/session.js";
import { parseAddress } from "../frame/routes.js";
import { toast } from "../ui/parts.js";
import { play } from "./sound.js";

/**
 * @param {string} code
 * @param {(path: string) => Promise<void>} open The next code waits until that page is there to take it.
 */
export async function defaultScan(code, open) {
  const { unit, archived, person = archived } = await identify(code);
  if (!unit && !person) {
    const isBadge =
      session.desk &&
      (await signIn({ badge: code }).then(
        () => true,
        () => false,
      ));
    if (isBadge) return play("good");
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
