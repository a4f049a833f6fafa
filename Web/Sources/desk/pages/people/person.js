// One borrower.
import { call, one } from "../../data/api.js";
import { may } from "../../data/session.js";
import { bookingColumns } from "../../ui/bookings.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/downloads.js";
import { text } from "../../ui/fields.js";
import { ask, askFirst } from "../../ui/forms.js";
import { listing } from "../../ui/listing.js";
import { live } from "../../ui/live.js";
import { badge, button, card, empty, facts, go, heading, linkTo, notice } from "../../ui/parts.js";
import { only, picker } from "../../ui/picker.js";
import { placesOf } from "../bookings/waiting-list.js";
import { historyOf } from "../history.js";
import { balanceOf } from "../money/balance.js";
import { invite } from "./invite.js";
import { editPerson } from "./person-form.js";
import { trainingOf } from "./training.js";

/** @param {Person} person */
function records({ id, name, block, archived }) {
  const bar = () =>
    ask(
      `Block ${name}`,
      { block: text("Why may they not borrow?", "", { required: true }) },
      (values) => call("inventory.updatePerson", { ...values, id }),
      { submit: "Block", isRisky: true },
    );
  const merge = () =>
    ask(
      `Merge ${name} into another`,
      { into: picker("The person who stays", "person", { isSingle: true }) },
      async ({ into }) =>
        go(`/person/${(await call("inventory.mergePeople", { id, into: only(into, "person") })).id}`),
      { intro: "Their bookings and classes move over.", submit: "Merge", isRisky: true },
    );
  const remove = () =>
    askFirst(
      `Delete ${name}?`,
      "Only somebody who never booked can be deleted. Archive any other.",
      "Delete",
      () => call("inventory.deletePerson", { id }).then(() => go("/people")),
    );
  const erase = () =>
    askFirst(
      `Erase ${name}?`,
      "Their details, signatures, agreements and account are gone for good. Bookings and money stay, under no name.",
      "Erase",
      () => call("inventory.erasePerson", { id }),
    );
  return card(
    "Their record",
    h(
      "div.actions",
      button("Invite to sign in", () => invite({ people: [id] })),
      block
        ? button("Unblock", () => call("inventory.updatePerson", { id, block: "" }))
        : button("Block", bar),
      button(archived ? "Restore" : "Archive", () =>
        call("inventory.updatePerson", { id, archived: !archived }),
      ),
      button("Merge", merge),
      button("Delete", remove),
      may("admin") && [
        button("Export their data", () => download("inventory.exportPerson", { id })),
        button("Erase", erase),
      ],
    ),
  );
}

/** @param {View} view */
export default function person({ id, signal }) {
  const bookings = listing(signal, {
    operation: "inventory.listBookings",
    kinds: ["booking"],
    filters: {},
    size: 10,
    columns: bookingColumns(false),
    request: () => ({ person: id, sort: "-from" }),
    none: () => empty("They have not booked anything yet."),
  });
  return [
    live(signal, ["person", "class"], async () => {
      const person = await one("inventory.listPeople", { id, include: ["classes"] });
      const classes = person.included?.classes ?? [];
      return [
        heading(
          [person.name, " ", person.archived && badge("Archived")],
          !person.archived && linkTo("Check out", `/out?person=${id}`, "button primary"),
          may("staff") && button("Edit", () => editPerson(person)),
        ),
        person.block && notice(`May not borrow: ${person.block}`, "bad"),
        person.deskNote && notice(person.deskNote, "warn"),
        h(
          "div.columns",
          card(
            "Details",
            facts([
              ["Number", person.number],
              ["E-mail", person.email],
              ["Phone", person.phone],
              ["Address", person.address && h("span.words", person.address)],
              ["Renter type", person.renterType],
              ["Price class", person.priceClass],
              ["Signs in", person.account ? "Yes" : "No"],
              [
                "Classes",
                classes.length > 0 &&
                  classes.map((each) => h("div", linkTo(each.name, `/classes/${each.id}`))),
              ],
              ["Notes", person.notes && h("span.words", person.notes)],
            ]),
          ),
          may("staff") && !person.erasedAt && records(person),
        ),
      ];
    }),
    balanceOf(signal, id),
    trainingOf(signal, id),
    card("Bookings", bookings),
    placesOf(signal, id),
    card("History", historyOf(signal, { person: id })),
  ];
}
