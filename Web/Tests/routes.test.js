import "./support/desk.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { session } from "../Sources/desk/data/session.js";
import { menuEntryFor, menuGroups, parseAddress, ROUTES } from "../Sources/desk/frame/routes.js";
import { sampleAccount } from "./support/samples.js";

function menuOf(role) {
  session.account = sampleAccount(role);
  return menuGroups().flatMap(({ names }) => names);
}

test("an address names a page, a record and a query", () => {
  const { name, id, query, page } = parseAddress("#/out/bkg_1?code=A%2F1");
  assert.deepEqual([name, id, query.get("code"), page.title], ["out", "bkg_1", "A/1", "Check out"]);
  assert.deepEqual(
    ["#/other", "#/constructor"].map((hash) => parseAddress(hash).page),
    [undefined, undefined],
  );
});

test("the desk starts at Today, and a borrower at the gear", () => {
  assert.equal(parseAddress("").name, "today");
  session.account = sampleAccount("member");
  assert.equal(parseAddress("#/").name, "browse");
});

test("a menu has only the pages of its role", () => {
  assert.deepEqual(menuOf("member"), ["browse", "cart", "bookings", "profile"]);
  const desk = menuOf("desk");
  assert.deepEqual(
    menuOf("staff").filter((name) => !desk.includes(name)),
    ["accounts", "reports", "import", "settings", "services"],
  );
  for (const name of [...menuOf("admin"), ...menuOf("member")]) assert.ok(ROUTES[name].icon, name);
});

test("a borrower's extra pages come before their profile, and are marked themselves", () => {
  session.account = sampleAccount("member");
  const extras = ["draws", "my-classes"];
  assert.deepEqual(menuGroups(extras)[0].names, ["browse", "cart", "bookings", ...extras, "profile"]);
  assert.deepEqual([menuEntryFor("draws", extras), menuEntryFor("draws")], ["draws", "bookings"]);
});

test("a page that is not in the menu marks the entry that it is under", () => {
  assert.deepEqual(
    ["unit", "units", "cart", "other"].map((name) => menuEntryFor(name)),
    ["units", "units", "bookings", undefined],
  );
  session.account = sampleAccount("member");
  assert.equal(menuEntryFor("cart"), "cart");
});
