import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { activeOffer, lastOffer, setActiveOffer } from "../Sources/desk/counter/active-offer.js";
import {
  currentDraft,
  handBack,
  newDraft,
  park,
  parkedDrafts,
  saveDraft,
  unpark,
} from "../Sources/desk/counter/draft.js";
import { undecidedExtras } from "../Sources/desk/counter/decisions.js";
import { contentOf, loanOf, offerOf } from "../Sources/desk/counter/offer.js";
import { askAbout, notOverridden, verdictOn } from "../Sources/desk/counter/preview.js";
import { returnStock, returnSummary, returnUnit } from "../Sources/desk/counter/returns.js";
import { connection } from "../Sources/desk/data/api.js";
import { unitTagged } from "../Sources/desk/data/copy.js";
import { bookingWithId, holderOf, openBookings } from "../Sources/desk/data/open-bookings.js";
import { steps, submit } from "../Sources/desk/data/outbox.js";
import { room } from "../Sources/desk/data/session.js";
import { advance } from "./support/clock.js";
import { fillCopy } from "./support/desk.js";
import { gateway, unreachable } from "./support/gateway.js";
import { booking, line, model, piece, stages, unit } from "./support/samples.js";

/** A desk with a copy and no connection. */
function offline(...bookings) {
  connection.isUp = false;
  const contents = [
    { model: "camera", quantity: 1 },
    { model: "cable", quantity: 3 },
  ];
  fillCopy(
    "model",
    model("camera", { dayRate: 1000, lateFee: 300, classRates: [{ priceClass: "Guest", dayRate: 1 }] }),
    model("cable", { kind: "counted" }),
    model("kit", { kind: "kit", dayRate: 1500, contents }),
  );
  fillCopy(
    "unit",
    unit("C1", "camera"),
    unit("C2", "camera"),
    unit("C3", "camera", { packedIn: "id-K1" }),
    unit("K1", "kit"),
  );
  fillCopy(
    "person",
    { id: "a", name: "Sample Borrower A" },
    { id: "b", name: "Sample Guest", priceClass: "Guest" },
  );
  fillCopy("booking", ...bookings);
}
const draft = (fields) => ({ ...newDraft(), person: "a", ...fields });
const lend = (fields) => submit(offerOf(draft(fields)).step);
const cables = (pieces) => line("cable", pieces, { kind: "counted" });

test("a new loan is due at this hour tomorrow, or when the room next opens", () => {
  advance(25 * 60000);
  assert.equal(newDraft().due, "2031-03-02T12:00");
  room().openingHours = [{ day: "monday", from: "09:00", to: "17:00" }];
  assert.equal(newDraft().due, "2031-03-03T09:00");
});

test("a draft is taken up again only if it was begun, and in its room", () => {
  const begun = draft({ person: undefined, stock: { cable: 1 } });
  saveDraft(begun);
  assert.equal(currentDraft().id, begun.id);
  saveDraft({ ...begun, stock: { cable: 0 } });
  assert.notEqual(currentDraft().id, begun.id);
  saveDraft({ ...begun, room: "other" });
  assert.notEqual(currentDraft().id, begun.id);
});

test("a draft is parked once, and seen only in its room", () => {
  const parked = draft({ tags: ["C1"] });
  [parked, { ...parked, tags: ["C2"] }, draft({ room: "other" })].forEach(park);
  assert.deepEqual(
    parkedDrafts().map(({ tags }) => tags),
    [["C2"]],
  );
  unpark(parked);
  assert.deepEqual(parkedDrafts(), []);
});

test("only a refused offer comes back as the draft", () => {
  offline();
  const offer = offerOf(draft({ tags: ["C1"] }));
  setActiveOffer(offer);
  assert.equal(activeOffer.get().quote.total, 1000);
  handBack({ ...offer, outcome: { isRefused: true } });
  assert.deepEqual(currentDraft().tags, ["C1"]);
  handBack({ ...offer, outcome: { message: "Done" } });
  setActiveOffer(null);
  assert.deepEqual(
    [currentDraft().tags, lastOffer.get().outcome.message, activeOffer.get(), location.hash],
    [[], "Done", null, "#/out"],
  );
});

test("a walk-up's step has what was scanned, and the terms and total that were shown", () => {
  offline();
  const { step, handed } = offerOf(draft({ person: "b", tags: ["K1", "C1"], stock: { cable: 0 } }));
  assert.deepEqual(
    [step.operation, step.fields],
    [
      "inventory.walkUp",
      { person: "b", to: "2031-03-02T12:00", tags: ["K1", "C1"], stock: [], at: undefined },
    ],
  );
  assert.deepEqual(
    [step.occasion.total, step.occasion.terms, step.summary],
    [1501, "Sample terms.", "3 pieces out to Sample Guest"],
  );
  assert.deepEqual(handed, { kit: ["K1"], camera: ["C1", "C3"] });
});

test("a check-out asks to add only what is not booked, and names the crew mate who collects", () => {
  offline(booking([line("camera", [piece(1)])], { crew: [{ account: "mate", name: "Sample Mate" }] }));
  const { step, borrower } = offerOf(draft({ booking: "booking", tags: ["C1"], collectedBy: "mate" }));
  assert.deepEqual(step.fields, {
    id: "booking",
    tags: ["C1"],
    stock: undefined,
    add: false,
    at: undefined,
    substitutes: undefined,
    collectedBy: "mate",
  });
  assert.equal(borrower, "Sample Mate, for Sample Borrower A");
  assert.equal(offerOf(draft({ booking: "booking", tags: ["C1", "C2"] })).step.fields.add, true);
});

test("the counts of a booking include those of a kit that is added to it", () => {
  offline(booking([cables([piece(2)])]));
  const withKit = draft({ booking: "booking", tags: ["K1"] });
  assert.deepEqual([...loanOf(withKit).stock], [["cable", 5]]);
  assert.equal(offerOf(withKit).step.summary, "7 pieces out to Sample Borrower A");
});

test("a walk-up that waits is out, and its case does not bring a unit that is lent apart", async () => {
  offline();
  await lend({ tags: ["C3"] });
  assert.deepEqual(
    openBookings().map((loan) => [loan.status, loan.number, stages(loan)]),
    [["out", 0, [["C3 out"]]]],
  );
  assert.deepEqual(loanOf(draft({ tags: ["K1"] })).units, [unitTagged("K1")]);
});

test("a unit can go out, come back and go out again while every step waits", async () => {
  offline();
  const camera = unitTagged("C1");
  await lend({ tags: ["C1"] });
  await returnUnit(camera, holderOf(camera));
  assert.deepEqual(
    [holderOf(camera), openBookings(), steps[1].fields.booking],
    [undefined, [], steps[0].loan.id],
  );
  await lend({ person: "b", tags: ["C1"] });
  assert.equal(holderOf(camera).personName, "Sample Guest");
});

test("a check-out that waits shows the new price, and counts once when the copy has heard of it", async () => {
  offline(booking([line("camera", [piece(1)], { terms: { dayRate: 700 } })]));
  await lend({ booking: "booking", tags: ["C1", "C2"], stock: { cable: 2 } });
  const shown = bookingWithId("booking");
  assert.deepEqual([shown.total, stages(shown)], [2800, [["C1 out", "C2 out"], ["2 out"]]]);
  fillCopy("booking", { ...shown, version: 2 });
  assert.deepEqual(stages(bookingWithId("booking")), stages(shown));
});

test("a step of another room changes nothing here", async () => {
  offline();
  await submit({ ...offerOf(draft({ tags: ["C1"] })).step, room: "other" });
  assert.deepEqual(openBookings(), []);
});

test("a return names its booking, and says what is still out and then what is owed", async () => {
  const lent = booking(
    [line("camera", [piece("C1", "out")], { terms: { lateFee: 300 } }), cables([piece(3, "out")])],
    { status: "out", depositHeld: 5000 },
  );
  offline(lent);
  await returnStock(lent, [{ model: "cable", quantity: 1 }]);
  assert.equal(returnSummary(lent), "Sample Borrower A · 3 still out");
  advance(49 * 3600000);
  await returnUnit(unitTagged("C1"), lent);
  assert.deepEqual(steps[1].fields, { tags: ["C1"], booking: "booking", at: undefined });
  assert.equal(returnSummary(lent), "Sample Borrower A · 2 still out");
  await returnStock(lent, [{ model: "cable", quantity: 2 }]);
  assert.equal(
    returnSummary(lent),
    "Sample Borrower A · all back · US$3.00 to pay · give back the deposit of US$50.00",
  );
});

test("a unit that is not booked is asked about while something booked is not scanned", () => {
  offline(booking([line("camera", [piece(1)], { terms: { dayRate: 1000 } })]));
  fillCopy("model", model("old", { dayRate: 400 }));
  fillCopy("unit", unit("O1", "old"));
  const scanned = draft({ booking: "booking", tags: ["O1"] });
  const outcome = (changes) => {
    const changed = { ...scanned, ...changes };
    const { step, quote } = offerOf(changed);
    return [undecidedExtras(changed).length, quote.total, step.fields.add, step.fields.substitutes?.length];
  };
  assert.deepEqual(outcome({}), [1, 2800, true, undefined]);
  assert.deepEqual(outcome({ instead: { O1: "camera" } }), [0, 800, false, 1]);
  assert.deepEqual(outcome({ instead: { O1: "" } }), [0, 2800, true, undefined]);
  assert.deepEqual(outcome({ instead: { O1: "camera" }, tags: ["O1", "C1"] }), [0, 2800, true, undefined]);
});

test("with no connection the copy says what is against a loan, and a reason covers only that", () => {
  offline();
  room().longestLoanHours = 12;
  const long = draft({ tags: ["C1"], override: { reason: "Night shoot", rules: ["longest-loan"] } });
  const open = () => notOverridden(verdictOn(long).problems, long).map(({ rule, tag }) => [rule, tag]);
  assert.deepEqual([verdictOn(long).problems.length, open()], [1, []]);
  fillCopy("class", { id: "class", models: ["camera"], instructors: [] });
  assert.deepEqual(open(), [["access", "C1"]]);
});

test("the room's price is the one that is offered, and the copy's when the room does not answer", async () => {
  offline();
  connection.isUp = true;
  const loan = draft({ tags: ["C1"] });
  gateway.handlers["inventory.previewCheckOut"] = () => ({ problems: [], quote: { lines: [], total: 777 } });
  assert.equal(offerOf(loan, (await askAbout(loan)).priced).step.occasion.total, 777);
  assert.equal(verdictOn({ ...loan, tags: ["C2"] }).priced, undefined);
  gateway.handlers["inventory.previewCheckOut"] = unreachable;
  assert.equal(offerOf(loan, (await askAbout(loan)).priced).step.occasion.total, 1000);
});

test("a signature holds for the same borrower, gear, time, price and terms alone", () => {
  offline();
  const content = (changes) => contentOf(offerOf(draft({ tags: ["C1"], ...changes })));
  const signed = content({});
  assert.equal(content({ override: { reason: "Why not", rules: [] } }), signed);
  for (const changes of [
    { person: "b" },
    { tags: ["C2"] },
    { due: "2031-03-02T11:00" },
    { stock: { cable: 1 } },
  ])
    assert.notEqual(content(changes), signed);
  room().terms = "Other terms.";
  assert.notEqual(content({}), signed);
});
