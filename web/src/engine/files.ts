// Reads the files that people open and drop. opening.ts decides where they go.
import { fromUint8Array } from "js-base64";
import { NEW_VIEW } from "../state/examples";
import { type Input, sourceInput, tidy } from "../state/input";
import { messageOf } from "../state/notices";
import { type View, viewOfPage, viewOfSaved } from "../state/view";
import { compilerFor, MOST_SOURCE, SOURCE_LIMIT } from "./compiler";
import { ask } from "./core";
import { workers } from "./workers";

const MOST_FILE = 64 << 20;
const FILE_LIMIT = "past the limit of 64 MB";

export interface NamedFile {
  /** With its folders, if it came in one. */
  path: string;
  file: File;
}

const extensionOf = (path: string): string => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

export const isPythonFile = ({ path }: NamedFile): boolean => /^py[wi]?$/.test(extensionOf(path));
export const isProgramFile = (named: NamedFile): boolean =>
  isPythonFile(named) || extensionOf(named.path) === "pyc";

/** Plain UTF-8 need not wait for Python, which decodes the rest, as a file may declare an encoding. */
export async function decodeSource(file: File, python: string): Promise<string> {
  if (file.size > MOST_SOURCE) throw new Error(SOURCE_LIMIT);
  const text = tidy(await file.text());
  const declared = /^(?:.*\n)??.*coding[:=][ \t]*(?!utf-?8\b)[\w-]/i.test(
    text.split("\n", 2).join("\n"),
  );
  if (!declared && !text.includes("\uFFFD")) return text;
  if (IS_VIEWER) throw new Error("a saved page has no Python to decode it");
  const decoded = await (await compilerFor(python).start()).decode(await bytesOf(file));
  if ("message" in decoded) throw new Error(decoded.message);
  return decoded.source;
}

/** `>` in Windows PowerShell writes UTF-16, with a byte order mark. */
async function logTextOf(file: File): Promise<string> {
  const bytes = await bytesOf(file);
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  return tidy(new TextDecoder(encoding).decode(bytes));
}

const pycInput = (bytes: Uint8Array): Input => ({
  kind: "pyc",
  base64: fromUint8Array(bytes),
  source: "",
});

/** Whether it is a .pyc under another name, or marshalled code that some version can read. */
function isCode(bytes: Uint8Array): Promise<boolean> {
  return ask("dis", bytes, { function: "@0" }).then(
    () => true,
    (error) => /verifies under Python/.test(messageOf(error)),
  );
}

/** For a file whose name does not say what it is. */
async function inputByContents(file: File, python: string): Promise<Input> {
  const text = await logTextOf(file);
  const bytes = text.includes("\0") ? await bytesOf(file) : undefined;
  if (bytes && (await isCode(bytes))) return pycInput(bytes);
  if (await workers.isLog(text, python)) return { kind: "log", text };
  if (bytes) throw new Error("it is neither UTF-8 text nor compiled Python");
  return sourceInput(await decodeSource(file, python));
}

async function inputOf(named: NamedFile, python: string): Promise<Input> {
  const { path, file } = named;
  if (extensionOf(path) === "pyc") return pycInput(await bytesOf(file));
  if (extensionOf(path) === "log") return { kind: "log", text: await logTextOf(file) };
  if (isPythonFile(named)) return sourceInput(await decodeSource(file, python));
  return inputByContents(file, python);
}

async function viewOf(named: NamedFile, python: string[]): Promise<View> {
  const { path, file } = named;
  const extension = extensionOf(path);
  // A saved view may hold a .pyc as base64.
  const most = ["json", "html"].includes(extension) ? 2 * MOST_FILE : MOST_FILE;
  if (file.size > most) throw new Error(`it is ${FILE_LIMIT}`);
  if (extension === "json") return viewOfSaved(await file.text());
  if (extension === "html")
    return viewOfPage(new DOMParser().parseFromString(await file.text(), "text/html"));
  const blank = { ...NEW_VIEW, python, file: file.name };
  if (["md", "markdown"].includes(extension)) return { ...blank, course: tidy(await file.text()) };
  const input = await inputOf(named, python[0] as string);
  if (IS_VIEWER && input.kind === "source")
    throw new Error("a saved page has no Python to compile it");
  return { ...blank, input };
}

/** Gives a failure the file's name. */
export function naming<Value>({ path }: NamedFile, reading: Promise<Value>): Promise<Value> {
  return reading.catch((error) => {
    throw new Error(`${path} could not be opened: ${messageOf(error)}`);
  });
}

export const readFile = (named: NamedFile, python: string[]): Promise<View> =>
  naming(named, viewOf(named, python));

/** The logs of one run, joined as the command joins them: each after a form feed and its name. */
export async function readLogs(logs: NamedFile[], python: string[]): Promise<View> {
  if (logs.reduce((sum, { file }) => sum + file.size, 0) > MOST_FILE)
    throw new Error(`These files are ${FILE_LIMIT} in all.`);
  const sorted = logs.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const texts = sorted.map(async ({ path, file }) => `\f${path}\n${await logTextOf(file)}`);
  const text = (await Promise.all(texts)).join("\n");
  const [first = ""] = sorted.map(({ path }) => path);
  const folder = /^([^/]+)\//.exec(first)?.[1];
  const file = folder ?? `${first} and ${logs.length - 1} more`;
  return { ...NEW_VIEW, python, file, input: { kind: "log", text } };
}

// ---- Where files come from ----

export const chosenFiles = (files: Iterable<File>): NamedFile[] =>
  [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

const fileOf = (entry: FileSystemEntry): Promise<NamedFile> =>
  new Promise((resolve, reject) =>
    (entry as FileSystemFileEntry).file(
      (file) => resolve({ path: entry.fullPath.slice(1), file }),
      reject,
    ),
  );

/** As for the command: without hidden files, and without the folders within it. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<NamedFile[]> {
  const reader = folder.createReader();
  const files: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!some.length) return Promise.all(files.map(fileOf));
    files.push(...some.filter(({ isFile, name }) => isFile && !name.startsWith(".")));
  }
}

/** It must be called during the event, after which the browser empties the transfer. */
export async function droppedFiles({ items }: DataTransfer): Promise<NamedFile[]> {
  const lists = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesIn(entry as FileSystemDirectoryEntry);
    return chosenFiles([item.getAsFile() ?? []].flat());
  });
  return (await Promise.all(lists)).flat();
}

/** opsplit-explorer serves the file that it was given. Its address is loopback's root. */
export async function servedView(): Promise<View | undefined> {
  const asked = new URLSearchParams(location.search).get("open");
  const mayBeServed =
    /^(127\.0\.0\.1|localhost)$/.test(location.hostname) && location.pathname === "/";
  if (!asked && !mayBeServed) return undefined;
  const response = await fetch("opened-file", { cache: "no-store" }).catch(() => Response.error());
  const name = response.headers.get("Opsplit-File");
  if (!name && !asked) return undefined;
  if (!name) throw new Error(`${asked} could not be read from the server.`);
  const file = new File([await response.blob()], decodeURIComponent(name));
  return readFile({ path: file.name, file }, NEW_VIEW.python);
}
