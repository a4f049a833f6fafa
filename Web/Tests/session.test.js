import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { connection } from "../Sources/desk/data/api.js";
import { listen } from "../Sources/desk/data/events.js";
import {
  chooseRoom,
  may,
  refreshSession,
  room,
  savedSession,
  session,
  signIn,
  signOut,
} from "../Sources/desk/data/session.js";
import { setting } from "../Sources/desk/data/storage.js";
import { checkUnlockCode, setUnlockCode, unlockCodeName } from "../Sources/desk/data/unlock.js";
import { advance } from "./support/clock.js";
import { gateway, unreachable } from "./support/gateway.js";
import { disk } from "./support/indexed-db.js";
import { sampleAccount, sampleRoom } from "./support/samples.js";

function signedInAs(account) {
  gateway.handlers = {
    "GET /session": () => ({ account }),
    "POST /session": () => ({}),
    "DELETE /session": () => ({}),
    "inventory.listRooms": () => ({ items: ["room", "second", "third"].map((id) => sampleRoom({ id })) }),
  };
}

test("a role counts only in the room where it is held, and includes those below it", () => {
  session.account = sampleAccount("member", [{ room: "room", role: "staff" }]);
  assert.deepEqual(["member", "desk", "staff", "admin"].map(may), [true, true, true, false]);
  connection.room = "second";
  assert.deepEqual(["member", "desk"].map(may), [true, false]);
});

test("the room is the device's, else the chosen one, else the one where the user works", async () => {
  signedInAs(sampleAccount("member", [{ room: "second", role: "desk" }]));
  await refreshSession();
  assert.deepEqual([connection.room, savedSession.get().account.username], ["second", "worker"]);
  chooseRoom("third");
  assert.equal(room().id, "third");
  session.desk = { device: { room: "room" } };
  assert.equal(room().id, "room");
});

test("a sign-out with no connection clears all but the outbox, and reaches the room before anything else", async () => {
  disk.copy.set("person", []);
  disk.outbox.set(1, { order: 1 });
  savedSession.set(session);
  gateway.handlers["DELETE /session"] = unreachable;
  await signOut();
  assert.deepEqual(
    [session.account, savedSession.get(), disk.copy.size, disk.outbox.size],
    [null, null, 0, 1],
  );
  signedInAs(null);
  gateway.calls = [];
  await signIn({ username: "next", password: "sample" });
  assert.deepEqual(
    gateway.calls.map(({ name }) => name),
    ["DELETE /session", "GET /session", "POST /session", "GET /session"],
  );
});

test("a sign-in that the room has ended clears the copy", async () => {
  disk.copy.set("person", []);
  signedInAs(null);
  await refreshSession();
  assert.deepEqual([may("member"), disk.copy.size], [false, 0]);
});

test("a PIN becomes the unlock code without being stored, and a password sign-in forgets it", async () => {
  signedInAs(sampleAccount("desk"));
  await signIn({ username: "worker", pin: "pin-135790" });
  await checkUnlockCode("pin-135790");
  assert.deepEqual(
    [unlockCodeName(), [...localStorage.values()].join().includes("pin-135790")],
    ["PIN", false],
  );
  await signIn({ username: "worker", password: "sample" });
  await assert.rejects(checkUnlockCode("pin-135790"), /No code is set/);
});

test("five wrong codes lock even the right one out for half a minute", async (context) => {
  // Without a secure context no slow hash is made.
  globalThis.isSecureContext = false;
  context.after(() => (globalThis.isSecureContext = true));
  await setUnlockCode("2468", "Unlock code");
  for (let tries = 0; tries < 5; tries += 1) await assert.rejects(checkUnlockCode("0000"), /not the code/);
  advance(29999);
  await assert.rejects(checkUnlockCode("2468"), /too many tries/);
  advance(1);
  await checkUnlockCode("2468");
});

test("a setting that is damaged has its standard value, and one that cannot be stored lasts for the page", () => {
  const sample = setting("sample", "standard");
  localStorage.setItem("gearbus.sample", "{");
  assert.equal(sample.get(), "standard");
  localStorage.isFull = true;
  sample.set("chosen");
  assert.equal(sample.get(), "chosen");
});

test("a session is announced only when it has changed", async () => {
  let announced = 0;
  listen(["session"], () => (announced += 1));
  signedInAs(sampleAccount("staff"));
  await refreshSession();
  await refreshSession();
  assert.equal(announced, 1);
});
