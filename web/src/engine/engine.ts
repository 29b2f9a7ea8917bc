// What a document needs done off the page's thread. workers.ts does it, and a test may stand in.
import type { Problem } from "./compiler.worker";
import type { Outcome, Request } from "./explore";

export interface Engine {
  /** Resolves once the core has said which options it takes. */
  start(): Promise<unknown>;
  compile(python: string, source: string): Promise<Uint8Array | Problem>;
  exploreModule(request: Request, pyc: Uint8Array): Promise<Outcome>;
  /** A log's text, or a capture's bytes. */
  exploreRecord(request: Request, input: string | Uint8Array): Promise<Outcome>;
  isLog(text: string): Promise<boolean>;
  isSameCode(carried: Uint8Array, own: Uint8Array): Promise<boolean>;
}
