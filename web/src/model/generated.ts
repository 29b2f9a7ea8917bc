// What a run of generated instructions does, in a few words. Backticks mark code.
import type { Crossing, ExploreReport, Instruction, Piece } from "../../../wasm/report";
import type { CodeCell } from "./cells";
import { counted, listed } from "./words";

const MOST_NAMED = 4;
const MOST_PURPOSES = 2;

const hasRole =
  (...roles: string[]) =>
  ({ instruction }: CodeCell): boolean =>
    roles.includes(instruction.role ?? "");

export const endsHandOver = hasRole("return-result");
export const isPrologue = hasRole("prologue");
const reachesResume = hasRole("call-resume", "next-part");

const isOnStack = ({ stackIndex }: Crossing): boolean => stackIndex !== null;
const isNull = ({ way, what }: Crossing): boolean => way === "rebuilt" && what.includes("NULL");

/** As short as it can be said, for the strip. */
export function crossingName(crossing: Crossing): string {
  if (isNull(crossing)) return "NULL";
  return crossing.what
    .replace(/^the result of calling (\S+)$/, "$1(…)")
    .replace(/, to make the manager again$/, "")
    .replace(/^the (local )?/, "");
}

export function handOverWords(crossings: Crossing[]): string {
  const passed = crossings.filter(({ way }) => way !== "rebuilt");
  const values = passed.filter(isOnStack).length;
  const names = passed.filter((one) => !isOnStack(one)).map((one) => quoted(crossingName(one)));
  const variables = names.length > MOST_NAMED ? counted(names.length, "variable") : listed(names);
  const things = [values ? counted(values, "value") : "", variables].filter(Boolean);
  if (!things.length) return "hands over, with nothing to pass";
  return `hands over ${things.join(variables.includes(" and ") ? ", plus " : " and ")}`;
}

const quoted = (what: string): string => (what.includes(" ") ? what : `\`${what}\``);

function prologueWords(crossings: Crossing[]): string {
  const nulls = crossings.filter(isNull).length;
  const values = crossings.filter(isOnStack).length - nulls;
  const things = [
    ...(values ? [counted(values, "value")] : []),
    ...(nulls ? [nulls === 1 ? "a NULL" : `${nulls} NULLs`] : []),
  ];
  return things.length ? `prologue: restores ${listed(things)}` : "prologue";
}

/** A part hands over to its resume functions in the order of its own code. */
function targetOf(call: CodeCell, { pieces }: ExploreReport): Piece | undefined {
  const { instructions, handsOverTo } = call.listing as Piece;
  const calls = instructions.filter(
    ({ role }, index) => role === call.instruction.role && instructions[index - 1]?.role !== role,
  );
  if (calls.length !== handsOverTo.length) return undefined;
  return pieces[handsOverTo[calls.indexOf(call.instruction)] ?? -1];
}

function purposeWords(cells: CodeCell[]): string {
  const purposes = [...new Set(cells.flatMap(({ instruction }) => instruction.purpose ?? []))];
  const rest = purposes.length - MOST_PURPOSES;
  const said = purposes.slice(0, MOST_PURPOSES).join("; ");
  return rest > 0 ? `${said}; ${counted(rest, "more step")}` : said;
}

export function generatedWords(cells: CodeCell[], report: ExploreReport): string {
  const [first] = cells;
  const call = cells.find(reachesResume);
  const entered = report.pieces[first?.piece ?? -1]?.resume;
  if (call && !report.log) {
    const target = targetOf(call, report)?.resume;
    return target ? handOverWords(target.crossings) : "hands over";
  }
  if (entered && first?.instruction.start === 0) return prologueWords(entered.crossings);
  return purposeWords(cells);
}

// ---- Lines of Python ----

/** What a split or TorchDynamo does to keep its own books. A fold is named by the first that it has. */
const BOOKKEEPING: [roles: string[], words: string][] = [
  [["suspend"], "asks the driver to suspend"],
  [["next-part"], "asks the driver for the next part"],
  [["wake"], "goes on with the value that was sent"],
  [["raise-kept"], "raises what arrived between two parts"],
  [["unpack-state", "drop-state", "expect-error"], "takes over the driver's state"],
  [["profiler"], "calls of the profiler"],
  [["prologue-flag"], "the prologue's flag"],
  [["make-resume"], "gets the resume function ready"],
  [["watch-start"], "watches whether the resume function starts"],
  [["take-state"], "reports that this part has started"],
  [["save-exception"], "reads the exception being handled"],
  [["test-bound", "unbind"], "stand-ins for missing variables"],
  [["carry-namespace"], "carries the frame's namespace"],
  [["pack-state", "make-state", "save-slot"], "gathers what crosses the break"],
  [
    ["hide-helper", "release", "keep-alive", "hold-signals"],
    "keeps lifetimes and signals as before",
  ],
];
const BOOKKEEPING_ROLES = new Set(BOOKKEEPING.flatMap(([roles]) => roles));
/** These stand with whichever line is next to them, and say nothing about it. */
const UNSPOKEN = [
  "prefix",
  "prologue",
  "jump-in",
  "pad-call",
  "pad-loop",
  "leave-block",
  "restore-block",
];

const spokenRoles = (instructions: Instruction[]): string[] => [
  ...new Set(instructions.map(({ role = "" }) => role).filter((role) => !UNSPOKEN.includes(role))),
];

export function isBookkeeping(instructions: Instruction[]): boolean {
  const roles = spokenRoles(instructions);
  // What was saved or restored goes into the books by being loaded again.
  const isLoad = (role: string): boolean => role === "restore-slot" || role === "pass-value";
  const kept = roles.filter((role) => BOOKKEEPING_ROLES.has(role));
  return kept.length > 0 && roles.every((role) => kept.includes(role) || isLoad(role));
}

export function bookkeepingWords(instructions: Instruction[]): string {
  const had = spokenRoles(instructions);
  const task = BOOKKEEPING.find(([roles]) => roles.some((role) => had.includes(role)));
  return task ? `bookkeeping: ${task[1]}` : "bookkeeping";
}

/** A line does the first of these that it has a role for. Without words, the purpose says it. */
const TASKS: [roles: string[], words?: string][] = [
  [["call-resume", "call-inner-resume"], "goes on in the resume function"],
  [["choose-entry"], "chooses where to go on"],
  [["call-graph", "side-effect", "graph-output", "guard", "template", "return-state"]],
  [["enter-context", "exit-context", "remake-context", "keep-factory", "call-inner-head"]],
  [["unpack-state"], "takes the values out of the state"],
  [["restore-exception", "restore-lasti"], "enters the running handler again"],
  [["rebuild"], "rebuilds the stack and locals"],
  [["save-slot", "pack-state", "make-state", "pass-value"], "gathers what crosses the break"],
  [["restore-slot", "restore-null"], "restores the stack"],
];

/** What an added line is for. Neighbours with the same words are a group. Empty if it is not known. */
export function groupWords(instructions: Instruction[]): string {
  for (const [roles, words] of TASKS) {
    const main = instructions.find(({ role = "" }) => roles.includes(role));
    if (main) return words ?? main.purpose ?? "";
  }
  return "";
}
