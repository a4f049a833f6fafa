import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { holdsBack, isDrawn } from "../Sources/desk/values/draws.js";
import { lastValid, rulesAbout } from "../Sources/desk/values/gear-rules.js";
import { hasWords } from "../Sources/desk/values/text.js";

const camera = { id: "camera", category: "Cameras", contents: [] };
const cable = { id: "cable", category: null, contents: [] };
const kit = { id: "kit", category: "Kits", contents: [{ model: "camera" }, { model: "unseen" }] };
const models = new Map([camera, cable, kit].map((model) => [model.id, model]));

test("a model shows the rules for itself, its category and its parts", () => {
  const rules = [
    { id: 1, model: "camera" },
    { id: 2, category: "cameras" },
    { id: 3, category: "Kits" },
    { id: 4, model: "unseen" },
  ];
  assert.deepEqual(
    [camera, cable, kit].map((model) => rulesAbout(model, rules, models).map((rule) => rule.id)),
    [[1, 2], [], [1, 2, 3, 4]],
  );
});

test("a training that lapses at midnight reads as the day before", () => {
  assert.match(lastValid("2099-01-01T00:00:00-06:00"), /31 Dec 2098$/);
  assert.match(lastValid("2099-01-01T09:30:00-06:00"), /1 Jan 2099, 0?9:30$/);
});

test("a draw is named only for a period that it overlaps, until it is decided or has begun", () => {
  const draw = { status: "open", from: "2099-05-05T09:00:00-05:00", to: "2099-05-12T17:00:00-05:00" };
  const inside = { from: "2099-05-04T10:00", to: "2099-05-05T10:00" };
  assert.ok(holdsBack(draw, inside));
  assert.ok(!holdsBack(draw, { ...inside, to: "2099-05-05T09:00" }));
  assert.ok(!holdsBack({ ...draw, status: "confirmed" }, inside));
  assert.ok(!holdsBack({ ...draw, from: "2001-05-05T09:00:00-05:00" }, inside));
});

test("a kit is drawn with its parts", () => {
  assert.deepEqual(
    [camera, cable, kit].map((model) => isDrawn({ models: ["camera"] }, model)),
    [true, false, true],
  );
});

test("a search needs every word, in any order and without accents", () => {
  assert.deepEqual(
    ["", "camera zoe", "zoe lens"].map((search) => hasWords("Zoë, Cinema camera", search)),
    [true, true, false],
  );
});
