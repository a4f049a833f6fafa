import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { deliver, onScan } from "../Sources/desk/counter/scanner.js";
import { dispatch } from "./support/browser.js";
import { until } from "./support/clock.js";

let time = 0;

/** Presses keys, so many milliseconds apart. Gives whether the last one was kept from the page. */
function type(keys, { gap = 5, target, ...modifiers } = {}) {
  let isPrevented;
  for (const key of keys) {
    time += gap;
    isPrevented = false;
    const preventDefault = () => (isPrevented = true);
    dispatch("keydown", { key, target, timeStamp: time, preventDefault, stopPropagation() {}, ...modifiers });
    if (target && key.length === 1 && !isPrevented) target.value += key;
  }
  return isPrevented;
}
const scan = (code, options) => type([...code, "Enter"], options);
const field = (value, kind = "input") =>
  Object.assign(new Element(), {
    value,
    matches: (selector) => selector.startsWith("input") || selector.includes(kind),
  });

/** The codes that a page gets while something is typed. */
async function codesFrom(typing) {
  const page = new AbortController();
  const codes = [];
  onScan((code) => codes.push(code), page.signal);
  await typing();
  deliver("end");
  await until(() => codes.includes("end"));
  page.abort();
  return codes.slice(0, -1);
}

test("outside a field, whatever is typed before Enter is a code", async () => {
  const codes = await codesFrom(() => {
    scan("CAM 1");
    type(["Shift", "S", "Shift", "1", "Enter"], { gap: 700 });
  });
  assert.deepEqual(codes, ["CAM 1", "S1"]);
});

test("a long pause, another key or a shortcut is no part of a code", async () => {
  const codes = await codesFrom(() => {
    type("XX");
    time += 2000;
    scan("A1");
    type(["X", "Escape"]);
    type("c", { ctrlKey: true });
    scan("B1");
  });
  assert.deepEqual(codes, ["A1", "B1"]);
});

test("Tab ends a code only at a scanner's speed", async () => {
  const codes = await codesFrom(() => {
    assert.equal(type([..."SLOW", "Tab"], { gap: 100 }), false);
    assert.equal(type([..."FAST", "Tab"]), true);
  });
  assert.deepEqual(codes, ["FAST"]);
});

test("in a field a scan is taken out again, and typing is left alone", async () => {
  const target = field("half a wor");
  const codes = await codesFrom(() => {
    assert.equal(scan("CAM-1", { target }), true);
    assert.equal(scan("d or two", { target, gap: 100 }), false);
  });
  assert.deepEqual([codes, target.value], [["CAM-1"], "half a word or two"]);
});

test("a password, however fast, and a field for scans keep what they get", async () => {
  const targets = [field("", "[type=password]"), field("", ".takes-scans")];
  const codes = await codesFrom(() => targets.forEach((target) => scan("secret", { target })));
  assert.deepEqual([codes, targets.map(({ value }) => value)], [[], ["secret", "secret"]]);
});

test("a code waits for the one before it, and goes to whoever has asked last by then", async () => {
  const later = [];
  const dialog = new AbortController();
  const codes = await codesFrom(async () => {
    onScan(async (code) => {
      await new Promise(setImmediate);
      later.push(code);
      dialog.abort();
    }, dialog.signal);
    scan("A1");
    scan("B1");
  });
  assert.deepEqual([later, codes], [["A1"], ["B1"]]);
});

test("an open dialog keeps codes from the page behind it", async (context) => {
  const codes = await codesFrom(() => {
    const open = context.mock.method(document, "querySelectorAll", () => [{ contains: () => false }]);
    const behind = new AbortController();
    onScan(assert.fail, behind.signal, new Element());
    assert.equal(scan("A1"), false);
    behind.abort();
    open.mock.restore();
  });
  assert.deepEqual(codes, []);
});
