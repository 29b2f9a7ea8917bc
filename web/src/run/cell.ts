// The empty frame that starts every run's worker. A data: worker inherits the policy of the document
// that starts it, and the page's own would let it reach the page's host.

const NO_ADDRESS_AT_ALL = "default-src 'none'; script-src data: 'unsafe-eval'; worker-src data:";

let cell: Promise<HTMLIFrameElement> | undefined;

/** To be called early: in a frame that is only moments old, Chrome at times starts no worker. */
export function openCell(): Promise<HTMLIFrameElement> {
  cell ??= new Promise((resolve) => {
    const frame = document.createElement("iframe");
    frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${NO_ADDRESS_AT_ALL}">`;
    frame.onload = () => resolve(frame);
    document.head.append(frame);
  });
  return cell;
}

export async function confinedWorker(): Promise<typeof Worker> {
  const inside = (await openCell()).contentDocument?.defaultView;
  if (!inside)
    throw new Error("Nothing can run inside this sandboxed frame. Open the page in full.");
  return inside.Worker;
}
