// The address, the mail server, and how documents and mails look.
import { call } from "../../data/api.js";
import { account } from "../../data/session.js";
import { fill, h } from "../../ui/dom.js";
import { choice, file, number, paragraph, text, tick } from "../../ui/fields.js";
import { ask, form } from "../../ui/forms.js";
import { listing, live } from "../../ui/live.js";
import { badge, button, card, empty, notice, stacked, toast } from "../../ui/parts.js";
import { inWords, joined } from "../../values/text.js";

/** @typedef {import("./room-forms.js").Ending} Ending */

/** @param {Ending} ending */
export async function addressForm(ending) {
  const { publicAddress } = await call("sharing.settings", {});
  const isLocal = /\/\/(127\.0\.0\.1|localhost)\b/.test(publicAddress);
  const hint =
    "Links in mails, calendars and invitations start with it, so borrowers' phones have to be able to open it.";
  return form(
    {
      publicAddress: text("Public address", isLocal ? location.origin : publicAddress, {
        type: "url",
        required: true,
        hint,
      }),
    },
    (values) => call("sharing.updateSettings", values).then(ending.done),
    ending,
  );
}

/** @param {Ending} ending */
export async function mailForm(ending) {
  const old = await call("sharing.settings", {});
  const fields = {
    mailServer: text("Mail server", old.mailServer, {
      placeholder: "smtp://mail.example.edu:587",
      hint: "Without one, mails are kept as files and not sent.",
    }),
    mailFrom: text("Sender's address", old.mailFrom, { type: "email" }),
    mailUsername: text("Username at the server", old.mailUsername),
    mailPassword: text("Password at the server", "", {
      type: "password",
      autocomplete: "new-password",
      hint: old.hasMailPassword ? "One is set. Leave this empty to keep it." : undefined,
    }),
    mailAllowsPlain: tick("Use a server that offers no encryption", old.mailAllowsPlain),
  };
  const save = () =>
    call("sharing.updateSettings", {
      mailServer: fields.mailServer.read(),
      mailFrom: fields.mailFrom.read(),
      mailUsername: fields.mailUsername.read(),
      mailPassword: fields.mailPassword.read() || undefined,
      mailAllowsPlain: fields.mailAllowsPlain.read(),
    });
  const answer = h("div", { role: "status" });
  const test = () =>
    ask(
      "Send a test message",
      { to: text("To", account().email, { type: "email", required: true }) },
      async ({ to }) => {
        await save();
        const { status, message } = await call("sharing.sendTestMail", { to }, { timeout: 90000 });
        fill(answer, notice(message, status === "sent" ? "good" : status === "filed" ? "warn" : "bad"));
      },
      { submit: "Send" },
    );
  return [
    form(fields, () => save().then(ending.done), { ...ending, more: button("Send a test message", test) }),
    answer,
  ];
}

/** @param {AbortSignal} signal */
export function deliveries(signal) {
  /** @type {ReturnType<typeof listing>} */
  const list = listing(signal, {
    operation: "sharing.listDeliveries",
    kinds: ["minute"],
    size: 15,
    filters: { failing: tick("Only those that fail") },
    request: ({ failing }) => ({ failing: failing || undefined }),
    columns: [
      ["Message", (each) => stacked(each.subject, joined(each.to, each.error))],
      [
        "Status",
        ({ status, error }) => badge(inWords(status), status === "sent" ? "good" : error ? "bad" : ""),
      ],
      [
        "",
        ({ id, status }) =>
          ["retrying", "failed"].includes(status) &&
          h(
            "div.actions",
            button("Retry", () => call("sharing.retryDelivery", { id }).then(list.refresh), "small"),
            button("Give up", () => call("sharing.dropDelivery", { id }).then(list.refresh), "small"),
          ),
      ],
    ],
    none: () => empty("Nothing has been sent in the last 30 days."),
  });
  return card("What was sent", list);
}

/** @param {AbortSignal} signal */
export function stationery(signal) {
  return live(signal, [], async (again) => {
    const old = await call("sharing.stationery", {});
    const fields = {
      paper: choice("Paper", [["a4", "A4"], "letter"], old.paper),
      replyTo: text("Answers to mails go to", old.replyTo, { type: "email" }),
      dueSoonHours: number("Remind borrowers, in hours before gear is due", old.dueSoonHours, {
        required: true,
      }),
      logo: file("Logo, as a PNG or JPEG", { accept: "image/png,image/jpeg" }),
    };
    /** @param {Stationery["texts"][number]} mail */
    const edit = ({ kind, subject, body, enabled }) =>
      ask(
        `The ${inWords(kind).toLowerCase()} mail`,
        {
          subject: text("Subject", subject),
          enabled: tick("Send it", enabled),
          body: paragraph("Text", body, {
            rows: 8,
            hint: "{name}, {room}, {number}, {from}, {to}, {gear}, {total} and {status} are filled in. Empty brings back the standard words.",
          }),
        },
        (values) => call("sharing.updateStationery", { texts: [{ ...values, kind }] }).then(again),
      );
    return h(
      "div.columns",
      card(
        "Documents",
        form(
          fields,
          async ({ logo, ...values }) => {
            await call("sharing.updateStationery", values);
            if (logo) await call("sharing.setLogo", {}, { attachment: logo });
            toast("Saved.");
            await again();
          },
          { more: old.hasLogo && button("Remove the logo", () => call("sharing.setLogo", {}).then(again)) },
        ),
      ),
      card(
        "Mails",
        h(
          "ul.rows",
          old.texts.map((mail) =>
            h(
              "li",
              h("div.grow", stacked([inWords(mail.kind), " ", !mail.enabled && badge("Off")], mail.subject)),
              button("Edit", () => edit(mail), "small"),
            ),
          ),
        ),
      ),
    );
  });
}
