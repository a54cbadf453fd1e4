// Executes jobs in a thread of their own, which can be ended when ABAP never returns or eats all memory.
// The thread is kept between jobs, because loading the runtime costs more than most jobs do.

import { once } from "node:events";
import { MessageChannel, Worker } from "node:worker_threads";

/** @import { Question, Task } from "./protocol.js" */

// A running program notices its own time limit and dumps with a call stack. This is for one that cannot.
const GRACE_MS = 3000;
const OUT_OF_MEMORY = "TSV_TNEW_PAGE_ALLOC_FAILED";

export class Runner {
  #answer;
  /** @type {Worker | undefined} */
  #thread;
  /** @type {NodeJS.Timeout | undefined} */
  #watchdog;

  /** @param {(question: Question) => Promise<unknown>} answer Gives a running program the objects that it reaches. */
  constructor(answer) {
    this.#answer = answer;
  }

  /** @param {Task} task */
  async run(task) {
    const thread = (this.#thread ??= this.#start());
    const overdue = new AbortController();
    this.#watchdog = setTimeout(() => overdue.abort(), task.session.seconds * 1000 + GRACE_MS);
    thread.postMessage(task);
    try {
      const [result] = await once(thread, "message", { signal: overdue.signal });
      // What such a program leaves on the heap would count against the next one.
      if ([result, ...(result.classes ?? [])].some(({ dump }) => dump?.error === OUT_OF_MEMORY)) await this.#end();
      return result;
    } catch (/** @type {any} */ error) {
      await this.#end();
      if (overdue.signal.aborted) return { dump: { error: "TIME_OUT" } };
      if (error.code === "ERR_WORKER_OUT_OF_MEMORY") return { dump: { error: OUT_OF_MEMORY } };
      throw error;
    } finally {
      clearTimeout(this.#watchdog);
    }
  }

  #start() {
    const { port1: questions, port2: port } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    questions.on("message", async (question) => {
      this.#watchdog?.refresh();
      const failed = (/** @type {any} */ error) => ({ error: String(error?.stack ?? error) });
      questions.postMessage(await this.#answer(question).then((value) => ({ value }), failed));
      // Compiling is not the program's time.
      this.#watchdog?.refresh();
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
    const thread = new Worker(new URL("./run/thread.js", import.meta.url), {
      workerData: { port, answered },
      transferList: [port],
      resourceLimits: { maxOldGenerationSizeMb: 512, stackSizeMb: 16 },
      stdout: true,
    });
    // The runtime prints messages, and stdout belongs to the protocol.
    thread.stdout.resume();
    return thread;
  }

  async #end() {
    await this.#thread?.terminate();
    this.#thread = undefined;
  }
}
