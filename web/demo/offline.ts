/** Asks the service worker to keep a copy of the site. A page calls this once it has what it needs itself. */

export async function cacheForOffline(page: "demo" | "design", status: HTMLElement): Promise<void> {
  const script = page === "demo" ? "sw.js" : "../sw.js";
  const registration = await navigator.serviceWorker?.register(script).catch(() => undefined);
  if (!registration) return;
  let kept = false;
  const show = () => {
    if (registration.waiting && kept)
      status.textContent = "A new release starts once this site's tabs are closed";
    else if (kept) status.textContent = "Works offline";
  };
  const follow = () => registration.installing?.addEventListener("statechange", show);
  registration.addEventListener("updatefound", follow);
  follow();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    kept = true;
    show();
  };
  (await navigator.serviceWorker.ready).active?.postMessage(page, [port2]);
}
