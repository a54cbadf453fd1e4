// Executes jobs in a thread of their own, which can be ended when ABAP never returns or eats all memory.
// The thread is kept between jobs, because loading the runtime costs more than most jobs do.

import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** @import { Task } from "./protocol.js" */

// A running program notices its own time limit and dumps with a call stack. This is for one that cannot.
const GRACE_MS = 3000;
const OUT_OF_MEMORY = "TSV_TNEW_PAGE_ALLOC_FAILED";

export class Runner {
  #thread = startThread();

  /** @param {Task} task */
  async run(task) {
    this.#thread.postMessage(task);
    const signal = AbortSignal.timeout(task.session.seconds * 1000 + GRACE_MS);
    try {
      const [result] = await once(this.#thread, "message", { signal });
      // What such a program leaves on the heap would count against the next one.
      if ([result, ...(result.classes ?? [])].some(({ dump }) => dump?.error === OUT_OF_MEMORY)) await this.#restart();
      return result;
    } catch (/** @type {any} */ error) {
      await this.#restart();
      if (signal.aborted) return { dump: { error: "TIME_OUT" } };
      if (error.code === "ERR_WORKER_OUT_OF_MEMORY") return { dump: { error: OUT_OF_MEMORY } };
      throw error;
    }
  }

  async #restart() {
    await this.#thread.terminate();
    this.#thread = startThread();
  }
}

function startThread() {
  const thread = new Worker(new URL("./run/thread.js", import.meta.url), {
    resourceLimits: { maxOldGenerationSizeMb: 512, stackSizeMb: 16 },
    stdout: true,
  });
  // The runtime prints messages, and stdout belongs to the protocol.
  thread.stdout.resume();
  return thread;
}
