// Starts each test at a desk that is signed in and connected, with nothing stored.
import "./browser.js";
import { beforeEach } from "node:test";
import { connection } from "../../Sources/desk/data/api.js";
import { forgetCalls } from "../../Sources/desk/data/call-keys.js";
import { copy, keep } from "../../Sources/desk/data/copy.js";
import { announce } from "../../Sources/desk/data/events.js";
import { loadOutbox } from "../../Sources/desk/data/outbox.js";
import { session } from "../../Sources/desk/data/session.js";
import { setClockOffset } from "../../Sources/desk/values/time.js";
import { resetClock } from "./clock.js";
import { gateway } from "./gateway.js";
import { disk } from "./indexed-db.js";
import { sampleAccount, sampleRoom } from "./samples.js";

/** Puts records of a kind into the copy. */
export function fillCopy(kind, ...items) {
  for (const item of items) keep(kind, item.id, item);
  announce("copy");
}

/** Leaves the copy as a page that has just been opened has it. */
export function emptyCopy() {
  for (const kind of ["booking", "model", "person", "repair", "class", "unit"])
    for (const id of copy[kind].keys()) keep(kind, id);
  copy.has.clear();
  copy.cursor = undefined;
  copy.isKept = true;
}

beforeEach(async () => {
  resetClock();
  setClockOffset(0);
  Object.assign(gateway, { handlers: {}, calls: [] });
  Object.assign(connection, { isUp: true, room: "room" });
  Object.assign(session, { account: sampleAccount("desk"), desk: null, rooms: [sampleRoom()] });
  for (const store of [localStorage, sessionStorage, disk.copy, disk.outbox]) store.clear();
  disk.isFull = false;
  localStorage.isFull = false;
  emptyCopy();
  forgetCalls();
  await loadOutbox();
});
