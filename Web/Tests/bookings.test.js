import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cartContents,
  cartLines,
  emptyCart,
  setCount,
  setPeriod,
} from "../Sources/desk/pages/borrowing/cart-contents.js";
import { session } from "../Sources/desk/data/session.js";
import { gearOf, goesOutToday, isOverdue, requestedLines, titleOf } from "../Sources/desk/values/bookings.js";
import { advance } from "./support/clock.js";
import { booking, line, piece } from "./support/samples.js";

test("a loan is overdue from its end on, and never without one", () => {
  const loans = [{ status: "out" }, { status: "out", to: null }, {}].map((fields) => booking([], fields));
  advance(48 * 3600000 - 1);
  assert.deepEqual(loans.map(isOverdue), [false, false, false]);
  advance(1);
  assert.deepEqual(loans.map(isOverdue), [true, false, false]);
});

test("what goes out today is confirmed gear that waits, in a period that touches today", () => {
  const waiting = [line("camera", [piece(1)])];
  const cases = [
    [true, booking(waiting, { from: "2031-03-01T23:00:00-06:00" })],
    [true, booking(waiting, { status: "out", to: null })],
    [false, booking(waiting, { from: "2031-03-02T00:00:00-06:00" })],
    [false, booking(waiting, { from: "2031-02-27T10:00:00-06:00", to: "2031-02-28T23:00:00-06:00" })],
    [false, booking(waiting, { status: "requested" })],
    [false, booking([line("studio", [piece(1)], { kind: "space" })])],
  ];
  assert.deepEqual(
    cases.map(([, each]) => goesOutToday(each)),
    cases.map(([expected]) => expected),
  );
});

test("a booking is described and asked for again without its kits' parts, and with its pins", () => {
  const kits = booking([
    line("kit", [piece("K1"), piece("K2", "out")], { kind: "kit" }),
    line("camera", [piece(2)], { partOf: 1 }),
    line(null, [piece(1)], { name: "Cleaning" }),
  ]);
  assert.deepEqual(
    [gearOf(kits), titleOf(kits), titleOf({ number: 0 })],
    ["2 × kit, Cleaning", "Booking 1", "Loan, not sent yet"],
  );
  assert.deepEqual(requestedLines(kits), [
    { model: "kit", quantity: 2, tags: ["K1"] },
    { text: "Cleaning", quantity: 1 },
  ]);
});

test("a cart starts tomorrow morning, and belongs to the account that filled it", () => {
  assert.deepEqual([cartContents().from, cartContents().to], ["2031-03-02T10:00", "2031-03-03T10:00"]);
  setCount("camera", 2);
  setCount("lens", 0);
  setPeriod({ from: "2031-04-01T09:00", to: "2031-04-02T09:00" });
  assert.deepEqual(
    [cartLines(), cartContents().from],
    [[{ model: "camera", quantity: 2 }], "2031-04-01T09:00"],
  );
  session.account.id = "other";
  assert.deepEqual(cartLines(), []);
  setCount("lens", 1);
  emptyCart();
  assert.deepEqual(cartLines(), []);
});
