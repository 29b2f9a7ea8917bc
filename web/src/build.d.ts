// What the Vite configurations in web/ define.
declare const OPSPLIT_VERSION: string;
declare const RUNTIMES: Record<
  string,
  {
    exact: string;
    folder: string;
    files: Record<string, number>;
    snapshots: boolean;
    example: string;
  }
>;
/** True in the single-file page, which has no Pyodide. */
declare const IS_VIEWER: boolean;
