/** The design loop's page. It shares the demo's store, so the edits loop hears of what is changed here. */
import { createHabitus } from "../client";
import { cacheForOffline } from "../demo/offline";
import { byId, component } from "../demo/page";
import "./app";

const HANDLERS = ["cad.build", "cad.measure", "cad.digest", "design.runEvaluator"];
const sealed = new URL("../habitus/design/cad.js", document.baseURI).href;

const habitus = createHabitus({
  name: "habitus-demo",
  assets: "../habitus/",
  design: {
    handlers: Object.fromEntries(
      HANDLERS.map((name) => [name, async (job: unknown) => (await import(sealed)).handlers[name](job)]),
    ),
  },
});
Object.assign(window, { habitus }); // For trying the client in the console.

document.querySelector("main")?.append(component("design-app", habitus));
// The app shows why a boot failed.
habitus.ready.then(() => cacheForOffline("design", byId("offline"))).catch(() => {});
