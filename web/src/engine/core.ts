// The page's side of the core: starts it, and asks it questions. A first visit waits only for the
// starter, which is the part that explores a .pyc. The whole takes its place when it is needed.
import { createEndpoint, type Remote, transfer, wrap } from "comlink";
import whole from "~core/opsplit.wasm?url";
import starter from "~core/starter.wasm?url";
import { type Result, succeeded } from "../../../wasm/machine";
import type { Input, Options } from "../../../wasm/opsplit";
import type { AboutReport, ComparedReport } from "../../../wasm/report";
import type { DiffReport } from "../../../wasm/reports/diff";
import type { OffsetBreak } from "../state/view";
import type { CompilerApi, Problem } from "./compiler.worker";
import { type CoreApi, coreApi } from "./core-api";
import type { Found } from "./places";
import { learnOptions } from "./request";

/** Also those that only the page may pass, and a list for one that can be repeated. */
export type AnyOptions = Options | Record<string, unknown>;

export interface Answer<Report> {
  report: Report;
  output: Uint8Array<ArrayBuffer>;
}

type Api = CoreApi | Remote<CoreApi>;
const SPARE_SLOT = "spare";
const STARTER_COMMANDS = ["explore", "dis", "state"];
const NOT_DOWNLOADED = "opsplit's core could not be downloaded.";

let started: Promise<{ api: Api; about: AboutReport }> | undefined;
let completed: Promise<void> | undefined = IS_VIEWER ? Promise.resolve() : undefined;
/** What each of the core's slots holds. */
const kept = new Map<string, Input>();
/** Slots that are about to get code straight from a compiler, and so can take nothing else. */
const awaited = new Set<string>();
const connected = new WeakSet<object>();

const fetchModule = async (address: string): Promise<WebAssembly.Module> =>
  WebAssembly.compile(await (await fetch(address)).arrayBuffer());

async function startInWorker(): Promise<Api> {
  const worker = new Worker(new URL("./core.worker.ts", import.meta.url), { type: "module" });
  const api = wrap<CoreApi>(worker);
  const broken = new Promise((_, reject) => worker.addEventListener("error", reject));
  try {
    await Promise.race([fetchModule(starter).then((module) => api.start(module)), broken]);
    return api;
  } catch {
    worker.terminate();
    started = undefined;
    throw new Error(NOT_DOWNLOADED);
  }
}

// A page from a file, or in a notebook's frame, may not be allowed a worker.
async function startHere(): Promise<Api> {
  coreApi.start(await fetchModule(whole));
  return coreApi;
}

async function start(): Promise<{ api: Api; about: AboutReport }> {
  const api = await (IS_VIEWER ? startHere() : startInWorker());
  const about = JSON.parse((await api.run(SPARE_SLOT, "about", { json: true })).report);
  learnOptions(about);
  return { api, about };
}

function core(): Promise<{ api: Api; about: AboutReport }> {
  started ??= start();
  return started;
}

async function complete(): Promise<void> {
  try {
    const [{ api }, module] = await Promise.all([core(), fetchModule(whole)]);
    await api.start(module);
  } catch {
    completed = undefined;
    throw new Error(NOT_DOWNLOADED);
  }
}

/** The page also calls this once it is idle, so that nothing has to wait for it later. */
export function wholeCore(): Promise<void> {
  completed ??= complete();
  return completed;
}

/** It resolves once the core has started. */
export const about = async (): Promise<AboutReport> => (await core()).about;

/** The slot that holds the input already, or else `wanted`, where it is then put. */
function slotFor(api: Api, input: Input, wanted: string): string {
  for (const [slot, held] of kept) if (held === input) return slot;
  const slot = awaited.has(wanted) ? SPARE_SLOT : wanted;
  kept.set(slot, input);
  api.keep(slot, input);
  return slot;
}

async function run(
  command: string,
  input: Input,
  options: AnyOptions,
  slot: string,
): Promise<Result> {
  if (options.log || !STARTER_COMMANDS.includes(command)) await wholeCore();
  const { api } = await core();
  return succeeded(await api.run(slotFor(api, input, slot), command, options));
}

/** An input that is asked about often should name a slot, which it holds until the next one does. */
export async function ask<Report>(
  command: string,
  input: Input,
  options: AnyOptions,
  slot = SPARE_SLOT,
): Promise<Answer<Report>> {
  const { report, output } = await run(command, input, { ...options, json: true }, slot);
  return { report: JSON.parse(report || "null"), output };
}

/**
 * As `ask`, about what source compiles to. The code goes from one worker straight to the other, since
 * just after a key the page's thread is busy drawing. Undefined if this way is not open.
 */
export async function askAboutSource<Report>(
  compiler: Remote<CompilerApi>,
  job: { python: string; source: string; slot: string },
  command: string,
  options: AnyOptions,
): Promise<(Answer<Report> & { pyc: Uint8Array }) | Problem | undefined> {
  const { api } = await core();
  if (!connected.has(compiler)) {
    const port = await compiler[createEndpoint]();
    await api.connect(job.python, transfer(port, [port]));
    connected.add(compiler);
  }
  if (awaited.has(job.slot)) return undefined;
  awaited.add(job.slot);
  kept.delete(job.slot);
  const answer = await api
    .compileAndRun(job, command, { ...options, json: true })
    .catch(() => undefined);
  awaited.delete(job.slot);
  if (!answer || "message" in answer) return answer;
  kept.set(job.slot, answer.pyc);
  const { report, output } = succeeded(answer.result);
  return { pyc: answer.pyc, report: JSON.parse(report), output };
}

/** What a run of torch.compile has that an earlier one lacked, and the other way round. */
export async function askComparison(later: Input, earlier: Input): Promise<ComparedReport> {
  const { report: against } = await run("breaks", earlier, { json: true }, SPARE_SLOT);
  const { api } = await core();
  const result = await api.run(slotFor(api, later, SPARE_SLOT), "breaks", { json: true, against });
  return JSON.parse(succeeded(result, "refused", "fault").report);
}

/** Of the function with that id, or of the whole module. */
export async function assemblyOf(pyc: Uint8Array, id = 0, python?: string): Promise<string> {
  const { output } = await run("text", pyc, { function: `@${id}`, python }, SPARE_SLOT);
  return new TextDecoder().decode(output);
}

export async function findBreaks(
  pyc: Uint8Array,
  breaks: OffsetBreak[],
  withPlaces: boolean,
  slot: string,
  python?: string,
): Promise<(Found | undefined)[]> {
  const { api } = await core();
  return breaks.length ? api.findBreaks(slotFor(api, pyc, slot), breaks, withPlaces, python) : [];
}

// ---- More about an outcome ----

export type Side = "original" | "rewritten";

interface Explored {
  input: Input;
  output: Uint8Array;
  options: Options;
  report: { python: string; original?: { id: number }; log?: unknown };
}

const MOST_REMEMBERED = 64;
const answers = new WeakMap<Explored, Map<string, Promise<Answer<unknown>>>>();

/** The input, options and slot with which to ask about one side. */
function questionFor(
  outcome: Explored,
  side: Side,
  options: AnyOptions,
): [Input, AnyOptions, string] {
  const { input, output, report } = outcome;
  const { log, python } = outcome.options;
  // A log or a capture holds both sides.
  if (side === "original" || report.log) return [input, { log, python, ...options }, SPARE_SLOT];
  return [output, options, `rewritten ${report.python}`];
}

/** What a command prints about the code that an outcome shows. */
export async function askText(
  outcome: Explored,
  side: Side,
  command: string,
  options: AnyOptions = {},
): Promise<string> {
  return (await run(command, ...questionFor(outcome, side, options))).report;
}

/** Compares the functions that two programs show, as they were compiled. */
export async function diffOf(old: Explored, newer: Explored): Promise<DiffReport> {
  const sideOf = ({ input, report }: Explored) => ({
    pyc: input as Uint8Array,
    function: `@${report.original?.id}`,
    python: report.python,
  });
  await wholeCore();
  return (await core()).api.diff(sideOf(old), sideOf(newer));
}

/** Compares the code with that id, on one side of an outcome, with a function of another module. */
export async function diffWithCompiled(
  { input, output, report }: Explored,
  side: Side,
  id: number,
  compiled: { pyc: Uint8Array; function: string },
): Promise<DiffReport> {
  const pyc = side === "original" ? (input as Uint8Array) : output;
  await wholeCore();
  return (await core()).api.diff({ pyc, function: `@${id}`, python: report.python }, compiled);
}

/** The original as a .pyc. A file whose version had to be stated may be bare marshal. */
export async function originalPycOf(outcome: Explored): Promise<Uint8Array> {
  if (!outcome.options.python) return outcome.input as Uint8Array;
  return (await run("rewrite", ...questionFor(outcome, "original", { passes: "none" }))).output;
}

/** The rewritten module, made to run where nothing defines its markers. */
export async function standaloneOf(outcome: Explored): Promise<Uint8Array<ArrayBuffer>> {
  return (await run("standalone", ...questionFor(outcome, "rewritten", {}))).output;
}

/** Runs a command on the code that an outcome shows. The answer is remembered with the outcome. */
export function askAbout<Report>(
  outcome: Explored,
  side: Side,
  command: string,
  options: AnyOptions = {},
): Promise<Answer<Report>> {
  const known = answers.get(outcome) ?? new Map<string, Promise<Answer<unknown>>>();
  const question = JSON.stringify([side, command, options]);
  const answer = known.get(question) ?? ask(command, ...questionFor(outcome, side, options));
  if (known.size >= MOST_REMEMBERED) known.clear();
  answers.set(outcome, known.set(question, answer));
  return answer as Promise<Answer<Report>>;
}
