// Signing in and out, and switching workers on a desk device.
import { call, link, noteLink } from "../data/api.js";
import { pause } from "../data/events.js";
import { steps } from "../data/outbox.js";
import { account, chooseRoom, may, refreshSession, room, session, signIn, signOut } from "../data/session.js";
import { onScan } from "../counter/scanner.js";
import { isMuted } from "../counter/sound.js";
import { fill, h } from "../ui/dom.js";
import { text, tick } from "../ui/fields.js";
import { ask, dialog, form } from "../ui/forms.js";
import { button, linkTo, notice, toast } from "../ui/parts.js";
import { counted } from "../values/text.js";

const unsent = () => steps.filter((step) => !step.settled).length;

/**
 * The workers of an enrolled device. A badge can be scanned in place of choosing one.
 * @param {AbortSignal} signal
 * @param {() => void} [done]
 */
function workers(signal, done) {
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

function register() {
  const fields = {
    name: text("Your name", "", { required: true, autocomplete: "name" }),
    email: text("E-mail address", "", { type: "email", autocomplete: "email" }),
    username: text("Username", "", { required: true, autocapitalize: "none", autocomplete: "username" }),
    password: text("Password", "", {
      type: "password",
      required: true,
      minLength: 8,
      autocomplete: "new-password",
      hint: "Eight characters or more.",
    }),
  };
  return ask(
    "Ask for an account",
    fields,
    async (values) => {
      await call("auth.register", values);
      toast("Staff have your request. You can sign in once they have approved it.", { stays: true });
    },
    { submit: "Send the request" },
  );
}

/** @param {AbortSignal} signal */
export function signInScreen(signal) {
  const fields = {
    username: text("Username", "", {
      required: true,
      autocapitalize: "none",
      autocomplete: "username",
      className: "takes-scans",
    }),
    password: text("Password", "", { type: "password", required: true, autocomplete: "current-password" }),
  };
  const [switcher, extras] = [h("div"), h("div.actions")];
  const offline = notice(
    "The room cannot be reached, and signing in needs it. This page keeps trying.",
    "warn",
  );
  function draw() {
    offline.hidden = link.isUp;
    fill(switcher, session.desk && h("section.card", h("h2", session.desk.device.name), workers(signal)));
    fill(
      extras,
      session.hasCampus && h("a.button", { href: "/session/campus" }, "Sign in with your campus"),
      h("a.button.plain", { href: "/account" }, "Forgot your password?"),
      button("Ask for an account", register, "plain"),
    );
  }
  (async () => {
    while (!link.isUp && !signal.aborted)
      await pause(2000)
        .then(refreshSession)
        .then(
          () => (noteLink(true), draw()),
          () => undefined,
        );
  })();
  document.title = "Sign in · Gearbus";
  draw();
  return h(
    "main.sheet.sign-in",
    h("img", { src: "/assets/icon.svg", alt: "" }),
    h("h1", "Sign in"),
    offline,
    unsent() > 0 &&
      notice(
        `This device holds ${counted(unsent(), "step")} that the room does not have. A desk worker's sign-in sends them.`,
      ),
    switcher,
    h("section.card", form(fields, signIn, { submit: "Sign in" })),
    extras,
  );
}

export function userMenu() {
  return dialog(account().name ?? account().username, (close, signal) => {
    const sounds = tick("Sounds for scans", !isMuted.get(), { onchange: () => isMuted.set(!sounds.read()) });
    const others = session.desk ? [] : session.rooms.filter((each) => each.id !== room().id);
    return h(
      "div.choices",
      session.desk && [
        h("h3", "Switch worker"),
        link.isUp
          ? workers(signal, close)
          : h("p.quiet", "Switching needs a connection. Until then, what is done here has your name on it."),
      ],
      others.length > 0 && [
        h("h3", "Go to another room"),
        others.map((each) => button(each.name, () => chooseRoom(each.id))),
      ],
      may("desk") && sounds.node,
      h(
        "div.actions",
        Object.assign(linkTo("Profile", "/profile", "button"), { onclick: close }),
        button("Sign out", signOut),
      ),
      !link.isUp && h("p.quiet", "With no connection, nobody can sign in again until the room is back."),
      unsent() > 0 && h("p.quiet", `The outbox's ${counted(unsent(), "step")} will stay on this device.`),
    );
  });
}
