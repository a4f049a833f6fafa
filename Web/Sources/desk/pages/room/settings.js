// The room's settings, a tab for each subject.
import { all, call, request } from "../../data/api.js";
import { chooseRoom, may, refreshSession, room, session } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { text } from "../../ui/fields.js";
import { ask, askFirst } from "../../ui/forms.js";
import { live } from "../../ui/live.js";
import { badge, button, card, heading, stacked, tabs, toast } from "../../ui/parts.js";
import { when } from "../../values/time.js";
import { addressForm, deliveries, mailForm, stationery } from "./mail-forms.js";
import { hoursForm, roomForm, rulesForm } from "./room-forms.js";

const GROUPS = [
  ["category", "Categories", "They sort the catalogue."],
  ["renter-type", "Renter types", "They decide which gear somebody sees, and colour the timeline."],
  ["price-class", "Price classes", "They decide which rates somebody pays."],
];

/** @param {AbortSignal} signal */
function groups(signal) {
  return live(signal, ["group"], async () => {
    const known = await all("inventory.listGroups", {});
    return h(
      "div.columns",
      GROUPS.map(([kind, title, purpose]) =>
        card(
          title,
          [
            h("p.quiet", purpose),
            h(
              "ul.rows",
              known
                .filter((group) => group.kind === kind)
                .map(({ id, name }) =>
                  h(
                    "li",
                    h("span.grow", name),
                    button(
                      "Rename",
                      () =>
                        ask(`Rename ${name}`, { name: text("Name", name, { required: true }) }, (values) =>
                          call("inventory.updateGroup", { ...values, id }),
                        ),
                      "small",
                    ),
                    button("Delete", () => call("inventory.deleteGroup", { id }), "small"),
                  ),
                ),
            ),
          ],
          button("Add", () =>
            ask(
              `Add to the ${title.toLowerCase()}`,
              { name: text("Name", "", { required: true }) },
              (values) => call("inventory.createGroup", { ...values, kind }),
            ),
          ),
        ),
      ),
    );
  });
}

/** @param {AbortSignal} signal */
function devices(signal) {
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

function addRoom() {
  const { timeZone, currency } = room();
  return ask(
    "Add a room",
    { name: text("Name", "", { required: true }) },
    async (values) => {
      const { id } = await call("inventory.createRoom", { ...values, timeZone, currency });
      await refreshSession();
      chooseRoom(id);
    },
    { intro: "It has gear, people and staff of its own.", submit: "Add" },
  );
}

/** @param {View} view */
export default async function settings({ id, signal }) {
  const ending = { done: () => toast("Saved.") };
  /** @param {Child} content */
  const sheet = (content) => h("section.card.narrow", content);
  /** @type {[string, string, () => Child | Promise<Child>][]} */
  const parts = [
    ["room", "Room", () => sheet(roomForm(ending))],
    ["hours", "Opening hours", () => sheet(hoursForm(ending))],
    ["rules", "Rules and fees", () => sheet(rulesForm(ending))],
    ["groups", "Groups", () => groups(signal)],
    ["documents", "Documents", () => stationery(signal)],
    [
      "mail",
      "Mail",
      async () => [
        may("admin") &&
          h(
            "div.columns",
            card("Mail server", await mailForm(ending)),
            card("Address", await addressForm(ending)),
          ),
        deliveries(signal),
      ],
    ],
    ["devices", "Devices", () => devices(signal)],
  ];
  const [name, , draw] = parts.find(([each]) => each === id) ?? parts[0];
  return [
    heading("Settings", may("admin") && button("Add a room", addRoom)),
    tabs(
      "/settings",
      parts.map(([each, title]) => [each, title]),
      name,
    ),
    await draw(),
  ];
}
