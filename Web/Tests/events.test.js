import assert from "node:assert/strict";
import { test } from "node:test";
import { announce, listen } from "../Sources/desk/data/events.js";

test("a listener hears an announcement once, and none after its signal, even in the middle of one", () => {
  const heard = [];
  const page = new AbortController();
  listen(["room"], () => page.abort());
  listen(["model", "unit", "room"], () => heard.push("first"), page.signal);
  announce("person");
  announce("model", "unit");
  announce("room");
  listen(["model"], () => heard.push("late"), page.signal);
  announce("model");
  assert.deepEqual(heard, ["first"]);
});
