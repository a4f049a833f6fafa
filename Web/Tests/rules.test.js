// Worked examples. BrowserVectorTests compares the same rules with the inventory's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { amend, handOver, takeBack, walkUp, withPacked } from "../Sources/desk/rules.js";
import { booking, line, model, piece, sampleRoom, stages, unit } from "./support/samples.js";

const camera = model("camera", {
  dayRate: 1000,
  weekRate: 4000,
  deposit: 5000,
  classRates: [{ priceClass: "Guest", price: 99 }],
});
const cable = model("cable", { kind: "counted", dayRate: 10 });
const kit = model("kit", {
  kind: "kit",
  dayRate: 1500,
  contents: [
    { model: "camera", quantity: 1 },
    { model: "cable", quantity: 3 },
  ],
});
const [first, second, third] = ["C1", "C2", "C3"].map((tag) => unit(tag, "camera"));

const facts = ({ at = "2031-03-01T12:00:30-06:00", priceClass, ...room } = {}) => ({
  room: sampleRoom(room),
  models: new Map([camera, cable, kit].map((each) => [each.id, each])),
  units: new Map(),
  at: Date.parse(at),
  priceClass,
  isStaff: true,
});
const figures = ({ subtotal, discount, tax, total, deposit }) => [subtotal, discount, tax, total, deposit];

test("a loan costs the cheapest mix of weeks and started days", () => {
  const totals = ["01T12:01", "02T12:00", "02T12:01", "06T12:00", "10T12:00", "14T12:00"].map(
    (due) => walkUp(`2031-03-${due}`, [first], [], facts()).booking.total,
  );
  assert.deepEqual(totals, [1000, 1000, 2000, 4000, 6000, 8000]);
});

test("a clock change adds no day, and the end is given with the offset that it has then", () => {
  const loan = walkUp("2031-11-02T12:00", [first], [], facts({ at: "2031-11-01T12:00:00-05:00" })).booking;
  assert.deepEqual([loan.chargedDays, loan.to], [1, "2031-11-02T18:00:00.000Z"]);
});

test("a price class has its own rates, and a loan without an end pays only what is charged once", () => {
  assert.equal(walkUp(null, [first], [], facts()).booking.total, 0);
  assert.equal(walkUp(null, [first], [], facts({ priceClass: "Guest" })).booking.total, 99);
});

test("tax rounds a half up, and the deposit stops at the room's cap", () => {
  const loan = walkUp(
    "2031-03-02T12:00",
    [first, second],
    [],
    facts({ taxPercent: 8.875, depositCap: 7000 }),
  );
  assert.deepEqual(figures(loan.booking), [2000, 0, 178, 2178, 7000]);
});

test("a kit's price covers its parts, and counts come on top of those in it", () => {
  const units = [first, unit("K1", "kit")];
  const { lines, total } = walkUp(
    "2031-03-02T12:00",
    units,
    [{ model: "cable", quantity: 2 }],
    facts(),
  ).booking;
  assert.deepEqual(
    lines.map(({ quantity, name, amount }) => `${quantity} ${name} ${amount}`),
    ["1 kit 1500", "1 camera 0", "3 cable 0", "2 cable 20"],
  );
  assert.equal(total, 1520);
});

test("a case brings the units in it that can be lent, each once", () => {
  const kitCase = unit("K1", "kit");
  const packed = [third, { ...second, condition: "broken" }, first, unit("c0", "camera")];
  const going = withPacked([third, kitCase], (id) => (id === kitCase.id ? packed : []));
  assert.deepEqual(
    going.map(({ tag }) => tag),
    ["C3", "K1", "c0", "C1"],
  );
});

test("a line grows at its kept rate, loses a price that staff set, and the discount grows with it", () => {
  const before = booking([line("camera", [piece(1)], { terms: { dayRate: 700, amount: 1 } })], {
    taxPercent: 10,
    terms: { discountPercent: 25, discount: 100, deposit: 42 },
  });
  const after = amend(before, [first, second], {}, facts());
  assert.deepEqual(figures(after.booking), [2800, 800, 200, 2200, 42]);
  assert.deepEqual([...after.added], [["camera", 1]]);
});

test("a booking that has a place for everything is left as it is", () => {
  const before = booking([line("camera", [piece(2)])], { total: 123 });
  assert.equal(amend(before, [first], {}, facts()).booking, before);
});

test("a booking that was kept without its terms keeps its amounts, and grows at today's rates", () => {
  const before = booking(
    [line("cable", [piece(1)], { kind: "counted", amount: 77 }), line("camera", [piece(1)], { amount: 5 })],
    { discount: 50 },
  );
  for (const record of [before, ...before.lines]) delete record.terms;
  const after = amend(before, [first, second], {}, facts({ depositCap: 6000 })).booking;
  assert.deepEqual(figures(after), [4077, 50, 0, 4027, 6000]);
  assert.deepEqual(stages(handOver(after, [first], [], facts())), [["1 held"], ["1 held", "C1 out"]]);
});

test("a unit takes its own pin, then an open place, and only then another's pin", () => {
  const before = booking([line("camera", [piece("C1"), piece("C9"), piece(1)])]);
  assert.deepEqual(stages(handOver(before, [second], null, facts())), [["C1 held", "C2 out", "C9 held"]]);
  assert.deepEqual(stages(handOver(before, [second, third, first], null, facts())), [
    ["C1 out", "C2 out", "C3 out"],
  ]);
});

test("counted gear goes out whole, or as it is counted with what is prepped first", () => {
  const before = booking([line("cable", [piece(3), piece(2, "prepped")], { kind: "counted" })]);
  assert.deepEqual(stages(handOver(before, [], null, facts())), [["2 out", "3 out"]]);
  assert.deepEqual(stages(handOver(before, [], [{ model: "cable", quantity: 2 }], facts())), [
    ["2 out", "3 held"],
  ]);
  assert.deepEqual(stages(handOver(before, [], [{ model: "cable", quantity: 3 }], facts())), [
    ["1 out", "2 held", "2 out"],
  ]);
});

test("a loan of consumables is over at once, with the free text that went along", () => {
  const before = booking([
    line("tape", [piece(2)], { kind: "consumable" }),
    line(null, [piece(1)], { kind: null, terms: { pooled: false } }),
  ]);
  const after = handOver(before, [], null, facts());
  assert.deepEqual([after.status, stages(after)], ["returned", [["2 used"], ["1 used"]]]);
});

test("a kit without cases goes with its first part, and is back with its last", () => {
  const before = booking([
    line("kit", [piece(1)], { kind: "kit", terms: { pooled: false } }),
    line("camera", [piece(2)], { partOf: 1 }),
  ]);
  assert.deepEqual(stages(handOver(before, [], [], facts()))[0], ["1 held"]);
  const out = handOver(before, [first, second], null, facts());
  assert.deepEqual(stages(takeBack(out, [first], null, facts()))[0], ["1 out"]);
  assert.deepEqual(stages(takeBack(out, [first, second], null, facts()))[0], ["1 in"]);
});

test("counted gear comes back with the last unit, unless it is counted", () => {
  const before = booking([
    line("camera", [piece("C1", "out"), piece("C2", "out")]),
    line("cable", [piece(3, "out")], { kind: "counted" }),
  ]);
  assert.deepEqual(stages(takeBack(before, [first], null, facts()))[1], ["3 out"]);
  assert.equal(takeBack(before, [first, second], null, facts()).status, "returned");
  assert.deepEqual(stages(takeBack(before, [first, second], [{ model: "cable", quantity: 1 }], facts()))[1], [
    "1 in",
    "2 out",
  ]);
});

test("after the grace each started day is charged, and what was never collected is released", () => {
  const before = booking([line("camera", [piece("C1", "out"), piece(1)], { terms: { lateFee: 300 } })], {
    balance: 5,
  });
  const backAt = (time) => {
    const { status, balance } = takeBack(
      before,
      [first],
      null,
      facts({ at: `2031-03-${time}-06:00`, graceMinutes: 60 }),
    );
    return `${status} ${balance}`;
  };
  assert.deepEqual(["03T11:59:00", "03T13:00:00", "03T13:00:01", "04T12:00:01"].map(backAt), [
    "confirmed 5",
    "returned 5",
    "returned 305",
    "returned 605",
  ]);
});
