// Keeps the site for offline use. The build puts `self.release` before this text. A release's files
// are cached whole or not at all, and a new release waits until no page of the old one is open.
const { release, registration } = self;
const prefix = `opsplit ${registration.scope} `;
const SHELL = prefix + release.id;
const RUNTIMES = `${prefix}runtimes`;
const isRuntime = (url) =>
  release.runtimes.some((folder) => url.startsWith(registration.scope + folder));

// Release 1.0.0 could cache a redirect, which a browser refuses to navigate to.
async function isOldPageBroken() {
  return Boolean((await caches.match("./", { ignoreVary: true }))?.redirected);
}

async function install() {
  if (await isOldPageBroken()) await self.skipWaiting();
  const cache = await caches.open(SHELL);
  const page = await fetch("./", { cache: "reload", integrity: release.pageHash });
  await cache.addAll(release.files);
  await cache.put("./", new Response(page.body, page)); // a copy is not marked as redirected
}

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(prefix) && name !== SHELL && name !== RUNTIMES) await caches.delete(name);
  const runtimes = await caches.open(RUNTIMES);
  for (const request of await runtimes.keys())
    if (!isRuntime(request.url)) await runtimes.delete(request);
  await self.clients.claim();
}

// A runtime's folder is named by its version, so its files never change.
async function fromRuntimes(url, event) {
  const cache = await caches.open(RUNTIMES);
  const kept = await cache.match(url);
  if (kept) return kept;
  const response = await fetch(url);
  if (response.ok) event.waitUntil(cache.put(url, response.clone()));
  return response;
}

async function fromShell(request) {
  const url = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  return (await caches.match(url, { cacheName: SHELL, ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  if (method === "GET" && url.startsWith(registration.scope))
    event.respondWith(isRuntime(url) ? fromRuntimes(url, event) : fromShell(event.request));
});
// The page names a runtime's files, which it may have loaded before this worker was there.
self.addEventListener("message", (event) =>
  event.waitUntil(Promise.all(event.data.filter(isRuntime).map((url) => fromRuntimes(url, event)))),
);
