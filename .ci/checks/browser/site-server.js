// A plain file server for the exported site, under a path and with no special headers.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const BASE = "/some/path/";

/** The site takes no flags, so a scenario's become the worker's first commands. */
function withFlags(worker, flags) {
  const commands = flags.split("--").slice(1).map((flag) => `set ${flag}\n`);
  return `${worker}`.replace("await stored;", `held = ""; gtp.answer(${JSON.stringify(commands.join(""))}); held = undefined; $&`);
}

/** `sent` gathers each file's bytes. `edit` may change one on its way. */
export async function serveSite(folder, flags, port, edit = (name, bytes) => bytes) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(BASE.length) || "index.html";
    const file = pathname.startsWith(BASE) && (await readFile(join(folder, name)).catch(() => false));
    if (!file) return response.writeHead(404).end();
    const body = Buffer.from(edit(name, name === "worker.js" && flags ? withFlags(file, flags) : file));
    const tag = `"${createHash("sha1").update(body).digest("hex")}"`;
    if (request.headers["if-none-match"] === tag) return response.writeHead(304).end();
    sent.push({ name, bytes: body.length });
    response.writeHead(200, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream", ETag: tag }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: new URL(`http://127.0.0.1:${server.address().port}${BASE}`), stop, sent };
}
