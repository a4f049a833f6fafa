// What goes out and comes back today, what is late, and what waits for a decision.
import { countAt } from "../rules.js";
import { call, connection } from "../data/api.js";
import { copy, keep } from "../data/copy.js";
import { announce } from "../data/events.js";
import { openBookings } from "../data/open-bookings.js";
import { may } from "../data/session.js";
import { marksOf, periodOf } from "../ui/bookings.js";
import { h } from "../ui/dom.js";
import { text } from "../ui/fields.js";
import { ask } from "../ui/forms.js";
import { icon } from "../ui/icons.js";
import { live } from "../ui/live.js";
import { overridable } from "../ui/override.js";
import { badge, button, card, empty, heading, linkTo, notice, stacked, toast } from "../ui/parts.js";
import { gearOf, goesOutToday, isOverdue } from "../values/bookings.js";
import { written } from "../values/clock.js";
import { counted, explain, joined } from "../values/text.js";
import { dayOf, when } from "../values/time.js";
import { atRisk } from "./bookings/at-risk.js";
import { approveRequest, declineRequest } from "./bookings/decisions.js";
import { upkeep } from "./gear/upkeep.js";
import { inbox } from "./inbox.js";

const ROWS = 25;

/**
 * Goes on past a refusal, and says afterwards which ones were refused.
 * @param {Booking[]} requests
 * @param {string} done
 * @param {(booking: Booking) => Promise<Booking>} decide
 */
async function decideAll(requests, done, decide) {
  const refusals = [];
  for (const request of requests) {
    try {
      keep("booking", request.id, await decide(request));
    } catch (error) {
      refusals.push(`No. ${request.number}, ${request.personName}: ${explain(error)}`);
    }
  }
  announce("copy");
  toast([`${counted(requests.length - refusals.length, "request")} ${done}.`, ...refusals].join("\n"), {
    isBad: refusals.length > 0,
  });
}

/** @param {Booking[]} requests */
function approve(requests) {
  /** @param {Booking} booking @param {string} [override] */
  const confirm = ({ id, version }, override) => call("inventory.confirmBooking", { id, version, override });
  return decideAll(requests, "approved", (each) =>
    requests.length === 1 ? overridable((reason) => confirm(each, reason)) : confirm(each),
  );
}

/** @param {Booking[]} requests */
function decline(requests) {
  return ask(
    `Decline ${counted(requests.length, "request")}`,
    { reason: text("Why? The borrower sees this") },
    ({ reason }) =>
      decideAll(requests, "declined", ({ id, version }) =>
        call("inventory.declineBooking", { id, version, reason: reason || undefined }),
      ),
    { submit: "Decline", isRisky: true },
  );
}

/**
 * @param {Booking} booking
 * @param {string} time
 */
function about(booking, time) {
  const name =
    booking.number > 0
      ? linkTo(booking.personName, `/booking/${booking.id}`)
      : h("strong", booking.personName);
  const marks = [
    booking.atRisk && badge("At risk", "bad"),
    countAt(booking.lines, "prepped") > 0 && badge("Prepped", "good"),
    booking.number === 0 && badge("Not sent yet", "warn"),
  ];
  return h(
    "div.grow",
    stacked(
      [name, marks.map((mark) => mark && [" ", mark]), marksOf(booking)],
      joined(time, gearOf(booking)),
    ),
  );
}

/** @param {View} view */
export default function today({ signal }) {
  /** The requests that are ticked, and the lists that are shown whole. */
  const ticked = new Set();
  const whole = new Set();
  const lists = live(signal, ["copy", "outbox", "minute", "connection"], (again) => {
    if (!copy.has.has("booking"))
      return connection.isUp
        ? h("p.quiet.loading", "Loading…")
        : empty("This device has no copy of the room yet. It needs a connection once.");
    const open = openBookings();
    const out = open.filter((each) => each.status === "out");
    const requests = open.filter((each) => each.status === "requested");
    const chosen = () => requests.filter((each) => ticked.has(each.id));

    /**
     * @param {string} title
     * @param {Booking[]} bookings
     * @param {"from" | "to"} order
     * @param {string} none
     * @param {(booking: Booking) => Child} row
     * @param {Child} [actions]
     */
    function section(title, bookings, order, none, row, actions) {
      const sorted = bookings.sort(
        (a, b) => Date.parse(a[order] ?? "") - Date.parse(b[order] ?? "") || a.number - b.number,
      );
      const shown = whole.has(title) ? sorted : sorted.slice(0, ROWS);
      return card(
        [
          title,
          " ",
          bookings.length > 0 && badge(String(bookings.length), title === "Overdue" ? "bad" : "info"),
        ],
        bookings.length === 0
          ? h("p.quiet", none)
          : [
              h(
                "ul.rows",
                shown.map((each) => h("li", row(each))),
              ),
              shown.length < sorted.length &&
                button(`Show all ${sorted.length}`, () => (whole.add(title), again())),
            ],
        actions,
      );
    }
    /** @param {Booking} each */
    const returning = (each) => [about(each, when(each.to)), linkTo("Check in", `/in/${each.id}`, "button")];
    /** @param {Booking} each */
    const deciding = (each) => [
      h("input", {
        "type": "checkbox",
        "checked": ticked.has(each.id),
        "aria-label": `Choose request ${each.number} of ${each.personName}`,
        "onchange": (/** @type {{target: HTMLInputElement}} */ { target }) => (
          ticked[target.checked ? "add" : "delete"](each.id),
          again()
        ),
      }),
      about(each, periodOf(each)),
      h(
        "div.actions",
        button("Approve", () => (each.series ? approveRequest(each) : approve([each]))),
        button("Decline", () => (each.series ? declineRequest(each) : decline([each]))),
      ),
    ];
    const inBulk =
      chosen().length > 0
        ? [
            button(`Approve ${chosen().length}`, () => approve(chosen()), "primary"),
            button(`Decline ${chosen().length}`, () => decline(chosen())),
          ]
        : requests.length > 1 &&
          button("Choose all", () => (requests.forEach((each) => ticked.add(each.id)), again()));
    const isBare = copy.has.has("model") && copy.model.size === 0;
    return [
      isBare &&
        notice(
          "This room has no gear yet.",
          "info",
          may("staff") &&
            h(
              "div.actions",
              linkTo("Import a file", "/import", "button"),
              linkTo("Add a model", "/models", "button"),
            ),
        ),
      h(
        "div.columns",
        section(
          "Going out",
          open.filter(goesOutToday),
          "from",
          "Nothing more is booked to go out today.",
          (each) => [about(each, when(each.from)), linkTo("Check out", `/out/${each.id}`, "button")],
        ),
        section(
          "Coming back",
          out.filter((each) => each.to && !isOverdue(each) && dayOf(each.to) === dayOf()),
          "to",
          "Nothing more is due today.",
          returning,
        ),
        section("Overdue", out.filter(isOverdue), "to", "Nothing is late.", returning),
        section("Requests", requests, "from", "No request is waiting.", deciding, inBulk),
      ),
    ];
  });
  const date = h("span.quiet", written(dayOf(), { weekday: "long", day: "numeric", month: "long" }));
  return [
    heading(
      ["Today ", date],
      linkTo([icon("out"), "Check out"], "/out", "button primary"),
      linkTo([icon("in"), "Check in"], "/in", "button primary"),
    ),
    h(
      "p.quiet.lead",
      "Scan a card or a tag at any time: gear that is out comes back, and anything else starts a loan.",
    ),
    lists,
    atRisk(signal),
    inbox(signal),
    upkeep(signal),
  ];
}
