// A view as a link, and back: #v1.<base64url of raw DEFLATE of JSON>
import { fromUint8Array, toUint8Array } from "js-base64";
import { toStored, type View, viewFrom } from "./view";
import { sizeOf } from "./writing";

const FORMAT = 1;
const MOST_STATE = 8 << 20;
// The most that one step of inflating can give is about a thousand times this.
const CHUNK = 2048;

/** What prose may have taken from the end of a link of an earlier release. */
const LOST_ENDS = ["_", "-", "__", "_-", "-_", "--", "___"];

const damaged = (how: string): Error => new Error(`This link is damaged: ${how}.`);

class CutShort extends Error {}

async function deflate(state: Uint8Array<ArrayBuffer>): Promise<string> {
  const packed = new Response(
    new Response(state).body?.pipeThrough(new CompressionStream("deflate-raw")),
  );
  return fromUint8Array(new Uint8Array(await packed.arrayBuffer()), true);
}

/** What finds links in prose leaves out a last `_` or `-`. Spaces after the JSON change the end. */
export async function linkFor(view: View): Promise<string> {
  const tooLarge = "This view is past the limit of 8 MB for a link. Save it as a file instead.";
  if (sizeOf(view) > MOST_STATE) throw new Error(tooLarge);
  for (let json = JSON.stringify(toStored(view)); ; json += " ") {
    const state = new TextEncoder().encode(json);
    if (state.length > MOST_STATE) throw new Error(tooLarge);
    const body = await deflate(state);
    if (!/[_-]/.test(body.slice(-1))) return `#v${FORMAT}.${body}`;
  }
}

async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<Blob> {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const writer = writable.getWriter();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  const keep = (part: Uint8Array<ArrayBuffer>): void => {
    size += part.length;
    if (size > MOST_STATE) throw new RangeError();
    parts.push(part);
  };
  const drained = readable.pipeTo(new WritableStream({ write: keep })).catch(() => {});
  // A stream that fails only when it is closed was sound as far as it went.
  let failure = damaged("its data does not inflate");
  try {
    for (let at = 0; at < packed.length; at += CHUNK)
      await writer.write(packed.subarray(at, at + CHUNK));
    failure = new CutShort(
      "This link is cut short: its end is missing. Ask for the whole link, or for a saved file.",
    );
    await writer.close();
    await drained;
  } catch {
    if (size <= MOST_STATE) throw failure;
  }
  if (size > MOST_STATE) throw new Error("This link inflates past the limit of 8 MB.");
  return new Blob(parts);
}

/**
 * Without what prose and mail do to a link: the spaces, line ends and quoting signs of a wrapped
 * line, and the punctuation after it. None of these is a character of base64url.
 */
function unwrapped(hash: string): string {
  const decoded = hash.replace(/%([0-9a-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const joined = decoded.replace(/[ \t\r\n>=]/g, "");
  return /^(#v\d+\.[\w-]+)[^\w-]+$/.exec(joined)?.[1] ?? joined;
}

export async function viewOfLink(hash: string): Promise<View> {
  const [, format, body = ""] = /^#v(\d+)(?:\.(.*))?$/s.exec(unwrapped(hash)) ?? [];
  if (Number(format) > FORMAT)
    throw new Error(
      `This link is in a newer format (v${format}) than this opsplit reads. Open it in a newer release.`,
    );
  if (Number(format) !== FORMAT) throw damaged("it does not start with #v1.");
  if (/[^\w-]/.test(body)) throw damaged("it holds characters that no link has");
  try {
    return await viewOfBody(body);
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    const mended = Promise.any(LOST_ENDS.map((end) => viewOfBody(body + end)));
    return mended.catch(() => Promise.reject(error));
  }
}

async function viewOfBody(body: string): Promise<View> {
  // A last character that stands alone holds no whole byte.
  const packed = toUint8Array(body.length % 4 === 1 ? body.slice(0, -1) : body);
  const state = await inflate(packed as Uint8Array<ArrayBuffer>);
  try {
    return viewFrom(JSON.parse(await state.text()));
  } catch (error) {
    throw damaged(
      error instanceof SyntaxError ? "its contents are not JSON" : (error as Error).message,
    );
  }
}
