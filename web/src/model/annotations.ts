// What a run found out about each instruction, for the listings to show beside it.

export interface Annotation {
  /** How often it ran. */
  count?: number;
  /** Why it has no count, though it may have run. */
  uncounted?: string;
  /** What the interpreter made of it, such as BINARY_OP_MULTIPLY_INT. */
  specialised?: string;
  /** What that specialised form does. */
  sentence?: string;
}

export interface Annotations {
  python: string;
  /** `piece` is undefined for the original. */
  at(piece: number | undefined, offset: number): Annotation | undefined;
}
