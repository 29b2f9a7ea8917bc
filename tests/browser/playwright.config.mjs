import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./chromium.mjs";

export default defineConfig({
  outputDir: "../../build/browser-results",
  reporter: "list",
  fullyParallel: true,
  workers: "100%",
  timeout: 150_000,
  expect: { timeout: 40_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    permissions: ["clipboard-read", "clipboard-write"],
    // No interpreter here lives long enough to repay V8's optimising compiler.
    launchOptions: {
      ...chromiumOptions,
      args: [...chromiumOptions.args, "--js-flags=--liftoff-only"],
    },
  },
});
