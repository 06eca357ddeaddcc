// Follows a match. The referee draws it, so this only fetches the latest picture.

const INTERVAL_MS = 250;

/**
 * @param {HTMLElement} live
 * @param {HTMLElement} ended
 */
async function follow(live, ended) {
  let shown = "";
  for (;;) {
    const latest = await fetch("live").then((reply) => reply.text()).catch(() => undefined);
    if (latest !== undefined && latest !== shown) live.innerHTML = shown = latest;
    const isOver = live.querySelector("#over") !== null;
    ended.hidden = latest !== undefined || isOver;
    document.title = isOver ? "Over · inarow match" : "inarow match";
    // A resumed match comes back at the same address.
    await new Promise((resolve) => setTimeout(resolve, latest ? INTERVAL_MS : 8 * INTERVAL_MS));
  }
}

const [live, ended] = ["live", "ended"].map((id) => document.getElementById(id));
if (live && ended) void follow(live, ended);

export {};
