// Calls to the room's public API.
import { announce, pause } from "./events.js";
import { beginCall } from "./call-keys.js";

/** @typedef {{signal?: AbortSignal, timeout?: number, attachment?: Blob}} CallOptions */
/** @typedef {{body?: BodyInit, headers?: Record<string, string>} & CallOptions} RequestOptions */

export class Failure extends Error {
  /**
   * @param {string} status One of the protocol's, or `offline` when nothing answered.
   * @param {string} message
   * @param {Record<string, any>} [details]
   */
  constructor(status, message, details = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }

  /** Whether it was no answer at all, so that a write may or may not have happened. */
  get isUnanswered() {
    return ["offline", "unavailable", "timeout"].includes(this.status);
  }
}

export const connection = {
  /** Whether the inventory answered the last time that it was asked. */
  isUp: true,
  /** The room that calls are about, unless they name one. */
  room: /** @type {string | undefined} */ (undefined),
};

/** @param {boolean} isUp */
export function setConnected(isUp) {
  if (connection.isUp === isUp) return;
  connection.isUp = isUp;
  announce("connection");
}

/** The most that one request waits for a busy room, in all. */
const PATIENCE = 120000;

/**
 * Gives a whole response that is a success, or throws a `Failure`. It waits as long as a busy room asks.
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} options
 */
export async function request(method, path, options = {}) {
  for (let waited = 0; ; ) {
    try {
      return await attempt(method, path, options);
    } catch (error) {
      const wait = error instanceof Failure && error.status === "rate-limited" && error.details.retryAfterMs;
      if (!wait || waited + wait > PATIENCE) throw error;
      announce("busy");
      await pause(wait);
      waited += Math.max(wait, 1000);
      if (options.signal?.aborted) throw error;
      // The gateway may have tried another instance before the one that was busy.
      options = { ...options, headers: { ...options.headers, "Gearbus-Repeat": "1" } };
    }
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {RequestOptions} options
 */
async function attempt(method, path, { body, headers, signal, timeout = 15000 }) {
  const limit = new AbortController();
  const stop = () => limit.abort();
  const timer = setTimeout(stop, timeout);
  signal?.addEventListener("abort", stop);
  let response, content;
  try {
    response = await fetch(path, {
      method,
      body,
      headers: { "Gearbus-CSRF": "1", ...headers },
      signal: limit.signal,
    });
    content = await response.blob();
  } catch (error) {
    throw new Failure("offline", "The room cannot be reached. Check the connection, and try again.");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
  if (response.ok) return { headers: response.headers, content };
  const failure = await parsed(content);
  throw new Failure(failure.status ?? "offline", failure.message, failure.details);
}

/**
 * What is not JSON came from a proxy or a guest network's portal, and not from the room.
 * @param {Blob} content
 */
export async function parsed(content) {
  try {
    return JSON.parse(await content.text());
  } catch (error) {
    throw new Failure("offline", "Something other than the room answered. Check the connection.");
  }
}

/**
 * @template Reply
 * @param {Operation} operation
 * @param {object} fields
 * @param {CallOptions} options
 * @param {(response: {headers: Headers, content: Blob}) => Reply} read It throws for what the room did not send.
 */
export async function exchange(
  operation,
  fields,
  { attachment, timeout = attachment ? 600000 : 15000, signal },
  read,
) {
  const json = JSON.stringify({ room: connection.room, ...fields });
  const { key, isRepeat, end } = beginCall(`${operation} ${json} ${attachment?.size}`, fields);
  const parts = [new Blob([json]), attachment ?? new Blob()].flatMap((part) => {
    const length = new DataView(new ArrayBuffer(4));
    length.setUint32(0, part.size);
    return [length, part];
  });
  const headers = {
    "Content-Type": attachment ? "application/vnd.gearbus.message" : "application/json",
    "Idempotency-Key": key,
    "Gearbus-Repeat": isRepeat ? "1" : "0",
    "Gearbus-Timeout-Ms": String(timeout),
  };
  let isInDoubt = false;
  try {
    const body = attachment ? new Blob(parts) : json;
    return await read(await request("POST", `/api/v1/${operation}`, { body, headers, signal, timeout }));
  } catch (error) {
    isInDoubt =
      error instanceof Failure && (error.isUnanswered || ["internal", "rate-limited"].includes(error.status));
    if (error instanceof Failure && error.status === "unauthenticated") announce("unauthenticated");
    throw error;
  } finally {
    end(isInDoubt);
  }
}

/**
 * @template {Operation} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 * @param {CallOptions} [options]
 * @returns {Promise<ReplyOf<Name>>}
 */
export async function call(operation, fields, options = {}) {
  return exchange(operation, fields, options, ({ content }) => parsed(content));
}

/**
 * Every item of a list.
 * @template {ListName} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 * @param {CallOptions} [options]
 * @returns {Promise<ItemOf<Name>[]>}
 */
export async function all(operation, fields, options = {}) {
  const items = [];
  let cursor;
  do {
    const page = /** @type {{items: ItemOf<Name>[], next?: string}} */ (
      await call(operation, { ...fields, limit: 1000, cursor }, options)
    );
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

/**
 * The first item of a list, which has to be there.
 * @template {ListName} Name
 * @param {Name} operation
 * @param {RequestOf<Name>} fields
 * @returns {Promise<ItemOf<Name>>}
 */
export async function one(operation, fields) {
  const [item] = await all(operation, fields);
  if (!item) throw new Failure("not-found", "It is not there any more, or is not yours to see.");
  return item;
}
