// Compares the desk's rules with the vectors that Tests/Inventory/BrowserVectorTests.swift sends to
// standard input. It also fails if no vector shows one of the cases below.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { checkOut, handOver, takeBack, walkUp, withPacked } from "../Sources/desk/rules.js";

const piecesOf = (booking) => booking?.lines.flatMap((line) => line.pieces) ?? [];
const tagsAt = (booking, stage) =>
  piecesOf(booking).flatMap((piece) => (piece.stage === stage && piece.tag) || []);
const size = (booking) => booking.lines.reduce((sum, line) => sum + line.quantity, 0);
const hasGrown = ({ before, after }) => before && size(after) > size(before);
/** Whether a line passes a test, given as it was before the step and as it is after. */
const anyLine = ({ before, after }, test) =>
  before?.lines.some((line, index) => test(line, after.lines[index]));
const has = (line, stage) => line.pieces.some((piece) => piece.stage === stage);
const isLooseKit = (line) => line.kind === "kit" && !line.terms.pooled;

const CASES = {
  "a walk-up with a kit's case": ({ before, after }) => !before && after.lines.some((line) => line.partOf),
  "a walk-up without an end": ({ before, after }) => !before && !after.to,
  "a walk-up of weeks": ({ before, after }) => !before && after.chargedDays > 7,
  "a price class": ({ before, after, priceClass, models }) =>
    !before &&
    priceClass &&
    models.some(({ id, classRates }) => classRates[0] && id === after.lines[0].model),
  "a percent discount": (each) => hasGrown(each) && each.after.terms.discountPercent,
  "an amount discount": (each) => hasGrown(each) && each.after.terms.discount,
  "a discount of everything": (each) => hasGrown(each) && each.after.discount > 0 && each.after.total === 0,
  "tax that the room has changed since": (each) =>
    hasGrown(each) && each.after.tax > 0 && each.after.taxPercent !== each.room.taxPercent,
  "a capped deposit": (each) => hasGrown(each) && each.after.deposit === each.after.terms.depositCap,
  "a deposit that staff set": (each) => hasGrown(each) && each.after.terms.deposit,
  "a line's price that staff set, kept": (each) =>
    hasGrown(each) && anyLine(each, (_, line) => line.terms.amount),
  "a line's price that staff set, dropped": (each) =>
    anyLine(each, (old, line) => old.terms.amount && !line.terms.amount),
  "a price that staff set, dropped as a desk worker adds to another line": (each) =>
    !each.isStaff &&
    anyLine(each, (old, line) => old.terms.amount && !line.terms.amount && old.quantity === line.quantity),
  "a line that grows at its kept rate": (each) =>
    !each.priceClass &&
    anyLine(
      each,
      (old, { quantity, partOf, model, terms }) =>
        quantity > old.quantity &&
        !partOf &&
        terms.dayRate !== each.models.find(({ id }) => id === model).dayRate,
    ),
  "a kit added to a booking": ({ before, after }) =>
    before && after.lines.slice(before.lines.length).some((line) => line.partOf),
  "a kit without cases going out": (each) =>
    anyLine(each, (old, line) => isLooseKit(line) && !has(old, "out") && has(line, "out")),
  "a kit without cases coming back": (each) =>
    anyLine(each, (old, line) => isLooseKit(line) && !has(old, "in") && has(line, "in")),
  "a substitute for a pinned unit": ({ before, after }) =>
    tagsAt(before, "held").some((tag) => !piecesOf(after).some((piece) => piece.tag === tag)),
  "prepped gear": ({ before, after }) => tagsAt(before, "prepped").length > tagsAt(after, "prepped").length,
  "a part of the counted gear going out": (each) =>
    anyLine(
      each,
      (old, line) => line.kind === "counted" && !has(old, "out") && has(line, "out") && has(line, "held"),
    ),
  "a part of the counted gear coming back": (each) =>
    each.operation === "checkIn" &&
    anyLine(each, (_, line) => line.kind === "counted" && has(line, "in") && has(line, "out")),
  "a consumable": (each) => anyLine(each, (old, line) => !has(old, "used") && has(line, "used")),
  "a return of some units": ({ operation, after }) =>
    operation === "checkIn" && tagsAt(after, "out").length > 0,
  "a return of the last unit": ({ after }) => after.status === "returned",
  "a late fee": ({ before, after }) => before && after.fees > before.fees,
};

/** The booking as the desk has it while the step waits. */
function workedOut({ operation, at, priceClass, isStaff, room, models, units, before, due, tags, stock }) {
  const facts = { room, at, priceClass, isStaff, models: new Map(models.map((model) => [model.id, model])) };
  const scanned = tags.map((tag) => units.find((unit) => unit.tag === tag));
  if (operation === "checkIn") return takeBack(before, scanned, stock, facts);
  const out = tagsAt(before, "out");
  const going = withPacked(scanned, (id) =>
    units.filter((unit) => unit.packedIn === id && !out.includes(unit.tag)),
  );
  return operation === "walkUp"
    ? handOver(walkUp(due, going, stock, facts).booking, going, null, facts)
    : checkOut(before, going, { stock, add: true }, facts);
}

/** Without what only the room knows, such as ids and stamps, and however a quantity is split into pieces. */
function comparable(booking) {
  const figures = [
    "chargedDays",
    "subtotal",
    "discount",
    "taxPercent",
    "tax",
    "total",
    "deposit",
    "fees",
    "balance",
  ];
  return {
    ...Object.fromEntries(["status", "currency", ...figures].map((name) => [name, booking[name]])),
    period: [Date.parse(booking.from), booking.to && Date.parse(booking.to)],
    lines: booking.lines.map(({ name, kind, partOf, quantity, amount, terms, pieces }) => ({
      name,
      kind,
      quantity,
      amount,
      kit: booking.lines.findIndex((line) => line.id === partOf),
      terms: Object.fromEntries(Object.entries(terms).filter(([, value]) => (value ?? null) !== null)),
      pieces: pieces
        .flatMap(({ tag, stage, pinned, quantity }) =>
          Array(quantity).fill(`${tag ?? "any"} ${stage}${pinned ? " pinned" : ""}`),
        )
        .sort(),
    })),
  };
}

const vectors = JSON.parse(readFileSync(0, "utf8"));
for (const vector of vectors) {
  const given = JSON.stringify(vector);
  try {
    assert.deepEqual(comparable(workedOut(vector)), comparable(vector.after));
    assert.ok(JSON.stringify(vector) === given, "The rules changed an argument.");
  } catch (error) {
    const { seed, operation, after, tags, stock } = vector;
    console.error(`Seed ${seed}, booking ${after.number}, ${operation}:`, tags, stock);
    throw error;
  }
}
assert.deepEqual(
  Object.keys(CASES).filter((name) => !vectors.some(CASES[name])),
  [],
);
console.log(`${vectors.length} vectors agree.`);
