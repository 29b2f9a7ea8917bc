// Firefox and WebKit as Debian builds them. Playwright drives only its own builds of those.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Builder } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { root } from "../../scripts/pyodide.mjs";

const tools = process.env.OPSPLIT_TOOLS ?? `${root}build/tools`;

export const BROWSERS = {
  Firefox: {
    driver: `${tools}/geckodriver/bin/geckodriver`,
    capabilities: {
      browserName: "firefox",
      "moz:firefoxOptions": { binary: "/usr/bin/firefox-esr" },
    },
  },
  WebKit: { driver: "WebKitWebDriver", capabilities: { browserName: "MiniBrowser" } },
};

/** On a screen of its own, which gives it a real clipboard. */
export async function startBrowser({ driver, capabilities }) {
  const port = await findFreePort("127.0.0.1");
  const words = [
    "--auto-servernum",
    "--server-args=-screen 0 1440x1000x24",
    driver,
    `--port=${port}`,
  ];
  const server = spawn("xvfb-run", words, { detached: true, stdio: "ignore" });
  const address = `http://127.0.0.1:${port}`;
  const stopServer = async () => {
    process.kill(-server.pid);
    await once(server, "exit");
  };
  try {
    await waitForServer(address, 30_000);
    const browser = await new Builder().usingServer(address).withCapabilities(capabilities).build();
    await browser.manage().window().setRect({ width: 1440, height: 1000 });
    return { browser, stop: () => browser.quit().finally(stopServer) };
  } catch (error) {
    await stopServer();
    throw error;
  }
}
