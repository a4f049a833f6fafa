// What the desk and staff can do with a draw as a whole.
import { call, Failure } from "../../data/api.js";
import { may } from "../../data/session.js";
import { h } from "../../ui/dom.js";
import { ask, askFirst } from "../../ui/forms.js";
import { button, go, notice, toast } from "../../ui/parts.js";
import { only, picker } from "../../ui/picker.js";
import { isUndecided } from "../../values/draws.js";
import { counted, explain } from "../../values/text.js";

/** A large draw takes the room a while. */
const PATIENT = { timeout: 120000 };

/** @param {string} id */
export const previewDraw = (id) => call("inventory.previewDraw", { id }, PATIENT);

/** @param {Draw} draw */
export function drawActions(draw) {
  const { id, status } = draw;
  async function enter() {
    const person = await ask(
      "Enter for somebody",
      { person: picker("Borrower", "person", { isSingle: true }) },
      (values) => only(values.person, "borrower"),
      { submit: "Go on" },
    );
    if (person) go(`/draws/${id}?person=${person}`);
  }
  const close = () =>
    askFirst("Close the draw now?", "It takes no more wishes, and its seed is published.", "Close it", () =>
      call("inventory.closeDraw", { id }),
    );
  const callOff = () =>
    askFirst(
      "Call the draw off?",
      "It books nothing, and its gear can be booked as usual.",
      "Call it off",
      () => call("inventory.cancelDraw", { id }),
    );
  return [
    status === "open" && [button("Enter for somebody", enter), may("staff") && button("Close now", close)],
    may("staff") && isUndecided(draw) && button("Call off", callOff),
  ];
}

/**
 * What a closed draw would give, and the way to make it so.
 * @param {DrawResult} preview
 * @param {() => unknown} previewAgain
 */
export function previewNotice({ draw, entries, served, granted, digest, warnings }, previewAgain) {
  const summary = `${served} of ${counted(entries.length, "person", "people")} would get something, in ${counted(granted, "booking")}.`;
  const cautions = () => warnings?.map((warning) => notice(explain(warning), "bad"));
  async function send() {
    try {
      await call("inventory.confirmDraw", { id: draw.id, digest }, PATIENT);
      toast("The draw is confirmed.");
    } catch (error) {
      if (!(error instanceof Failure && error.status === "conflict")) throw error;
      await previewAgain();
      toast(`${error.message}\nThe page now shows how things stand. Look at it again.`, { isBad: true });
    }
  }
  const confirm = () =>
    ask("Confirm the draw?", {}, send, {
      intro: [
        cautions(),
        h("div", `${summary} Wishes that got nothing join the waiting list, and everybody is told.`),
      ],
      submit: "Confirm it",
    });
  return [
    cautions(),
    notice(`Preview: ${summary} Nothing is booked yet.`, "warn", button("Confirm", confirm, "primary")),
  ];
}
