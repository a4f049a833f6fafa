// Starts the desk, and shows one of three things: the sign-in, the signature pad, or the pages.
import { Failure, noteLink } from "./data/api.js";
import { announce, listen } from "./data/events.js";
import { followFeed } from "./data/feed.js";
import { loadOutbox } from "./data/outbox.js";
import { may, refreshSession, room, savedSession, session } from "./data/session.js";
import { heldOffer } from "./counter/held.js";
import { frame } from "./frame/frame.js";
import { fill } from "./ui/dom.js";
import { toast } from "./ui/parts.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let life = new AbortController();
let [shown, isFollowing] = ["", false];

/** All that the screen depends on. Where it changes, the screen is built again. */
const state = () =>
  JSON.stringify([
    session.account?.id,
    may("desk"),
    may("staff"),
    may("admin"),
    room()?.id,
    heldOffer.get()?.step.occasion.id,
  ]);
const copyOwner = () => JSON.stringify([may("desk"), room()?.id]);
let owner = "";

async function show() {
  if (state() === shown) return;
  // What was read for one sign-in must not stay in memory for one that may see less.
  if (isFollowing && (!session.account || copyOwner() !== owner)) return location.reload();
  shown = state();
  life.abort();
  const { signal } = (life = new AbortController());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(/** @type {HTMLElement} */ (document.getElementById("toasts")));
  fill(app);
  const offer = heldOffer.get();
  if (session.account && !isFollowing) {
    [isFollowing, owner] = [true, copyOwner()];
    followFeed();
  }
  const screen = !session.account
    ? (await import("./frame/sign-in.js")).signInScreen(signal)
    : offer && may("desk")
      ? (await import("./counter/signing.js")).signing(offer, signal)
      : frame(signal);
  if (!signal.aborted) fill(app, screen);
}

/** A new version waits until somebody asks for it, so that no page changes under a worker's hands. */
async function keepFilesForOffline() {
  const registration = await navigator.serviceWorker.register("/worker.js");
  const offerUpdate = () => {
    if (!registration.waiting || !navigator.serviceWorker.controller || heldOffer.get()) return;
    toast("A new version of the desk is ready.", {
      stays: true,
      action: ["Reload", () => registration.waiting?.postMessage(null)],
    });
  };
  offerUpdate();
  registration.addEventListener("updatefound", () =>
    registration.installing?.addEventListener("statechange", offerUpdate),
  );
  if (navigator.serviceWorker.controller)
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  setInterval(() => registration.update().catch(() => undefined), 3600000);
  if (may("desk")) await navigator.storage?.persist?.();
}

async function start() {
  const asking = session.account
    ? undefined
    : refreshSession().catch((error) => {
        if (!(error instanceof Failure)) throw error;
        noteLink(false);
      });
  await Promise.all([asking, loadOutbox()]);
  listen(["session", "held"], show);
  listen(["unauthenticated"], () => session.account && refreshSession().catch(() => undefined));
  // Tabs share one cookie, so a sign-in or a sign-out in one is that of all.
  addEventListener("storage", ({ key }) => {
    if (key === savedSession.key && savedSession.get()?.account?.id !== session.account?.id)
      location.reload();
  });
  setInterval(() => announce("minute"), 60000);
  await show();
  // After the first page, with which fetching every file would compete.
  if ("serviceWorker" in navigator) setTimeout(() => keepFilesForOffline().catch(() => undefined), 1000);
}

start();
