// The sign-in screen.
import { call, connection, setConnected } from "../data/api.js";
import { pause } from "../data/events.js";
import { unsentCount } from "../data/outbox.js";
import { refreshSession, session, signIn } from "../data/session.js";
import { fill, h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { ask, form } from "../ui/forms.js";
import { button, notice, toast } from "../ui/parts.js";
import { counted } from "../values/text.js";
import { workerChooser } from "./worker-chooser.js";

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
  const switcher = h("div");
  const extras = h("div.actions");
  const offline = notice(
    "The room cannot be reached, and signing in needs it. This page keeps trying.",
    "warn",
  );
  function draw() {
    offline.hidden = connection.isUp;
    fill(
      switcher,
      session.desk && h("section.card", h("h2", session.desk.device.name), workerChooser(signal)),
    );
    fill(
      extras,
      session.hasCampus && h("a.button", { href: "/session/campus" }, "Sign in with your campus"),
      h("a.button.plain", { href: "/account" }, "Forgot your password?"),
      button("Ask for an account", register, "plain"),
    );
  }
  (async () => {
    while (!connection.isUp && !signal.aborted)
      await pause(2000)
        .then(refreshSession)
        .then(
          () => (setConnected(true), draw()),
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
    unsentCount() > 0 &&
      notice(
        `This device holds ${counted(unsentCount(), "step")} that the room does not have. A desk worker's sign-in sends them.`,
      ),
    switcher,
    h("section.card", form(fields, signIn, { submit: "Sign in" })),
    extras,
  );
}
