/** Asks the service worker to keep a copy of the site, once the page has what it needs itself. */
import { byId } from "./page";

export async function cacheForOffline(): Promise<void> {
  const registration = await navigator.serviceWorker?.register("sw.js").catch(() => undefined);
  if (!registration) return;
  const show = () => {
    const waiting = registration.waiting && navigator.serviceWorker.controller;
    byId("offline").textContent = waiting
      ? "A new release starts once all its tabs are closed"
      : "Works offline";
  };
  const follow = () =>
    registration.installing?.addEventListener("statechange", () => registration.active && show());
  registration.addEventListener("updatefound", follow);
  follow();
  await navigator.serviceWorker.ready;
  show();
}
