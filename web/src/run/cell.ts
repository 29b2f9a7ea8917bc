// The empty frame that starts every run's worker. A data: worker inherits the policy of the document
// that starts it, and the page's own would let it reach the page's host.

const NO_ADDRESS_AT_ALL = "default-src 'none'; script-src data: 'unsafe-eval'; worker-src data:";

function openCell(): Promise<typeof Worker> {
  const frame = document.createElement("iframe");
  frame.srcdoc = `<meta http-equiv="Content-Security-Policy" content="${NO_ADDRESS_AT_ALL}">`;
  return new Promise((resolve) => {
    frame.onload = () => resolve((frame.contentWindow as typeof window).Worker);
    document.head.append(frame);
  });
}

/** Opened with the page: in a frame that is only moments old, Chrome at times starts no worker. */
export const confinedWorker = openCell();
