// Where a function can be split, and what a split made of it.
import type { Listing, Report } from "./listing.js";

export interface Crossing {
  what: string;
  way: "argument" | "argument-if-bound" | "closure" | "state" | "rebuilt";
  stackIndex: number | null;
  parameter: string | null;
}

export interface Piece extends Listing {
  /** Under the driver, the head is the loop, and "start" is the part before the first break. */
  kind: "whole" | "head" | "inner-head" | "start" | "resume" | "graph";
  /** Indices of other pieces. */
  handsOverTo: number[];
  resume?: {
    breakOffset: number;
    offset: number | null;
    jumped: boolean;
    callee: string | null;
    crossings: Crossing[];
  };
}

export interface HandOver {
  way: "call" | "driver";
  /** Why it is the driver, if that was not asked for. */
  reason?: string;
}

export interface Point {
  offset: number;
  line: number | null;
  splittable: boolean;
  reason?: string;
  marker?: true;
  /** Why TorchDynamo would not resume here. */
  dynamo?: string;
}

export interface Refusal {
  function: string;
  offset: number;
  reason: string;
}

export interface SplitReport extends Report {
  splits: { function: string; breaks: number[]; handOver: HandOver; pieces: Piece[] }[];
  refusals: Refusal[];
}
