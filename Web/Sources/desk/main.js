// Starts the desk, and shows one of three things: the sign-in, the signature pad, or the pages.
import { Failure, setConnected } from "./data/api.js";
import { announce, listen } from "./data/events.js";
import { followFeed } from "./data/feed.js";
import { loadOutbox } from "./data/outbox.js";
import { may, refreshSession, room, savedSession, session } from "./data/session.js";
import { activeOffer } from "./counter/active-offer.js";
import { signing } from "./counter/signing.js";
import { frame } from "./frame/frame.js";
import { keepFilesForOffline } from "./frame/offline-files.js";
import { signInScreen } from "./frame/sign-in.js";
import { fill } from "./ui/dom.js";
import { toast } from "./ui/parts.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
let lifetime = new AbortController();
let shown = "";
let isFollowing = false;

/** All that the screen depends on. Where it changes, the screen is built again. */
const state = () =>
  JSON.stringify([
    session.account?.id,
    may("desk"),
    may("staff"),
    may("admin"),
    room()?.id,
    activeOffer.get()?.step.occasion.id,
  ]);
const copyOwner = () => JSON.stringify([may("desk"), room()?.id]);
let owner = "";

listen(["busy"], () => toast("The room is busy. This will be tried again in a moment."));

function show() {
  if (state() === shown) return;
  // What was read for one sign-in must not stay in memory for one that may see less.
  if (isFollowing && (!session.account || copyOwner() !== owner)) return location.reload();
  shown = state();
  lifetime.abort();
  lifetime = new AbortController();
  const { signal } = lifetime;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  fill(/** @type {HTMLElement} */ (document.getElementById("toasts")));
  fill(app);
  const offer = activeOffer.get();
  if (session.account && !isFollowing) {
    isFollowing = true;
    owner = copyOwner();
    followFeed();
  }
  if (!session.account) fill(app, signInScreen(signal));
  else fill(app, offer && may("desk") ? signing(offer, signal) : frame(signal));
}

async function start() {
  const asking = session.account
    ? undefined
    : refreshSession().catch((error) => {
        if (!(error instanceof Failure)) throw error;
        setConnected(false);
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
  show();
  // After the first page, with which fetching every file would compete.
  if ("serviceWorker" in navigator) setTimeout(() => keepFilesForOffline().catch(() => undefined), 1000);
}

start();
