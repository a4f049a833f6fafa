// Steps at the counter. Each is on disk before it is sent, and leaves only when the room has taken
// it or a worker has seen it refused. Its id makes a repeat harmless, from any tab or worker. One that is
// refused after it has waited is in the room's inbox too, and can be settled from either side.
import { money } from "../values/money.js";
import { randomId } from "../values/text.js";
import { now } from "../values/time.js";
import { call, connection, Failure, setConnected } from "./api.js";
import { keep } from "./copy.js";
import { announce, listen, pause } from "./events.js";
import { account, may } from "./session.js";
import { transact } from "./storage.js";

/** How long a worker waits for the room before the step is left in the queue. */
const WAIT_LIMIT_MS = 4000;

/** Oldest first. */
export let steps = /** @type {Step[]} */ ([]);
/**
 * The steps whose worker is still looking on, by id.
 * @type {Map<string, {resolve: (result: DeskResult | null) => void, reject: (error: unknown) => void}>}
 */
const awaited = new Map();
const otherTabs = new BroadcastChannel("outbox");
let isSending = false;
let isSlow = false;

export const waitingSteps = () => steps.filter((step) => !step.problem);
export const unsettledSteps = () => steps.filter((step) => step.problem && !step.settled);
export const unsentCount = () => steps.filter((step) => !step.settled).length;

export async function loadOutbox() {
  const stored = await transact("outbox", "readonly", (store) => store.getAll()).catch(() => []);
  steps = [...stored, ...steps.filter((step) => step.order === undefined)];
  announce("outbox");
}

/**
 * @param {Pick<Step, "operation" | "fields" | "summary" | "units" | "loan" | "photo">} content
 * @param {{terms?: string, total?: number, shownAt?: string}} [shown]
 * @returns {Step}
 */
export function makeStep(content, shown) {
  const { id, username } = account();
  const occasion = { id: randomId(), at: new Date(now()).toISOString(), author: { id, username }, ...shown };
  return { ...content, room: connection.room ?? "", occasion };
}

/**
 * Gives the room's answer, or null if the step has to wait. A prompt refusal is thrown.
 * @param {Step} content
 * @returns {Promise<DeskResult | null>}
 */
export async function submit(content) {
  const step = { ...content };
  delete step.order;
  steps = [...steps, step];
  announce("outbox");
  try {
    await store(step);
  } catch (error) {
    // It cannot wait, so it goes now or not at all.
    steps = steps.filter((each) => each !== step);
    return send(step, false).finally(() => announce("outbox"));
  }
  if (!connection.isUp || isSlow) return null;
  return new Promise((resolve, reject) => {
    awaited.set(step.occasion.id, { resolve, reject });
    sendOutbox();
  });
}

/** Sends what waits, in order, until the room stops answering. */
export async function sendOutbox() {
  if (isSending || !may("desk")) return;
  isSending = true;
  try {
    for (let step; (step = waitingSteps()[0])?.order !== undefined; ) {
      const timer = setTimeout(() => ((isSlow = true), stopWaiting()), WAIT_LIMIT_MS);
      await deliver(step).finally(() => clearTimeout(timer));
      isSlow = false;
    }
  } catch (error) {
    stopWaiting();
    if (error instanceof Failure && error.isUnanswered) setConnected(false);
    else pause(3000).then(sendOutbox);
  } finally {
    isSending = false;
  }
}

/** Lets the workers go on. A refusal of one of their steps is then for the list. */
function stopWaiting() {
  for (const { resolve } of awaited.values()) resolve(null);
  awaited.clear();
}

/** @param {Step} step */
async function deliver(step) {
  const { id } = step.occasion;
  const hasWaited = !awaited.has(id);
  try {
    const result = await send(step, hasWaited);
    const [booking] = result.bookings;
    for (const later of steps.filter((each) => step.loan && each.fields.booking === step.loan.id))
      await store({ ...later, fields: { ...later.fields, booking: booking.id } });
    const { total } = step.occasion;
    if (total === undefined || total === booking.total) {
      await remove(step);
    } else {
      const message = `It was signed for ${money(total, booking.currency)}, and the booking's total is ${money(booking.total, booking.currency)}.`;
      await store({ ...step, problem: { message, booking: booking.id } });
    }
    awaited.get(id)?.resolve(result);
  } catch (error) {
    if (
      !(error instanceof Failure) ||
      error.isUnanswered ||
      ["unauthenticated", "rate-limited"].includes(error.status)
    ) {
      throw error;
    }
    const worker = awaited.get(id);
    awaited.delete(id);
    // If the worker has gone on in the meantime, it goes again as one that waited, and so reaches the inbox.
    if (worker) await remove(step);
    else if (hasWaited)
      await store({ ...step, problem: { message: error.message, rule: error.details.rule } });
    worker?.reject(error);
  }
  awaited.delete(id);
}

/**
 * @param {Step} step
 * @param {boolean} hasWaited Otherwise the room's own clock is the better one.
 * @returns {Promise<DeskResult>}
 */
async function send({ operation, fields, occasion, photo, room, version }, hasWaited) {
  const request = /** @type {any} */ ({
    ...fields,
    ...(hasWaited ? { occasion } : { occasion: { ...occasion, at: undefined }, version }),
  });
  const reply = await call(operation, request, {
    timeout: photo ? 60000 : 20000,
    attachment: photo && new Blob([photo]),
  });
  const result = "bookings" in reply ? reply : { bookings: [reply], missing: [], affected: [] };
  if (room === connection.room)
    for (const booking of [...result.bookings, ...result.affected]) keep("booking", booking.id, booking);
  return result;
}

/** @param {Step} step */
async function store(step) {
  step.order = await transact("outbox", "readwrite", (outbox) => outbox.put(step));
  const others = steps.filter((each) => each !== step && each.order !== step.order);
  changed([...others, step].sort((a, b) => (a.order ?? Number.MAX_VALUE) - (b.order ?? Number.MAX_VALUE)));
}

/** @param {Step} step */
async function remove({ order = 0 }) {
  await transact("outbox", "readwrite", (outbox) => outbox.delete(order));
  changed(steps.filter((each) => each.order !== order));
}

/** @param {Step[]} all */
function changed(all) {
  steps = all;
  otherTabs.postMessage(null);
  announce("outbox");
}

/**
 * @param {Step} step
 * @param {string} [override] A reason to go against a room rule.
 */
export async function retry(step, override = step.fields.override) {
  await store({ ...step, fields: { ...step.fields, override }, problem: undefined, settled: undefined });
  await sendOutbox();
}

/**
 * Takes it out of the room's inbox. It stays on this device, with its signature, among those that are settled.
 * @param {Step} step
 * @param {string} note
 */
export async function settle(step, note) {
  await call("inventory.settleStep", { id: step.occasion.id, note }).catch((error) => {
    // Release 1.0.0 kept refusals on the device alone.
    if (!(error instanceof Failure && error.status === "not-found")) throw error;
  });
  await store({ ...step, settled: { at: new Date(now()).toISOString(), by: account().username, note } });
}

/** Learns what staff have done, on any device, about this one's steps. */
export async function followSettlements() {
  for (const { occasion, room } of unsettledSteps()) {
    const page = await call("inventory.listStepProblems", { id: occasion.id, room }).catch(() => undefined);
    const step = unsettledSteps().find((each) => each.occasion.id === occasion.id);
    if (!step || !page?.items[0]) continue;
    const { settled, note, isTaken, message, booking } = page.items[0];
    const isTakenSince = isTaken && !step.problem?.booking;
    // The room has no photo of a step that it refused.
    if (isTakenSince && settled && !step.photo) await remove(step);
    else if (isTakenSince && !settled)
      await store({ ...step, problem: { message, booking: booking ?? undefined } });
    else if (settled)
      await store({ ...step, settled: { at: settled.at, by: settled.by ?? "", note: note ?? "" } });
  }
}

/** @param {Step} step */
export async function discard(step) {
  if (step.settled) await remove(step);
}

otherTabs.onmessage = loadOutbox;
// For what another tab left behind when it was closed.
listen(["minute"], () => connection.isUp && sendOutbox());
