// Amounts, which are whole numbers of a currency's minor units.
import { room } from "../data/session.js";

// By ISO 4217, as the room has them. A browser's own table differs for some currencies.
const WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split(" ");
const THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND".split(" ");

/** @param {string} [currency] */
export function decimals(currency = room().currency) {
  return WHOLE.includes(currency) ? 0 : THOUSANDTHS.includes(currency) ? 3 : 2;
}

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/**
 * @param {number | null | undefined} amount
 * @param {string} [currency]
 */
export function money(amount, currency = room().currency) {
  const digits = decimals(currency);
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat(undefined, {
      style: "currency",
      currency,
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
  formats.set(currency, format);
  return typeof amount === "number" ? format.format(amount / 10 ** digits) : "";
}
