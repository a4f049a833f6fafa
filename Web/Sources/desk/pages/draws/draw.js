// One draw, for those who enter it and those who run it.
import { all, one } from "../../data/api.js";
import { ownPerson, readModels } from "../../data/borrower.js";
import { listen } from "../../data/events.js";
import { may } from "../../data/session.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { live } from "../../ui/live.js";
import { badge, button, card, facts, heading, linkTo, notice } from "../../ui/parts.js";
import { counted, inWords } from "../../values/text.js";
import { when } from "../../values/time.js";
import { drawActions, previewDraw, previewNotice } from "./decisions.js";
import { entrants } from "./entrants.js";
import { entryCard } from "./entry.js";
import { isServed } from "./wishes.js";

const KINDS = ["draw", "drawEntry", "minute"];

/** @param {Draw} draw */
export function stageOf({ status }) {
  /** @type {Record<string, "good" | "warn" | "info">} */
  const tones = { open: "info", closed: "warn", confirmed: "good" };
  return badge(status === "cancelled" ? "Called off" : inWords(status), tones[status]);
}

/**
 * @param {Draw} draw
 * @param {Map<string, Model>} models
 */
function details(draw, models) {
  return card(
    "Details",
    facts([
      ["Gear", draw.models.flatMap((id) => models.get(id)?.name ?? []).join(", ")],
      ["Period", periodOf(draw)],
      ["Entries open", draw.status === "scheduled" && when(draw.opensAt)],
      ["Entries close", when(draw.closesAt)],
      ["Entered", counted(draw.entrants, "person", "people")],
    ]),
  );
}

/**
 * @param {Draw} draw
 * @param {string} [person]
 */
function order({ seed, seedDigest }, person) {
  return card("The order", [
    h(
      "p.quiet",
      "Everybody has their turn at a first wish before anybody gets a second. People are sorted by the SHA-256 of the seed, a colon and their id, so being early does not help.",
    ),
    facts([
      ["Seed", seed ? h("code", seed) : "Shown at the close"],
      ["Its SHA-256", h("code", seedDigest)],
      ["Id", person && h("code", person)],
    ]),
  ]);
}

/**
 * @param {View} view
 * @param {Map<string, Model>} models
 * @param {Person | undefined} person
 */
function forEntrant({ id, signal }, models, person) {
  return live(signal, [...KINDS, "waitlistEntry"], async (again) => {
    const [draw, [entry]] = await Promise.all([
      one("inventory.listDraws", { id }),
      person ? all("inventory.listDrawEntries", { draw: id, person: person.id }) : [],
    ]);
    const waiting =
      entry && draw.status === "confirmed"
        ? await all("inventory.listWaitlist", { person: entry.person })
        : [];
    return [
      heading(
        [draw.name, " ", stageOf(draw)],
        may("desk") && linkTo("All entries", `/draws/${id}`, "button"),
      ),
      draw.status === "closed" &&
        entry &&
        notice("Entries are closed. The result is here once staff confirm it."),
      h(
        "div.columns",
        person
          ? entryCard({ draw, person, entry, waiting, models, again })
          : notice(
              "Your account is not tied to a borrower of this room yet. Ask its staff to do that.",
              "warn",
            ),
        h("div", details(draw, models), order(draw, person?.id)),
      ),
    ];
  });
}

/**
 * @param {View} view
 * @param {Map<string, Model>} models
 */
function forDesk({ id, signal }, models) {
  const list = entrants();
  let isPreviewing = false;
  /**
   * It is kept until the draw changes, so that what is confirmed is what was looked at.
   * @type {Promise<DrawResult> | undefined}
   */
  let previewed;
  listen(["draw", "drawEntry"], () => (previewed = undefined), signal);
  const top = live(signal, KINDS, async (again) => {
    const draw = await one("inventory.listDraws", { id });
    const canPreview = draw.status === "closed" && may("staff");
    const previewAgain = () => ((isPreviewing = true), (previewed = undefined), again());
    /** @param {unknown} error @returns {never} */
    const forget = (error) => {
      previewed = undefined;
      throw error;
    };
    const preview =
      canPreview && isPreviewing && (await (previewed = previewed ?? previewDraw(id).catch(forget)));
    const entries = preview ? preview.entries : await all("inventory.listDrawEntries", { draw: id });
    list.show(draw, entries);
    return [
      heading([draw.name, " ", stageOf(draw)], drawActions(draw)),
      preview
        ? previewNotice(preview, previewAgain)
        : canPreview &&
          notice(
            "Entries are closed. See who would get what.",
            "info",
            button("Preview", previewAgain, "primary"),
          ),
      draw.status === "confirmed" &&
        notice(
          `${entries.filter(isServed).length} of ${counted(entries.length, "person", "people")} got something.`,
          "good",
        ),
      h("div.columns", details(draw, models), order(draw)),
    ];
  });
  return [top, list.node];
}

/** @param {View} view */
export async function oneDraw(view) {
  const chosen = may("desk") && view.query.get("person");
  const [models, person] = await Promise.all([
    readModels(),
    chosen ? one("inventory.listPeople", { id: chosen }) : ownPerson(),
  ]);
  return may("desk") && !chosen ? forDesk(view, models) : forEntrant(view, models, person);
}
