#!/usr/bin/env node
// Serves the page on loopback, perhaps with a file open.
import { accessSync, constants, createReadStream, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import sirv from "sirv";

// The browser keeps drafts and downloaded runtimes for each port, so one port is preferred.
const USUAL_PORT = 8310;
const HELP = `Usage: opsplit-explorer [--port N] [FILE]
Serves the opsplit page on this machine, and prints its address.

  FILE         a .py, a .pyc, a TORCH_LOGS=bytecode log or a saved view to open
  --port N     the port; 0 for any (default: ${USUAL_PORT}, or any if that is taken)
  -h, --help   this text
  --version    the version`;

function quit(message) {
  console.error(`opsplit-explorer: ${message}`);
  process.exit(2);
}

function readArguments() {
  const options = {
    port: { type: "string" },
    help: { type: "boolean", short: "h" },
    version: { type: "boolean", short: "V" },
  };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [file, extra] = positionals;
  if (values.help || values.version) return values;
  if (extra) throw new Error("it opens one file at a time");
  if (!/^\d{1,5}$/.test(values.port ?? "0") || values.port > 65535)
    throw new Error(`--port needs a number from 0 to 65535, not '${values.port}'`);
  if (file) accessSync(file, constants.R_OK);
  if (file && !statSync(file).isFile()) throw new Error(`${file} is not a file`);
  return { ...values, file };
}

/** The page asks for it, since a browser that has the page cached never sees the redirect. */
function sendFile(file, response) {
  if (!file) return response.writeHead(204).end();
  response.setHeader("Opsplit-File", encodeURIComponent(basename(file)));
  pipeline(createReadStream(file), response, () => {});
}

function serve({ port, file }) {
  const site = sirv(fileURLToPath(new URL("../../build/site", import.meta.url)), {
    dev: true,
    etag: true,
  });
  const query = file ? `?open=${encodeURIComponent(basename(file))}` : "";
  const server = createServer((request, response) => {
    // Another site could point its own name at this address, and so read the file.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host))
      response.writeHead(403).end();
    else if (file && request.url === "/") response.writeHead(302, { Location: `/${query}` }).end();
    else if (request.url === "/opened-file") sendFile(file, response);
    else site(request, response);
  });
  server.on("error", (error) =>
    error.code === "EADDRINUSE" && port === undefined
      ? server.listen(0, "127.0.0.1")
      : quit(error.message),
  );
  server.on("listening", () => console.log(`http://127.0.0.1:${server.address().port}/${query}`));
  server.listen(Number(port ?? USUAL_PORT), "127.0.0.1");
}

try {
  const wanted = readArguments();
  if (wanted.help) console.log(HELP);
  else if (wanted.version)
    console.log(
      `opsplit-explorer ${JSON.parse(readFileSync(new URL("../../package.json", import.meta.url))).version}`,
    );
  else serve(wanted);
} catch (error) {
  quit(`${error.message}\nTry \`opsplit-explorer --help\`.`);
}
