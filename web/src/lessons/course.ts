// Reads a course: one Markdown file, as docs/courses.md describes it. It reads all that it can, and
// lists the rest as problems, each with its line.
import { tidy } from "../state/input";
import { BLANK, type View, viewFrom } from "../state/view";
import { type Field, fieldsOf, type Problem } from "./fields";
import { type Condition, readGoal } from "./goal";
import {
  type Block,
  blocksOf,
  type Html,
  htmlOf,
  inlineHtmlOf,
  innerBlocks,
  plainTextOf,
  sourceOfBlock,
} from "./markdown";
import { readSettings, SECOND, type Settings } from "./settings";

export const FORMAT = 1;
/** In characters. */
const MOST_TEXT = 4 << 20;
const CHOICE = /^\[([ xX])\]\s+/;
const PYTHON_NAMES = ["python", "py", "python3"];

export interface Choice {
  html: Html;
  isRight: boolean;
  /** What is said to someone who picks it. */
  remark: Html;
}

/** What follows a question or a goal is shown once that is answered or met. */
export type Part =
  | { kind: "prose"; html: Html }
  | { kind: "question"; html: Html; choices: Choice[] }
  | { kind: "goal"; conditions: Condition[] };

export interface Lesson {
  /** Links hold it. */
  id: string;
  title: string;
  line: number;
  parts: Part[];
  view: View;
  /** Whether the listings are blurred until the first question is answered. */
  veil: boolean;
  /** Assembly texts that the student can switch between. The view holds the first. */
  variants: { name: string; assembly: View["assembly"] }[];
}

export interface Course {
  title: string;
  introduction: Html;
  /** What holds for each lesson that does not say otherwise. */
  defaults: Settings;
  lessons: Lesson[];
  problems: Problem[];
}

/** Text above a rule is a heading to Markdown too, but its author seldom means a new lesson. */
const isHeading = ({ first }: Block, marks: string): boolean =>
  first.type === "heading_open" && first.markup === marks;

/** Such as ["python", "second"]. The first is empty if the block is no fence. */
function labelOf({ first }: Block): [language: string, rest: string] {
  const [word = "", ...rest] = first.type === "fence" ? first.info.trim().split(/\s+/) : [];
  const language = word.toLowerCase();
  return [PYTHON_NAMES.includes(language) ? "python" : language, rest.join(" ")];
}

function checkClosed(blocks: Block[], problems: Problem[]): void {
  for (const { first, line } of blocks) {
    if (first.type !== "fence" || !first.map) continue;
    const inner = first.content ? first.content.replace(/\n$/, "").split("\n") : [];
    // A fence that lacks its end runs on to the end of the file, or of the next fence.
    const runsOn = inner.some((text) => text.startsWith(first.markup) && /^`+\w/.test(text));
    if (runsOn || inner.length + 2 > first.map[1] - first.map[0])
      problems.push({ line, message: `This fence has no closing ${first.markup}.` });
  }
}

/** Undefined unless it is a list whose items start with [ ] or [x]. */
function choicesIn(list: Block, problems: Problem[]): Choice[] | undefined {
  if (!list.first.type.endsWith("_list_open")) return undefined;
  const items = innerBlocks(list).map((item) => {
    const [first, ...rest] = innerBlocks(item);
    return { text: first ? sourceOfBlock(first) : "", rest, line: item.line };
  });
  if (!items.some(({ text }) => CHOICE.test(text))) return undefined;
  const choices = items.map(({ text, rest, line }) => {
    const mark = CHOICE.exec(text)?.[1];
    if (!mark)
      problems.push({ line, message: "Start each choice with [ ], or with [x] if it is right." });
    const isRight = mark?.toLowerCase() === "x";
    return { html: inlineHtmlOf(text.replace(CHOICE, "")), isRight, remark: htmlOf(rest) };
  });
  if (!choices.some(({ isRight }) => isRight))
    problems.push({ line: list.line, message: "Mark the right choice with [x]." });
  return choices;
}

/** Takes a lesson's blocks one by one. */
class LessonReader {
  readonly #parts: Part[] = [];
  readonly #fields: Field[] = [];
  /** By a link's key. */
  readonly #inputs: Record<string, string> = {};
  readonly #assemblies: { name: string; text: string; line: number }[] = [];
  #prose: Block[] = [];

  constructor(
    readonly heading: Block,
    readonly problems: Problem[],
  ) {}

  #endProse(): void {
    if (this.#prose.length) this.#parts.push({ kind: "prose", html: htmlOf(this.#prose) });
    this.#prose = [];
  }

  /** False if it is only an example in the prose, as a second `python` fence is. */
  #takeInput(block: Block): boolean {
    const [language, rest] = labelOf(block);
    if (language !== "python" && language !== "log") return false;
    const key = (rest === "second" ? SECOND : "") + (language === "log" ? "log" : "source");
    if (rest === "example" || key in this.#inputs) return false;
    this.#inputs[key] = block.first.content;
    return true;
  }

  #takeGoal(fence: Block): void {
    const fields = fieldsOf(fence, this.problems);
    const conditions = readGoal(fields, this.problems);
    if (!fields.length)
      this.problems.push({ line: fence.line, message: "This goal asks for nothing." });
    this.#endProse();
    if (conditions.length) this.#parts.push({ kind: "goal", conditions });
  }

  /** The paragraph or heading before the choices is what is asked. */
  #takeQuestion(choices: Choice[]): void {
    const isAsked = /^(paragraph|heading)_open$/.test(this.#prose.at(-1)?.first.type ?? "");
    const asked = isAsked ? this.#prose.pop() : undefined;
    this.#endProse();
    const html = inlineHtmlOf(asked ? sourceOfBlock(asked) : "");
    this.#parts.push({ kind: "question", html, choices });
  }

  take(block: Block): void {
    const [language, name] = labelOf(block);
    const choices = choicesIn(block, this.problems);
    if (choices) this.#takeQuestion(choices);
    else if (language === "settings") this.#fields.push(...fieldsOf(block, this.problems));
    else if (language === "goal") this.#takeGoal(block);
    else if (language === "assembly")
      this.#assemblies.push({ name, text: block.first.content, line: block.line });
    else if (!this.#takeInput(block)) this.#prose.push(block);
  }

  #viewOf(settings: Settings): View {
    const own: Settings = {};
    const other: Settings = {};
    for (const [key, value] of Object.entries({ ...settings, ...this.#inputs })) {
      if (key.startsWith(SECOND)) other[key.slice(SECOND.length)] = value;
      else own[key] = value;
    }
    const hasOther = Object.keys(other).length > 0;
    if (!["source", "log", "pyc", "capture"].some((key) => key in own)) {
      const message = "This lesson has no source. Put that in a fence that starts with ```python.";
      this.problems.push({ line: this.heading.line, message });
    }
    return viewFrom({ source: "", ...own, other: hasOther ? { source: "", ...other } : undefined });
  }

  #variantsOf(view: View): Lesson["variants"] {
    const [python = BLANK.python[0] as string] = view.python;
    return this.#assemblies.map(({ name, text, line }) => {
      if (!view.function)
        this.problems.push({
          line,
          message: "Say which function this is, with the setting “function”.",
        });
      if (!name && this.#assemblies.length > 1)
        this.problems.push({
          line,
          message: "Name each of several texts, as in ```assembly fixed.",
        });
      return { name, assembly: [{ python, function: view.function, text }] };
    });
  }

  /** Its `id` is empty unless it sets one. */
  finish(defaults: Settings): Lesson {
    this.#endProse();
    const { line } = this.heading;
    const title = plainTextOf(sourceOfBlock(this.heading));
    if (!title) this.problems.push({ line, message: "This lesson has no title." });
    const settings = { ...defaults, ...readSettings(this.#fields, this.problems) };
    const view = this.#viewOf(settings);
    const variants = this.#variantsOf(view);
    return {
      id: String(settings.id ?? ""),
      title,
      line,
      parts: this.#parts,
      view: { ...view, assembly: variants[0]?.assembly ?? view.assembly },
      veil: settings.veil !== false,
      variants,
    };
  }
}

/** A lesson that sets no id gets one from its title. */
function giveIds(lessons: Lesson[], problems: Problem[]): void {
  const taken = new Set<string>();
  for (const lesson of lessons.filter(({ id }) => id)) {
    if (taken.has(lesson.id)) {
      problems.push({ line: lesson.line, message: `An earlier lesson has the id “${lesson.id}”.` });
      lesson.id = "";
    } else taken.add(lesson.id);
  }
  for (const lesson of lessons.filter(({ id }) => !id)) {
    const words = lesson.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["lesson"];
    lesson.id = words.join("-");
    while (taken.has(lesson.id)) lesson.id += `-${taken.size + 1}`;
    taken.add(lesson.id);
  }
}

/** What stands before the first lesson. `isReadable` is false for a newer format. */
function readOpening(blocks: Block[], problems: Problem[]) {
  const heading = blocks.find((block) => isHeading(block, "#"));
  const fences = blocks.filter((block) => labelOf(block)[0] === "settings");
  const fields = fences.flatMap((fence) => fieldsOf(fence, problems));
  const format = fields.find(({ key }) => key === "format");
  const isReadable = !format || format.value.trim() === String(FORMAT);
  if (!isReadable) {
    const message = `This course is in format ${format.value}, and this opsplit reads format ${FORMAT}. Open it in a newer release.`;
    problems.push({ line: format.line, message });
  }
  if (!heading) problems.push({ line: 1, message: "Start with the course's title, after “# ”." });
  const id = fields.find(({ key }) => key === "id");
  if (id) problems.push({ line: id.line, message: "An id belongs to one lesson." });
  const shared = fields.filter((field) => isReadable && field !== format && field !== id);
  return {
    isReadable,
    title: heading ? plainTextOf(sourceOfBlock(heading)) : "",
    introduction: htmlOf(blocks.filter((block) => block !== heading && !fences.includes(block))),
    defaults: readSettings(shared, problems),
  };
}

export function readCourse(text: string): Course {
  const problems: Problem[] = [];
  if (text.length > MOST_TEXT) {
    problems.push({ line: 1, message: "This course is past the limit of 4 MB." });
    return { title: "", introduction: htmlOf([]), defaults: {}, lessons: [], problems };
  }
  const blocks = blocksOf(tidy(text));
  const firstLesson = blocks.findIndex((block) => isHeading(block, "##"));
  const start = firstLesson < 0 ? blocks.length : firstLesson;
  const { isReadable, ...opening } = readOpening(blocks.slice(0, start), problems);
  if (!isReadable) return { ...opening, lessons: [], problems };
  checkClosed(blocks, problems);
  const readers: LessonReader[] = [];
  for (const block of blocks.slice(start)) {
    if (isHeading(block, "##")) readers.push(new LessonReader(block, problems));
    else if (isHeading(block, "#"))
      problems.push({
        line: block.line,
        message: "A course has one title. Start a lesson with “## ”.",
      });
    else readers.at(-1)?.take(block);
  }
  const lessons = readers.map((reader) => reader.finish(opening.defaults));
  giveIds(lessons, problems);
  if (!lessons.length)
    problems.push({
      line: blocks.at(-1)?.line ?? 1,
      message: "There is no lesson yet. Each starts with “## ” and its title.",
    });
  return { ...opening, lessons, problems: problems.sort((a, b) => a.line - b.line) };
}
