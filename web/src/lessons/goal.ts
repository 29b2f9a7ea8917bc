// The goal of an exercise: conditions that the page checks against the code and its run.
import type { Run } from "../run/run";
import { isWhole, type Transcript } from "../run/transcript";
import type { Outcome } from "../state/document";
import { dataOf } from "../state/input";
import type { View } from "../state/view";
import { type Field, itemsOf, type Problem } from "./fields";

/** What the student has made. Of two programs, it is the second. */
export interface Attempt {
  /** Absent while the code does not compile. */
  outcome?: Outcome;
  /** Absent unless it has ended, and is of this code and the lesson's call. */
  run?: Run;
  /** As the lesson began. */
  given: View;
}

interface Kind {
  /** Backticks mark code. */
  words(value: string): string;
  /** Undefined if that cannot be told yet. */
  isMet(value: string, attempt: Attempt): boolean | undefined;
  needsRun?: boolean;
  accepts?: [RegExp, expected: string];
}

export interface Condition {
  kind: keyof typeof KINDS;
  value: string;
}

const NOTHING = "nothing";
const asCode = (value: string): string => `\`${itemsOf(value).join("`, `")}\``;
const trimmed = (text: string): string => text.replace(/[ \t]+$/gm, "").trimEnd();

function endingOf({ run }: Attempt): Transcript | undefined {
  return run?.transcripts.at(-1);
}

function ofEnding(test: (value: string, ending: Transcript) => boolean): Kind["isMet"] {
  return (value, attempt) => {
    const ending = endingOf(attempt);
    return ending && isWhole(ending) && test(value, ending);
  };
}

/** Faulty assembly text meets nothing. */
function ofCode(test: (value: string, outcome: Outcome) => boolean): Kind["isMet"] {
  return (value, { outcome }) =>
    outcome && Boolean(outcome.report.runnable) && test(value, outcome);
}

const opsOf = ({ report }: Outcome): string[] =>
  report.pieces.flatMap(({ instructions }) => instructions.map(({ op }) => op));

/** The variables that cross any break, or undefined if there is none. */
export function crossingNames({ report }: Outcome): string[] | undefined {
  const resumes = report.pieces.flatMap(({ resume }) => resume ?? []);
  const variables = resumes.flatMap(({ crossings }) =>
    crossings.flatMap(({ stackIndex, parameter }) => (stackIndex === null && parameter) || []),
  );
  return resumes.length ? [...new Set(variables)].sort() : undefined;
}

function crossesJust(value: string, outcome: Outcome): boolean {
  const wanted = value === NOTHING ? [] : [...new Set(itemsOf(value))].sort();
  return crossingNames(outcome)?.join() === wanted.join();
}

const OPCODES: Kind["accepts"] = [/^[A-Z][A-Z\d_]*([\s,]+[A-Z][A-Z\d_]*)*$/, "names of opcodes"];

const KINDS = {
  output: {
    words: (value) => (value ? `It prints \`${value}\`` : "It prints nothing"),
    isMet: ofEnding((value, { output }) => trimmed(output) === trimmed(value)),
    needsRun: true,
  },
  result: {
    words: (value) => `The call gives \`${value}\``,
    isMet: ofEnding((value, { result }) => result === value),
    needsRun: true,
    accepts: [/./, "the repr of a value"],
  },
  raises: {
    words: (value) => `It raises \`${value}\``,
    isMet: ofEnding((value, { exceptions }) => {
      const text = exceptions?.at(-1)?.text ?? "";
      return text === value || text.startsWith(`${value}:`);
    }),
    needsRun: true,
    accepts: [/^\w+(:.*)?$/, "the name of an exception"],
  },
  verdict: {
    words: (value) => `The two runs ${value}`,
    isMet(value, { run }) {
      if (!run) return undefined;
      if (!run.verdict || run.transcripts[1]?.reachedBreak === false) return false;
      return value === (run.verdict.differing.length ? "differ" : "agree");
    },
    needsRun: true,
    accepts: [/^(agree|differ)$/, "agree or differ"],
  },
  crosses: {
    words: (value) =>
      value === NOTHING
        ? "There is a break, and no variable crosses it"
        : `The variables that cross the break are just ${asCode(value)}`,
    isMet: ofCode(crossesJust),
    accepts: [/./, `names of variables, or ${NOTHING}`],
  },
  uses: {
    words: (value) => `The code has ${asCode(value)}`,
    isMet: ofCode((value, outcome) => itemsOf(value).every((op) => opsOf(outcome).includes(op))),
    accepts: OPCODES,
  },
  avoids: {
    words: (value) => `The code has no ${asCode(value)}`,
    isMet: ofCode((value, outcome) => !itemsOf(value).some((op) => opsOf(outcome).includes(op))),
    accepts: OPCODES,
  },
  instructions: {
    words: (value) => `The code has at most ${value} instructions`,
    isMet: ofCode((value, outcome) => opsOf(outcome).length <= Number(value)),
    accepts: [/^\d+$/, "a number"],
  },
  source: {
    words: () => "The source stays as it is",
    isMet: (_, { outcome, given }) =>
      outcome && trimmed(dataOf(outcome.view.input)) === trimmed(dataOf(given.input)),
    accepts: [/^unchanged$/, "unchanged"],
  },
} satisfies Record<string, Kind>;

const kindOf = ({ kind }: Condition): Kind => KINDS[kind];

export const wordsFor = (condition: Condition): string => kindOf(condition).words(condition.value);
export const needsRun = (condition: Condition): boolean => Boolean(kindOf(condition).needsRun);
export const isMet = (condition: Condition, attempt: Attempt): boolean | undefined =>
  kindOf(condition).isMet(condition.value, attempt);

/** Each `output` is one more line of it. */
export function readGoal(fields: Field[], problems: Problem[]): Condition[] {
  const conditions: Condition[] = [];
  for (const { key, value, line } of fields) {
    if (!Object.hasOwn(KINDS, key)) {
      const known = Object.keys(KINDS).join(", ");
      problems.push({ line, message: `A goal cannot ask for “${key}”. It can ask for: ${known}.` });
      continue;
    }
    const condition = { kind: key, value: key === "output" ? value : value.trim() } as Condition;
    const [form = /^/, expected] = kindOf(condition).accepts ?? [];
    const output = key === "output" && conditions.find(({ kind }) => kind === "output");
    if (!form.test(condition.value))
      problems.push({ line, message: `“${key}” takes ${expected}.` });
    else if (output) output.value += `\n${value}`;
    else conditions.push(condition);
  }
  return conditions;
}
