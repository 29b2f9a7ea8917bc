// How the tests and the benchmark start Chromium. Importing this needs it to be installed.
import { execSync } from "node:child_process";

export const chromiumOptions = {
  executablePath:
    process.env.CHROMIUM ??
    execSync("command -v chromium-headless-shell", { encoding: "utf8" }).trim(),
  args: ["--disable-background-networking", "--disable-component-update"],
};
