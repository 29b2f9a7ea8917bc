import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Listing } from "../../../../wasm/report";
import { listingOf } from "../../model/light";
import { isPlain } from "../../model/plain";
import type { Outcome } from "../../state/document";
import { PiecePicker } from "../listing/PiecePicker";

const MOST_ITEMS = 200;
const listed = (items: string[]): string =>
  items.slice(0, MOST_ITEMS).join(", ") +
    (items.length > MOST_ITEMS ? `, … ${items.length - MOST_ITEMS} more` : "") || "–";

function rowsOf(listing: Listing | undefined): Record<string, string | number> {
  if (!listing?.fields) return {};
  const { fields } = listing;
  const ofKind = (kind: string): string =>
    listed(fields.variables.filter(({ kinds }) => kinds.includes(kind)).map(({ name }) => name));
  return {
    co_name: listing.name,
    co_stacksize: fields.stackSize,
    co_varnames: ofKind("local"),
    co_names: listed(fields.names),
    co_consts: listed(fields.constants),
    co_cellvars: ofKind("cell"),
    co_freevars: ofKind("free"),
    co_argcount: fields.argumentCount,
    co_posonlyargcount: fields.positionalOnlyCount,
    co_kwonlyargcount: fields.keywordOnlyCount,
    co_flags: `0x${fields.flags.toString(16)}`,
    "len(co_code)": fields.codeSize,
    co_firstlineno: listing.firstLine,
    co_filename: fields.filename,
  };
}

export function FieldsPanel({ outcome }: { outcome: Outcome }): JSX.Element {
  const { report } = outcome;
  const [wanted, setPiece] = useState<number | undefined>(0);
  const piece = wanted && Math.min(wanted, report.pieces.length - 1);
  const after = isPlain(outcome) ? undefined : rowsOf(listingOf(report, piece));
  const afterCell = (name: string, before: string | number): JSX.Element => (
    <td>{before === after?.[name] ? <span class="quiet">the same</span> : after?.[name]}</td>
  );
  return (
    <div class="panel">
      {after && <PiecePicker report={report} piece={piece} onChange={setPiece} />}
      <table class="plain fields">
        <thead>
          <tr>
            <th>Field</th>
            <th>{after ? "Before" : "Value"}</th>
            {after && <th>After</th>}
          </tr>
        </thead>
        <tbody>
          {Object.entries(rowsOf(report.original)).map(([name, before]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{before}</td>
              {after && afterCell(name, before)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
