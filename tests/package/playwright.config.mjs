// The pages that the installed package writes. scripts/python-package.sh installs it.
import config from "../browser/playwright.config.mjs";

export default { ...config, outputDir: "../../build/package-results" };
