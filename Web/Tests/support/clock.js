// A clock that stands still until a test moves it, in place of `Date.now` and `setTimeout`.
import assert from "node:assert/strict";

/** Saturday 1 March 2031, noon in the sample room. */
export const START = Date.parse("2031-03-01T12:00:00-06:00");

let time = START;
let lastTimer = 0;
const timers = new Map();

Date.now = () => time;
globalThis.setTimeout = (run, delay = 0) => {
  lastTimer += 1;
  timers.set(lastTimer, { run, delay, at: time + delay });
  return lastTimer;
};
globalThis.clearTimeout = (timer) => timers.delete(timer);

/** Runs the timers that are set and come due. */
export function advance(milliseconds) {
  time += milliseconds;
  for (const [id, { at, run }] of [...timers].sort(([, a], [, b]) => a.at - b.at))
    if (at <= time && timers.delete(id)) run();
}

/** Waits until a timer of this length is set, and lets that time pass. */
export async function elapse(delay) {
  await until(() => [...timers.values()].some((timer) => timer.delay === delay));
  advance(delay);
}

export function resetClock() {
  time = START;
}

export async function until(condition) {
  const deadline = performance.now() + 60000;
  while (!condition()) {
    assert.ok(performance.now() < deadline, `It never came to: ${condition}`);
    await new Promise(setImmediate);
  }
}
