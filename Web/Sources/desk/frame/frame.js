// The menu, the top bar, and the page that the address names.
import { call, link } from "../data/api.js";
import { holderOf } from "../data/books.js";
import { copy } from "../data/copy.js";
import { listen } from "../data/events.js";
import { unsettledSteps, waitingSteps } from "../data/outbox.js";
import { account, may, room, session, signIn } from "../data/session.js";
import { setting } from "../data/storage.js";
import { onScan } from "../counter/scanner.js";
import { play } from "../counter/sound.js";
import { identify } from "../counter/station.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { failed } from "../ui/live.js";
import { button, empty, heading, linkTo, notice, toast } from "../ui/parts.js";
import { counted, joined } from "../values/text.js";
import { BORROWER_MENU, load, loadCounter, ROUTES, STAFF_MENU } from "./routes.js";

const hasReadInsecure = setting("hasReadInsecure", false, "sessionStorage");

function address() {
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id = ""] = path.split("/");
  return { name: name || (may("desk") ? "today" : "browse"), id, query: new URLSearchParams(query) };
}

/** A room that nobody has named or stocked leads its admin through setting it up. */
async function isNew() {
  if (!may("admin") || room().version > 1 || location.hash.length > 2) return false;
  if (copy.model.size > 0 || !link.isUp) return false;
  const asked = call("inventory.listModels", { limit: 1 }, { timeout: 2000 });
  return asked.then(
    ({ items }) => items.length === 0,
    () => false,
  );
}

function status() {
  const [waiting, unsettled] = [waitingSteps().length, unsettledSteps().length];
  const text = joined(
    !link.isUp && "Offline",
    waiting > 0 && !link.isUp && `${waiting} waiting`,
    unsettled > 0 && `${unsettled} to settle`,
    waiting > 3 && link.isUp && `Sending ${counted(waiting, "step")}`,
  );
  if (!may("desk")) return !link.isUp && h("span.badge.warn", "Offline");
  return h(
    "a.button.small.status",
    { href: "#/outbox", class: unsettled > 0 ? "bad" : text ? "warn" : "good" },
    text || "Online",
  );
}

/** @param {() => void} again */
function warnings(again) {
  const dismiss = button("Understood", () => (hasReadInsecure.set(true), again()));
  return [
    !isSecureContext &&
      may("desk") &&
      !hasReadInsecure.get() &&
      notice(
        "This address is not secure, so three things are off: the camera, the share sheet, and opening the desk with no connection. " +
          "A page that is open still keeps its work through an outage. Use the room's HTTPS address to have them all.",
        "warn",
        dismiss,
      ),
    !copy.isKept &&
      notice(
        "This browser is not keeping the desk's copy of the room, so it will not open with no connection. Free some space, or leave private browsing.",
        "warn",
      ),
  ];
}

/** @param {AbortSignal} signal */
export function frame(signal) {
  const menu = Object.entries(may("desk") ? STAFF_MENU : BORROWER_MENU).map(([group, names]) => ({
    group,
    names: names.filter((name) => may(ROUTES[name].role)),
  }));
  /** @param {string} name */
  const entry = (name) =>
    h(
      "a",
      { "href": `#/${name}`, "data-page": name },
      icon(ROUTES[name].icon ?? "list"),
      h("span", ROUTES[name].title),
    );
  const side = h(
    "nav.side",
    { "aria-label": "All pages" },
    menu.map(({ group, names }) => h("div", menu.length > 1 && h("p.group", group), names.map(entry))),
  );
  /** @param {boolean} isOpen */
  const openMenu = (isOpen) =>
    more.setAttribute("aria-expanded", String(whole.classList.toggle("is-menu-open", isOpen)));
  const more = h(
    "button",
    { type: "button", onclick: () => openMenu(!whole.classList.contains("is-menu-open")) },
    icon("menu"),
    h("span", "More"),
  );
  const [name, state, notes, main] = [
    h("strong.room"),
    h("div", { role: "status" }),
    h("div"),
    h("main", { tabIndex: -1 }),
  ];
  const who = h("span");
  const user = button(
    [icon("person"), who],
    async () => (await import("./sign-in.js")).userMenu(),
    "small user",
  );
  const whole = h(
    "div.frame",
    h(
      "header.top",
      button("Skip to the page", () => main.focus(), "skip"),
      h("img", { src: "/assets/icon.svg", alt: "" }),
      name,
      state,
      user,
    ),
    side,
    h("div.content", notes, main),
    h(
      "nav.bottom",
      { "aria-label": "Main pages" },
      menu[0].names.slice(0, 4).map(entry),
      menu.length > 1 && more,
    ),
  );
  side.addEventListener("click", () => openMenu(false));

  function drawState() {
    if (!session.account) return;
    [name.textContent, who.textContent] = [room().name, account().name ?? account().username];
    fill(state, status());
    fill(notes, warnings(drawState));
  }

  let page = new AbortController();
  let shown = "";
  async function route() {
    shown = location.hash;
    page.abort();
    const own = (page = new AbortController());
    openMenu(false);
    main.setAttribute("aria-busy", "true");
    if (await isNew()) return location.replace("#/set-up");
    const { name, id, query } = address();
    const wanted = Object.keys(ROUTES).includes(name) ? ROUTES[name] : undefined;
    const current = menu.some(({ names }) => names.includes(name)) ? name : wanted?.under;
    for (const each of whole.querySelectorAll("[data-page]"))
      each.setAttribute("aria-current", each.getAttribute("data-page") === current ? "page" : "false");
    document.title = joined(wanted?.title, room().name);
    let content;
    try {
      const draw = wanted && may(wanted.role) && (await load(wanted)).default;
      if (own.signal.aborted) return;
      content = draw
        ? await draw({ id, query, signal: own.signal })
        : [
            heading("Not here"),
            empty(
              wanted ? "This page is not for your role. Ask the room's staff." : "There is no such page.",
              linkTo("To the start", "/", "button"),
            ),
          ];
    } catch (error) {
      content = [heading(wanted?.title), failed(error, route)];
      listen(["all"], route, own.signal);
    }
    if (own.signal.aborted) return;
    shown = location.hash;
    fill(main, content);
    main.removeAttribute("aria-busy");
    main.dataset.page = name;
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  /** @param {string} path The next code must wait until that page is there to take it. */
  function open(path) {
    history.pushState(null, "", `#${path}`);
    return route();
  }

  /** @param {string} code What a scan does on a page that has no use of its own for it. */
  async function scanned(code) {
    const { unit, person } = await identify(code);
    if (!unit && !person) {
      if (
        session.desk &&
        (await signIn({ badge: code }).then(
          () => true,
          () => false,
        ))
      )
        return play("good");
      play("bad");
      return toast(`${code} is neither a tag nor a person's number in this room.`, {
        isBad: true,
        stays: false,
      });
    }
    if (address().name === "today" || !link.isUp)
      return open(`/${unit && holderOf(unit) ? "in" : "out"}?code=${encodeURIComponent(code)}`);
    play("good");
    return open(unit ? `/unit/${unit.id}` : `/person/${person?.id}`);
  }

  if (may("desk")) onScan(scanned, signal);
  addEventListener("hashchange", () => location.hash === shown || route(), { signal });
  signal.addEventListener("abort", () => page.abort());
  listen(["connection", "outbox", "session"], drawState, signal);
  drawState();
  // Not at once, since the first page is still fetching its bookings.
  route().then(() => may("desk") && setTimeout(loadCounter, 700));
  return whole;
}
