import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { all, call, connection, one, setConnected } from "../Sources/desk/data/api.js";
import { listen } from "../Sources/desk/data/events.js";
import { fetchFile, upload } from "../Sources/desk/data/files.js";
import { elapse, until } from "./support/clock.js";
import { gateway, rawAnswer, refusal, silence, unreachable } from "./support/gateway.js";

const header = (name) => gateway.calls.map((each) => each.headers[name]);
const create = (name) => call("inventory.createPerson", { name });

test("a call is about the desk's room unless it names another", async () => {
  gateway.handlers["inventory.listPeople"] = ({ room }) => ({ room });
  assert.deepEqual(await call("inventory.listPeople", {}), { room: "room" });
  assert.deepEqual(await call("inventory.listPeople", { room: "other" }), { room: "other" });
  assert.deepEqual(header("Gearbus-CSRF"), ["1", "1"]);
});

for (const [name, answer, isRepeat] of [
  ["no connection", unreachable, true],
  ["a timeout", () => refusal("timeout"), true],
  ["an internal error", () => refusal("internal"), true],
  ["a proxy's error page", () => rawAnswer(false, "<h1>Bad gateway</h1>"), true],
  ["a guest network's portal", () => rawAnswer(true, "<h1>Accept the terms</h1>"), true],
  ["a refusal", () => refusal("conflict"), false],
]) {
  test(`after ${name} the same call has ${isRepeat ? "the same key, once" : "a new key"}`, async () => {
    gateway.handlers["inventory.createPerson"] = answer;
    await assert.rejects(create(name));
    gateway.handlers["inventory.createPerson"] = () => ({});
    for (const each of ["Somebody else", name, name]) await create(each);
    const keys = header("Idempotency-Key");
    assert.deepEqual(
      keys.map((key) => keys.indexOf(key)),
      [0, 1, isRepeat ? 0 : 2, 3],
    );
    assert.deepEqual(header("Gearbus-Repeat"), ["0", "0", isRepeat ? "1" : "0", "0"]);
  });
}

test("a refusal has the room's status, message and details", async () => {
  gateway.handlers["inventory.createPerson"] = () => refusal("conflict", "It is closed.", { rule: "hours" });
  await assert.rejects(create("A"), {
    status: "conflict",
    message: "It is closed.",
    details: { rule: "hours" },
    isUnanswered: false,
  });
});

test("a call ends at its deadline, of which the room is told", async () => {
  gateway.handlers["inventory.ping"] = silence;
  const failing = assert.rejects(call("inventory.ping", {}, { timeout: 1234 }), {
    status: "offline",
    isUnanswered: true,
  });
  await elapse(1234);
  await failing;
  assert.deepEqual(header("Gearbus-Timeout-Ms"), ["1234"]);
});

test("an ended sign-in and a change of connection are announced", async () => {
  const heard = [];
  listen(["unauthenticated"], () => heard.push("signed out"));
  listen(["connection"], () => heard.push(connection.isUp));
  gateway.handlers["inventory.createPerson"] = ({ name }) => refusal(name);
  for (const status of ["forbidden", "unauthenticated"]) await assert.rejects(create(status));
  [true, false, false, true].forEach(setConnected);
  assert.deepEqual(heard, ["signed out", false, true]);
});

test("a list is read to its end", async () => {
  gateway.handlers["inventory.listPeople"] = ({ cursor, id }) =>
    id ? { items: [] } : cursor === "second" ? { items: [3], next: null } : { items: [1, 2], next: "second" };
  assert.deepEqual(await all("inventory.listPeople", {}), [1, 2, 3]);
  assert.equal(await one("inventory.listPeople", {}), 1);
  await assert.rejects(one("inventory.listPeople", { id: "gone" }), { status: "not-found" });
});

test("an attachment follows the fields, each behind its length in bytes", async () => {
  gateway.handlers["inventory.addPhoto"] = () => ({});
  await call("inventory.addPhoto", { room: "é" }, { attachment: new Blob(["abc"]) });
  assert.equal(await gateway.calls[0].body.text(), '\0\0\0\x0d{"room":"é"}\0\0\0\x03abc');
  assert.deepEqual(header("Content-Type"), ["application/vnd.gearbus.message"]);
});

test("a file has the name that its reply gives, and a large one is fetched apart", async () => {
  const about = Buffer.from(JSON.stringify({ fileName: "Prêt ???>.pdf" })).toString("base64url");
  gateway.handlers["sharing.agreement"] = () => rawAnswer(true, "small", { "Gearbus-Reply": about });
  gateway.handlers["inventory.export"] = () => ({
    file: "f1",
    fileName: "units.csv",
    contentType: "text/csv",
  });
  gateway.handlers["GET /api/v1/files/inventory/f1"] = () => rawAnswer(true, "large");
  const small = await fetchFile("sharing.agreement", {});
  const large = await fetchFile("inventory.export", {});
  assert.deepEqual([small.name, await small.text()], ["Prêt ???>.pdf", "small"]);
  assert.deepEqual([large.name, large.type, await large.text()], ["units.csv", "text/csv", "large"]);
});

test("an upload's name is escaped", async () => {
  gateway.handlers["PUT /api/v1/files/inventory?name=a%26b.csv"] = () => ({ id: "f1" });
  assert.deepEqual(await upload("inventory", new File(["x"], "a&b.csv")), { id: "f1" });
});

test("a call waits as long as a busy room asks, says so, and is sent again with its key", async () => {
  const busy = { status: "rate-limited", message: "Too many.", details: { retryAfterMs: 3000 } };
  const answers = [rawAnswer(false, JSON.stringify(busy)), { id: "made" }];
  gateway.handlers["inventory.createPerson"] = () => answers.shift();
  let notices = 0;
  listen(["busy"], () => notices++);
  const made = create("Sample Student");
  await until(() => notices === 1);
  assert.equal(gateway.calls.length, 1);
  await elapse(3000);
  assert.deepEqual(await made, { id: "made" });
  assert.equal(new Set(header("Idempotency-Key")).size, 1);
  assert.deepEqual(header("Gearbus-Repeat"), ["0", "1"]);
});

test("a quota, which names no time, is not waited for", async () => {
  gateway.handlers["inventory.createPerson"] = () => refusal("rate-limited");
  await assert.rejects(create("Sample Student"), { status: "rate-limited" });
});
