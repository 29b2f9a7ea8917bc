// The page's logic, with no browser.
import { mergeConfig } from "vite";
import { root } from "../../scripts/pyodide.mjs";
import { common } from "../../web/vite.common.mjs";

export default mergeConfig(common, {
  root,
  define: { IS_VIEWER: false },
  test: { dir: `${root}tests/page`, testTimeout: 300_000 },
});
