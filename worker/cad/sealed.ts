/**
 * A sealed frame, seen from the page. Its origin is opaque, so it has no storage and cannot read the page.
 * Its policy names no host, so it has no network. Code runs only in its workers, which can be ended.
 */

import type { Order } from "./frame";
import type { Outcome } from "./protocol";

// A srcdoc frame also inherits the page's policy, which admits this line by its hash.
const FIRST_LINE = "onmessage=e=>{if(e.source===parent){onmessage=null;opening=e;(0,eval)(e.data.frame)}}";
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob:";
const DOCUMENT = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${FIRST_LINE}</script>`;
const START_SECONDS = 120;

export interface Code {
  frame: string;
  worker: string;
  wasm: ArrayBuffer;
  /** Whatever else each worker needs, since it can fetch nothing. */
  supplies?: unknown;
}

interface Frame {
  element: HTMLIFrameElement;
  orders: MessagePort;
}

interface Running {
  id: number;
  port: MessagePort;
  family?: string;
}

const LATE = Symbol("late");

function nextMessage(port: MessagePort, seconds: number): Promise<unknown> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, seconds * 1000, LATE);
    port.onmessage = (event) => {
      clearTimeout(timer);
      resolve(event.data);
    };
  });
}

async function openFrame(code: Code): Promise<Frame> {
  const element = document.createElement("iframe");
  element.sandbox.add("allow-scripts");
  element.hidden = true;
  element.srcdoc = DOCUMENT;
  await new Promise((resolve) => {
    element.onload = resolve;
    document.body.append(element);
  });
  const { port1, port2 } = new MessageChannel();
  element.contentWindow?.postMessage(code, "*", [port2]);
  return { element, orders: port1 };
}

export class Sealed<Job> {
  readonly #name: string;
  readonly #code: () => Promise<Code>;
  #frame?: Frame;
  #kept?: Running;
  #started = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(name: string, code: () => Promise<Code>) {
    this.#name = name;
    this.#code = code;
  }

  /** Runs one job at a time. Only jobs of one `family` share a worker; a job of none has one to itself. */
  run(job: Job, seconds: number, family?: string): Promise<Outcome<unknown>> {
    const outcome = this.#queue.then(() => this.#run(job, seconds, family));
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  async #run(job: Job, seconds: number, family?: string): Promise<Outcome<unknown>> {
    const reuse = family !== undefined;
    if (reuse && this.#kept && this.#kept.family !== family) this.#end(this.#kept);
    const worker = (reuse && this.#kept) || (await this.#start(family));
    const answer = nextMessage(worker.port, seconds);
    worker.port.postMessage(job);
    const reply = await answer;
    if (reply === LATE) {
      // The whole frame goes, since the job may have taken its process down.
      this.#close();
      return { failure: `it was stopped at the time limit of ${seconds} s` };
    }
    // The worker may have run foreign code, so its reply can be anything.
    const { result, failure } = Object(reply);
    const succeeded = result !== undefined;
    // An exception can leave the kernel's stack in any state.
    if (reuse && succeeded) this.#kept = worker;
    else this.#end(worker);
    if (succeeded) return { result };
    return { failure: typeof failure === "string" ? failure.slice(0, 500) : "it gave no result" };
  }

  async #start(family?: string): Promise<Running> {
    this.#frame ??= await openFrame(await this.#code());
    const { orders } = this.#frame;
    const { port1: port, port2 } = new MessageChannel();
    const id = this.#started++;
    const refused = new Promise((resolve) => {
      orders.onmessage = (event) => resolve(event.data);
    });
    orders.postMessage({ start: id, reused: family !== undefined } satisfies Order, [port2]);
    const state = await Promise.race([nextMessage(port, START_SECONDS), refused]);
    if (state === "ready") return { id, port, family };
    this.#close();
    throw new Error(`${this.#name} did not start: ${state === LATE ? "its frame gave no answer" : state}`);
  }

  #end(worker: Running): void {
    worker.port.close();
    this.#frame?.orders.postMessage({ end: worker.id } satisfies Order);
    if (this.#kept === worker) this.#kept = undefined;
  }

  #close(): void {
    this.#frame?.element.remove();
    this.#frame = undefined;
    this.#kept = undefined;
  }
}
