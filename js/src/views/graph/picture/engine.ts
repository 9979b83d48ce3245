/** The layout worker: one job at a time, and ended when a job is no longer wanted. */

import { remember } from "../../../analysis/memo";
import { inflate } from "../../../payload/format";

const MAX_SECONDS = 30;
const MAX_REMEMBERED = 40;
/** A job this young is left to finish, which is quicker than starting another worker. */
const GRACE_MS = 400;

interface Job {
  dot: string;
  resolve(output: string): void;
  reject(error: Error): void;
}

let address: string | undefined;

export class Engine {
  private worker?: Worker;
  private running?: Job;
  private waiting?: Job;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly known = new Map<string, string>();
  private readonly ready: Promise<void>;

  constructor(code: Promise<string>) {
    this.ready = code.then(async (packed) => {
      if (!packed) throw new Error("this page was saved without the layout engine");
      address ??= URL.createObjectURL(
        new Blob([await inflate(packed)], { type: "text/javascript" }),
      );
    });
    this.ready.catch(() => {});
  }

  /** A job that a later one replaces never settles. */
  async lay(dot: string): Promise<string> {
    await this.ready;
    const output = this.known.get(dot);
    if (output) return output;
    return new Promise((resolve, reject) => {
      this.waiting = { dot, resolve, reject };
      if (this.running) this.endIn(GRACE_MS);
      else this.startNext();
    });
  }

  stop(): void {
    this.waiting = undefined;
    this.end();
  }

  private end(error?: Error): void {
    clearTimeout(this.timer);
    this.worker?.terminate();
    if (error) this.running?.reject(error);
    this.worker = this.running = undefined;
    this.startNext();
  }

  private endIn(milliseconds: number, error?: Error): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.end(error), milliseconds);
  }

  private startNext(): void {
    const job = this.waiting;
    [this.running, this.waiting] = [job, undefined];
    if (!job) return;
    try {
      this.worker ??= new Worker(address as string);
    } catch {
      this.end(new Error("this page may not start a worker"));
      return;
    }
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.end(new Error(event.message || "this page may not start a worker"));
    };
    this.worker.onmessage = ({ data: { output, error } }) => {
      // After a failure, Graphviz's memory cannot be trusted.
      if (!output) return this.end(new Error(error));
      clearTimeout(this.timer);
      remember(this.known, job.dot, output, MAX_REMEMBERED);
      job.resolve(output);
      this.startNext();
    };
    this.endIn(MAX_SECONDS * 1000, new Error(`it took over ${MAX_SECONDS} s`));
    this.worker.postMessage(job.dot);
  }
}
