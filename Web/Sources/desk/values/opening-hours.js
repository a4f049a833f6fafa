// Reads opening hours as people type them.
import { inWords } from "./text.js";

/**
 * @param {string} day
 * @param {string} typed Such as `9-12:30, 14:00-17:00`.
 */
export function spansIn(day, typed) {
  return typed
    .split(",")
    .filter((span) => span.trim())
    .map((span) => {
      const times = span.split(/[-–]/).map((time) => time.trim().match(/^(\d\d?)(?:[:.](\d\d))?$/));
      const [from, to] = times.map((time) => time && `${time[1].padStart(2, "0")}:${time[2] ?? "00"}`);
      if (!from || !to || times.length > 2 || from >= to)
        throw new Error(`${inWords(day)}: write its hours on the 24-hour clock, such as 9:00-17:00.`);
      return { day, from, to };
    });
}
