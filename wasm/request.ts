// A request as JavaScript gives it, and as the core takes it.
import { OpsplitError } from "./machine.js";

/** The flags of the command line, in camel case. An array gives a flag several times. */
export interface Options {
  function?: string;
  json?: boolean;
  bytes?: boolean;
  log?: boolean;
  python?: string;
  /** For `breaks`: the text of an earlier log or trace, or the JSON of its breaks. */
  against?: string;
  passes?: string;
  at?: number | string | (number | string)[];
  line?: number | number[];
  random?: number;
  skipMarker?: number | number[];
  handOver?: "call" | "driver";
  /** A PyTorch release, such as "torch-2.14". */
  like?: string;
  with?: "carry" | "reenter";
  nested?: boolean;
  graphCall?: boolean;
  guard?: string;
  around?: string;
  assembly?: string;
}

export type Bytes = Uint8Array | ArrayBuffer | ArrayBufferView;
/** A string is a log or assembly text. */
export type Input = Bytes | string;

export function toBytes(input: Input): Uint8Array {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (input instanceof ArrayBuffer) return new Uint8Array(input);
  const message = "the input must be a string, an ArrayBuffer or a view of one";
  throw new OpsplitError({ status: "usage", message, position: null });
}

export function toPairs(options: Options): (string | null)[] {
  return Object.entries(options).flatMap(([key, given]) => {
    const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const values: unknown[] = [given]
      .flat()
      .filter((value) => value !== undefined && value !== false);
    return values.flatMap((value) => [name, value === true ? null : String(value)]);
  });
}
