// The engine in a Web Worker.
//
// A search never returns to the event loop, and memory cannot be shared without special headers. So
// each message names a blob, which the page revokes to interrupt its commands, and the search polls it.

// @ts-expect-error The export adds this file.
import load, { Gtp } from "./engine.js";

const VERSION = "%VERSION%";
/** As service-worker.js names it. */
const CACHE = `inarow ${new URL(".", location.href)} ${VERSION}`;
/** A poll takes Chromium about 3 ms. */
const POLL_MS = 100;

let signal = { url: "", isRaised: false, polled: 0 };
/** @type {string | undefined} The end of a stream, which waits for the page's next line. */
let held;

/**
 * @param {string} url
 * @returns {ArrayBuffer | undefined}
 */
function getNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

/**
 * On a first visit no service worker sees the request, so the file is stored here.
 * @param {string} path
 */
function download(path) {
  const bytes = getNow(`${path}?${VERSION}`);
  const store = async () => (await caches.open(CACHE)).put(path, new Response(bytes));
  return { bytes, stored: bytes && store().catch(() => {}) };
}

function release() {
  if (held) postMessage(held);
  held = undefined;
}

const host = {
  send: (/** @type {string} */ lines) => void (held === undefined ? lines && postMessage(lines) : (held += lines)),
  holdOutput: () => void (held ??= ""),
  isInterrupted() {
    if (!signal.isRaised && performance.now() - signal.polled > POLL_MS) {
      signal.isRaised = !getNow(signal.url);
      signal.polled = performance.now();
    }
    return signal.isRaised;
  },
  fetch(/** @type {string} */ path) {
    const { bytes } = download(path);
    return bytes && new Uint8Array(bytes);
  },
};
Object.assign(globalThis, { host });

async function start() {
  const { bytes, stored } = download("engine.bin");
  const unpacked = new Blob([bytes ?? ""]).stream().pipeThrough(new DecompressionStream("gzip"));
  await load({ module_or_path: new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }) });
  const gtp = new Gtp();
  await stored;
  onmessage = (/** @type {MessageEvent<{ lines: string[], url: string }>} */ { data: { lines, url } }) => {
    if (url !== signal.url) signal = { url, isRaised: false, polled: performance.now() };
    for (const line of lines) {
      release();
      if (!gtp.answer(line)) postMessage(false);
    }
  };
  postMessage(true);
}

start().catch(reportError);
