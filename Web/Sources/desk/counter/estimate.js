// The price of what is scanned, worked out from the copy so that it can be shown with no connection.
// The room prices the loan itself when it arrives, and the outbox reports any difference.
import { copy } from "../data/copy.js";
import { room } from "../data/session.js";
import { countAt, WAITING } from "../values/bookings.js";
import { share } from "../values/money.js";
import { DAY, now, onClock, wall } from "../values/time.js";

/**
 * @param {Model} model
 * @param {Person | undefined} person
 */
const ratesOf = (model, person) =>
  model.classRates.find((rate) => rate.priceClass === person?.priceClass) ?? model;

/**
 * The cheapest mix of weeks and days that covers a loan.
 * @param {Pick<Model, "dayRate" | "weekRate" | "price">} rates
 * @param {number} days
 */
function price({ dayRate, weekRate, price }, days) {
  const [day, week] = [dayRate ?? NaN, weekRate ?? NaN];
  const ways = [
    day * days,
    week * Math.ceil(days / 7),
    week * Math.floor(days / 7) + day * (days % 7),
  ].filter(Number.isFinite);
  return (ways.length > 0 ? Math.min(...ways) : 0) + (price ?? 0);
}

/**
 * @param {{person?: Person, booking?: Booking, due: string | null, units: Tagged[], stock: Map<string, number>}} loan
 * @returns {Quote & {added: Map<string, number>}} With how many of each model the booking lacks.
 */
export function estimate({ person, booking, due, units, stock }) {
  const days =
    booking?.chargedDays ?? (due ? Math.max(1, Math.ceil((onClock(due) - onClock(wall(now()))) / DAY)) : 0);
  const lines = (booking?.lines ?? []).map((line) => ({ ...line }));
  const added = new Map();
  let deposit = booking?.deposit ?? 0;

  /**
   * @param {Model} model
   * @param {number} quantity
   * @param {{line: Line, model: Model}} [kit] What a kit states for itself stands in place of its parts'.
   */
  function grow(model, quantity, kit) {
    const own = kit && ratesOf(kit.model, person);
    const isCovered = typeof (own?.dayRate ?? own?.weekRate ?? own?.price) === "number";
    const known = lines.find(
      (line) => line.model === model.id && (line.partOf ?? undefined) === kit?.line.id,
    );
    const id = Math.max(0, ...lines.map((line) => line.id)) + 1;
    const line = known ?? {
      id,
      model: model.id,
      kind: model.kind,
      name: model.name,
      partOf: kit?.line.id,
      quantity: 0,
      pieces: [],
      amount: 0,
    };
    if (!known) lines.push(line);
    line.quantity += quantity;
    line.pieces = [...line.pieces, { quantity, stage: "held", pinned: false }];
    line.amount += isCovered ? 0 : quantity * price(ratesOf(model, person), days);
    deposit += typeof kit?.model.deposit === "number" ? 0 : quantity * (model.deposit ?? 0);
    if (!kit) added.set(model.id, quantity);
    for (const content of model.contents) {
      const part = copy.model.get(content.model);
      if (part) grow(part, quantity * content.quantity, { line, model });
    }
  }

  const wanted = new Map();
  for (const unit of units) wanted.set(unit.model, (wanted.get(unit.model) ?? 0) + 1);
  const models = [...wanted.keys(), ...stock.keys()].flatMap((id) => copy.model.get(id) ?? []);
  // Kits go first, since their parts make places too.
  for (const model of [
    ...models.filter((each) => each.kind === "kit"),
    ...models.filter((each) => each.kind !== "kit"),
  ]) {
    const places = countAt(
      lines.filter((line) => line.model === model.id),
      ...WAITING,
    );
    const count = stock.get(model.id) ?? wanted.get(model.id);
    const short = !booking && stock.has(model.id) ? count : count - places;
    if (short > 0) grow(model, short);
  }
  if (booking && added.size === 0) return { ...booking, added };
  const { currency, taxPercent } = booking ?? room();
  const subtotal = lines.reduce((sum, line) => sum + line.amount, 0);
  const discount = booking?.discount ?? 0;
  const tax = share(subtotal - discount, taxPercent);
  deposit = Math.min(deposit, room().depositCap ?? deposit);
  return {
    lines,
    chargedDays: days,
    currency,
    subtotal,
    discount,
    taxPercent,
    tax,
    total: subtotal - discount + tax,
    deposit,
    added,
  };
}
