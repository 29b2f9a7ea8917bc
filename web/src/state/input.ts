// What a document is about: source, a .pyc, a log or a capture.

export type Input =
  | { kind: "source" | "log"; text: string }
  /** `source` is empty unless the Python package sent the source along. */
  | { kind: "pyc" | "capture"; base64: string; source: string };

export type InputKind = Input["kind"];

export const sourceInput = (text: string): Input => ({ kind: "source", text });

/** What the core is given: text, or bytes in base64. */
export const dataOf = (input: Input): string => ("text" in input ? input.text : input.base64);

/** The Python source, or nothing. */
export function sourceOf(input: Input): string {
  if ("base64" in input) return input.source;
  return input.kind === "source" ? input.text : "";
}

/** Whether it tells of a run of torch.compile, and is shown as it is. */
export const isRecord = (kind: InputKind): boolean => kind === "log" || kind === "capture";

/** As the editor holds text: no byte order mark, and one kind of line end. */
export const tidy = (text: string): string => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

// ---- The stored form ----

export interface StoredInput {
  source?: string;
  log?: string;
  pyc?: string;
  capture?: string;
}

/** Undefined if it holds none. Source beside a .pyc or a capture only accompanies that. */
export function inputFrom({ source, log, pyc, capture }: StoredInput): Input | undefined {
  if (log !== undefined) return { kind: "log", text: tidy(log) };
  const text = tidy(source ?? "");
  if (capture !== undefined) return { kind: "capture", base64: capture, source: text };
  if (pyc !== undefined) return { kind: "pyc", base64: pyc, source: text };
  return source === undefined ? undefined : sourceInput(text);
}

export function storedInput(input: Input): StoredInput {
  if ("text" in input) return { [input.kind]: input.text };
  return { [input.kind]: input.base64, ...(input.source && { source: input.source }) };
}
