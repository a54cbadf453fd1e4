// Calls of forms, function modules and reports. `compile/calls.js` and `compile/report.js` generate the other half.

import { RuntimeError, requireAssigned, systemException } from "./errors.js";
import { requireSameType } from "./functions.js";
import { body, line, withHeaderLine } from "./header-lines.js";
import { forgetReport, loadProgram } from "./load.js";
import { abap, isTable, resolved, session, sy } from "./runtime.js";
import { inOwnSession } from "./stack.js";

/** @import { Report } from "./load.js" */

/**
 * @param {any} actual
 * @param {any} typed An initial value of the parameter's type, unless that is generic.
 * @param {boolean} copied
 */
export function passed(actual, typed, copied) {
  requireAssigned(actual);
  const value = typed ? (isTable(typed) ? body : line)(resolved(actual)) : resolved(actual);
  // A literal takes the type of the parameter.
  if (typed && !isTable(typed) && (copied || value.constructor !== typed.constructor)) return typed.set(value);
  return copied ? value.clone() : value;
}

/**
 * @param {string} key Where the variable is declared.
 * @param {() => any} declare
 */
export function statics(key, declare) {
  if (!session.statics.has(key)) session.statics.set(key, declare());
  return session.statics.get(key);
}

/**
 * A parameter of a function module.
 * @param {any} actual
 * @param {any} typed
 * @param {{ name: string, direction: string, optional: boolean, byValue: boolean, fallback?: string }} formal
 */
export function parameter(actual, typed, { direction, optional, byValue, fallback }) {
  if (actual === undefined) {
    if (!optional) throw systemException("CX_SY_DYN_CALL_PARAM_MISSING");
    const value = typed ?? new abap.types.String();
    if (fallback !== undefined) value.set(constant(fallback));
    return direction === "tables" ? withHeaderLine(value) : value;
  }
  if (direction === "tables") return withHeaderLine(passed(actual, undefined, false));
  requireSameType(actual, typed);
  if (direction === "importing") return passed(actual, typed, byValue);
  const value = passed(actual, undefined, false);
  if (direction === "exporting" && byValue) value.clear();
  return value;
}

/** @param {string} text A literal, a system field or a built-in constant. */
function constant(text) {
  const name = text.toLowerCase();
  return sy[name.replace(/^sy-/, "")] ?? abap.builtin[name] ?? text.replace(/^['`]|['`]$/g, "");
}

/**
 * @param {string} program
 * @param {string} name
 * @param {any[]} input
 * @param {boolean} ifFound
 */
export async function perform(program, name, input, ifFound) {
  const report = loadProgram(program);
  if (report && !report.started) await inOrder(report, /^LOAD-OF-PROGRAM$/);
  const form = abap.Forms[`${program} ${name}`];
  if (!form && ifFound) return;
  if (!form) throw systemException("CX_SY_DYN_CALL_ILLEGAL_FORM");
  if (input.length < form.parameters)
    throw systemException("CX_SY_DYN_CALL_PARAM_MISSING", "PERFORM_PARAMETER_MISSING");
  if (input.length > form.parameters)
    throw systemException("CX_SY_DYN_CALL_PARAM_NOT_FOUND", "PERFORM_TOO_MANY_PARAMETERS");
  await form.run(input);
}

/**
 * The report starts with fresh global data, and its caller can catch nothing that it raises.
 * @param {string} name
 * @param {{ field: string, option: string, low: any, high?: any }[]} selections
 */
export async function submit(name, selections) {
  forgetReport(name);
  const report = loadProgram(name);
  if (!report) throw new RuntimeError("LOAD_PROGRAM_NOT_FOUND", { reason: `Program "${name}" not found.` });
  await inOwnSession(async () => {
    await inOrder(report, /^LOAD-OF-PROGRAM$/, /^INITIALIZATION$/);
    for (const { field } of selections) if (isTable(report.fields[field])) report.fields[field].clear();
    for (const { field, ...selection } of selections) if (report.fields[field]) select(report.fields[field], selection);
    await inOrder(report, /SCREEN OUTPUT$/, /^AT SELECTION-SCREEN( ON \S+)?$/, /^START-OF-/, /^END-OF-SELECTION$/);
  });
  forgetReport(name);
}

/**
 * @param {any} target A parameter or a selection table.
 * @param {{ option: string, low: any, high?: any }} selection
 */
function select(target, { option, low, high }) {
  if (!isTable(target)) return void target.set(low);
  if (option === "IN") return void abap.statements.append({ source: low, target, lines: true });
  const row = target.getRowType().clone();
  for (const [name, value] of Object.entries({ sign: "I", option, low, high })) if (value) row.get()[name].set(value);
  target.append(row);
}

/**
 * @param {Report} report
 * @param {RegExp[]} events
 */
async function inOrder(report, ...events) {
  report.started = true;
  for (const wanted of events) {
    for (const { run } of report.blocks.filter(({ event }) => wanted.test(event))) if (!(await run())) break;
  }
}
