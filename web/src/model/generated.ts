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
/** What TorchDynamo does to keep its own books, as against running the user's program. */
export const isBookkeeping = (instructions: Instruction[]): boolean =>
  instructions.some(({ role }) => role === "prologue-flag") &&
  instructions.every(({ role = "" }) =>
    ["prefix", "prologue", "prologue-flag", "jump-in"].includes(role),
  );
const reachesResume = hasRole("call-resume", "next-part");

const isOnStack = ({ stackIndex }: Crossing): boolean => stackIndex !== null;
const isNull = ({ way, what }: Crossing): boolean => way === "rebuilt" && what.includes("NULL");

/** As short as it can be said, for the strip. */
export function crossingName(crossing: Crossing): string {
  if (isNull(crossing)) return "NULL";
  return crossing.what
    .replace(/^the result of calling (\S+)$/, "$1(…)")
    .replace(/^the (local )?/, "");
}

function handOverWords(crossings: Crossing[]): string {
  const passed = crossings.filter(({ way }) => way !== "rebuilt");
  const values = passed.filter(isOnStack).length;
  const names = passed.filter((one) => !isOnStack(one)).map((one) => quoted(crossingName(one)));
  const things = [
    ...(values ? [counted(values, "value")] : []),
    ...(names.length > MOST_NAMED ? [counted(names.length, "variable")] : names),
  ];
  return things.length ? `hands over ${listed(things)}` : "hands over, with nothing to pass";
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
