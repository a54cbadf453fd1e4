// Fetches compiled objects from the worker's main thread. Generated code reaches an object by a plain property
// access, so the thread blocks until the answer is there.

import { receiveMessageOnPort, workerData } from "node:worker_threads";
import { extendTime } from "./stack.js";

/** @import { Question, Unit } from "../protocol.js" */

/** The answers for the current job. @type {Map<string, any>} */
const answers = new Map();

export function forgetObjects() {
  answers.clear();
}

/**
 * @param {string} name Of the object, or of one of its function modules.
 * @param {string[]} types
 * @param {boolean} [tested] Its test classes are wanted too.
 * @returns {Unit | undefined}
 */
export function unitOf(name, types, tested = false) {
  return ask({ kind: "unit", name, types, tested });
}

/** @returns {string[]} The SQL that creates each table and view. */
export function schema() {
  return ask({ kind: "schema" });
}

/** @param {Question} question */
function ask(question) {
  const key = JSON.stringify(question);
  if (!answers.has(key)) {
    /** @type {{port: import("node:worker_threads").MessagePort, answered: Int32Array}} */
    const { port, answered } = workerData;
    const started = Date.now();
    Atomics.store(answered, 0, 0);
    port.postMessage(question);
    // The wake-up for the last answer may come only now, if that answer was there before the thread began to wait.
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    extendTime(Date.now() - started);
    const answer = receiveMessageOnPort(port)?.message;
    if (answer.error) throw new Error(answer.error);
    answers.set(key, answer.value);
  }
  return answers.get(key);
}
