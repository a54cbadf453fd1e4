// The record of what programs have done beyond their own memory. `compile/effects.js` marks the statements.

import { appendFileSync } from "node:fs";
import { notSupported } from "./errors.js";
import { require } from "./runtime.js";
import { callStack } from "./stack.js";

/** @import { Task } from "../protocol.js" */

/** @type {[kind: string, name: RegExp][]} */
const FUNCTIONS = [
  ["lock", /^(\/\w+\/)?(EN|DE)QUEUE_/],
  ["job", /^(BP_)?JOB_(OPEN|SUBMIT|CLOSE)$/],
  ["commit", /^(BAPI_TRANSACTION|DB)_COMMIT$/],
  ["rollback", /^(BAPI_TRANSACTION|DB)_ROLLBACK$/],
  ["mail", /^SO_.*SEND/],
  ["file", /^GUI_(DOWN|UP)LOAD$/],
  ["system_call", /^SXPG_/],
  ["database_write", /^NUMBER_GET_NEXT$/],
];
/** What a library may import from Node. The other modules reach files or the network. */
const HARMLESS_MODULES = ["crypto", "zlib", "util", "path", "url"];

/** @type {Task} */
let task;
/** A statement in a loop is recorded once for each job. @type {Set<string>} */
const recorded = new Set();

/** @param {Task} started */
export function recordEffectsOf(started) {
  task = started;
  recorded.clear();
}

/**
 * Is written at once, so that it outlives a program which has to be ended from outside.
 * @param {string} kind
 * @param {string} detail
 */
export function effect(kind, detail) {
  const frames = callStack();
  const { job, session } = task;
  const entry = JSON.stringify({
    kind,
    detail,
    user: session.user,
    in_test: job.kind === "unit",
    started: job.kind === "unit" ? job.name : job.kind === "rows" ? job.table : job.class,
    program: frames[0]?.procedure.program ?? "",
    line: frames[0]?.line ?? 0,
    stack: frames.slice(0, 50).map(({ procedure }) => procedure.name),
  });
  if (!recorded.has(entry)) appendFileSync(session.effects, `${entry}\n`);
  recorded.add(entry);
}

/** @param {string} name A function module that is about to be called, whether or not the lab has it. */
export function callsFunction(name) {
  const [kind] = FUNCTIONS.find(([, pattern]) => pattern.test(name)) ?? [];
  if (kind) effect(kind, name);
}

/** @param {string} name */
export function nodeModule(name) {
  if (HARMLESS_MODULES.includes(name)) return require(name);
  effect(name === "fs" ? "file" : "network", name);
  throw notSupported("The lab gives ABAP no access to files or the network.");
}
