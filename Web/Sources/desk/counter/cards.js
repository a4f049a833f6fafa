// What a worker should know of somebody whose card has been scanned.
import { owedBy } from "../rules.js";
import { call, connection } from "../data/api.js";
import { bookingsOf } from "../data/open-bookings.js";
import { room } from "../data/session.js";
import { payBalance } from "../pages/money/entry-forms.js";
import { button } from "../ui/parts.js";
import { gearOf, isOverdue } from "../values/bookings.js";
import { money } from "../values/money.js";
import { joined } from "../values/text.js";
import { now, when } from "../values/time.js";

/**
 * Reports them at once, and again with what they owe when the room has said that.
 * @param {Pick<Person, "id" | "name" | "block" | "deskNote" | "notes">} person
 * @param {string} purpose What the scan has led to.
 * @param {import("./scan-panel.js").Report} report
 * @param {string} [atHand] The booking that they are collecting, whose price is no debt to warn of.
 */
export function reportCard(person, purpose, report, atHand) {
  const own = bookingsOf(person.id);
  const facts = { room: room(), at: now() };
  /** @param {Balance} [balance] */
  const result = (balance) => {
    const all = balance?.owed ?? (connection.isUp ? 0 : owedBy(own, facts));
    const owed =
      all -
      owedBy(
        (balance?.bookings ?? own).filter(({ id }) => id === atHand),
        facts,
      );
    const trouble = joined(
      person.block && `May not borrow: ${person.block}`,
      ...own.filter(isOverdue).map((each) => `Overdue since ${when(each.to)}: ${gearOf(each)}`),
      all > 0 &&
        owed > 0 &&
        `Owes ${money(owed)}${owed === all ? "" : " on other bookings"}${balance ? "" : ", as far as this device knows"}`,
      all < 0 && `Is owed ${money(-all)}`,
      balance && balance.accruingFees > 0 && `Late fees so far: ${money(balance.accruingFees)}`,
      person.deskNote,
    );
    const pay = async () => {
      const left = balance && (await payBalance(balance));
      if (left) update(result(left));
    };
    return /** @type {import("./scan-panel.js").Result} */ ({
      tone: person.block ? "bad" : trouble ? "warn" : "good",
      title: person.name,
      detail: joined(purpose, trouble, person.notes?.slice(0, 200)),
      actions: balance && all > 0 && owed > 0 && button("Take payment", pay, "small"),
    });
  };
  const update = report(result());
  if (connection.isUp)
    call("inventory.balance", { person: person.id }).then(
      (balance) => update(result(balance)),
      () => undefined,
    );
}
