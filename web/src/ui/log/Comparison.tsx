// What changed between two runs. The main document is the earlier one, as with two programs.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ComparedReport, Site, Uncompiled } from "../../../../wasm/report";
import { askComparison } from "../../engine/core";
import { counted } from "../../model/words";
import type { Document } from "../../state/document";
import { messageOf } from "../../state/notices";
import { SiteWords, UncompiledWords } from "./Causes";
import { type Choice, chooseFrame, chooseSite } from "./choice";
import { Entries, Entry } from "./Entries";
import { isSamePlace, keyOf } from "./run";

interface Props {
  before: Choice;
  after: Choice;
  /** The one whose source and frames are shown. */
  shown: Choice;
  onShow: (doc: Document) => void;
}

type Reply = { report?: ComparedReport; error?: string };

function useComparison({ before, after }: Props): Reply {
  const [reply, setReply] = useState<Reply>({});
  useEffect(() => {
    let isWanted = true;
    setReply({});
    askComparison(after.outcome.input, before.outcome.input)
      .then(
        (report) => ({ report }),
        (error) => ({ error: messageOf(error) }),
      )
      .then((next) => isWanted && setReply(next));
    return () => {
      isWanted = false;
    };
  }, [before.outcome.input, after.outcome.input]);
  return reply;
}

function verdictOf({ added, gone, noLongerCompiled }: ComparedReport): string {
  const lost = noLongerCompiled.length;
  if (!added.length && !gone.length && !lost) return "Both runs break at the same places.";
  const places = `${counted(added.length, "place")} added, ${gone.length} gone`;
  return lost ? `${places}; ${counted(lost, "function")} no longer compiled.` : `${places}.`;
}

export function Comparison(props: Props): JSX.Element {
  const { before, after, shown, onShow } = props;
  const { report, error } = useComparison(props);
  if (error) return <p role="alert">The runs could not be compared: {error}</p>;
  if (!report) return <p class="quiet">Comparing the runs…</p>;

  const siteEntry = (side: Choice, look: string) => (found: Site) => {
    const site = side.run.siteAt(keyOf(found)) ?? found;
    const choose = (): void => {
      onShow(side.doc);
      chooseSite(side, site);
    };
    const isChosen = shown.doc === side.doc && isSamePlace(shown.site, site);
    return (
      <Entry key={keyOf(site)} look={look} isChosen={isChosen} onChoose={choose}>
        <SiteWords run={side.run} site={site} />
      </Entry>
    );
  };
  const functionEntry = (one: Uncompiled): JSX.Element => {
    const frame = after.run.frame(one.frames.at(-1));
    const choose = (): void => {
      onShow(after.doc);
      if (frame) chooseFrame(after, frame);
    };
    return (
      <Entry key={one.frames[0]} look="worse" isChosen={frame === shown.frame} onChoose={choose}>
        <UncompiledWords run={after.run} one={one} />
      </Entry>
    );
  };
  const isWorse = report.added.length + report.noLongerCompiled.length > 0;
  return (
    <section class="run-changes" aria-label="Changes">
      <p class={isWorse ? "message error" : "message"} role="status">
        {verdictOf(report)}
      </p>
      {report.noLongerCompiled.length > 0 && <h3>No longer compiled</h3>}
      <Entries items={report.noLongerCompiled}>{functionEntry}</Entries>
      {report.added.length > 0 && <h3>Added</h3>}
      <Entries items={report.added}>{siteEntry(after, "worse")}</Entries>
      {report.gone.length > 0 && <h3>Gone</h3>}
      <Entries items={report.gone}>{siteEntry(before, "better")}</Entries>
    </section>
  );
}
