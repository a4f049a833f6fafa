// When the desk is open. Times here are readings of the room's clock, on which all days are equally long.
import { DAY, MINUTE } from "../values/clock.js";

export const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/**
 * The hours of a time's day. With none the room is closed.
 * @param {Room} room
 * @param {number} time
 * @returns {{from: string, to: string}[]}
 */
export function hoursOn({ openingHours, closedDays }, time) {
  const date = new Date(time);
  if (closedDays.includes(date.toISOString().slice(0, 10))) return [];
  if (openingHours.length === 0) return [{ from: "00:00", to: "24:00" }];
  return openingHours.filter((span) => span.day === WEEKDAYS[(date.getUTCDay() + 6) % 7]);
}

/**
 * Whether a loan may end then. Midnight also counts as the last moment of the day before.
 * @param {Room} room
 * @param {number} time
 */
export function takesReturnsAt(room, time) {
  /** @param {string} text */
  const since = (text) => (Number(text.slice(0, 2)) * 60 + Number(text.slice(3))) * MINUTE;
  /** @param {number} midnight */
  const isOpenOn = (midnight) =>
    hoursOn(room, midnight).some(
      ({ from, to }) => midnight + since(from) <= time && time <= midnight + since(to),
    );
  return isOpenOn(time - (time % DAY)) || isOpenOn(time - (time % DAY) - DAY);
}
