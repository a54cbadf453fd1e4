// CALL FUNCTION beyond the plain call: lock objects, the update task, destinations and the check of arguments.

import { RuntimeError, notSupported, requireAssigned, systemException } from "./errors.js";
import { unitOf } from "./objects.js";
import { abap, isTable, patch, resolved, session } from "./runtime.js";
import { callStack } from "./stack.js";

const { ABAPObject, Character, DataReference, Integer, Integer8, Structure } = abap.types;

export function callFunctionsAsSap() {
  abap.context.updateTask = {
    register: (/** @type {string} */ name, /** @type {object} */ input) => void session.updates.push({ name, input }),
  };
  patch(abap.statements, "commit", async (commit, options) => {
    for (const { name, input } of session.updates.splice(0)) await abap.FunctionModules[name](input);
    await commit(options);
  });
  patch(abap.statements, "rollback", (rollback, options) => {
    session.updates.length = 0;
    return rollback(options);
  });
  patch(abap.statements, "callFunction", (call, options) => {
    if (options.destination === undefined) return call(options);
    if (/^(NONE)?\s*$/.test(options.destination)) return call({ ...options, destination: " " });
    const handled = callStack()[0]?.handles ?? {};
    if ((handled.COMMUNICATION_FAILURE ?? handled.OTHERS) !== undefined)
      throw new abap.ClassicError({ classic: "communication_failure" });
    throw new RuntimeError("CALL_FUNCTION_NO_DEST", { reason: `Destination "${options.destination}" does not exist.` });
  });
}

/**
 * A missing module of the customer's is the program's fault, and a missing one of SAP's is the lab's.
 * @param {string} name
 * @param {boolean} isRemote
 */
export function requireFunction(name, isRemote) {
  if (isRemote || abap.FunctionModules[name]) return;
  const lockObject = /^(?:EN|DE)QUEUE_(.+)/.exec(name)?.[1];
  // One request runs at a time, so each lock is granted.
  if (lockObject && unitOf(lockObject, ["ENQU"])) abap.FunctionModules[name] = async () => {};
  else if (/^[A-X]\w+$/.test(name) && !/^((EN|DE)QUEUE_E|CONVERSION_EXIT_)[YZ]/.test(name))
    throw notSupported(`The lab does not have SAP's function module ${name}.`);
}

/**
 * @param {Record<string, Record<string, any> | undefined> | undefined} input
 * @param {string[]} names Of the function module's parameters.
 */
export function requireKnown(input, names) {
  const given = Object.keys({ ...input?.exporting, ...input?.changing, ...input?.tables });
  if (given.some((name) => !names.includes(name))) throw systemException("CX_SY_DYN_CALL_PARAM_NOT_FOUND");
}

/**
 * Unlike a method, a function module converts nothing but literals, and finds that out only when it is called.
 * @param {any} actual
 * @param {any} typed An initial value of the parameter's type, unless that is generic.
 */
export function requireSameType(actual, typed) {
  requireAssigned(actual);
  const value = resolved(actual);
  const isLiteral =
    value instanceof Character
      ? value.constant && !value.getQualifiedName()
      : [Integer, Integer8, abap.types.String].some((type) => value instanceof type) && !value.getQualifiedName();
  if (!typed || isLiteral || typed instanceof ABAPObject || typed instanceof DataReference) return;
  if (value instanceof DataReference || (isTable(typed) && isTable(value)) || value.getHeader?.()) return;
  const size = (/** @type {any} */ data) =>
    data instanceof Structure ? "" : `${data.getLength?.()} ${data.getDecimals?.()}`;
  const kind = (/** @type {any} */ data) => data.constructor.name.replace("UInt8", "");
  if (kind(value) !== kind(typed) || size(value) !== size(typed)) throw systemException("CX_SY_DYN_CALL_ILLEGAL_TYPE");
}
