// Code as Python.
import type { Report } from "./listing.js";

export interface Decompiled {
  function: string;
  id: number;
  text: string;
  exact: boolean;
}

export interface DecompileReport extends Report {
  functions: Decompiled[];
}
