import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { readFileSync } from "node:fs";
import { connection } from "../Sources/desk/data/api.js";
import { copy } from "../Sources/desk/data/copy.js";
import { announce } from "../Sources/desk/data/events.js";
import { holderOf, openBookings } from "../Sources/desk/data/open-bookings.js";
import {
  discard,
  followSettlements,
  loadOutbox,
  makeStep,
  retry,
  sendOutbox,
  settle,
  steps,
  submit,
  unsentCount,
  unsettledSteps,
  waitingSteps,
} from "../Sources/desk/data/outbox.js";
import { session } from "../Sources/desk/data/session.js";
import { elapse, until } from "./support/clock.js";
import { fillCopy } from "./support/desk.js";
import { gateway, refusal, unreachable } from "./support/gateway.js";
import { disk } from "./support/indexed-db.js";
import { booking, sampleAccount, stages } from "./support/samples.js";

const step = (tag, shown) =>
  makeStep({ operation: "inventory.walkUp", fields: { tags: [tag] }, units: [], summary: tag }, shown);
const answer = (handler) => (gateway.handlers["inventory.walkUp"] = handler);
const sentTags = () => gateway.calls.map(({ fields }) => fields.tags[0]);

async function queue(...queued) {
  connection.isUp = false;
  for (const each of queued) assert.equal(await submit(each), null);
  connection.isUp = true;
}

test("a step is on disk before it is sent, and its booking is then in the copy", async () => {
  answer(() => booking([], { notes: `${disk.outbox.size} on disk` }));
  const result = await submit(step("A"));
  assert.equal(result.bookings[0].notes, "1 on disk");
  assert.deepEqual([disk.outbox.size, steps, copy.booking.has("booking")], [0, [], true]);
  assert.equal(gateway.calls[0].fields.occasion.at, undefined);
});

test("steps that waited go in order, each with its own time and author", async () => {
  await queue(step("A"), step("B"), step("C"));
  session.account = { ...sampleAccount("desk"), username: "next" };
  answer(() => booking([]));
  await Promise.all([sendOutbox(), sendOutbox()]);
  assert.deepEqual(sentTags(), ["A", "B", "C"]);
  const { at, author } = gateway.calls[2].fields.occasion;
  assert.deepEqual([at, author.username], ["2031-03-01T18:00:00.000Z", "worker"]);
});

test("a step whose answer is lost stays, and goes again under the same id", async () => {
  answer(unreachable);
  assert.equal(await submit(step("A")), null);
  await until(() => !connection.isUp);
  answer(() => booking([]));
  connection.isUp = true;
  announce("minute");
  await until(() => steps.length === 0);
  const [first, second] = gateway.calls.map(({ fields }) => fields.occasion.id);
  assert.equal(second, first);
});

test("a refusal that the worker waits for is thrown, and leaves nothing", async () => {
  answer(() => refusal("conflict", "A is out."));
  await assert.rejects(submit(step("A")), { message: "A is out." });
  assert.deepEqual([disk.outbox.size, steps], [0, []]);
});

test("a worker waits four seconds, and a later refusal is kept for staff", async () => {
  let refuse;
  answer(() => new Promise((resolve) => (refuse = resolve)));
  const waiting = submit(step("A"));
  await elapse(4000);
  assert.equal(await waiting, null);
  assert.equal(await submit(step("B")), null);
  answer(({ tags }) => (tags[0] === "A" ? refusal("conflict", "A is out.") : booking([])));
  refuse(refusal("conflict", "A is out."));
  await until(() => waitingSteps().length === 0);
  assert.deepEqual(
    unsettledSteps().map(({ problem }) => problem.message),
    ["A is out."],
  );
  // Only a step with a time of its own goes into the room's inbox.
  assert.deepEqual(sentTags(), ["A", "A", "B"]);
  assert.deepEqual(
    gateway.calls.map(({ fields }) => "at" in fields.occasion),
    [false, true, true],
  );
});

test("a booking must be as its borrower saw it, unless the step has waited", async () => {
  answer(() => booking([]));
  await submit({ ...step("A"), version: 3 });
  await queue({ ...step("B"), version: 3 });
  await sendOutbox();
  assert.deepEqual(
    gateway.calls.map(({ fields }) => fields.version),
    [3, undefined],
  );
});

test("a count for a loan that waits is sent for the booking that the loan becomes", async () => {
  const count = makeStep({ operation: "inventory.checkIn", fields: { booking: "queued_1" }, units: [] });
  await queue({ ...step("A"), loan: booking([], { id: "queued_1" }) }, count);
  answer(() => booking([]));
  gateway.handlers["inventory.checkIn"] = () => booking([]);
  await sendOutbox();
  assert.equal(gateway.calls[1].fields.booking, "booking");
});

test("a device learns what staff did elsewhere about its refused steps", async () => {
  await queue(step("taken"), step("settled"), step("waiting"));
  answer(() => refusal("conflict"));
  await sendOutbox();
  const settled = { at: "2031-03-01T13:00:00-06:00", by: "keeper" };
  const problems = [{ isTaken: true, settled }, { settled, note: "By hand" }, {}];
  const ids = steps.map(({ occasion }) => occasion.id);
  gateway.handlers["inventory.listStepProblems"] = ({ id }) => ({ items: [problems[ids.indexOf(id)]] });
  await followSettlements();
  assert.deepEqual(
    steps.map((each) => [each.summary, each.settled?.note]),
    [
      ["settled", "By hand"],
      ["waiting", undefined],
    ],
  );
});

test("a refused step can be sent again with an override", async () => {
  await queue(step("A"));
  answer(({ override }) =>
    override === "Night shoot" ? booking([]) : refusal("conflict", "Closed.", { rule: "hours" }),
  );
  await sendOutbox();
  assert.deepEqual(
    [...disk.outbox.values()].map(({ problem }) => problem),
    [{ message: "Closed.", rule: "hours" }],
  );
  await retry(steps[0], "Night shoot");
  assert.equal(disk.outbox.size, 0);
});

test("a total other than the one signed for is kept until it is settled and discarded", async () => {
  answer(() => booking([], { total: 5000 }));
  await submit(step("A", { total: 5000 }));
  await submit(step("B", { total: 2000 }));
  assert.deepEqual(
    steps.map(({ problem }) => problem),
    [{ message: "It was signed for US$20.00, and the booking's total is US$50.00.", booking: "booking" }],
  );
  await discard(steps[0]);
  assert.equal(unsentCount(), 1);
  gateway.handlers["inventory.settleStep"] = () => ({});
  await settle(steps[0], "Kept the price");
  assert.equal(gateway.calls.pop().fields.id, steps[0].occasion.id);
  assert.deepEqual([unsentCount(), unsettledSteps(), steps[0].settled.by], [0, [], "worker"]);
  await discard(steps[0]);
  assert.equal(disk.outbox.size, 0);
});

for (const status of ["rate-limited", "unauthenticated"]) {
  test(`a step that is ${status} is not refused, and is tried again after a pause`, async () => {
    answer(() => refusal(status));
    assert.equal(await submit(step("A")), null);
    answer(() => booking([]));
    await elapse(3000);
    await until(() => steps.length === 0);
    assert.deepEqual([sentTags(), connection.isUp], [["A", "A"], true]);
  });
}

test("a member's sign-in sends nothing", async () => {
  await queue(step("A"));
  session.account = sampleAccount("member");
  await sendOutbox();
  assert.deepEqual([sentTags(), waitingSteps().length], [[], 1]);
});

test("a step that cannot be stored goes now or fails", async () => {
  disk.isFull = true;
  answer(unreachable);
  await assert.rejects(submit(step("A")), { status: "offline" });
  answer(() => booking([]));
  assert.equal((await submit(step("B"))).bookings.length, 1);
  assert.deepEqual(steps, []);
});

test("the copy and the steps that release 1.0.0 stored are shown, and sent as they were made", async () => {
  const stored = JSON.parse(readFileSync(new URL("support/stored-by-1.0.0.json", import.meta.url)));
  for (const [kind, items] of Object.entries(stored.copy)) fillCopy(kind, ...items);
  for (const each of stored.outbox) disk.outbox.set(each.order, each);
  await loadOutbox();
  assert.deepEqual(openBookings().map(stages), [[["C1 out", "C2 out"]], [["K1 out"], ["C3 in"], ["3 out"]]]);
  assert.equal(holderOf({ id: "id-K1" }).personName, "Sample Borrower A");
  for (const { operation } of stored.outbox)
    gateway.handlers[operation] = ({ occasion }) => booking([], { total: occasion.total });
  await sendOutbox();
  assert.deepEqual(
    gateway.calls.map(({ name, fields }) => [name, fields]),
    stored.outbox.map(({ operation, fields, occasion }) => [
      operation,
      { room: "room", ...fields, occasion },
    ]),
  );
  assert.deepEqual(steps, []);
});
