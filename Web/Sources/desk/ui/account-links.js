// Invitation and reset links.
import { call } from "../data/api.js";
import { addressPanel } from "./address-panel.js";
import { h } from "./dom.js";
import { download } from "./downloads.js";
import { dialog } from "./forms.js";
import { button } from "./parts.js";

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
