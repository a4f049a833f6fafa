// A booking's pieces, and the moves that the steps are made of.

/** @typedef {{model: string, quantity: number}} Count */
/** @typedef {NonNullable<Line["terms"]>} LineTerms */
/** @typedef {Omit<Booking, "lines"> & {lines: (Line & {terms: LineTerms})[]}} Editable */
/**
 * @typedef {object} Facts
 * @property {Room} room
 * @property {Map<string, Model>} models
 * @property {Map<string, Tagged>} units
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
export const isWaiting = (piece) => WAITING.includes(piece.stage);
/** @param {Piece} piece */
export const hasCrossedDesk = (piece) => !isWaiting(piece) && piece.stage !== "released";
/** @param {Booking} booking */
export const piecesOf = (booking) => booking.lines.flatMap((line) => line.pieces);
/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
/** @param {Piece} piece */
export const isAssumedBack = (piece) => piece.stage === "in" && piece.tally === "assumed";

/**
 * @param {Line[]} lines
 * @param {string[]} stages
 */
export const countAt = (lines, ...stages) =>
  sum(
    lines.flatMap((line) => line.pieces).map((piece) => (stages.includes(piece.stage) ? piece.quantity : 0)),
  );

/**
 * How much of a line was taken as back without a count, which a count can still correct.
 * @param {Line} line
 */
export const assumedBack = (line) => sum(line.pieces.filter(isAssumedBack).map((piece) => piece.quantity));

/**
 * Changes so much counted gear, or without counts all of it, that is at one of these stages.
 * @param {Editable} booking
 * @param {Count[] | null | undefined} counts
 * @param {string[]} stages In the order in which they are drawn on.
 * @param {(piece: Piece, line: Editable["lines"][number]) => void} change
 */
export function moveStock(booking, counts, stages, change) {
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
export function closeUnpooled(booking, change) {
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
export function withStatus(booking, at) {
  if (countAt(booking.lines, "out") > 0) return { ...booking, status: "out" };
  if (Date.parse(booking.to ?? "") <= at && piecesOf(booking).some(hasCrossedDesk)) {
    for (const line of booking.lines)
      for (const piece of line.pieces.filter(isWaiting))
        piece.stage = line.kind === "space" ? "used" : "released";
  }
  return { ...booking, status: piecesOf(booking).some(isWaiting) ? "confirmed" : "returned" };
}
