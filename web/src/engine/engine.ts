// What a document needs done off the page's thread. workers.ts does it, and a test may stand in.
import type { Problem } from "./compiler.worker";
import type { Outcome, Request } from "./explore";

export interface Engine {
  /** Resolves once the core has said which options it takes. */
  start(): Promise<unknown>;
  compile(python: string, source: string): Promise<Uint8Array | Problem>;
  /** Compiles the request's source, and explores that. */
  exploreSource(request: Request, python: string): Promise<Outcome | Problem>;
  exploreModule(request: Request, pyc: Uint8Array): Promise<Outcome>;
  /** A log's text, or a capture's bytes. */
  exploreRecord(request: Request, input: string | Uint8Array): Promise<Outcome>;
  /** `python` is the version that would compile it otherwise. */
  isLog(text: string, python: string): Promise<boolean>;
  isSameCode(carried: Uint8Array, own: Uint8Array): Promise<boolean>;
}
