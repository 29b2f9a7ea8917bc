// The exception table and the line table, original beside rewritten.
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type {
  AboutReport,
  Encoding,
  ExceptionRange,
  LineEntry,
  Listing,
} from "../../../../wasm/report";
import { about } from "../../engine/core";
import { between, type Light, lightOf, selectionLightOf } from "../../model/light";
import { isPlain } from "../../model/plain";
import { handlerWords, positionWords, spaced } from "../../model/words";
import { linesFor, topsOf } from "../../model/wrap";
import type { Outcome } from "../../state/document";
import type { CodeFocus } from "../../state/view";
import { Switch } from "../controls/Switch";
import { Grid, type Rows } from "../listing/Grid";
import { useRoom } from "../listing/metrics";
import { Scroller } from "../listing/Scroller";
import { settingsOf } from "../listing/settings";
import { useDocument } from "../shell/document-context";

type Entry = ExceptionRange | LineEntry;

type Item =
  | { kind: "heading" | "empty" | "form"; text: string }
  | { kind: "entry"; entry: Entry; focus: CodeFocus; listing: Listing }
  | { kind: "part"; field: Encoding["fields"][number] };

function itemsOf(
  python: string,
  listing: Listing,
  piece: number | undefined,
  entries: Entry[],
): Item[] {
  if (!entries.length) return [{ kind: "empty", text: "no entries" }];
  return entries.flatMap((entry): Item[] => {
    const { start, end, encoding } = entry;
    const row: Item = { kind: "entry", entry, listing, focus: { python, piece, start, end } };
    return encoding
      ? [
          row,
          { kind: "form", text: `${spaced(encoding.bytes)}  ${encoding.form}` },
          ...encoding.fields.map((field): Item => ({ kind: "part", field })),
        ]
      : [row];
  });
}

function textOf(item: Item): [lead: string, rest: string] {
  if (item.kind === "entry") {
    const { entry } = item;
    return [
      `${entry.start}–${entry.end}`,
      "target" in entry ? handlerWords(entry) : positionWords(entry.position),
    ];
  }
  if (item.kind !== "part") return ["", item.text];
  const { bytes, name, stored, value } = item.field;
  return [spaced(bytes), `${name}: ${stored}${value === stored ? "" : ` → ${value}`}`];
}

function rowsOf(items: Item[], room: number): Rows {
  const texts = items.map(textOf);
  return {
    tops: topsOf(items.length, (row) => linesFor(texts[row]?.join(" ").trim() ?? "", room - 2)),
    focusOf: (row) => {
      const item = items[row];
      return item?.kind === "entry" ? item.focus : undefined;
    },
    signatureOf: (row) => texts[row]?.join("\n"),
    draw: (row) => (
      <td>
        <span class="span">{texts[row]?.[0]}</span> {texts[row]?.[1]}
      </td>
    ),
  };
}

function isLit(item: Item | undefined, { shinesOn }: Light): boolean {
  if (item?.kind !== "entry") return false;
  const { python, piece, start, end } = item.focus;
  return between(item.listing, start, end).some((one) =>
    shinesOn(python, piece, one, piece === undefined ? one.offset : one.origin),
  );
}

function Side({
  title,
  label,
  items,
}: {
  title: string;
  label: string;
  items: Item[];
}): JSX.Element {
  const [room, measure] = useRoom();
  const rows = useMemo(() => rowsOf(items, room), [items, room]);
  const doc = useDocument();
  const shining = lightOf(doc).value;
  return (
    <Scroller>
      <div ref={measure}>
        {title && <p class="caption">{title}</p>}
        <Grid
          label={label}
          rows={rows}
          lookOf={(row) => (isLit(items[row], shining) ? "entry lit" : (items[row]?.kind ?? ""))}
          counterpart={() => items.findIndex((item) => isLit(item, selectionLightOf(doc).peek()))}
        />
      </div>
    </Scroller>
  );
}

const TABLES = {
  exceptions: { title: "Exception table", key: "exceptionTable" },
  lines: { title: "Line table", key: "lineTable" },
} as const;

type TableName = keyof typeof TABLES;

function useAbout(): AboutReport | undefined {
  const [facts, setFacts] = useState<AboutReport>();
  useEffect(() => {
    about().then(setFacts);
  }, []);
  return facts;
}

/** What a reader would get wrong without being told, so it is shown however little room there is. */
function warningOn(table: TableName, { key, report }: Outcome, facts?: AboutReport): string {
  const { python, hasExceptionTable } = report;
  if (table === "lines") return key.kind === "log" ? "lines as the log shows them" : "";
  if (!hasExceptionTable) return `${python} has no exception table: these are its blocks' ranges`;
  return facts?.versions[python]?.disPrintsInclusiveEnds
    ? "ends are exclusive; dis prints them 2 lower"
    : "";
}

function hintOn(table: TableName, { report }: Outcome, facts?: AboutReport): string {
  const hasColumns = table === "lines" && facts?.versions[report.python]?.hasColumns;
  return hasColumns ? "ends are exclusive; columns are UTF-8 bytes" : "ends are exclusive";
}

function rewrittenItems({ report }: Outcome, table: TableName, facts?: AboutReport): Item[] {
  const { python, pieces } = report;
  const prefix = facts?.prefixes.resume;
  return pieces.flatMap((piece, index): Item[] => {
    const isResume = prefix && piece.name.startsWith(prefix);
    const text = isResume ? `…resume_in_${piece.name.slice(prefix.length)}` : piece.name;
    const items = itemsOf(python, piece, index, piece[TABLES[table].key]);
    return pieces.length > 1 ? [{ kind: "heading", text }, ...items] : items;
  });
}

export function Table({ outcome, table }: { outcome: Outcome; table: TableName }): JSX.Element {
  const { doc, report } = outcome;
  const { python, original, hasExceptionTable } = report;
  const { title, key } = TABLES[table];
  const facts = useAbout();
  const before = useMemo(
    () => (original ? itemsOf(python, original, undefined, original[key]) : []),
    [report, key],
  );
  const after = useMemo(
    () => (isPlain(outcome) ? undefined : rewrittenItems(outcome, table, facts)),
    [outcome, table, facts],
  );
  const warning = warningOn(table, outcome, facts);
  const hasBytes = outcome.key.kind !== "log" && (hasExceptionTable || table === "lines");
  return (
    <section class="table" aria-label={title}>
      <div class="table-head">
        <h3>{title}</h3>
        <span class={warning ? "warning" : "hint"}>{warning || hintOn(table, outcome, facts)}</span>
        {hasBytes && (
          <Switch
            on={settingsOf(doc).showsTableBytes.value}
            onChange={(tableBytes) => doc.adjust({ tableBytes })}
          >
            Bytes
          </Switch>
        )}
      </div>
      <div class="table-sides">
        <Side title={after ? "original" : ""} label="Entries as compiled" items={before} />
        {after && <Side title="rewritten" label="Entries after rewriting" items={after} />}
      </div>
    </section>
  );
}
