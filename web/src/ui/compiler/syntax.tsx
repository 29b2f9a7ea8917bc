// How tokens and the nodes of a syntax tree are shown.
import type { NodeRow, TokenRow } from "../../engine/compiler-stages";
import type { Outcome } from "../../state/document";
import { type Extent, extentOf, holds, type Pointing } from "./pointing";
import { type Drawing, indicesOf } from "./StageGrid";

// A deeper node is indented no further, so that its name stays in sight.
const MOST_INDENT = 0.5;
// With this many characters across, each level is indented by two.
const ROOMY = 70;

/** The line of the chosen function. A module is shown from its top. */
const startOf = ({ report: { original } }: Outcome): number =>
  original?.id ? original.firstLine : Number.POSITIVE_INFINITY;

function litTokens(rows: TokenRow[], { extents, isAtSource }: Pointing): number[] {
  const isLit = (token: Extent, pointed: Extent): boolean => {
    const overlaps = token.from < pointed.to && pointed.from < token.to;
    const holdsCursor = pointed.from === token.from && pointed.to <= token.to;
    return isAtSource ? overlaps || holdsCursor : token.from < token.to && holds(pointed, token);
  };
  return indicesOf(rows, ({ span }) => extents.some((one) => isLit(extentOf(span), one)));
}

export const tokenDrawing = (outcome: Outcome): Drawing<TokenRow> => ({
  label: "Tokens of the source",
  draw: ({ kind, text, span, isForParser }) => (
    <>
      <td class="line">{span[0]}</td>
      <td class="cut" title={isForParser ? text : "The parser never sees this token."}>
        <b>{kind}</b> {text}
      </td>
    </>
  ),
  lookOf: ({ isForParser }) => (isForParser ? "token" : "token unreachable"),
  focusOf: ({ span }) => ({ span }),
  litBy: litTokens,
  isStart: ({ span }) => span[0] >= startOf(outcome),
  keysOf: (rows) => rows.map(({ kind, span }) => `${kind} ${span[0]} ${span[2]}`),
});

/** The innermost node around it or, where only a line is known, the outermost one on that line. */
function nodeAt(rows: NodeRow[], pointed: Extent): number {
  const inside = rows.findIndex(({ span }) => span && holds(pointed, extentOf(span)));
  const around = rows.findLastIndex(({ span }) => span && holds(extentOf(span), pointed));
  const found = rows[around]?.span;
  const isExact = found && holds(pointed, extentOf(found));
  return isExact || inside < 0 ? around : inside;
}

function twinWords({ twin }: NodeRow, isFolded: boolean): string {
  if (!twin) return "";
  return isFolded ? `was ${twin}` : `folds to ${twin}`;
}

export const nodeDrawing = (outcome: Outcome, isFolded: boolean): Drawing<NodeRow> => ({
  label: isFolded ? "Nodes after folding" : "Nodes as parsed",
  draw(row, room) {
    const { depth, field, kind, details } = row;
    const indent = Math.min(depth * (room < ROOMY ? 1 : 2), Math.floor(room * MOST_INDENT));
    const twin = twinWords(row, isFolded);
    return (
      <td class="cut" style={{ paddingLeft: `${indent}ch` }} title={`${kind} ${details} ${twin}`}>
        {field && <span class="quiet">{field}: </span>}
        <b>{kind}</b> {details}
        {twin && <div class="twin">{twin}</div>}
      </td>
    );
  },
  linesOf: ({ twin }) => (twin ? 2 : 1),
  lookOf: ({ twin }) => (twin ? "node changed" : "node"),
  focusOf: ({ span }) => (span ? { span } : undefined),
  litBy: (rows, { extents }) => extents.map((one) => nodeAt(rows, one)).filter((row) => row >= 0),
  isStart: ({ span, depth }) => depth > 0 && (span?.[0] ?? 0) >= startOf(outcome),
  // Columns within f-strings differ by version, and say nothing about the tree.
  keysOf: (rows) =>
    rows.map(({ field, kind, details, span }) => [field, kind, details, span?.[0]].join()),
});
