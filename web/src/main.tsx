import { render } from "preact";
import { columns, startColumns } from "./engine/columns";
import { compilerFor } from "./engine/compiler";
import { core } from "./engine/core";
import { openServedFile } from "./engine/files";
import { startOffline } from "./engine/offline";
import { startStore } from "./state/store";
import { App } from "./ui/App";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/listing.css";
import "./styles/panels.css";

async function start(): Promise<void> {
  const served = location.hash ? null : new URLSearchParams(location.search).get("open");
  core().catch(() => {}); // the column that needs it reports a failure
  await startStore();
  startColumns();
  render(<App />, document.body);
  if (served) await openServedFile(served);
  // The opening example needs no Python, so these wait until it is shown.
  await Promise.all(columns.peek().map((column) => column.settled()));
  setTimeout(() => {
    startOffline();
    for (const column of columns.peek())
      if (column.python && !column.trouble.peek())
        compilerFor(column.python)
          .start()
          .catch(() => {});
  }, 300);
}

start();
