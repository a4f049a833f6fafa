// Gear comes back.
import {
  assumedBack,
  closeUnpooled,
  countAt,
  isAssumedBack,
  isStock,
  moveStock,
  piecesOf,
  sum,
  withStatus,
} from "./pieces.js";
import { editable, lateDays, lateFee } from "./prices.js";

/** @typedef {import("./pieces.js").Count} Count */
/** @typedef {import("./pieces.js").Editable} Editable */
/** @typedef {import("./pieces.js").Facts} Facts */

/**
 * @param {Booking} before
 * @param {Tagged[]} units
 * @param {Count[] | null | undefined} counts Without them, the counted gear that no count has missed comes with the last unit.
 * @param {Facts} facts
 * @returns {Booking}
 */
export function takeBack(before, units, counts, facts) {
  const booking = editable(before, facts);
  const unchanged = editable(before, facts);
  const days = lateDays(booking, facts);
  /** @param {Piece} piece @param {Editable["lines"][number]} line */
  const close = (piece, line) => {
    const fee = lateFee(unchanged, line, piece, days, facts);
    piece.stage = "in";
    piece.tally = isStock(line) ? (counts ? "counted" : "assumed") : null;
    booking.fees += fee;
    booking.balance += fee;
  };
  const rest = counts?.map((count) => recount(booking, count));
  const back = new Set(units.map((unit) => unit.id));
  for (const line of booking.lines)
    for (const piece of line.pieces)
      if (piece.stage === "out" && back.has(piece.unit ?? "")) close(piece, line);
  if (rest) {
    moveStock(booking, rest, ["out"], close);
    for (const line of booking.lines.filter(({ model }) => rest.some((count) => count.model === model)))
      for (const piece of line.pieces) if (piece.stage === "out") piece.tally = "short";
  } else if (!piecesOf(booking).some((piece) => piece.unit && piece.stage === "out")) {
    moveStock(booking, null, ["out"], (piece, line) => piece.tally === "short" || close(piece, line));
  }
  closeUnpooled(booking, close);
  return withStatus(booking, facts.at);
}

/**
 * A count that follows an assumed return corrects it. Gives what is left of the count to take back. Only
 * the room has the ledger, and so takes back the late fee of what is out again.
 * @param {Editable} booking
 * @param {Count} count
 */
function recount(booking, count) {
  const lines = booking.lines.filter((line) => line.model === count.model);
  const assumed = sum(lines.map(assumedBack));
  if (assumed === 0 || countAt(lines, "out") > 0) return count;
  let missing = Math.max(0, assumed - count.quantity);
  for (const line of lines) {
    line.pieces = line.pieces.flatMap((piece) => {
      if (!isAssumedBack(piece)) return [piece];
      const short = Math.min(missing, piece.quantity);
      missing -= short;
      return [
        { ...piece, quantity: piece.quantity - short, tally: "counted" },
        { ...piece, quantity: short, stage: "out" },
      ].filter((part) => part.quantity > 0);
    });
  }
  // What came back only because nothing else was out is out again too.
  const kits = lines.filter((line) => countAt([line], "out") > 0).map((line) => line.partOf);
  for (const line of booking.lines.filter((each) => !each.terms.pooled))
    for (const piece of line.pieces)
      if (piece.stage === "in" && (line.model ? kits.includes(line.id) : kits.length > 0))
        piece.stage = "out";
  return { ...count, quantity: 0 };
}
