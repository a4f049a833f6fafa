// Times on the room's clock, wherever the browser is. A "wall" time is `2031-03-08T10:00`.
import { room } from "../data/session.js";
import { setting } from "../data/storage.js";

export const DAY = 86400000;
export const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const savedOffset = setting("clockOffset", 0);
let offset = savedOffset.get();

/** @param {number} milliseconds How far the room's clock is ahead of this device's. */
export function setClockOffset(milliseconds) {
  savedOffset.set((offset = Math.round(milliseconds)));
}

export const now = () => Date.now() + offset;

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

/**
 * @param {string | undefined} locale
 * @param {Intl.DateTimeFormatOptions} options
 */
function format(locale, options) {
  const key = JSON.stringify([locale, options]);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, options));
  return /** @type {Intl.DateTimeFormat} */ (formats.get(key));
}

/** @param {number | string} moment Milliseconds, or a time as the room gives it. */
export function wall(moment) {
  // The room writes its times in its own zone.
  if (typeof moment === "string" && !moment.endsWith("Z")) return moment.slice(0, 16);
  const digits = "2-digit";
  const parts = format("en-US", {
    timeZone: room().timeZone,
    hourCycle: "h23",
    year: "numeric",
    month: digits,
    day: digits,
    hour: digits,
    minute: digits,
  }).formatToParts(new Date(moment));
  const { year, month, day, hour, minute } = Object.fromEntries(parts.map((part) => [part.type, part.value]));
  return `${year.padStart(4, "0")}-${month}-${day}T${hour}:${minute}`;
}

/** @param {number | string} [moment] */
export const dayOf = (moment = now()) => wall(moment).slice(0, 10);

/**
 * A clock's reading as a number, on which days are all equally long.
 * @param {string} reading A wall time or a day.
 */
export const onClock = (reading) =>
  Date.parse(`${reading.length > 10 ? reading.slice(0, 16) : `${reading}T00:00`}:00Z`);

/**
 * @param {string} reading A wall time or a day.
 * @param {number} days
 */
export function addDays(reading, days) {
  return new Date(onClock(reading) + days * DAY).toISOString().slice(0, reading.length > 10 ? 16 : 10);
}

/**
 * @param {string} reading
 * @param {Intl.DateTimeFormatOptions} options
 */
export const written = (reading, options) =>
  format(undefined, { ...options, timeZone: "UTC" }).format(onClock(reading));

/** @param {string} day */
export function dayText(day) {
  const today = dayOf();
  const near = ["Yesterday", "Today", "Tomorrow"][(onClock(day) - onClock(today)) / DAY + 1];
  const year = day.slice(0, 4) === today.slice(0, 4) ? undefined : "numeric";
  return near ?? written(day, { weekday: "short", day: "numeric", month: "short", year });
}

/**
 * "Tomorrow, 10:00".
 * @param {string | null | undefined} time As the room gives it, or a wall time.
 */
export function when(time) {
  return time
    ? `${dayText(dayOf(time))}, ${written(wall(time), { hour: "numeric", minute: "2-digit" })}`
    : "No end";
}

/**
 * The first time from this one on at which gear can be collected or returned.
 * @param {string} reading
 */
export function nextOpen(reading) {
  const { openingHours, closedDays } = room();
  for (let ahead = 0; ahead < 400; ahead += 1) {
    const day = addDays(reading.slice(0, 10), ahead);
    const weekday = WEEKDAYS[(new Date(onClock(day)).getUTCDay() + 6) % 7];
    const time = reading.slice(11);
    if (closedDays.includes(day)) continue;
    if (openingHours.length === 0) return `${day}T${time}`;
    const earliest = ahead === 0 ? time : "00:00";
    const [first] = openingHours
      .filter((span) => span.day === weekday && span.to >= earliest)
      .map((span) => span.from)
      .sort();
    if (first) return `${day}T${first > earliest ? first : earliest}`;
  }
  return reading;
}
