// What the desk works out with no connection: price, hand-over, return and who may borrow. These are the
// inventory's rules (Shared/Room/Rules), and BrowserVectorTests holds the two to the same results. Nothing
// in them reads state or changes an argument.
export { breaches, owedBy } from "./rules/eligibility.js";
export { amend, checkOut, handOver, walkUp, withPacked } from "./rules/lending.js";
export { assumedBack, countAt, isLendable, isStock, WAITING } from "./rules/pieces.js";
export { takeBack } from "./rules/returns.js";

/** @typedef {import("./rules/pieces.js").Facts} Facts */
