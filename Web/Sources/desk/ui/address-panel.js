// An address, and the ways to pass it on from this device.
import { call } from "../data/api.js";
import { fill, h, svg } from "./dom.js";
import { text } from "./fields.js";
import { button } from "./parts.js";

/** @param {ShareData} data */
export function shareSheet(data) {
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
export function addressPanel(url, title, ...more) {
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
