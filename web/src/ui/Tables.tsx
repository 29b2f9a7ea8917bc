// The exception table and the line table, original beside rewritten.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type {
  Encoding,
  ExceptionRange,
  ExploreReport,
  Instruction,
  LineEntry,
  Listing,
} from "../../../wasm/report";
import { endOf, light } from "../model/light";
import { handlerWords, positionWords, spaced } from "../model/words";
import { adjust, view } from "../state/store";
import type { CodeFocus } from "../state/view";
import { Grid } from "./Grid";
import { Scroller } from "./Scroller";
import { Switch } from "./Switch";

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

function cellsOf(item: Item): JSX.Element {
  if (item.kind === "entry") {
    const { entry } = item;
    return (
      <>
        <td class="span">
          {entry.start}–{entry.end}
        </td>
        <td>{"target" in entry ? handlerWords(entry) : positionWords(entry.position)}</td>
      </>
    );
  }
  if (item.kind !== "part") return <td title={item.text}>{item.text}</td>;
  const { bytes, name, stored, value } = item.field;
  const words = `${name}: ${stored}${value === stored ? "" : ` → ${value}`}`;
  return (
    <td title={words}>
      <b>{spaced(bytes)}</b> {words}
    </td>
  );
}

function covered({ instructions }: Listing, { start, end }: Entry): Instruction[] {
  let first = 0;
  for (let high = instructions.length; first < high; ) {
    const middle = (first + high) >> 1;
    if (endOf(instructions[middle] as Instruction) <= start) first = middle + 1;
    else high = middle;
  }
  return instructions.slice(first, first + (end - start) / 2).filter((one) => one.start < end);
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
  const { shinesOn } = light.value;
  const isLit = (item: Item): boolean =>
    item.kind === "entry" &&
    covered(item.listing, item.entry).some((one) =>
      shinesOn(
        item.focus.python,
        item.focus.piece,
        one,
        item.focus.piece === undefined ? one.offset : one.origin,
      ),
    );
  return (
    <div>
      <p class="caption">{title}</p>
      <Scroller kind="table">
        <Grid
          label={label}
          items={items}
          focusOf={(item) => (item.kind === "entry" ? item.focus : undefined)}
          classOf={(item) => (isLit(item) ? "entry lit" : item.kind)}
          cells={cellsOf}
          sought={isLit}
        />
      </Scroller>
    </div>
  );
}

function Table({
  title,
  note,
  report,
  table,
}: {
  title: string;
  note: string;
  report: ExploreReport;
  table: "exceptionTable" | "lineTable";
}): JSX.Element {
  const { python, original, pieces, log, hasExceptionTable } = report;
  const [before, after] = useMemo(
    () => [
      original ? itemsOf(python, original, undefined, original[table]) : [],
      pieces.flatMap((piece, index): Item[] => [
        ...(pieces.length > 1 ? [{ kind: "heading", text: piece.name } as const] : []),
        ...itemsOf(python, piece, index, piece[table]),
      ]),
    ],
    [report],
  );
  return (
    <section class="card table" aria-label={title}>
      <div class="bar">
        <h3>{title}</h3>
        {!log && (hasExceptionTable || table === "lineTable") && (
          <Switch on={view.value.tableBytes} onChange={(on) => adjust({ tableBytes: on })}>
            Bytes
          </Switch>
        )}
      </div>
      <div class="sides">
        <Side title="original" label="Entries as compiled" items={before} />
        <Side title="rewritten" label="Entries after rewriting" items={after} />
      </div>
      <p class="foot">{note}</p>
    </section>
  );
}

export function Tables({ report }: { report: ExploreReport }): JSX.Element {
  const ranges = report.hasExceptionTable
    ? "Offsets → handler, and the stack depth it keeps. Ends are exclusive."
    : `Python ${report.python} has no exception table. These are the ranges that its block instructions protect. Ends are exclusive.`;
  return (
    <div class="tables">
      <Table title="Exception table" note={ranges} report={report} table="exceptionTable" />
      <Table
        title="Line table"
        note={
          report.log
            ? "The lines that the log shows. Ends are exclusive."
            : "Offsets, then line:column. Ends are exclusive; columns count UTF-8 bytes."
        }
        report={report}
        table="lineTable"
      />
    </div>
  );
}
