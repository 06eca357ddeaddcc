// Serves the site offline. Each version has a cache of its own, and takes over only when the last tab
// of the one before is closed, so a page never mixes two. Games are stored elsewhere.

const VERSION = "%VERSION%";
const FILES = ["%FILES%"];
const SITE = new URL(".", location.href).href;
/** Sites under other paths of one host keep their own caches. */
const PREFIX = `inarow ${SITE} `;
const CACHE = PREFIX + VERSION;

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const olderCaches = async () => (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);

async function install() {
  const cache = await caches.open(CACHE);
  const add = async (/** @type {string} */ url) => (await cache.match(url)) ?? cache.add(new Request(url, { cache: "no-cache" }));
  await Promise.all(FILES.map(add));
  // The networks and puzzles that were there offline stay so, if this version has them.
  for (const name of await olderCaches()) {
    const used = await (await caches.open(name)).keys();
    await Promise.allSettled(used.map(({ url }) => add(url)));
  }
}

async function activate() {
  for (const name of await olderCaches()) await caches.delete(name);
  await scope.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const cache = await caches.open(CACHE);
  const stored = await cache.match(url, { ignoreVary: true });
  // Some servers redirect index.html, and a browser refuses a page that was.
  if (stored) return new Response(stored.body, stored);
  const response = await fetch(request);
  if (response.ok && url.startsWith(`${SITE}puzzles/`)) await cache.put(url, response.clone()).catch(() => {});
  return response;
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(SITE)) event.respondWith(answer(event.request));
});
