// Stands in for the gateway, in place of `fetch`. A call that has no handler fails the test.

/**
 * Handlers by operation, or by method and path. Each is given the call's fields, and gives its reply,
 * or one of the answers below.
 */
export const gateway = { handlers: {}, calls: [] };

class Answer {
  constructor(ok, body, headers = {}) {
    this.ok = ok;
    this.headers = new Map(Object.entries(headers));
    this.blob = async () => new Blob([body], { type: headers["Content-Type"] });
  }
}

export const rawAnswer = (ok, body, headers) => new Answer(ok, body, headers);
export const refusal = (status, message = status, details = {}) =>
  new Answer(false, JSON.stringify({ status, message, details }));
export const unreachable = () => Promise.reject(new TypeError("Failed to fetch"));
export const silence = () => new Promise(() => undefined);
export const callsOf = (name) => gateway.calls.filter((call) => call.name === name);

globalThis.fetch = async (path, { method, body, headers, signal }) => {
  const name = method === "POST" && path.startsWith("/api/") ? path.split("/").pop() : `${method} ${path}`;
  const fields = typeof body === "string" ? JSON.parse(body) : undefined;
  const handler = gateway.handlers[name];
  gateway.calls.push({ name, fields, body, headers });
  // The desk would take a rejection for an outage.
  if (!handler) process.emit("uncaughtException", new Error(`Nothing expects ${name}.`));
  const aborted = new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  const reply = await Promise.race([handler(fields), aborted]);
  return reply instanceof Answer ? reply : new Answer(true, JSON.stringify(reply));
};
