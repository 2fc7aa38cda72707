/**
 * Keeps one whole release for offline use. A new release is downloaded beside it, checked by hash, and
 * takes over only when no tab runs the old one, so that a page never mixes the two.
 */

/** Written in front of the bundle by web/build/offline.py. */
declare const RELEASE: { id: string; files: Record<string, string> };

interface WorkerEvent extends Event {
  request: Request;
  data: unknown;
  ports: MessagePort[];
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const SITE = new URL("./", location.href).href;
const FAMILY = `habitus ${SITE} `;
const CACHE = FAMILY + RELEASE.id;

const on = (type: string, listener: (event: WorkerEvent) => void) =>
  addEventListener(type, listener as EventListener);

/** The CAD kernel is most of the site, so it is kept only for those who open its page. */
const isForDesign = (path: string) => /^(habitus\/)?design\//.test(path);

/** A file of another release fails its hash, and is never served. */
async function file(path: string): Promise<Response> {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(SITE + path);
  if (kept) return kept;
  const fetched = await fetch(SITE + path, { integrity: RELEASE.files[path], cache: "no-cache" });
  // A copy, since a page cannot be opened from a response that was redirected.
  const response = new Response(fetched.body, fetched);
  await cache.put(SITE + path, response.clone()).catch(() => {}); // With the storage full, it still works online.
  return response;
}

function notKept(): Response {
  const text =
    "This page is not kept for offline use until it has been opened online. " +
    "If you are online, a new release is waiting: close this site's tabs, and open it again.";
  return new Response(text, { status: 503 });
}

async function download(withDesign: boolean): Promise<void> {
  for (const path of Object.keys(RELEASE.files)) if (withDesign || !isForDesign(path)) await file(path);
}

async function dropOtherReleases(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

on("install", (event) =>
  event.waitUntil(caches.match(`${SITE}design/index.html`).then((used) => download(!!used))),
);

// A page asks for its part of the site, and hears back once that is kept.
on("message", (event) =>
  event.waitUntil(download(event.data === "design").then(() => event.ports[0]?.postMessage("kept"))),
);

on("activate", (event) => {
  const { clients } = globalThis as unknown as { clients: { claim(): Promise<void> } };
  event.waitUntil(dropOtherReleases().then(() => clients.claim()));
});

on("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  const path = url.slice(SITE.length);
  if (event.request.method === "GET" && url.startsWith(SITE) && Object.hasOwn(RELEASE.files, path)) {
    event.respondWith(event.request.mode === "navigate" ? file(path).catch(notKept) : file(path));
  }
});

export {};
