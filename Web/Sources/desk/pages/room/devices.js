// The devices that are enrolled as desks.
import { all, call, request } from "../../data/api.js";
import { refreshSession, room, session } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { text } from "../../ui/fields.js";
import { ask, askFirst } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { badge, button, card, stacked } from "../../ui/parts.js";
import { when } from "../../values/time.js";

/** @param {AbortSignal} signal */
export function devices(signal) {
  return live(signal, [], async (again) => {
    const enrol = () =>
      ask(
        "Make this a desk device",
        { name: text("Its name", "Front desk", { required: true }) },
        async ({ name }) => {
          await request("POST", "/session/device", { body: JSON.stringify({ room: room().id, name }) });
          await refreshSession().then(again);
        },
        { submit: "Enrol" },
      );
    /** @param {DeskDevice} device */
    const revoke = ({ id, name }) =>
      askFirst(`Forget ${name}?`, "Whoever is working on it is signed out.", "Forget it", () =>
        call("auth.revokeDevice", { id }).then(refreshSession).then(again),
      );
    return card(
      "Desk devices",
      [
        h(
          "p.quiet",
          "On a desk device, workers switch by PIN or badge. Each sets a PIN under Profile, and staff set badges under Accounts.",
        ),
        h(
          "ul.rows",
          (await all("auth.listDevices", {})).map((device) =>
            h(
              "li",
              h(
                "div.grow",
                stacked(
                  [device.name, " ", device.id === session.desk?.device.id && badge("This one", "good")],
                  device.usedAt && `Last used ${when(device.usedAt)}`,
                ),
              ),
              button("Forget", () => revoke(device), "small"),
            ),
          ),
        ),
      ],
      !session.desk && button("Enrol this device", enrol, "primary"),
    );
  });
}
