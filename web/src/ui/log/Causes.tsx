// A run by cause: what was not compiled, the places that broke, and the guards that failed.
import type { JSX } from "preact";
import type { RecompileGroup, Site, Uncompiled } from "../../../../wasm/report";
import { Prose } from "../controls/Prose";
import { type Choice, chooseFrame, chooseSite } from "./choice";
import { Entries, Entry } from "./Entries";
import { keyOf, type Run } from "./run";
import { costWords, FateBadge, NO_REASON, rankWords } from "./words";

// More would push the places out of sight.
const MOST_UNCOMPILED = 4;

export function SiteWords({ run, site }: { run: Run; site: Site }): JSX.Element {
  const { userLine } = site;
  const cost = costWords(run, site);
  const ranks = rankWords(run, site.ranks);
  return (
    <>
      <span class="entry-head">
        <b class="place path cut">
          <bdi>{run.placeWords(site)}</bdi>
        </b>{" "}
        <span class="quiet cut">{site.name}</span> <span class="times">×{site.count}</span>
      </span>{" "}
      <span class="reason">
        <Prose text={site.reason ?? NO_REASON} />
      </span>{" "}
      {cost && (
        <small class="cost">
          <Prose text={cost} />
        </small>
      )}{" "}
      {userLine && <small>In a library, called from {run.placeWords(userLine)}</small>}{" "}
      {ranks && <small>On {ranks}</small>}
    </>
  );
}

export function UncompiledWords({ run, one }: { run: Run; one: Uncompiled }): JSX.Element {
  const site = run.siteOf(one);
  return (
    <>
      <span class="entry-head">
        <FateBadge {...one} /> <b class="place cut">{one.name ?? "A function"}</b>{" "}
        {site && <span class="quiet times">{run.placeWords(site)}</span>}
      </span>{" "}
      {!site && one.cause && (
        <span class="reason">
          <Prose text={one.cause} />
        </span>
      )}
    </>
  );
}

function Functions({ choice }: { choice: Choice }): JSX.Element {
  const { run, frame } = choice;
  const entry = (one: Uncompiled): JSX.Element => {
    const last = run.frame(one.frames.at(-1));
    return (
      <Entry
        key={one.frames[0]}
        isChosen={one.frames.includes(frame?.function ?? "")}
        onChoose={() => last && chooseFrame(choice, last)}
      >
        <UncompiledWords run={run} one={one} />
      </Entry>
    );
  };
  return (
    <Entries items={run.log.notCompiled} most={MOST_UNCOMPILED}>
      {entry}
    </Entries>
  );
}

function Sites({ choice }: { choice: Choice }): JSX.Element {
  const { run } = choice;
  const { sites } = run.log;
  const entry = (site: Site, index: number): JSX.Element => (
    <Entry
      key={keyOf(site)}
      isChosen={site === choice.site}
      isFollowed
      onChoose={() => chooseSite(choice, site)}
    >
      {index === 0 && sites.length > 1 && <small class="first">Change this first</small>}{" "}
      <SiteWords run={run} site={site} />
    </Entry>
  );
  return (
    <Entries items={sites} chosen={sites.indexOf(choice.site as Site)}>
      {entry}
    </Entries>
  );
}

function Recompiles({ choice }: { choice: Choice }): JSX.Element {
  const { run, frame } = choice;
  const entry = (group: RecompileGroup): JSX.Element => {
    const last = run.frame(group.frames.at(-1));
    return (
      <Entry
        key={`${group.frames[0]} ${group.guard}`}
        isChosen={group.frames.includes(frame?.function ?? "")}
        onChoose={() => last && chooseFrame(choice, last)}
      >
        <span class="entry-head">
          <b class="place cut">{last?.sourceName ?? group.name}</b>{" "}
          <span class="times">×{group.count}</span>
        </span>{" "}
        <code class="reason">{group.guard}</code>
      </Entry>
    );
  };
  return <Entries items={run.log.recompiles}>{entry}</Entries>;
}

export function Causes({ choice }: { choice: Choice }): JSX.Element {
  const { notCompiled, sites, recompiles, breaks } = choice.run.log;
  const unplaced = breaks.filter(({ site }) => site === null);
  const parts = [
    { title: "Not compiled", List: Functions, count: notCompiled.length },
    { title: "Breaks, most costly first", List: Sites, count: sites.length },
    { title: "Compiled again, by guard", List: Recompiles, count: recompiles.length },
  ].filter(({ count }) => count);
  return (
    <>
      {parts.map(({ title, List }) => (
        <div key={title}>
          <h3>{title}</h3>
          <List choice={choice} />
        </div>
      ))}
      {unplaced.length > 0 && <h3>Breaks whose place the log does not give</h3>}
      {[...new Set(unplaced.map(({ reason }) => reason ?? NO_REASON))].map((reason) => (
        <p key={reason}>
          <Prose text={reason} />
        </p>
      ))}
      {!parts.length && !breaks.length && (
        <p class="quiet">This run shows no graph break, no failure and no recompilation.</p>
      )}
    </>
  );
}
