/**
 * Keeps one whole release for offline use. A new release is downloaded beside it, checked by hash, and
 * takes over only when no tab runs the old one, so that a page never mixes the two.
 */

/** Written in front of the bundle by web/build/offline.py. */
declare const RELEASE: { id: string; files: Record<string, string> };

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const SITE = new URL("./", location.href).href;
const FAMILY = `habitus ${SITE} `;
const CACHE = FAMILY + RELEASE.id;

const on = (type: string, listener: (event: WorkerEvent) => void) =>
  addEventListener(type, listener as EventListener);

async function download(): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const [path, integrity] of Object.entries(RELEASE.files)) {
    if (await cache.match(SITE + path)) continue;
    const response = await fetch(SITE + path, { integrity, cache: "no-cache" });
    // A copy, since a page cannot be opened from a response that was redirected.
    await cache.put(SITE + path, new Response(response.body, response));
  }
}

async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

on("install", (event) => event.waitUntil(download()));

on("activate", (event) => {
  const { clients } = globalThis as unknown as { clients: { claim(): Promise<void> } };
  event.waitUntil(dropOtherReleases().then(() => clients.claim()));
});

on("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !url.startsWith(SITE) || !(url.slice(SITE.length) in RELEASE.files))
    return;
  event.respondWith(caches.match(url, { cacheName: CACHE }).then((found) => found ?? fetch(event.request)));
});

export {};
