// Sharing something through the room's channels.
import { call } from "../data/api.js";
import { fetchFile } from "../data/files.js";
import { may } from "../data/session.js";
import { addressPanel, shareSheet } from "./address-panel.js";
import { fill, h } from "./dom.js";
import { download } from "./downloads.js";
import { choice, text } from "./fields.js";
import { ask, dialog } from "./forms.js";
import { button, toast } from "./parts.js";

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
