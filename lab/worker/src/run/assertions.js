// What the methods of CL_ABAP_UNIT_ASSERT do.

import { RuntimeError, requireAssigned } from "./errors.js";
import { abap, isTable, resolved, sy } from "./runtime.js";
import { noticed } from "./stack.js";
import { text } from "./values.js";

/** @typedef {Record<string, any>} Input */

const { compare } = abap;
const SEVERITIES = ["tolerable", "critical", "fatal"];

/** Ends the test method. Like a runtime error, and unlike an exception, it passes every CATCH. */
export class FailedAssertion extends RuntimeError {
  /**
   * @param {{ kind: string, severity: string, title: string, details: string[] }} alert
   */
  constructor(alert) {
    super("UNCAUGHT_EXCEPTION", { reason: alert.title });
    this.alert = alert;
  }
}

/** Failed assertions that let their test go on. @type {FailedAssertion[]} */
export const tolerated = [];

/** Each returns what is wrong, or something false. @type {Record<string, (input: Input) => string[] | false>} */
const CHECKS = {
  assert_equals: ({ act, exp, tol }) =>
    !equal(act, exp, tol) && ["Different values", `Expected [${text(exp)}] Actual [${text(act)}]`],
  assert_differs: ({ act, exp }) => equal(act, exp) && [`Both values are [${text(act)}]`],
  assert_true: ({ act }) => text(act) !== "X" && ["Different values", `Expected [X] Actual [${text(act)}]`],
  assert_false: ({ act }) => text(act) !== "" && ["Different values", `Expected [] Actual [${text(act)}]`],
  assert_initial: ({ act }) => !compare.initial(act) && [`The value [${text(act)}] is not initial`],
  assert_not_initial: ({ act }) => compare.initial(act) && ["The value is initial"],
  assert_bound: ({ act }) => compare.initial(act) && ["The reference is not bound"],
  assert_not_bound: ({ act }) => !compare.initial(act) && ["The reference is bound"],
  assert_subrc: ({ act = sy.subrc, exp }) => {
    const expected = exp?.get() ?? 0;
    return act.get() !== expected && ["Unexpected return code", `Expected [${expected}] Actual [${text(act)}]`];
  },
  assert_char_cp: ({ act, exp }) =>
    !compare.cp(act, exp) && [`[${text(act)}] does not match the pattern [${text(exp)}]`],
  assert_char_np: ({ act, exp }) => compare.cp(act, exp) && [`[${text(act)}] matches the pattern [${text(exp)}]`],
  assert_text_matches: (input) =>
    !new RegExp(`^(?:${text(input.pattern)})$`).test(text(input.text)) && [
      `[${text(input.text)}] does not match [${text(input.pattern)}]`,
    ],
  assert_number_between: ({ number, lower, upper }) =>
    !compare.between(number, lower, upper) && [
      `[${text(number)}] is not between [${text(lower)}] and [${text(upper)}]`,
    ],
  assert_table_contains: ({ line, table }) => !contains(table, line) && [`The table has no line [${text(line)}]`],
  assert_table_not_contains: ({ line, table }) => contains(table, line) && [`The table has the line [${text(line)}]`],
  fail: ({ detail }) => (detail ? [text(detail)] : []),
};

/**
 * @param {string} method
 * @param {Input} input
 * @returns {string} ABAP's truth value for "the assertion failed".
 */
export function assert(method, input = {}) {
  Object.values(input).forEach(requireAssigned);
  const message = input.msg ? text(input.msg) : "";
  if (method === "skip" || method === "abort") {
    const severity = method === "skip" ? "tolerable" : "critical";
    throw new FailedAssertion({ kind: "abortion", severity, title: `Missing Prerequisites - ${message}`, details: [] });
  }
  const details = CHECKS[method](input);
  if (!details) return " ";
  const severity = SEVERITIES[input.level?.get() ?? 1] ?? "critical";
  const title = `${severity[0].toUpperCase()}${severity.slice(1)} Assertion Error: '${message || method.toUpperCase()}'`;
  const failure = new FailedAssertion({ kind: "failedAssertion", severity, title, details });
  if (input.quit?.get() !== 0) throw failure;
  tolerated.push(noticed(failure));
  return "X";
}

/** @param {string} message */
export function fail(message) {
  assert("fail", { msg: message });
}

/**
 * @param {any} actual
 * @param {any} expected
 * @param {any} [tolerance]
 * @returns {boolean}
 */
export function equal(actual, expected, tolerance) {
  const [a, b] = [resolved(actual), resolved(expected)];
  const [partsOfA, partsOfB] = [parts(a), parts(b)];
  if (partsOfA || partsOfB) {
    if (!partsOfA || !partsOfB || isTable(a) !== isTable(b) || partsOfA.length !== partsOfB.length) return false;
    return partsOfA.every((part, index) => equal(part, partsOfB[index], tolerance));
  }
  if (tolerance && a instanceof abap.types.Float)
    return Math.abs(a.getRaw() - Number(text(b))) <= Number(text(tolerance));
  return compare.eq(a, b);
}

/**
 * @param {any} value
 * @returns {any[] | undefined}
 */
function parts(value) {
  if (isTable(value)) return value.array();
  return value instanceof abap.types.Structure ? Object.values(value.get()) : undefined;
}

/**
 * @param {any} table
 * @param {any} line
 * @returns {boolean}
 */
function contains(table, line) {
  return table.array().some((/** @type {any} */ row) => equal(row, line));
}
