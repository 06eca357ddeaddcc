// The two ways to an engine: a WebSocket to `inarow web`, or a Web Worker on the exported site.

/**
 * @typedef {object} Events
 * @property {() => void} opened
 * @property {(lines: string) => void} received whole lines, each with its line feed
 * @property {(reason: string, retryMs: number) => void} closed the reason is in the engine's English
 */

/**
 * @typedef {object} Channel
 * @property {(lines: string) => void} send
 * @property {() => void} close
 */

export const INTERRUPT = "# interrupt";
export const IS_SITE = document.querySelector("link[rel=manifest]") !== null;
const RETRY_MS = 1000;
/** Each start of a worker may download the engine. */
const SLOW_RETRY_MS = 20_000;

/** @type {(events: Events) => Channel} */
function openSocket({ opened, received, closed }) {
  const socket = new WebSocket(`ws://${location.host}/gtp`);
  socket.onopen = opened;
  socket.onmessage = ({ data }) => received(data);
  socket.onclose = ({ reason }) => closed(reason || "The connection is lost. The game is kept, and goes on when 'inarow web' is back.", RETRY_MS);
  return socket;
}

/**
 * worker.js explains the blobs.
 * @type {(events: Events) => Channel}
 */
function openWorker({ opened, received, closed }) {
  const worker = new Worker("worker.js", { type: "module" });
  const signal = () => URL.createObjectURL(new Blob());
  let [url, state] = [signal(), "starting"];
  const close = () => {
    if (state === "closed") return;
    worker.terminate();
    URL.revokeObjectURL(url);
    if (state === "open") closed("The engine has quit.", RETRY_MS);
    else closed("The engine cannot start. It needs a browser from mid-2024 or later, and a connection on the first visit.", SLOW_RETRY_MS);
    state = "closed";
  };
  worker.onerror = close;
  worker.onmessage = ({ data }) => {
    if (typeof data === "string") return received(data);
    if (!data) return close();
    state = "open";
    opened();
    // The board works without one, only not offline.
    navigator.serviceWorker?.register("service-worker.js").catch(() => {});
  };
  const send = (/** @type {string} */ text) => {
    for (const part of text.split(new RegExp(`(?<=^${INTERRUPT}\n)`, "m"))) {
      const lines = part.split("\n").slice(0, -1);
      worker.postMessage({ lines, url });
      if (lines.at(-1) !== INTERRUPT) continue;
      URL.revokeObjectURL(url);
      url = signal();
    }
  };
  return { send, close };
}

export const openChannel = IS_SITE ? openWorker : openSocket;
