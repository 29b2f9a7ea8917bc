import { type Remote, wrap } from "comlink";
import binary from "~core/opsplit.wasm?url";
import { succeeded } from "../../../wasm/machine";
import type { Input, Options } from "../../../wasm/opsplit";
import type { CoreApi } from "./core.worker";

let ready: Promise<Remote<CoreApi>> | undefined;

async function start(): Promise<Remote<CoreApi>> {
  const worker = new Worker(new URL("./core.worker.ts", import.meta.url), { type: "module" });
  const api = wrap<CoreApi>(worker);
  const broken = new Promise((_, reject) => worker.addEventListener("error", reject));
  try {
    const module = await WebAssembly.compile(await (await fetch(binary)).arrayBuffer());
    await Promise.race([api.start(module), broken]);
    return api;
  } catch {
    worker.terminate();
    ready = undefined;
    throw new Error("opsplit's core could not be downloaded.");
  }
}

export function core(): Promise<Remote<CoreApi>> {
  ready ??= start();
  return ready;
}

export async function ask<Report>(
  command: string,
  input: Input,
  options: Options,
): Promise<{ report: Report; output: Uint8Array<ArrayBuffer> }> {
  const result = succeeded(await (await core()).run(command, input, { ...options, json: true }));
  return { report: JSON.parse(result.report), output: result.output };
}

export async function assemblyOf(pyc: Uint8Array, id: number): Promise<string> {
  return new TextDecoder().decode(
    succeeded(await (await core()).run("text", pyc, { function: `@${id}` })).output,
  );
}
