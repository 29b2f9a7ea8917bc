// As much of Pyodide as the page uses, the same in all six releases.

export interface PyProxy {
  toJs(): unknown;
  destroy(): void;
}

export interface Pyodide {
  runPython(code: string): unknown;
  globals: { get(name: string): (...values: unknown[]) => string | PyProxy };
  makeMemorySnapshot(): Uint8Array<ArrayBuffer>;
}

export interface Loader {
  loadPyodide(options: Record<string, unknown>): Promise<Pyodide>;
}

export interface Runtime {
  exact: string;
  /** Of its folder. */
  url: string;
  /** Sizes, by name. */
  files: Record<string, number>;
  snapshots: boolean;
}

export function runtimeOf(python: string): Runtime {
  const runtime = RUNTIMES[python];
  if (!runtime) throw new Error(`Python ${python} is not available.`);
  return { ...runtime, url: new URL(runtime.folder, location.href).href };
}
