// Gathers what a saved page needs in order to teach without Python.
import { stagesOf } from "../engine/compiler-stages";
import { page } from "../page";
import { annotate, execute } from "../run/execute";
import { type RecordedRun, recordedFrom } from "../run/recorded-run";
import { type Control, programsFor, type Run } from "../run/run";
import { session } from "../run/session";
import { pythonsOf, requestFor } from "../run/session-state";
import { save } from "../share/downloads";
import { pageWith } from "../share/saved-page";
import { viewWithCode } from "../share/with-code";
import { secondView } from "../state/comparison";
import type { Document } from "../state/document";
import { messageOf } from "../state/notices";
import type { View } from "../state/view";
import type { Lesson } from "./course";
import { type Handout, type LessonCode, stagesKey } from "./handout";
import { courseOf, viewOfLesson } from "./taking";

/** With a document on no screen for each of the view's programs. */
function withDocuments<Value>(
  view: View,
  work: (docs: Document[]) => Promise<Value>,
): Promise<Value> {
  return page.withDocument({ ...view, other: undefined }, (first) =>
    view.other
      ? page.withDocument(secondView(view), (second) => work([first, second]))
      : work([first]),
  );
}

/** Adds what the document's Compiler tab shows, if that is open. */
async function addStages(handout: Handout, doc: Document): Promise<void> {
  if (doc.view.peek().panel !== "compiler" || doc.kind.peek() !== "source") return;
  for (const { report } of doc.outcomes.peek()) {
    const asked = [report.python, doc.source.peek(), report.original?.id ?? 0] as const;
    handout.stages[stagesKey(...asked)] = { ...(await stagesOf(...asked)) };
  }
}

async function codeOf(handout: Handout, doc: Document): Promise<LessonCode["own"]> {
  const { compiled, problems } = await viewWithCode(doc);
  const failure = doc.columns.peek().find(({ trouble }) => trouble.peek()?.canRetry);
  if (failure) throw new Error(failure.trouble.peek()?.message);
  await addStages(handout, doc);
  return { compiled, problems };
}

async function addLesson(handout: Handout, { id, view }: Lesson): Promise<void> {
  const code = await withDocuments(view, async ([first, second]) => ({
    own: await codeOf(handout, first as Document),
    other: second && (await codeOf(handout, second)),
  }));
  handout.lessons = { ...handout.lessons, [id]: code };
}

/** Runs it out of sight, for its steps and its counts. */
async function recordWhole(asked: Run, stop: AbortSignal): Promise<RecordedRun> {
  let run: Run = { ...asked, records: true };
  const update: Control["update"] = (change) => {
    run = { ...run, ...change };
  };
  const control = { seconds: session.timeLimit.peek(), stop, update };
  // Code that takes no probes still has an output.
  await execute(run, control).catch(() => execute({ ...run, records: false }, control));
  await annotate(run, control).catch(() => {}); // a program that is too slow to count still steps
  return recordedFrom(run);
}

/** On each of its versions. Code that cannot be run gets no recording, and the page then says why. */
function recordView(view: View, stop: AbortSignal): Promise<RecordedRun[]> {
  return withDocuments(view, async (docs) => {
    const runs: RecordedRun[] = [];
    const pythons = pythonsOf(docs);
    for (const python of pythons.length ? pythons : [""]) {
      const request = requestFor(docs, python);
      const programs = await programsFor(docs, request).catch(() => undefined);
      stop.throwIfAborted();
      const asked = { request, input: [], records: true, transcripts: [] };
      if (programs) runs.push(await recordWhole({ ...asked, programs }, stop));
    }
    return runs;
  });
}

/** The run on the screen. If it has no steps yet, it is run once more for them. */
async function recordShownRun(): Promise<RecordedRun[]> {
  const run = session.current.peek();
  if (!run?.transcripts.length || run.transcripts.some(({ badCall }) => badCall)) return [];
  const hasEnded = !run.activity && !run.isStopped && !run.transcripts.some((one) => one.cutShort);
  if (run.recordings || !hasEnded) return [await recordedFrom(run)];
  page.notices.notify({ topic: "download", text: "Recording the run for the saved page…" });
  return [await recordWhole(run, new AbortController().signal)];
}

/** For "Save as web page". It runs nothing that the user has not run. */
export async function handoutFor({ course, lesson: id }: View): Promise<Handout> {
  const handout: Handout = { course, lessons: {}, runs: await recordShownRun(), stages: {} };
  for (const doc of page.documents.peek()) await addStages(handout, doc);
  // All the built-in lessons would need five Pythons, so only the open one goes along.
  for (const lesson of courseOf(course).lessons)
    if (course || lesson.id === id) await addLesson(handout, lesson);
  return handout;
}

/** Runs every lesson, and saves a page that opens on the first. */
export async function saveCourseAsPage(course: string): Promise<void> {
  const { title, lessons } = courseOf(course);
  const stopper = new AbortController();
  const action = { label: "Cancel", run: () => stopper.abort() };
  const handout: Handout = { course, lessons: {}, runs: [], stages: {} };
  try {
    if (!lessons[0]) throw new Error("The course has no lesson.");
    for (const [nth, lesson] of lessons.entries()) {
      const text = `Recording lesson ${nth + 1} of ${lessons.length} for the saved page…`;
      page.notices.notify({ topic: "download", lasts: "visit", text, action });
      await addLesson(handout, lesson);
      for (const { assembly } of [lesson.view, ...lesson.variants.slice(1)])
        handout.runs.push(...(await recordView({ ...lesson.view, assembly }, stopper.signal)));
      stopper.signal.throwIfAborted();
    }
    const first = viewOfLesson(course, lessons[0], handout.lessons[lessons[0].id]);
    save({ ...first, file: `${title}.md` }, ".html", await pageWith(first, handout));
  } catch (error) {
    if (stopper.signal.aborted) page.notices.dismiss("download");
    else page.notices.notifyError("download", `Nothing was saved. ${messageOf(error)}`);
  }
}
