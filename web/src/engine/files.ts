// What people open, drop and paste.
import { fromUint8Array } from "js-base64";
import type { ExploreReport } from "../../../wasm/report";
import { dataOf, type Input, sourceInput, sourceOf, tidy } from "../state/input";
import { messageOf } from "../state/notices";
import { edit, notifyNotOpened, open, view } from "../state/store";
import { BLANK, DEFAULT_PYTHON, type View, viewOfPage, viewOfSaved } from "../state/view";
import { logMentions } from "./beside";
import { compilerFor, MOST_SOURCE, SOURCE_LIMIT } from "./compiler";
import { ask } from "./core";
import { FILE_SLOT } from "./explore";

const MOST_FILE = 64 << 20;

const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** Python itself decodes it, as the file may declare its encoding. */
async function decodeSource(file: File): Promise<string> {
  if (IS_VIEWER) throw new Error("a saved page has no Python to compile it");
  if (file.size > MOST_SOURCE) throw new Error(SOURCE_LIMIT);
  const compiler = await compilerFor(view.peek().python[0] ?? DEFAULT_PYTHON).start();
  const decoded = await compiler.decode(await bytesOf(file));
  if ("message" in decoded) throw new Error(decoded.message);
  return decoded.source;
}

async function isLog(text: string): Promise<boolean> {
  const asking = ask<ExploreReport>("explore", text, { log: true }, FILE_SLOT);
  const log = (await asking.catch(() => undefined))?.report.log;
  if (log) return log.fromTorch || 2 * log.linesUnderstood > log.lines;
  // A log that the core refuses is still one, so that the user is told why.
  return /\b(ORIGINAL|MODIFIED) BYTECODE /.test(text);
}

/** For a file whose name does not say what it is. */
async function inputByContents(file: File): Promise<Input> {
  const text = tidy(await file.text());
  if (await isLog(text)) return { kind: "log", text };
  if (text.includes("\0"))
    throw new Error("it is not UTF-8 text, and its name does not end in .pyc");
  return sourceInput(await decodeSource(file));
}

async function inputOfFile(file: File, extension: string): Promise<Input> {
  if (extension === "pyc")
    return { kind: "pyc", base64: fromUint8Array(await bytesOf(file)), source: "" };
  if (extension === "log") return { kind: "log", text: tidy(await file.text()) };
  if (/^py[wi]?$/.test(extension)) return sourceInput(await decodeSource(file));
  return inputByContents(file);
}

async function viewOfFile(file: File): Promise<View> {
  const extension = /\.([^.]+)$/.exec(file.name)?.[1]?.toLowerCase() ?? "";
  const holdsView = ["json", "html"].includes(extension);
  // A saved view may hold a .pyc as base64.
  if (file.size > (holdsView ? 2 * MOST_FILE : MOST_FILE))
    throw new Error("it is past the limit of 64 MB");
  if (extension === "json") return viewOfSaved(await file.text());
  if (extension === "html")
    return viewOfPage(new DOMParser().parseFromString(await file.text(), "text/html"));
  const input = await inputOfFile(file, extension);
  return { ...BLANK, python: view.peek().python, file: file.name, input, source: sourceOf(input) };
}

function readFile(file: File): Promise<View> {
  return viewOfFile(file).catch((error) => {
    throw new Error(`${file.name} could not be opened: ${messageOf(error)}`);
  });
}

let lastAskedFor: File | undefined;

/** A slow file does not take the place of one that was opened after it. */
export async function openFile(file: File): Promise<void> {
  lastAskedFor = file;
  try {
    const opened = await readFile(file);
    const others = view.peek().sources.filter((one) => one.file !== file.name);
    if (lastAskedFor !== file) return;
    if (opened.source && logMentions(file.name))
      edit({ sources: [...others, { file: file.name, text: opened.source }] });
    else open(opened);
  } catch (error) {
    notifyNotOpened(error);
  }
}

/** opsplit-explorer serves the file that it was given, and names it in the address. */
export async function servedView(): Promise<View | undefined> {
  const name = new URLSearchParams(location.search).get("open");
  if (!name) return undefined;
  const response = await fetch("opened-file", { cache: "no-store" }).catch(() => Response.error());
  if (!response.ok) throw new Error(`${name} could not be read from the server.`);
  return readFile(new File([await response.blob()], name));
}

export function readAs(asLog: boolean): void {
  const { input } = view.peek();
  const kind = asLog ? "log" : "source";
  if ("text" in input && input.kind !== kind)
    edit({
      input: { kind, text: input.text },
      function: "",
      selection: undefined,
    });
}

/** After the editor's whole text was replaced: switches between source and log if need be. */
export async function reconsider(text: string): Promise<void> {
  const asLog = await isLog(text);
  if (text === dataOf(view.peek().input)) readAs(asLog);
}
