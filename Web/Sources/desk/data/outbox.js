// Steps at the counter. Each is on disk before it is sent, and leaves only when the room has taken
// it or a worker has seen it refused. Its id makes a repeat harmless, from any tab or worker.
import { call, Failure, link, noteLink } from "./api.js";
import { keep } from "./copy.js";
import { announce, listen, pause } from "./events.js";
import { account, may } from "./session.js";
import { transact } from "./storage.js";
import { money } from "../values/money.js";
import { randomId } from "../values/text.js";
import { now } from "../values/time.js";

/** How long a worker waits for the room before the step is left in the queue. */
const PATIENCE_MS = 4000;

/** Oldest first. */
export let steps = /** @type {Step[]} */ ([]);
/**
 * The steps whose worker is still looking on, by id.
 * @type {Map<string, {resolve: (result: DeskResult | null) => void, reject: (error: unknown) => void}>}
 */
const attended = new Map();
const otherTabs = new BroadcastChannel("outbox");
let [isSending, isSlow] = [false, false];

export const waitingSteps = () => steps.filter((step) => !step.problem);
export const unsettledSteps = () => steps.filter((step) => step.problem && !step.settled);

export async function loadOutbox() {
  const stored = await transact("outbox", "readonly", (store) => store.getAll()).catch(() => []);
  steps = [...stored, ...steps.filter((step) => step.order === undefined)];
  announce("outbox");
}

/**
 * @param {Pick<Step, "operation" | "fields" | "summary" | "units" | "loan" | "photo">} content
 * @param {{terms?: string, total?: number}} [shown]
 * @returns {Step}
 */
export function makeStep(content, shown) {
  const { id, username } = account();
  const occasion = { id: randomId(), at: new Date(now()).toISOString(), author: { id, username }, ...shown };
  return { ...content, room: link.room ?? "", occasion };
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
  if (!link.isUp || isSlow) return null;
  return new Promise((resolve, reject) => {
    attended.set(step.occasion.id, { resolve, reject });
    sendOutbox();
  });
}

/** Sends what waits, in order, until the room stops answering. */
export async function sendOutbox() {
  if (isSending || !may("desk")) return;
  isSending = true;
  try {
    for (let step; (step = waitingSteps()[0])?.order !== undefined; ) {
      const patience = setTimeout(() => ((isSlow = true), releaseWorkers()), PATIENCE_MS);
      await deliver(step).finally(() => clearTimeout(patience));
      isSlow = false;
    }
  } catch (error) {
    releaseWorkers();
    if (error instanceof Failure && error.isUnanswered) noteLink(false);
    else pause(3000).then(sendOutbox);
  } finally {
    isSending = false;
  }
}

/** Lets the workers go on. A refusal of one of their steps is then for the list. */
function releaseWorkers() {
  for (const { resolve } of attended.values()) resolve(null);
  attended.clear();
}

/** @param {Step} step */
async function deliver(step) {
  const { id } = step.occasion;
  try {
    const result = await send(step, !attended.has(id));
    const [booking] = result.bookings;
    const { total } = step.occasion;
    if (total === undefined || total === booking.total) {
      await remove(step);
    } else {
      const message = `It was signed for ${money(total, booking.currency)}, and the booking's total is ${money(booking.total, booking.currency)}.`;
      await store({ ...step, problem: { message, booking: booking.id } });
    }
    attended.get(id)?.resolve(result);
  } catch (error) {
    if (
      !(error instanceof Failure) ||
      error.isUnanswered ||
      ["unauthenticated", "rate-limited"].includes(error.status)
    ) {
      throw error;
    }
    const worker = attended.get(id);
    attended.delete(id);
    if (worker) await remove(step);
    else await store({ ...step, problem: { message: error.message, rule: error.details.rule } });
    worker?.reject(error);
  }
  attended.delete(id);
}

/**
 * @param {Step} step
 * @param {boolean} hasWaited Otherwise the room's own clock is the better one.
 * @returns {Promise<DeskResult>}
 */
async function send({ operation, fields, occasion, photo, room }, hasWaited) {
  const request = /** @type {any} */ ({
    ...fields,
    occasion: hasWaited ? occasion : { ...occasion, at: undefined },
  });
  const reply = await call(operation, request, {
    timeout: photo ? 60000 : 20000,
    attachment: photo && new Blob([photo]),
  });
  const result = "bookings" in reply ? reply : { bookings: [reply], missing: [], affected: [] };
  if (room === link.room)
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
 * It stays on this device, with its signature, among those that are settled.
 * @param {Step} step
 * @param {string} note
 */
export function settle(step, note) {
  return store({ ...step, settled: { at: new Date(now()).toISOString(), by: account().username, note } });
}

/** @param {Step} step */
export async function discard(step) {
  if (step.settled) await remove(step);
}

otherTabs.onmessage = loadOutbox;
// For what another tab left behind when it was closed.
listen(["minute"], () => link.isUp && sendOutbox());
