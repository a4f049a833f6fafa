// The dialog behind the name in the top bar.
import { connection } from "../data/api.js";
import { unsentCount } from "../data/outbox.js";
import { account, chooseRoom, may, room, session, signOut } from "../data/session.js";
import { isMuted } from "../counter/sound.js";
import { h } from "../ui/dom.js";
import { tick } from "../ui/fields.js";
import { dialog } from "../ui/forms.js";
import { button, linkTo } from "../ui/parts.js";
import { counted } from "../values/text.js";
import { workerChooser } from "./worker-chooser.js";

export function userMenu() {
  return dialog(account().name ?? account().username, (close, signal) => {
    const sounds = tick("Sounds for scans", !isMuted.get(), { onchange: () => isMuted.set(!sounds.read()) });
    const others = session.desk ? [] : session.rooms.filter((each) => each.id !== room().id);
    return h(
      "div.choices",
      session.desk && [
        h("h3", "Switch worker"),
        connection.isUp
          ? workerChooser(signal, close)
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
      !connection.isUp &&
        h("p.quiet", "With no connection, nobody can sign in again until the room is back."),
      unsentCount() > 0 &&
        h("p.quiet", `The outbox's ${counted(unsentCount(), "step")} will stay on this device.`),
    );
  });
}
