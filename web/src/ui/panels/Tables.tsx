// The exception table and the line table, original beside rewritten.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type {
  Encoding,
  ExceptionRange,
  ExploreReport,
  LineEntry,
  Listing,
} from "../../../../wasm/report";
import type { Outcome } from "../../engine/columns";
import { between, type Light, light, selectionLight } from "../../model/light";
import { handlerWords, positionWords, spaced } from "../../model/words";
import { linesFor, topsOf } from "../../model/wrap";
import { adjust } from "../../state/store";
import type { CodeFocus } from "../../state/view";
import { Switch } from "../controls/Switch";
import { Grid, type Rows } from "../listing/Grid";
import { useRoom } from "../listing/metrics";
import { Scroller } from "../listing/Scroller";
import { subject } from "../listing/subject";
import { showsTableBytes } from "../shell/settings";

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
  const shining = light.value;
  return (
    <Scroller subject={subject.value}>
      <div ref={measure}>
        <p class="caption">{title}</p>
        <Grid
          label={label}
          rows={rows}
          lookOf={(row) => (isLit(items[row], shining) ? "entry lit" : (items[row]?.kind ?? ""))}
          counterpart={() => items.findIndex((item) => isLit(item, selectionLight.peek()))}
        />
      </div>
    </Scroller>
  );
}

const TABLES = {
  exceptions: { title: "Exception table", key: "exceptionTable" },
  lines: { title: "Line table", key: "lineTable" },
} as const;

function noteOn(
  table: keyof typeof TABLES,
  { python, hasExceptionTable, log }: ExploreReport,
): string {
  if (table === "lines")
    return log
      ? "lines as the log shows them; ends are exclusive"
      : "ends are exclusive; columns are UTF-8 bytes";
  if (!hasExceptionTable) return `${python} has no exception table: these are its blocks' ranges`;
  return ["3.11", "3.12"].includes(python)
    ? "ends are exclusive; dis prints them 2 lower"
    : "ends are exclusive";
}

export function Table({
  outcome: { report },
  table,
}: {
  outcome: Outcome;
  table: keyof typeof TABLES;
}): JSX.Element {
  const { python, original, pieces, log, hasExceptionTable } = report;
  const { title, key } = TABLES[table];
  const [before, after] = useMemo(
    () => [
      original ? itemsOf(python, original, undefined, original[key]) : [],
      pieces.flatMap((piece, index): Item[] => [
        ...(pieces.length > 1
          ? [{ kind: "heading", text: piece.name.replace(/^torch_dynamo_/, "…") } as const]
          : []),
        ...itemsOf(python, piece, index, piece[key]),
      ]),
    ],
    [report, key],
  );
  return (
    <section class="table" aria-label={title}>
      <div class="table-head">
        <h3>{title}</h3>
        <span class="quiet">{noteOn(table, report)}</span>
        {!log && (hasExceptionTable || table === "lines") && (
          <Switch on={showsTableBytes.value} onChange={(on) => adjust({ tableBytes: on })}>
            Bytes
          </Switch>
        )}
      </div>
      <div class="sides">
        <Side title="original" label="Entries as compiled" items={before} />
        <Side title="rewritten" label="Entries after rewriting" items={after} />
      </div>
    </section>
  );
}
