// The room's draws.
import { call } from "../../data/api.js";
import { may } from "../../data/session.js";
import { periodOf } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { moment, number, text } from "../../ui/fields.js";
import { ask } from "../../ui/forms.js";
import { listing } from "../../ui/listing.js";
import { button, empty, go, heading, linkTo, stacked } from "../../ui/parts.js";
import { only, picker } from "../../ui/picker.js";
import { when } from "../../values/time.js";
import { bookingTabs } from "../bookings/tabs.js";
import { oneDraw, stageOf } from "./draw.js";

async function announce() {
  const required = { required: true };
  const fields = {
    name: text("Name", "", { ...required, placeholder: "Finals week" }),
    mostWishes: number("Wishes for each person", 5, { ...required, min: 1, max: 10 }),
    models: picker("Gear to share out", "model"),
    from: moment("The period starts", "datetime-local", null, required),
    to: moment("The period ends", "datetime-local", null, required),
    opensAt: moment("Entries open", "datetime-local", null, { hint: "Leave it empty to open now." }),
    closesAt: moment("Entries close", "datetime-local", null, required),
    seed: text("Seed", "", { hint: "Leave it empty for a random one, which nobody knows before the close." }),
  };
  const draw = await ask(
    "Announce a draw",
    fields,
    ({ models, from, to, closesAt, seed, ...values }) => {
      only(models, "model");
      return call("inventory.createDraw", {
        ...values,
        models: [...models.keys()],
        from: from ?? "",
        to: to ?? "",
        closesAt: closesAt ?? "",
        seed: seed || undefined,
      });
    },
    {
      intro:
        "From now on, this gear cannot be booked for the period without an override. Bookings that exist stay.",
      submit: "Announce",
    },
  );
  if (draw) go(`/draws/${draw.id}`);
}

/** @param {View} view */
export default function draws(view) {
  if (view.id) return oneDraw(view);
  return [
    heading(
      "Draws",
      may("staff") && [
        button("Announce a draw", announce, "primary"),
        button("Export", () => download("inventory.export", { kind: "draws" })),
      ],
    ),
    may("desk")
      ? bookingTabs("draws")
      : h("p.quiet.lead", "A draw shares out scarce gear. It makes no difference how early you enter."),
    listing(view.signal, {
      operation: "inventory.listDraws",
      kinds: ["draw", "drawEntry", "minute"],
      filters: {},
      request: () => ({}),
      columns: [
        [
          "Draw",
          (each) => stacked([linkTo(each.name, `/draws/${each.id}`), " ", stageOf(each)], periodOf(each)),
        ],
        ["Entries close", (each) => when(each.closesAt), "time"],
        ["Entries", (each) => each.entrants.toLocaleString(), "number extra"],
      ],
      none: () => empty("There has been no draw yet."),
    }),
  ];
}
