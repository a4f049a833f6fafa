// The short code with which a worker takes the tablet back from a borrower. It is checked here,
// since the counter has to work with no connection.
import { randomId } from "../values/text.js";
import { setting } from "./storage.js";

const TRIES = 5;
const WAIT_MS = 30000;
const saved = setting(
  "unlock",
  /** @type {{name: string, salt: string, digest: string, misses: number, until: number} | null} */ (null),
);

/**
 * @param {string} code
 * @param {string} salt
 */
async function digest(code, salt) {
  if (!isSecureContext) return code;
  const bytes = new TextEncoder();
  const key = await crypto.subtle.importKey("raw", bytes.encode(code), "PBKDF2", false, ["deriveBits"]);
  const method = { name: "PBKDF2", hash: "SHA-256", salt: bytes.encode(salt), iterations: 200000 };
  return new Uint32Array(await crypto.subtle.deriveBits(method, key, 256)).join();
}

/** What the worker knows it as. Undefined while there is none. */
export const unlockCodeName = () => saved.get()?.name;
export const forgetUnlockCode = () => saved.set(null);

/**
 * @param {string} code
 * @param {"PIN" | "Badge" | "Unlock code"} name
 */
export async function setUnlockCode(code, name) {
  const salt = randomId();
  saved.set({ name, salt, digest: await digest(code, salt), misses: 0, until: 0 });
}

/** @param {string} code */
export async function checkUnlockCode(code) {
  const lock = saved.get();
  if (!lock) throw new Error("No code is set any more. Sign out, and in again.");
  if (Date.now() < lock.until) throw new Error("That was too many tries. Wait half a minute.");
  const misses = (await digest(code, lock.salt)) === lock.digest ? 0 : lock.misses + 1;
  saved.set({ ...lock, misses, until: misses >= TRIES ? Date.now() + WAIT_MS : 0 });
  if (misses > 0) throw new Error("That is not the code.");
}
