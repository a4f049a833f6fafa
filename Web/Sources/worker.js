// Keeps the desk's own files, so that it opens with no connection. It never touches a call.
// The gateway puts FILES, each file's path and tag, in front of this script.
/* eslint-env serviceworker */
/* global FILES */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
// @ts-expect-error FILES comes from the gateway.
const files = /** @type {Record<string, string>} */ (FILES);

/** Each version has a cache of its own, so a page never mixes the modules of two. */
const version = crypto.subtle
  .digest("SHA-256", new TextEncoder().encode(JSON.stringify(files)))
  .then((hash) => `desk-${new Uint32Array(hash, 0, 2).join("-")}`);

async function keepFiles() {
  const cache = await caches.open(await version);
  for (const [path, tag] of Object.entries(files)) {
    const response = await fetch(path, { cache: "no-cache" });
    // A proxy may add to a tag, and during an upgrade another version may answer.
    if (!response.ok || !(response.headers.get("ETag") ?? tag).includes(tag.slice(1, -1))) {
      throw new Error(`${path} is not of this version.`);
    }
    await cache.put(path, response);
  }
}

async function dropOldFiles() {
  const current = await version;
  for (const name of await caches.keys()) if (name !== current) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));
worker.addEventListener("message", () => worker.skipWaiting());
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method !== "GET" || origin !== location.origin || !(pathname in files)) return;
  event.respondWith(
    version.then(async (cacheName) => (await caches.match(pathname, { cacheName })) ?? fetch(event.request)),
  );
});
