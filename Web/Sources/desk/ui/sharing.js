// Getting things out of the desk: files, links, and the room's other channels.
import { call, fetchFile } from "../data/api.js";
import { may } from "../data/session.js";
import { fill, h, svg } from "./dom.js";
import { choice, text } from "./fields.js";
import { ask, dialog } from "./forms.js";
import { button, toast } from "./parts.js";

/** @param {File} file */
export function saveFile(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * @template {Operation} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 */
export const download = async (operation, fields) => saveFile(await fetchFile(operation, fields));

/** @param {ShareData} data */
function shareSheet(data) {
  return navigator.share(data).catch((error) => {
    if (error.name !== "AbortError") throw error;
  });
}

/**
 * An address to copy, to scan, or to hand to the device's share sheet.
 * @param {string} url
 * @param {string} title
 * @param {Child[]} more
 */
function addressPanel(url, title, ...more) {
  const field = text("Link", url, { readOnly: true });
  const code = h("div.qr");
  call("sharing.qrCode", { text: url }).then(
    ({ rows }) => {
      const d = rows
        .flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")))
        .join("");
      const side = rows.length + 8;
      fill(
        code,
        svg(
          "svg",
          { "viewBox": `-4 -4 ${side} ${side}`, "role": "img", "aria-label": "The link as a QR code" },
          svg("path", { d }),
        ),
      );
    },
    () => code.remove(),
  );
  const copy = button("Copy", async () => {
    field.node.querySelector("input")?.select();
    await (navigator.clipboard?.writeText(url) ?? document.execCommand("copy"));
    copy.textContent = "Copied";
  });
  return [
    code,
    field.node,
    h(
      "div.actions",
      "share" in navigator && button("Share…", () => shareSheet({ title, url }), "primary"),
      copy,
      more,
    ),
  ];
}

/**
 * Offers every way in which the room lets this be shared.
 * @param {string} title
 * @param {RequestOf<"sharing.share">["content"]} content
 */
export async function share(title, content) {
  const { channels } = await call("sharing.listChannels", { content });
  // A share sheet has to open straight from a press, so the file is fetched before.
  const hasFile =
    "canShare" in navigator &&
    content.kind === "agreement" &&
    channels.some((offer) => offer.channel === "download");
  const files = hasFile ? [await fetchFile("sharing.share", { content, channel: "download" })] : [];
  await dialog(`Share ${title}`, (close) => {
    const ways = h("div.choices");
    /** @param {typeof channels[number]} offer */
    const send = async ({ channel, targets }) => {
      const to =
        channel === "email" && may("staff")
          ? text("To", targets[0]?.id, { type: "email", required: true })
          : choice(
              "To",
              targets.map((target) => [target.id, target.name]),
              null,
              { required: true },
            );
      const sent = await ask(
        `Send ${title}`,
        { to },
        (values) => call("sharing.share", { content, channel, to: [values.to] }),
        { submit: "Send" },
      );
      if (!sent) return;
      close();
      toast("It is on its way.");
    };
    const link = async () => {
      const [{ url }] = (await call("sharing.share", { content, channel: "link" })).links;
      const subscribe =
        content.kind === "calendar" &&
        h("a.button", { href: url.replace(/^https?:/, "webcal:") }, "Subscribe");
      fill(
        ways,
        addressPanel(url, title, subscribe),
        h("p.quiet", "Anybody who has the link can open it. You can end it under Profile."),
      );
    };
    /** @type {Record<string, [string, (offer: typeof channels[number]) => unknown]>} */
    const known = {
      link: [content.kind === "calendar" ? "Subscribe, or make a link" : "Make a link", link],
      email: ["Send by e-mail", send],
      crew: ["Send to a crew mate", send],
      webhook: ["Send to a webhook", send],
      download: ["Download", () => download("sharing.share", { content, channel: "download" })],
    };
    fill(
      ways,
      files.length > 0 &&
        navigator.canShare({ files }) &&
        button("Share the PDF…", () => shareSheet({ title, files }), "primary"),
      channels.map(
        (offer) =>
          known[offer.channel] && button(known[offer.channel][0], () => known[offer.channel][1](offer)),
      ),
      channels.length === 0 && h("p", "The room has turned sharing off."),
    );
    return ways;
  });
}

/**
 * Shows invitation or reset links, which the room cannot show again.
 * @param {AccountLink[]} links
 */
export async function showAccountLinks(links) {
  const { url } = await call("sharing.address", {}).catch(() => ({ url: location.origin }));
  const print = button("Print as cards", () => download("sharing.accountCards", { links }));
  await dialog(links.length === 1 ? `Link for ${links[0].username}` : `${links.length} links`, () =>
    h(
      "div.choices",
      h("p", "Each link works once, and lets its holder choose a password. It is shown only now."),
      links.length === 1 ? addressPanel(url + links[0].path, "Choose your password", print) : print,
    ),
  );
}
