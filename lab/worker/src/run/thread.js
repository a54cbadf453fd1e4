// The thread that executes ABAP: takes one task at a time and answers with output, test results or a dump.

import { parentPort } from "node:worker_threads";
import { calculateAsSap } from "./arithmetic.js";
import { assert } from "./assertions.js";
import * as calls from "./calls.js";
import { Database, assignColumns, database, fillClientColumn, select } from "./database.js";
import { dumpOf } from "./dump.js";
import { callsFunction, effect, nodeModule, recordEffectsOf } from "./effects.js";
import { defaultText, requireAssigned } from "./errors.js";
import { FunctionDouble, setParameter } from "./function-doubles.js";
import { callFunctionsAsSap, requireFunction, requireKnown } from "./functions.js";
import { body, readIntoHeaderLine, useHeaderLines, withHeaderLine } from "./header-lines.js";
import { Lacking } from "./lacking.js";
import { startSession } from "./load.js";
import { ErrorMessage, handleClassic, message } from "./messages.js";
import { forgetObjects, unitOf } from "./objects.js";
import { abap, isTable, resolved } from "./runtime.js";
import * as stack from "./stack.js";
import { strictAccess } from "./strict-access.js";
import { strictConversions } from "./strict-conversions.js";
import { currentLine, strictTables } from "./strict-tables.js";
import { formatted, writeTo } from "./templates.js";
import { runTests } from "./unit.js";
import { text } from "./values.js";

/** @import { Task } from "../protocol.js" */

strictAccess();
strictConversions();
calculateAsSap();
strictTables();
fillClientColumn();
callFunctionsAsSap();
useHeaderLines();

/** @type {string[]} */
let output = [];

// All that generated code and the kernel's classes call.
const lab = {
  ...stack,
  ...calls,
  ...{ FunctionDouble, callsFunction, requireFunction, requireKnown, setParameter },
  ...{ body, readIntoHeaderLine, withHeaderLine },
  ...{ assignColumns, database, select },
  ...{ defaultText, handleClassic, message },
  ...{ Lacking, assert, currentLine, effect, formatted, nodeModule, valueHelps, write, writeTo },
};
Object.assign(globalThis, { lab });

parentPort?.on("message", async (/** @type {Task} */ task) => {
  const connection = new Database(task.session);
  forgetObjects();
  recordEffectsOf(task);
  output = [];
  stack.limitTime(task.session.seconds);
  const result = await perform(task).catch(async (failure) => {
    await connection.rollback();
    if (failure instanceof ErrorMessage) return { output: `${[...output, `Error: ${failure.reason}`].join("\n")}\n` };
    return { dump: await dumpOf(stack.noticed(failure)) };
  });
  await connection.close();
  parentPort?.postMessage(result);
});

/** @param {Task} task */
async function perform(task) {
  const { job } = task;
  if (job.kind === "unit") return runTests(task.session, job);
  startSession(task.session);
  if (job.kind === "rows") return { rows: await database().rows(job.table) };
  const type = abap.Classes[job.class];
  if (job.kind === "call") {
    const input = Object.entries(job.arguments).map(([name, value]) => [name, new abap.types.String().set(value)]);
    return { output: text(await type[job.method](Object.fromEntries(input))) };
  }
  if (!type?.prototype.if_oo_adt_classrun$main) {
    return { output: "Error: Class does not implement if_oo_adt_classrun~main method!" };
  }
  const out = new abap.types.ABAPObject().set(await new abap.Classes.CL_LAB_CONSOLE().constructor_());
  await (await new type().constructor_()).if_oo_adt_classrun$main({ out });
  return { output: output.map((line) => `${line}\n`).join("") };
}

/** @param {any} data Goes to the console of a classrun: a table row by row, a structure field by field. */
function write(data) {
  requireAssigned(data);
  const value = resolved(data);
  if (isTable(value)) value.array().forEach(write);
  else
    output.push(value instanceof abap.types.Structure ? Object.values(value.get()).map(text).join("  ") : text(data));
}

/** @param {string} view */
function valueHelps(view) {
  return unitOf(view, ["DDLS"])?.valueHelps ?? [];
}
