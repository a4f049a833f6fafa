// Switching workers on a desk device.
import { session, signIn } from "../data/session.js";
import { onScan } from "../counter/scanner.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { button } from "../ui/parts.js";

/**
 * The workers of an enrolled device. A badge can be scanned in place of choosing one.
 * @param {AbortSignal} signal
 * @param {() => void} [done]
 */
export function workerChooser(signal, done) {
  if (!session.desk) return null;
  /** @param {string} username @param {string} name */
  const askPin = (username, name) =>
    ask(
      name,
      { pin: text("PIN", "", { type: "password", inputMode: "numeric", required: true }) },
      ({ pin }) => signIn({ username, pin }).then(done),
      { submit: "Start work" },
    );
  const list = h(
    "div.choices",
    h(
      "p.quiet",
      session.desk.workers.length > 0
        ? "Scan your badge, or choose your name."
        : "Scan your badge. To use a PIN here, set one under Profile.",
    ),
    session.desk.workers.map(({ username, name }) =>
      button(name ?? username, () => askPin(username, name ?? username)),
    ),
  );
  onScan((badge) => signIn({ badge }).then(done), signal, list);
  return list;
}
