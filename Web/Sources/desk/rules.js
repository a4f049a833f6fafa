// What the desk works out with no connection: price, hand-over and return. These are the inventory's
// rules (Shared/Room/Rules), and BrowserVectorTests holds the two to the same results. Nothing here
// reads state, changes an argument or refuses a step: the room does that when the step arrives.
import { DAY, MINUTE, momentIn, offsetIn } from "./values/clock.js";
import { matchKey } from "./values/text.js";

/** @typedef {{model: string, quantity: number}} Count */
/** @typedef {NonNullable<Line["terms"]>} LineTerms */
/** @typedef {Omit<Booking, "lines"> & {lines: (Line & {terms: LineTerms})[]}} Editable */
/**
 * @typedef {object} Facts
 * @property {Room} room
 * @property {Map<string, Model>} models
 * @property {number} at When the step happens.
 * @property {string | null} [priceClass] The borrower's.
 * @property {boolean} [isStaff] Whether the step's author is.
 */

export const WAITING = ["held", "prepped"];

/**
 * Whether it crosses the desk by the count.
 * @param {{kind?: string | null}} thing A line or a model.
 */
export const isStock = (thing) => thing.kind === "counted" || thing.kind === "consumable";
/** @param {{condition: string}} unit */
export const isLendable = (unit) => ["ok", "noted", "minor-fault"].includes(unit.condition);
/** @param {Piece} piece */
const isWaiting = (piece) => WAITING.includes(piece.stage);
/** @param {Piece} piece */
const hasCrossedDesk = (piece) => !isWaiting(piece) && piece.stage !== "released";
/** @param {Booking} booking */
const piecesOf = (booking) => booking.lines.flatMap((line) => line.pieces);
/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * @param {Line[]} lines
 * @param {string[]} stages
 */
export const countAt = (lines, ...stages) =>
  sum(
    lines.flatMap((line) => line.pieces).map((piece) => (stages.includes(piece.stage) ? piece.quantity : 0)),
  );

/**
 * The scanned units, and with each kit's case those in it that can be lent.
 * @param {Tagged[]} scanned
 * @param {(id: string) => Tagged[]} shelvedIn The units of a case that are not out.
 */
export function withPacked(scanned, shelvedIn) {
  /** @param {Tagged} a @param {Tagged} b */
  const byTag = (a, b) => (matchKey(a.tag) < matchKey(b.tag) ? -1 : 1);
  return [
    ...new Set([...scanned, ...scanned.flatMap((unit) => shelvedIn(unit.id).filter(isLendable).sort(byTag))]),
  ];
}

/**
 * A walk-up loan of these units and counts, before it is handed over, and how many of each model its
 * units added. It has no id or number yet.
 * @param {string | null} due A wall time, or null for a loan without an end.
 * @param {Tagged[]} units
 * @param {Count[]} counts On top of those that its kits hold.
 * @param {Facts} facts
 */
export function walkUp(due, units, counts, facts) {
  const { id: room, timeZone, currency, taxPercent, depositCap } = facts.room;
  const from = facts.at - (facts.at % MINUTE);
  const to = due ? momentIn(timeZone, due) : null;
  /** @type {Editable} */
  const booking = {
    ...{ id: "", number: 0, version: 0, room, person: "", personName: "" },
    ...{ status: "confirmed", overdue: false, atRisk: false, lines: [] },
    ...{
      subtotal: 0,
      discount: 0,
      tax: 0,
      total: 0,
      deposit: 0,
      currency,
      taxPercent,
      terms: { depositCap },
    },
    ...{ depositHeld: 0, fees: 0, accruingFee: 0, paid: 0, balance: 0 },
    from: new Date(from).toISOString(),
    to: to === null ? null : new Date(to).toISOString(),
    chargedDays: to === null ? 0 : startedDays(timeZone, from, to),
  };
  const added = makePlaces(booking, units, [], facts);
  for (const { model, quantity } of counts) grow(booking, model, quantity, facts);
  return { booking: priced(booking), added };
}

/**
 * The booking with a place for each of these units and counts, and how many of each model it lacked.
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {Count[]} counts
 * @param {Facts} facts
 * @returns {{booking: Booking, added: Map<string, number>}}
 */
export function addUnbooked(before, units, counts, facts) {
  const booking = editable(before, facts);
  const added = makePlaces(booking, units, counts, facts);
  if (added.size === 0) return { booking: before, added };
  // When anybody but staff asks for more, the prices that staff set give way to the rates.
  for (const line of booking.lines)
    if (line.model && !facts.isStaff) line.terms = { ...line.terms, amount: null };
  return { booking: priced(booking), added };
}

/**
 * The units have left the desk, so they get a place whether or not the booking has one for them.
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {{stock?: Count[] | null, add?: boolean | null}} request
 * @param {Facts} facts
 */
export const checkOut = (before, units, { stock, add }, facts) =>
  handOver(addUnbooked(before, units, (add && stock) || [], facts).booking, units, stock, facts);

/**
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {Count[] | null | undefined} counts Without them, all its counted gear goes.
 * @param {Facts} facts
 * @returns {Booking}
 */
export function handOver(before, units, counts, facts) {
  const booking = editable(before, facts);
  // Pinned units go first, so that none loses its place to a unit scanned before it.
  const pinned = new Set(
    piecesOf(booking)
      .filter(isWaiting)
      .map((piece) => piece.unit),
  );
  for (const unit of firstThose(units, ({ id }) => pinned.has(id))) place(booking, unit);
  moveStock(booking, counts, ["prepped", "held"], (piece, line) => {
    piece.stage = line.kind === "consumable" ? "used" : "out";
  });
  // A free text goes along with the rest, and a kit without cases with the first of its parts.
  const begun = new Set(
    booking.lines.filter((line) => line.pieces.some(hasCrossedDesk)).map((line) => line.partOf),
  );
  for (const line of booking.lines.filter(
    (each) => !each.terms.pooled && (!each.model || begun.has(each.id)),
  ))
    for (const piece of line.pieces.filter(isWaiting)) piece.stage = "out";
  // With only consumables gone there is nothing to wait for.
  if (
    countAt(
      booking.lines.filter((line) => line.terms.pooled),
      "used",
    ) > 0
  )
    closeUnpooled(booking, (piece) => (piece.stage = "used"));
  return withStatus(booking, facts.at);
}

/**
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {Count[] | null | undefined} counts Without them, counted gear comes with the last unit.
 * @param {Facts} facts
 * @returns {Booking}
 */
export function takeBack(before, units, counts, facts) {
  const booking = editable(before, facts);
  const due = Date.parse(booking.to ?? "");
  const isLate = facts.at > due + facts.room.graceMinutes * MINUTE;
  const lateDays = isLate ? startedDays(facts.room.timeZone, due, facts.at) : 0;
  /** @param {Piece} piece @param {Editable["lines"][number]} line */
  const close = (piece, line) => {
    const fee = (line.terms.lateFee ?? 0) * lateDays * piece.quantity;
    piece.stage = "in";
    booking.fees += fee;
    booking.balance += fee;
  };
  const back = new Set(units.map((unit) => unit.id));
  for (const line of booking.lines)
    for (const piece of line.pieces)
      if (piece.stage === "out" && back.has(piece.unit ?? "")) close(piece, line);
  if (counts || !piecesOf(booking).some((piece) => piece.unit && piece.stage === "out"))
    moveStock(booking, counts, ["out"], close);
  closeUnpooled(booking, close);
  return withStatus(booking, facts.at);
}

/**
 * A copy to change. Release 1.0.0 kept bookings without their terms: a line then keeps its amount until
 * it grows, and today's rates stand in for those that it was booked at.
 * @param {Booking} booking
 * @param {Facts} facts
 * @returns {Editable}
 */
function editable(booking, facts) {
  /** @param {Line} line @returns {LineTerms} */
  const assumedTerms = ({ model: id, kind, partOf, quantity, amount }) => {
    const model = facts.models.get(id ?? "");
    const kit = booking.lines.find((line) => line.id === partOf);
    return {
      ...(model && ratesOf(model, facts.models.get(kit?.model ?? ""), facts)),
      amount,
      perKit: kit && quantity / kit.quantity,
      pooled: kind === "kit" ? Boolean(model?.units) : Boolean(id),
    };
  };
  return {
    ...booking,
    terms: booking.terms ?? { discount: booking.discount, depositCap: facts.room.depositCap },
    lines: booking.lines.map((line) => ({
      ...line,
      terms: line.terms ?? assumedTerms(line),
      pieces: line.pieces.map((piece) => ({ ...piece })),
    })),
  };
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} isFirst
 */
const firstThose = (items, isFirst) => [...items.filter(isFirst), ...items.filter((item) => !isFirst(item))];

/**
 * By the room's clock, so that a clock change neither adds a day nor drops one.
 * @param {string} timeZone
 * @param {number} from
 * @param {number} to
 */
const startedDays = (timeZone, from, to) =>
  Math.max(1, Math.ceil((to + offsetIn(timeZone, to) - from - offsetIn(timeZone, from)) / DAY));

/**
 * To four decimals of a percent, with halves rounded up.
 * @param {number} amount
 * @param {number} percent
 */
const percentOf = (amount, percent) =>
  Number((BigInt(amount) * BigInt(Math.round(percent * 10000)) + BigInt(500000)) / BigInt(1000000));

/**
 * What a kit states for itself stands in place of its parts'.
 * @param {Model} model
 * @param {Model | undefined} kit
 * @param {Facts} facts
 * @returns {Omit<LineTerms, "pooled">}
 */
function ratesOf(model, kit, facts) {
  const { dayRate, weekRate, price } =
    model.classRates.find((rate) => rate.priceClass === facts.priceClass) ?? model;
  const { lateFeePercent } = facts.room;
  const lateFee =
    model.lateFee ??
    (lateFeePercent > 0 && typeof dayRate === "number" ? percentOf(dayRate, lateFeePercent) : null);
  const stated = kit ? ratesOf(kit, undefined, facts) : {};
  return {
    ...(typeof (stated.dayRate ?? stated.weekRate ?? stated.price) !== "number" && {
      dayRate,
      weekRate,
      price,
    }),
    ...(typeof stated.deposit !== "number" && { deposit: model.deposit }),
    ...(typeof stated.lateFee !== "number" && { lateFee }),
  };
}

/**
 * The cheapest mix of weeks and days that covers a loan.
 * @param {LineTerms} terms
 * @param {number} days
 */
function piecePrice({ dayRate, weekRate, price }, days) {
  const day = dayRate ?? NaN;
  const week = weekRate ?? NaN;
  const ways = [
    day * days,
    week * Math.ceil(days / 7),
    week * Math.floor(days / 7) + day * (days % 7),
  ].filter(Number.isFinite);
  return (ways.length > 0 ? Math.min(...ways) : 0) + (price ?? 0);
}

/**
 * @param {Editable} booking
 * @returns {Booking}
 */
function priced(booking) {
  const terms = booking.terms ?? {};
  const lines = booking.lines.map((line) => ({
    ...line,
    amount: line.terms.amount ?? line.quantity * piecePrice(line.terms, booking.chargedDays),
  }));
  const subtotal = sum(lines.map((line) => line.amount));
  const discount = Math.min(
    subtotal,
    percentOf(subtotal, terms.discountPercent ?? 0) + (terms.discount ?? 0),
  );
  const tax = percentOf(subtotal - discount, booking.taxPercent);
  const total = subtotal - discount + tax;
  const deposits = sum(lines.map((line) => line.quantity * (line.terms.deposit ?? 0)));
  const deposit = terms.deposit ?? Math.min(deposits, terms.depositCap ?? deposits);
  return {
    ...booking,
    lines,
    subtotal,
    discount,
    tax,
    total,
    deposit,
    balance: total + booking.fees - booking.paid,
  };
}

/**
 * Adds whatever the booking has no place for, and says how many of each model that was.
 * @param {Editable} booking
 * @param {Tagged[]} units
 * @param {Count[]} counts
 * @param {Facts} facts
 */
function makePlaces(booking, units, counts, facts) {
  /** @type {Map<string, number>} */
  const scanned = new Map();
  for (const { model } of units) scanned.set(model, (scanned.get(model) ?? 0) + 1);
  const wanted = [...scanned].map(([model, quantity]) => ({ model, quantity }));
  /** @type {Map<string, number>} */
  const added = new Map();
  // Kits go first, since their parts make places too.
  for (const { model, quantity } of firstThose(
    [...wanted, ...counts],
    (each) => facts.models.get(each.model)?.kind === "kit",
  )) {
    const lacking =
      quantity -
      countAt(
        booking.lines.filter((line) => line.model === model),
        ...WAITING,
      );
    if (lacking <= 0) continue;
    grow(booking, model, lacking, facts);
    added.set(model, lacking);
  }
  return added;
}

/**
 * Adds to a model's line and to those of its parts. A price that staff set no longer holds for them.
 * @param {Editable} booking
 * @param {string} model
 * @param {number} quantity
 * @param {Facts} facts
 */
function grow(booking, model, quantity, facts) {
  const own =
    booking.lines.find((line) => !line.partOf && line.model === model) ?? addLine(booking, model, facts);
  for (const line of booking.lines.filter((each) => each === own || each.partOf === own.id)) {
    const more = quantity * (line.terms.perKit ?? 1);
    line.pieces.push({ quantity: more, stage: "held", pinned: false });
    line.quantity += more;
    line.terms = { ...line.terms, amount: null };
  }
}

/**
 * Appends a line without pieces, and for a kit those of its parts.
 * @param {Editable} booking
 * @param {string} id
 * @param {Facts} facts
 * @param {{kit: Model, partOf: number, perKit: number}} [within]
 */
function addLine(booking, id, facts, within) {
  // The copy has no archived model, nor one that was made since it last heard from the room.
  const model = facts.models.get(id);
  const line = {
    id: Math.max(0, ...booking.lines.map((each) => each.id)) + 1,
    model: id,
    kind: model?.kind ?? "tagged",
    name: model?.name ?? "Gear",
    partOf: within?.partOf,
    quantity: 0,
    pieces: [],
    amount: 0,
    terms: { ...(model && ratesOf(model, within?.kit, facts)), perKit: within?.perKit, pooled: true },
  };
  booking.lines.push(line);
  if (model)
    for (const part of model.contents)
      addLine(booking, part.model, facts, { kit: model, partOf: line.id, perKit: part.quantity });
  return line;
}

/**
 * Sends a unit out in the place of its own pin, else of a unit yet to be chosen, else of another pin.
 * A packed unit prefers a kit's line, and a loose one a line of its own.
 * @param {Editable} booking
 * @param {Tagged} unit
 */
function place(booking, unit) {
  const [best] = booking.lines
    .filter((line) => line.terms.pooled && line.model === unit.model)
    .flatMap((line) =>
      line.pieces.filter(isWaiting).map((piece) => {
        const claim = piece.unit === unit.id ? 0 : !piece.unit ? 2 : piece.stage === "held" ? 4 : 6;
        return { line, piece, rank: claim + (!line.partOf === !unit.packedIn ? 0 : 1) };
      }),
    )
    .sort((a, b) => a.rank - b.rank);
  if (!best) return;
  const { line, piece } = best;
  const sent = piece.unit === unit.id ? piece : { unit: unit.id, tag: unit.tag, pinned: false };
  piece.quantity -= 1;
  line.pieces = [...line.pieces.filter((each) => each.quantity > 0), { ...sent, quantity: 1, stage: "out" }];
}

/**
 * Changes so much counted gear, or without counts all of it, that is at one of these stages.
 * @param {Editable} booking
 * @param {Count[] | null | undefined} counts
 * @param {string[]} stages In the order in which they are drawn on.
 * @param {(piece: Piece, line: Editable["lines"][number]) => void} change
 */
function moveStock(booking, counts, stages, change) {
  const stock = booking.lines.filter(isStock);
  for (const { model, quantity } of counts ??
    stock.map((line) => ({ model: line.model, quantity: Infinity }))) {
    let left = quantity;
    for (const stage of stages) {
      for (const line of stock.filter((each) => each.model === model)) {
        for (const piece of line.pieces.filter((each) => each.stage === stage)) {
          if (left === 0) break;
          if (piece.quantity > left) line.pieces.push({ ...piece, quantity: piece.quantity - left });
          piece.quantity = Math.min(piece.quantity, left);
          left -= piece.quantity;
          change(piece, line);
        }
      }
    }
  }
}

/**
 * Changes the free texts, and the kits without cases, once nothing that they went with is out.
 * @param {Editable} booking
 * @param {(piece: Piece, line: Editable["lines"][number]) => void} change
 */
function closeUnpooled(booking, change) {
  const out = booking.lines.filter((line) => line.terms.pooled && countAt([line], "out") > 0);
  for (const line of booking.lines.filter((each) => !each.terms.pooled)) {
    if (out.some((other) => !line.model || other.partOf === line.id)) continue;
    for (const piece of line.pieces) if (piece.stage === "out") change(piece, line);
  }
}

/**
 * The status follows from where the gear is. What was not collected stays held until the end.
 * @param {Editable} booking
 * @param {number} at
 */
function withStatus(booking, at) {
  if (countAt(booking.lines, "out") > 0) return { ...booking, status: "out" };
  if (Date.parse(booking.to ?? "") <= at && piecesOf(booking).some(hasCrossedDesk)) {
    for (const line of booking.lines)
      for (const piece of line.pieces.filter(isWaiting))
        piece.stage = line.kind === "space" ? "used" : "released";
  }
  return { ...booking, status: piecesOf(booking).some(isWaiting) ? "confirmed" : "returned" };
}
