// Where opened files go: into a new document, beside the open log, or into a comparison.
import type { Document } from "../state/document";
import { type Input, isRecord, sourceInput } from "../state/input";
import { BLANK_PROGRAM, type Program, programOf, type View } from "../state/view";
import type { Workspace } from "../state/workspace";
import { logMentions, withPathsOfLog } from "./beside";
import {
  decodeSource,
  isProgramFile,
  isPythonFile,
  type NamedFile,
  naming,
  readFile,
  readLogs,
} from "./files";

type Files = NamedFile[] | Promise<NamedFile[]>;

function sourcesOf(files: NamedFile[], [python = ""]: string[]): Promise<Program["sources"]> {
  const read = async (named: NamedFile) => ({
    file: named.path,
    text: await naming(named, decodeSource(named.file, python)),
  });
  return Promise.all(files.map(read));
}

/** One file; two programs, to be compared; or the logs of a run, perhaps with its sources. */
async function viewOfFiles(files: NamedFile[], python: string[]): Promise<View> {
  const [first, second] = files;
  if (!first) throw new Error("That folder holds no file.");
  if (!second) return readFile(first, python);
  if (files.length === 2 && files.every(isProgramFile)) {
    const [old, newer] = await Promise.all([readFile(first, python), readFile(second, python)]);
    return { ...old, other: programOf(newer) };
  }
  const [log, ...more] = files.filter((one) => !isProgramFile(one));
  if (!log) throw new Error("Open one program, or two to compare them.");
  const run = more.length ? await readLogs([log, ...more], python) : await readFile(log, python);
  return { ...run, sources: await sourcesOf(files.filter(isPythonFile), python) };
}

function addSources(doc: Document, added: Program["sources"]): void {
  const others = doc.view
    .peek()
    .sources.filter((one) => !added.some(({ file }) => file === one.file));
  doc.edit({ sources: [...others, ...added] });
}

let lastAskedFor: Files | undefined;

/** A slow file does not take the place of one that was opened after it. */
async function whenRead(
  workspace: Workspace,
  files: Files,
  read: (files: NamedFile[], python: string[]) => Promise<() => void>,
): Promise<void> {
  lastAskedFor = files;
  try {
    const show = await read(await files, workspace.main.view.peek().python);
    if (lastAskedFor === files) show();
  } catch (error) {
    workspace.sayNotOpened(error);
  }
}

export function openFiles(workspace: Workspace, files: Files): Promise<void> {
  return whenRead(workspace, files, async (named, python) => {
    if (named.every(isPythonFile) && named.some(({ file }) => logMentions(file.name))) {
      const sources = await sourcesOf(named, python);
      return () => addSources(workspace.main, withPathsOfLog(sources));
    }
    const view = await viewOfFiles(named, python);
    return () => workspace.open(view);
  });
}

// ---- Comparing ----

export function compareWithFiles(workspace: Workspace, files: Files): Promise<void> {
  return whenRead(workspace, files, async (named, python) => {
    const view = await viewOfFiles(named, python);
    const isRun = isRecord(workspace.main.kind.peek());
    if (view.other) throw new Error("Choose one program to compare with.");
    if (isRun !== isRecord(view.input.kind))
      throw new Error(
        isRun
          ? `${view.file} is not a log or a capture, so it cannot be compared with this run.`
          : `${view.file} is not a program, so it cannot be compared with this one.`,
      );
    return () => workspace.compareWith(programOf(view));
  });
}

/** The second program starts as a copy of the source, for the user to change or replace. */
export function compareWithCopy(workspace: Workspace): void {
  const { lines, skipMarkers, compiled } = workspace.main.view.peek();
  const input: Input = sourceInput(workspace.main.source.peek());
  const breaks = workspace.main.kind.peek() === "source" && { lines, skipMarkers, compiled };
  workspace.compareWith({ ...BLANK_PROGRAM, ...breaks, input });
}
