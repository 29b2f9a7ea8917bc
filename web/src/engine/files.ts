// What people open, drop and paste.
import type { ExploreReport } from "../../../wasm/report";
import { notifyError } from "../state/notices";
import { edit, open, view } from "../state/store";
import { BLANK, DEFAULT_PYTHON, tidy, type View, viewFrom } from "../state/view";
import { compilerFor, MOST_SOURCE, SOURCE_LIMIT } from "./compiler";
import { ask } from "./core";

export const SAVED_FORMAT = 1;
const MOST_FILE = 64 << 20;

async function decodeSource(file: File): Promise<string> {
  if (file.size > MOST_SOURCE) throw new Error(SOURCE_LIMIT);
  const compiler = await compilerFor(view.peek().python[0] ?? DEFAULT_PYTHON).start();
  const decoded = await compiler.decode(await file.bytes());
  if ("message" in decoded) throw new Error(decoded.message);
  return decoded.source;
}

function savedView(text: string): View {
  const saved = JSON.parse(text);
  if (saved?.opsplit > SAVED_FORMAT)
    throw new Error(`it is in a newer format (${saved.opsplit}) than this opsplit reads`);
  if (saved?.opsplit !== SAVED_FORMAT) throw new Error("it is not a view that opsplit saved");
  return viewFrom(saved.view);
}

async function viewOfFile(file: File): Promise<View> {
  const extension = file.name.split(".").at(-1)?.toLowerCase() ?? "";
  const base = { ...BLANK, python: view.peek().python, file: file.name };
  // A saved view may hold a .pyc as base64.
  if (file.size > (extension === "json" ? 2 * MOST_FILE : MOST_FILE))
    throw new Error("it is past the limit of 64 MB");
  if (extension === "json") return savedView(await file.text());
  if (extension === "pyc") return { ...base, pyc: (await file.bytes()).toBase64() };
  if (/^py[wi]?$/.test(extension)) return { ...base, source: await decodeSource(file) };
  return { ...base, log: tidy(await file.text()) };
}

export async function openFile(file: File): Promise<void> {
  try {
    open(await viewOfFile(file));
  } catch (error) {
    notifyError("open", `${file.name} could not be opened: ${(error as Error).message}`);
  }
}

/** opsplit-explorer serves the file that it was given, and names it in the address. */
export async function openServedFile(name: string): Promise<void> {
  const response = await fetch("opened-file", { cache: "no-store" }).catch(() => Response.error());
  if (response.ok) await openFile(new File([await response.blob()], name));
  else notifyError("open", `${name} could not be read from the server.`);
}

async function isLog(text: string): Promise<boolean> {
  const { log } =
    (await ask<ExploreReport>("explore", text, { log: true }).catch(() => undefined))?.report ?? {};
  return log
    ? log.fromTorch || 2 * log.linesUnderstood > log.lines
    : /\b(ORIGINAL|MODIFIED) BYTECODE /.test(text);
}

export function readAs(asLog: boolean): void {
  const { source, log } = view.peek();
  const text = log ?? source;
  if (asLog !== (log !== undefined))
    edit({
      source: asLog ? "" : text,
      log: asLog ? text : undefined,
      function: "",
      selection: undefined,
    });
}

/** After the editor's whole text was replaced: switches between source and log if need be. */
export async function reconsider(text: string): Promise<void> {
  const asLog = await isLog(text);
  if (text === (view.peek().log ?? view.peek().source)) readAs(asLog);
}
