// The npm package. The core is embedded as text, which Node and every bundler can load alike.
import { Opsplit } from "./opsplit.js";

export type { Builder, Container, Label, Place, Source, Template } from "./builder.js";
export { OpsplitError, type Result, type Status } from "./machine.js";
export type { Bytes, Input, Opsplit, Options, SplitOptions } from "./opsplit.js";
export type * from "./report.js";
export type * from "./reports/diff.js";

export async function load(): Promise<Opsplit> {
  const { base64 } = await import("./binary.js");
  return new Opsplit(
    await WebAssembly.compile(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))),
  );
}
