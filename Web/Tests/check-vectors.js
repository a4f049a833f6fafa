// Compares the desk's rules with the vectors that Tests/Inventory/BrowserVectorTests.swift sends to
// standard input. It also fails if no vector shows one of the cases below.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { amend, breaches, checkOut, handOver, takeBack, walkUp, withPacked } from "../Sources/desk/rules.js";

const piecesOf = (booking) => booking?.lines.flatMap((line) => line.pieces) ?? [];
const tagsAt = (booking, stage) =>
  piecesOf(booking).flatMap((piece) => (piece.stage === stage && piece.tag) || []);
const size = (booking) => booking.lines.reduce((sum, line) => sum + line.quantity, 0);
const hasGrown = ({ before, after }) => before && size(after) > size(before);
/** Whether a line passes a test, given as it was before the step and as it is after. */
const anyLine = ({ before, after }, test) =>
  before?.lines.some((old) =>
    after.lines.some((line) => line.id === old.id && line.model === old.model && test(old, line)),
  );
const has = (line, stage) => line.pieces.some((piece) => piece.stage === stage);
const isLooseKit = (line) => line.kind === "kit" && !line.terms.pooled;

const CASES = {
  "a walk-up with a kit's case": ({ before, after }) => !before && after.lines.some((line) => line.partOf),
  "a walk-up without an end": ({ before, after }) => !before && !after.to,
  "a walk-up of weeks": ({ before, after }) => !before && after.chargedDays > 7,
  "a price class": ({ before, after, person, models }) =>
    !before &&
    person.priceClass &&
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
    !each.person.priceClass &&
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
  "a late fee under a cap": ({ before, after, room }) =>
    before && after.fees > before.fees && (room.lateFeeCap || room.lateFeeCapPercent),
  "a late return over closed days": ({ before, after, room }) =>
    before && after.fees > before.fees && room.lateFeeSkipsClosedDays && room.openingHours.length > 0,
  "an extra on a loan that was extended after a part came back": (each) =>
    hasGrown(each) && piecesOf(each.after).some((piece) => piece.chargedDays),
  "a unit instead of another model": ({ substitutes }) => substitutes,
  "a count that stands when the last unit is back": ({ operation, after, stock }) =>
    operation === "checkIn" &&
    !stock &&
    tagsAt(after, "out").length === 0 &&
    piecesOf(after).some((piece) => piece.tally === "short"),
  "a count that corrects an assumed return": ({ before, after }) =>
    before?.status === "returned" && after.status === "out",
};
/** The room's rules that some preview has to name. */
const RULES = [
  ...["access", "balance", "longest-loan", "opening-hours", "pieces-per-person"],
  ...["most-at-once", "hours-per-week", "training"],
];

const byId = (items) => new Map(items.map((item) => [item.id, item]));

/** What the desk shows before the step, and the booking as it has it while the step waits. */
function workedOut(vector) {
  const { operation, at, person, isStaff, room, models, units, before, due, tags, stock, substitutes } =
    vector;
  const facts = {
    room,
    at,
    priceClass: person.priceClass,
    isStaff,
    models: byId(models),
    units: byId(units),
  };
  const scanned = tags.map((tag) => units.find((unit) => unit.tag === tag));
  if (operation === "checkIn") return { after: takeBack(before, scanned, stock, facts) };
  const out = tagsAt(before, "out");
  const going = withPacked(scanned, (id) =>
    units.filter((unit) => unit.packedIn === id && !out.includes(unit.tag)),
  );
  const { booking: quote } = before
    ? amend(before, going, { counts: stock ?? [], substitutes }, facts)
    : walkUp(due, going, stock, facts);
  const after = before
    ? checkOut(before, going, { stock, add: true, substitutes }, facts)
    : handOver(quote, going, null, facts);
  const found = breaches(quote, before ?? undefined, { ...vector, money: String }, facts);
  return { quote, after, rules: found.map(({ rule }) => rule) };
}

const rulesIn = (preview) => preview?.problems.flatMap(({ rule }) => rule ?? []) ?? [];
const unique = (names) => [...new Set(names)].sort();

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
        .flatMap(({ tag, stage, pinned, tally, quantity }) =>
          Array(quantity).fill(`${tag ?? "any"} ${stage}${pinned ? " pinned" : ""} ${tally ?? ""}`),
        )
        .sort(),
    })),
  };
}

const vectors = JSON.parse(readFileSync(0, "utf8"));
for (const vector of vectors) {
  const given = JSON.stringify(vector);
  try {
    const { quote, after, rules } = workedOut(vector);
    const { preview } = vector;
    if (vector.after) assert.deepEqual(comparable(after), comparable(vector.after));
    if (preview?.quote && preview.problems.every(({ rule }) => rule)) {
      assert.deepEqual(unique(rules), unique(rulesIn(preview)));
      assert.deepEqual([quote.total, quote.deposit], [preview.total, preview.deposit]);
    }
    assert.ok(JSON.stringify(vector) === given, "The rules changed an argument.");
  } catch (error) {
    const { seed, operation, before, tags, stock, substitutes } = vector;
    console.error(`Seed ${seed}, booking ${before?.number}, ${operation}:`, tags, stock, substitutes);
    throw error;
  }
}
assert.deepEqual(
  [
    ...Object.keys(CASES).filter((name) => !vectors.some((each) => each.after && CASES[name](each))),
    ...RULES.filter((rule) => !vectors.some(({ preview }) => rulesIn(preview).includes(rule))),
  ],
  [],
);
console.log(`${vectors.length} vectors agree.`);
