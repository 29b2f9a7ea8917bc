// A plain static host on loopback, with the site under a path prefix and no special headers.
import { once } from "node:events";
import { createServer } from "node:http";
import { deflateRawSync } from "node:zlib";
import sirv from "sirv";
import { root } from "../../scripts/pyodide.mjs";

const PREFIX = "/class/tools";

export const hashOf = (state) =>
  `#v1.${deflateRawSync(JSON.stringify(state)).toString("base64url")}`;

/** `requests` lists the paths asked for. `overrides` maps a path to a body, or to null for an error. */
export async function startHost() {
  const files = sirv(`${root}build/site`, { etag: true });
  const requests = [];
  const overrides = new Map();
  const redirects = new Map();
  const server = createServer((request, response) => {
    const path = request.url.replace(PREFIX, "");
    const body = overrides.get(path);
    requests.push(path);
    if (redirects.has(path)) response.writeHead(302, { Location: redirects.get(path) }).end();
    else if (body === null || path === request.url) response.writeHead(503).end();
    else if (body)
      response
        .writeHead(200, { "Content-Type": path.endsWith(".js") ? "text/javascript" : "text/html" })
        .end(body);
    else files(Object.assign(request, { url: path }), response);
  });
  server.on("upgrade", (request, socket) => {
    requests.push(request.url);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  return {
    url: `http://127.0.0.1:${server.address().port}${PREFIX}/`,
    requests,
    overrides,
    redirects,
    stop,
  };
}
