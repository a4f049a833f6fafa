import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { room } from "../Sources/desk/data/session.js";
import { money } from "../Sources/desk/values/money.js";

test("an amount has its currency's decimals, and the room's currency unless it names one", () => {
  const digits = (text) => text.replace(/[^\d.,-]/g, "");
  assert.deepEqual(
    ["USD", "JPY", "KWD", "IQD"].map((currency) => digits(money(123456, currency))),
    ["1,234.56", "123,456", "123.456", "123.456"],
  );
  room().currency = "EUR";
  assert.equal(money(-5), "-€0.05");
});

test("nothing to pay is an amount, and no amount is no text", () => {
  assert.deepEqual(
    [0, null, undefined].map((amount) => money(amount)),
    ["US$0.00", "", ""],
  );
});
