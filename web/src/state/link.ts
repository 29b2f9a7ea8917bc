// #v1.<base64url of raw DEFLATE of JSON>
import { toStored, type View, viewFrom } from "./view";

const FORMAT = 1;
export const MOST_STATE = 8 << 20;
// The most that one step of inflating can give is about a thousand times this.
const CHUNK = 2048;

const damaged = (how: string): Error => new Error(`This link is damaged: ${how}.`);

export async function linkFor(view: View): Promise<string> {
  const state = new Blob([JSON.stringify(toStored(view))]);
  if (state.size > MOST_STATE)
    throw new Error("This view is past the limit of 8 MB for a link. Save it as a file instead.");
  const packed = await new Response(
    state.stream().pipeThrough(new CompressionStream("deflate-raw")),
  ).bytes();
  return `#v${FORMAT}.${packed.toBase64({ alphabet: "base64url", omitPadding: true })}`;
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
    failure = new Error(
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

export async function viewOfLink(hash: string): Promise<View> {
  const [, format, body = ""] = /^#v(\d+)(?:\.(.*))?$/s.exec(hash) ?? [];
  if (Number(format) > FORMAT)
    throw new Error(
      `This link is in a newer format (v${format}) than this opsplit reads. Open it in a newer release.`,
    );
  if (Number(format) !== FORMAT) throw damaged("it does not start with #v1.");
  if (/[^\w-]/.test(body)) throw damaged("it holds characters that no link has");
  const state = await inflate(
    Uint8Array.fromBase64(body.length % 4 === 1 ? body.slice(0, -1) : body, {
      alphabet: "base64url",
    }),
  );
  try {
    return viewFrom(JSON.parse(await state.text()));
  } catch (error) {
    throw damaged(
      error instanceof SyntaxError ? "its contents are not JSON" : (error as Error).message,
    );
  }
}
