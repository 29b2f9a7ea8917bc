// The page's side of the service worker, which keeps the site for offline use.
import type { Notices } from "../state/notices";
import type { Runtime } from "./pyodide";

export async function startOffline({ notify }: Notices): Promise<void> {
  const registration = await navigator.serviceWorker
    ?.register("service-worker.js")
    .catch(() => undefined);
  const announce = (): void => {
    if (registration?.waiting && navigator.serviceWorker.controller)
      notify({
        topic: "release",
        lasts: "visit",
        text: "A newer opsplit is ready. It starts once all of this site's tabs have been closed.",
      });
  };
  registration?.addEventListener("updatefound", () =>
    registration.installing?.addEventListener("statechange", announce),
  );
  announce();
}

export async function keepOffline({ url, files }: Runtime): Promise<void> {
  (await navigator.serviceWorker?.ready)?.active?.postMessage(
    Object.keys(files).map((name) => url + name),
  );
}

/** `navigator.onLine` is true on any network, so the site is asked. The worker passes a HEAD on. */
export function isOffline(): Promise<boolean> {
  return fetch("service-worker.js", { method: "HEAD", cache: "no-store" }).then(
    () => false,
    () => true,
  );
}
