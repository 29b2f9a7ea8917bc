// Compiled code that came with a view. It shows at once what the author saw, but it is a stranger's
// word until the page has compiled the source itself and got the same.
import { signal } from "@preact/signals";
import type { Engine } from "./engine";

/** "unreachable": Python could not be loaded, so nothing is known. */
export type Carried = "unchecked" | "same" | "different" | "unreachable";

export class CarriedCode {
  readonly state = signal<Carried>("unchecked");
  #checked: Promise<void> | undefined;

  constructor(
    readonly engine: Engine,
    readonly python: string,
    readonly source: string,
    readonly pyc: Uint8Array,
  ) {}

  async #compare(): Promise<void> {
    try {
      const own = await this.engine.compile(this.python, this.source);
      const isSame = !("message" in own) && (await this.engine.isSameCode(this.pyc, own));
      this.state.value = isSame ? "same" : "different";
    } catch {
      this.state.value = "unreachable";
      this.#checked = undefined;
    }
  }

  /** Compares once, or until Python has loaded. True for the one caller whose check found it to be the same. */
  async check(): Promise<boolean> {
    // A saved page cannot compile, and has what was found when it was saved.
    if (IS_VIEWER) return false;
    const isFirst = !this.#checked;
    this.#checked ??= this.#compare();
    await this.#checked;
    return isFirst && this.state.peek() === "same";
  }
}
