// Original and Rewritten, as instructions or as Python, and the controls that choose between them.
import type { JSX } from "preact";
import type { Side } from "../../engine/core";
import type { Outcome } from "../../state/document";
import { Switch } from "../controls/Switch";
import { Tabs } from "../controls/Tabs";
import { onDemand } from "../panels/on-demand";
import { useDocument } from "../shell/document-context";
import { ColumnListing } from "./ColumnListing";
import { PairedListings } from "./PairedListings";
import { settingsOf } from "./settings";

const python = () => import("./PythonListing");
const PythonColumn = onDemand(async () => (await python()).PythonColumn);
const PairedPython = onDemand(async () => (await python()).PairedPython);
export const PythonAside = onDemand(async () => (await python()).PythonAside);

const FORMS = [
  { id: "instructions", title: "Instructions" },
  { id: "python", title: "Python" },
] as const;

export function FormControls(): JSX.Element {
  const doc = useDocument();
  const { isUnfolded, showsPython } = settingsOf(doc);
  return (
    <div class="form-controls">
      <Switch on={isUnfolded.value} onChange={(unfolded) => doc.adjust({ unfolded })}>
        Unfold
      </Switch>
      <Tabs
        label="Show the code as"
        look="segments"
        choices={FORMS}
        chosen={showsPython.value ? "python" : "instructions"}
        onChoose={(show) => doc.adjust({ show })}
      />
    </div>
  );
}

/** Like BothListings, it fills a flex column such as `.pane`. */
export function OneListing({ outcome, side }: { outcome: Outcome; side: Side }): JSX.Element {
  const Listing = settingsOf(outcome.doc).showsPython.value ? PythonColumn : ColumnListing;
  return <Listing outcome={outcome} side={side} />;
}

export function BothListings({ outcome }: { outcome: Outcome }): JSX.Element {
  const Pair = settingsOf(outcome.doc).showsPython.value ? PairedPython : PairedListings;
  return <Pair outcome={outcome} />;
}
