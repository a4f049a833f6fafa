import assert from "node:assert/strict";
import { test } from "node:test";
import {
  counted,
  explain,
  inWords,
  joined,
  linesIn,
  matchKey,
  searchKey,
} from "../Sources/desk/values/text.js";

test("tags match whatever their case, spacing and Unicode form, and only a search drops accents", () => {
  assert.equal(matchKey("  CAFE\u0301 \t1 "), "caf\u00e9 1");
  assert.equal(searchKey("Café Łódź Straße"), "cafe lodz strasse");
});

test("names and counts are put into words", () => {
  assert.deepEqual(["minor-fault", "dayRate", "ok"].map(inWords), ["Minor fault", "Day rate", "OK"]);
  assert.deepEqual(
    [counted(1, "tag"), counted(1200, "tag"), counted(0, "class", "classes")],
    ["1 tag", "1,200 tags", "0 classes"],
  );
});

test("what is blank is left out", () => {
  assert.equal(joined("a", false, "", null, "b"), "a · b");
  assert.deepEqual(linesIn(" 007\r\n\n008 \n"), ["007", "008"]);
});

test("a refusal names fields as the form does", () => {
  assert.equal(
    explain(new Error("`to` must be after `from`, but is not")),
    "The end must be after the start, but is not",
  );
  assert.equal(explain("`manufacturer` is too long", { manufacturer: "Maker" }), "Maker is too long");
  assert.equal(explain("`lines[2].dayRate` is missing"), "Day rate is missing");
  assert.equal(explain("`tags[0]` CAM-1 is already out"), "CAM-1 is already out");
});
