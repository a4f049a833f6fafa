import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { advance } from "./support/clock.js";

let loads = 0;
/** The module as a page that has just been loaded has it. */
const reloaded = async () => (await import(`../Sources/desk/data/call-keys.js?${loads++}`)).beginCall;

test("a call that had no answer, or was under way, has its key after a reload", async () => {
  const before = await reloaded();
  const [lost, underWay, done] = ["lost", "under way", "done"].map((name) => before(name, {}));
  lost.end(true);
  done.end(false);
  const after = await reloaded();
  assert.deepEqual(
    [after("lost", {}).key, after("under way", {}).key, after("done", {}).isRepeat],
    [lost.key, underWay.key, false],
  );
});

test("the same request twice at once, or half an hour later, is meant twice", async () => {
  const begin = await reloaded();
  const first = begin("payment", {});
  assert.notEqual(begin("payment", {}).key, first.key);
  first.end(true);
  advance(30 * 60000);
  assert.notEqual(begin("payment", {}).key, first.key);
});

test("a password is never stored", async () => {
  const begin = await reloaded();
  begin("change to hunter2", { newPassword: "hunter2" }).end(true);
  assert.ok(![...sessionStorage.values()].join().includes("hunter2"));
  assert.ok(begin("change to hunter2", { newPassword: "hunter2" }).isRepeat);
});
