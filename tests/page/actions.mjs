// What a visitor may do. Each gets the visitor, a window, one of its documents with its editor,
// a line of that which holds a statement, and a number to choose by.
import { moveLineDown, moveLineUp, redo, undo } from "@codemirror/commands";
import { expect } from "vitest";
import { discardEdit, keepEdit } from "../../web/src/engine/edits";
import { linkToShare } from "../../web/src/share/with-code";
import { sourceInput } from "../../web/src/state/input";
import { linkFor, viewOfLink } from "../../web/src/state/link";
import { BLANK_PROGRAM, viewFrom } from "../../web/src/state/view";
import { breaksOf, LONG_PAUSE, plain, Window, wait, wordsIn } from "./visitor.mjs";

/** Past the size for localStorage. The tests' links refuse it too. */
const PADDING = `#${"-".repeat(200_000)}\n`;

const isLast = (typist, line) => line.number === typist.state.doc.lines;

// ---- Edits of the source ----

export const EDITS = {
  typeAbove: ({ visitor, typist, line }) =>
    typist.type(line.from + line.text.search(/\S/), `${visitor.statement()}\n    `),
  typeBelow: ({ visitor, typist, line }) => typist.type(line.to, `\n    ${visitor.statement()}`),
  blankLineOnTop: ({ typist }) => typist.type(0, "\n"),
  join: ({ typist, line }) => isLast(typist, line) || typist.erase(line.to, line.to + 1),
  joinWithSemicolon({ typist, line }) {
    if (isLast(typist, line)) return;
    typist.erase(line.to, line.to + 1);
    typist.type(line.to, ";");
  },
  splitAtSemicolon({ typist, line }) {
    const at = line.from + line.text.indexOf(";");
    if (at >= line.from) typist.change(at, at + 1, "\n", "input");
  },
  enterBeforeComment({ typist, line }) {
    typist.type(line.to, "  # why");
    typist.type(line.to, "\n  ");
  },
  wrap({ typist, line }) {
    const at = line.from + line.text.lastIndexOf("(x)") + 1;
    if (at > line.from) typist.change(at, at + 1, "\n        x\n    ", "input");
  },
  moveUp: ({ typist, line }) => typist.commandOn(line.number, moveLineUp),
  moveDown: ({ typist, line }) => typist.commandOn(line.number, moveLineDown),
  deleteLine: ({ typist, line }) => typist.erase(Math.max(0, line.from - 1), line.to),
  pasteEditedCopy: ({ visitor, typist }) => typist.paste(`${visitor.statement()}\n${typist.text}`),
  pasteAnother: ({ visitor, typist }) => typist.paste(visitor.program(3)),
};

/** Each break is still with its statement, or the page says that it went. */
function watchingBreaks(edit, mayRestore = false) {
  return (given) => {
    const { visitor, window, doc, typist } = given;
    const [breaks, words] = [breaksOf(doc), wordsIn(typist.text)];
    const lastWord = window.notice(/went with/);
    edit(given);
    const kept = breaksOf(doc).flat();
    const gone = breaks.filter((one) => !one.some((word) => kept.includes(word)));
    const word = window.notice(/went with/);
    const isSaid = word !== undefined && word !== lastWord;
    if (!isSaid && !(mayRestore && visitor.hasSeen(doc))) expect(gone, "gone unsaid").toEqual([]);
    const left = wordsIn(typist.text);
    // Every program's first line has s0.
    const needless = gone.filter((one) => one.every((own) => own !== "s0" && left.includes(own)));
    if (!mayRestore) expect(needless, "gone though its statement stays").toEqual([]);
    visitor.forget(words.filter((one) => !left.includes(one)));
  };
}

const shown = ({ doc, typist }) => [typist.text, doc.view.peek().lines.toSorted()];

async function editAndUndo(given) {
  const { visitor, typist, choice } = given;
  const edits = Object.values(EDITS);
  await wait(600); // so that the edit is not undone together with an earlier one
  const before = shown(given);
  watchingBreaks(edits[choice % edits.length])(given);
  const after = shown(given);
  let undone = 0;
  while (typist.text !== before[0] && typist.command(undo)) undone++;
  expect(shown(given)).toEqual(before);
  for (let count = 0; count < undone; count++) typist.command(redo);
  expect(shown(given)).toEqual(after);
  visitor.look();
}

// ---- Everything else ----

/** The history shows only texts that were on the screen, with the breaks that they had. */
async function travel({ visitor, window }, distance) {
  window.tab.go(distance);
  await wait(0);
  for (const doc of window.workspace.documents.peek()) expect(visitor.hasSeen(doc)).toBe(true);
}

function chosenDraft({ window, choice }) {
  const drafts = window.workspace.drafts.list();
  return drafts[choice % drafts.length];
}

async function deleteDraft(given) {
  const { visitor, window } = given;
  const draft = chosenDraft(given);
  if (!draft) return [];
  window.workspace.keeper.save(window.view);
  if (!window.workspace.drafts.has(draft.id)) return [];
  const held = JSON.stringify(await window.workspace.drafts.read(draft.id)).replaceAll("\\n", " ");
  await window.workspace.deleteDraft(draft.id);
  const words = wordsIn(held).filter((word) => visitor.written.has(word));
  visitor.forget(words);
  return words;
}

const OTHERS = {
  toggleBreak({ visitor, doc, typist, line }) {
    const hadBreak = doc.view.peek().lines.includes(line.number);
    for (const word of wordsIn(line.text)) visitor.broken.add(word);
    typist.toggle(line.number);
    expect(doc.view.peek().lines.includes(line.number)).toBe(!hadBreak);
  },
  undo: watchingBreaks(({ typist }) => typist.command(undo), true),
  redo: watchingBreaks(({ typist }) => typist.command(redo), true),
  editAndUndo,

  typeAssembly({ visitor, doc }) {
    const code = String(doc.source.peek().length);
    const earlier = doc.view.peek().assembly.find((one) => one.code === code)?.text ?? "";
    keepEdit({ python: "3.13", function: "f", code, text: `${earlier} ${visitor.word("a")}` }, doc);
  },
  discardAssembly({ doc }) {
    const [edit] = doc.view.peek().assembly;
    if (edit) discardEdit(edit, doc);
  },
  typeCall: ({ visitor, doc }) =>
    doc.adjust({ call: `${doc.view.peek().call} ${visitor.word("c")}` }),
  clickPanel: ({ doc, choice }) => doc.adjust({ panel: `panel ${choice}` }),
  switchOption: ({ doc }) => doc.step({ nested: !doc.view.peek().nested }),
  chooseVersions: ({ doc, choice }) =>
    doc.step({ python: [["3.10"], ["3.10", "3.14"], ["3.13"]][choice % 3] }),
  compare({ window, doc }) {
    window.workspace.compareWith({ ...BLANK_PROGRAM, input: sourceInput(doc.source.peek()) });
  },
  stopComparing: ({ window }) => window.workspace.stopComparing(),

  run: ({ window }) => void window.session.start(false),
  chooseVersionToRun({ window, choice }) {
    window.session.chosenPython.value = window.view.python.at(choice % 2 ? -1 : 0);
  },

  back: (given) => travel(given, -1),
  forward: (given) => travel(given, 1),
  async reload({ window }) {
    const before = plain(window.view);
    window.tab.unload();
    await window.load({ isReload: true });
    expect(plain(window.view)).toEqual(before);
  },
  async copyLink({ visitor, window, choice }) {
    if (JSON.stringify(window.view).length > PADDING.length) return;
    const making = linkToShare(window.workspace.main, "");
    await wait(LONG_PAUSE);
    const link = await making;
    expect(plain(await viewOfLink(link))).toEqual(plain(window.view));
    visitor.windows[choice % visitor.windows.length].tab.follow(link);
  },
  async followLink({ visitor, window }) {
    const source = visitor.program(2);
    visitor.forget(wordsIn(source));
    window.tab.follow(await linkFor(viewFrom({ source })));
  },
  async newTab({ visitor }) {
    if (visitor.windows.length > 1) visitor.windows.shift().tab.unload();
    visitor.windows.push(await new Window(visitor).load());
  },
  openDraft: (given) =>
    chosenDraft(given) && given.window.workspace.openDraft(chosenDraft(given).id),
  deleteDraft,
  async deleteTwoAndBringBack(given) {
    const words = [...(await deleteDraft(given)), ...(await deleteDraft(given))];
    given.window.notice(/deleted/)?.action.run();
    await wait(LONG_PAUSE);
    for (const word of words) given.visitor.written.add(word);
  },
};

export const ACTIONS = {
  pasteLarge: watchingBreaks(({ visitor, typist }) => typist.paste(visitor.program(2) + PADDING)),
  ...Object.fromEntries(Object.entries(EDITS).map(([name, edit]) => [name, watchingBreaks(edit)])),
  ...OTHERS,
};
