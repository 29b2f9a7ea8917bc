// What one version shows of one document. A column works on one request at a time and then on the
// newest, so typing never queues up work, and a result that is no longer current is dropped.
import { batch, computed, signal } from "@preact/signals";
import { toUint8Array } from "js-base64";
import { OpsplitError } from "../../../wasm/machine";
import type { Document } from "../state/document";
import { sourceOf } from "../state/input";
import { messageOf } from "../state/notices";
import { type Carried, CarriedCode } from "./carried";
import type { Problem } from "./compiler.worker";
import type { Engine } from "./engine";
import type { Outcome, Request } from "./explore";

export type Trouble = Problem & { canRetry?: boolean };

// Each further version waits this much longer for a pause in the typing, in milliseconds.
const PAUSE_PER_VERSION = 40;
// For this long the last outcome may stand in for the next one, so that typing does not flicker.
const GRACE_TIME = 300;

const sleep = (time: number): Promise<void> => new Promise((wake) => setTimeout(wake, time));

function troubleOf(error: unknown): Trouble {
  // The page has a list of versions where the command has this flag.
  const message = messageOf(error).replace("with --python", "under “Read it as”");
  return { message, canRetry: !(error instanceof OpsplitError) };
}

let columnsMade = 0;

export class Column {
  /** No other column of any document has it. */
  readonly id = `column-${++columnsMade}`;
  /** The last good one of this document. */
  readonly outcome = signal<Outcome | undefined>(undefined);
  readonly trouble = signal<Trouble | undefined>(undefined);
  readonly #isLate = signal(false);
  /** Whether `outcome` is for an earlier state of the document, and must say so. */
  readonly isOutOfDate = computed(() => Boolean(this.trouble.value) || this.#isLate.value);
  /** How the code that came with the view compares with the page's own compilation. */
  readonly carried = computed((): Carried | undefined => this.#carriedCode.value?.state.value);

  readonly #carriedCode = signal<CarriedCode | undefined>(undefined);
  #isWanted = false;
  #working: Promise<void> | undefined;
  #notBefore = 0;
  #lateTimer: ReturnType<typeof setTimeout> | undefined;
  /** The same bytes each time, so that the core keeps them parsed. */
  #decoded: { base64: string; bytes: Uint8Array } | undefined;

  /** A file or log has no `python`: it says its own. */
  constructor(
    readonly doc: Document,
    readonly python?: string,
  ) {}

  get #engine(): Engine {
    return this.doc.engine;
  }

  #bytesOf(base64: string): Uint8Array {
    if (this.#decoded?.base64 !== base64) this.#decoded = { base64, bytes: toUint8Array(base64) };
    return this.#decoded.bytes;
  }

  /** Undefined if the view carries no code for this version. */
  #carriedCodeOf({ view }: Request, python: string): CarriedCode | undefined {
    const { compiled } = view;
    const source = sourceOf(view.input);
    const pyc = compiled[python] ? this.#bytesOf(compiled[python]) : undefined;
    const known = this.#carriedCode.peek();
    if (known?.pyc === pyc && known?.source === source) return known;
    const carried = pyc && new CarriedCode(this.#engine, python, source, pyc);
    if (carried && IS_VIEWER && view.mismatched.includes(python)) carried.state.value = "different";
    this.#carriedCode.value = carried;
    return carried;
  }

  async #computeCarried(request: Request, code: CarriedCode): Promise<Outcome> {
    try {
      const outcome = await this.#engine.exploreModule(request, code.pyc);
      if (outcome.report.python !== request.python)
        throw new Error(`The code that came with this view is not for Python ${request.python}.`);
      return { ...outcome, isCarried: true };
    } finally {
      // Python is loaded only now, so that the panes do not wait for it.
      code.check().then((isNews) => isNews && this.refresh());
    }
  }

  async #computeSource(request: Request, python: string): Promise<Outcome | Trouble> {
    const carried = this.#carriedCodeOf(request, python);
    if (carried && carried.state.peek() !== "same") return this.#computeCarried(request, carried);
    const noCode = { message: `This saved page holds no code for Python ${python}.` };
    if (IS_VIEWER) return request.view.problems[python] ?? noCode;
    const last = this.outcome.peek();
    if (last && !last.isCarried && last.key.input === request.key.input)
      return this.#engine.exploreModule(request, last.input as Uint8Array);
    return this.#engine.exploreSource(request, python);
  }

  async #compute(request: Request): Promise<Outcome | Trouble> {
    const { input } = request.key;
    if (request.python) return this.#computeSource(request, request.python);
    if (request.key.kind === "log") return this.#engine.exploreRecord(request, input);
    if (request.key.kind === "capture")
      return this.#engine.exploreRecord(request, this.#bytesOf(input));
    return this.#engine.exploreModule(request, this.#bytesOf(input));
  }

  #show(result: Outcome | Trouble): void {
    clearTimeout(this.#lateTimer);
    this.#lateTimer = undefined;
    batch(() => {
      if ("report" in result) this.outcome.value = result;
      this.trouble.value = "report" in result ? undefined : result;
      this.#isLate.value = false;
    });
  }

  async #answerNewest(): Promise<void> {
    await this.#engine.start(); // the key depends on the options that the core reports
    while (performance.now() < this.#notBefore) await sleep(this.#notBefore - performance.now());
    if (!this.#isWanted) return;
    this.#isWanted = false;
    const { doc, python } = this;
    const slot = `${doc.role} ${python ?? "file"}`;
    const request = { doc, slot, key: doc.key.peek(), view: doc.view.peek(), python };
    const result = await this.#compute(request).catch(troubleOf);
    if (this.doc.isCurrent(request)) this.#show(result);
  }

  async #work(): Promise<void> {
    try {
      while (this.#isWanted) await this.#answerNewest();
    } catch (error) {
      this.#show(troubleOf(error));
    }
    this.#working = undefined;
  }

  /** Catches up with the view. `isTyping` lets it wait for a pause if there are other versions. */
  refresh(isTyping = false): void {
    const others = this.doc.view.peek().python.length - 1;
    if (isTyping && this.python) this.#notBefore = performance.now() + PAUSE_PER_VERSION * others;
    this.#lateTimer ??= setTimeout(() => {
      this.#isLate.value = true;
    }, GRACE_TIME);
    this.#isWanted = true;
    this.#working ??= this.#work();
  }

  retry(): void {
    this.refresh();
  }

  /** For a column that is no longer shown. */
  close(): void {
    this.#isWanted = false;
  }

  /** Once it has caught up with the view: its outcome, unless there is trouble. */
  async settled(): Promise<Outcome | undefined> {
    while (this.#working) await this.#working;
    const outcome = this.outcome.peek();
    return outcome && !this.trouble.peek() && this.doc.isCurrent(outcome) ? outcome : undefined;
  }

  /** Leaves out the code that came with the view, for the page's own compilation. */
  dropCarried(): void {
    const others = Object.entries(this.doc.view.peek().compiled).filter(
      ([one]) => one !== this.python,
    );
    this.doc.adjust({ compiled: Object.fromEntries(others) });
  }

  /** Once any code that came with the view has been compared with the page's own, if it can be. */
  async checked(): Promise<Carried | undefined> {
    await this.settled();
    if (await this.#carriedCode.peek()?.check()) this.refresh();
    await this.settled();
    return this.carried.peek();
  }

  /** As `settled`, but never with code that came with the view. It rejects if there is no other. */
  async trusted(): Promise<Outcome | undefined> {
    const carried = await this.checked();
    if (carried === "unreachable")
      throw new Error(
        `Python ${this.python} could not be loaded, and code that came with a view is not used unchecked.`,
      );
    if (carried === "different" && !IS_VIEWER) this.dropCarried();
    const outcome = await this.settled();
    return outcome?.isCarried ? undefined : outcome;
  }
}
