// Gives calculations SAP's rules: integers round at each step and overflow, and text must hold a number.
//
// Whether a calculation is done in integers depends on all its operands and on its target, which a single operator
// cannot see. So each result carries the integer outcome beside the exact one, and an integer target takes that.

import { requireAssigned, systemException } from "./errors.js";
import { abap, patch, resolved } from "./runtime.js";
import { statement } from "./stack.js";

const { Character, DecFloat34, Float, Integer, Integer8, Packed } = abap.types;

const NUMBER = /^\s*([+-]?\s*(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|(\d+\.?\d*|\.\d+)\s*[+-])?\s*$/i;
const fits = (/** @type {number} */ value) => value >= -(2 ** 31) && value < 2 ** 31;
const remainder = (/** @type {number} */ a, /** @type {number} */ b) => ((a % b) + Math.abs(b)) % Math.abs(b);

/** @type {Record<string, [overflow: string, calculate: (a: number, b: number) => number]>} */
const OPERATORS = {
  add: ["PLUS", (a, b) => a + b],
  minus: ["MINUS", (a, b) => a - b],
  multiply: ["TIMES", (a, b) => a * b],
  divide: ["DIV", (a, b) => Math.sign(a / b) * Math.round(Math.abs(a / b))],
  div: ["DIV", (a, b) => (a - remainder(a, b)) / b],
  mod: ["DIV", remainder],
};

export function strictArithmetic() {
  abap.operators = { ...abap.operators };
  for (const name of Object.keys(OPERATORS)) {
    patch(abap.operators, name, (operator, left, right) => calculate(name, operator, operand(left), operand(right)));
  }
  // Compared with a number, a text is converted to one.
  abap.compare = { ...abap.compare };
  for (const name of ["eq", "ne", "lt", "le", "gt", "ge"]) {
    patch(abap.compare, name, (compare, ...sides) => {
      const isNumber = (/** @type {any} */ side) => [Integer, Packed].some((type) => resolved(side) instanceof type);
      if (sides.some(isNumber)) sides.forEach(operand);
      return compare(...sides);
    });
  }
  patch(Integer.prototype, "set", function (set, value) {
    if (value?.$integer instanceof Function) throw value.$integer();
    const before = this.get();
    set(value?.$integer ?? value);
    // The runtime also keeps intermediate results in this type, and passes those as plain numbers.
    if (typeof value === "number" || fits(this.get())) return this;
    set(before);
    throw systemException("CX_SY_CONVERSION_OVERFLOW", "CONVT_OVERFLOW");
  });
}

/** @param {any} value */
function operand(value) {
  requireAssigned(value);
  const data = resolved(value);
  const isText = data instanceof Character || data instanceof abap.types.String;
  if (isText && !NUMBER.test(data.get())) throw systemException("CX_SY_CONVERSION_NO_NUMBER");
  return data;
}

/**
 * @param {string} name
 * @param {(left: any, right: any) => any} operator
 * @param {any} left
 * @param {any} right
 */
function calculate(name, operator, left, right) {
  const [a, b] = [asInteger(left), asInteger(right)];
  let result;
  try {
    result = operator(left, right);
  } catch (/** @type {any} */ error) {
    if (error instanceof abap.Classes.CX_SY_ZERODIVIDE) error.$error = zeroDivide([left, right]);
    throw error;
  }
  if (result === left || result === right) result = result.clone();
  if (a !== undefined && b !== undefined) result.$integer = inIntegers(name, a, b);
  else result.$packed = ![left, right].some(isFloat);
  return result;
}

/**
 * @param {any} value
 * @returns {number | Function | undefined} A function makes the exception that the calculation ended in.
 */
function asInteger(value) {
  if (value?.$integer !== undefined) return value.$integer;
  return value instanceof Integer && value.isIntegerCalculationType() && !("$packed" in value)
    ? value.get()
    : undefined;
}

/**
 * @param {string} name
 * @param {number | Function} a
 * @param {number | Function} b
 */
function inIntegers(name, a, b) {
  if (typeof a !== "number") return a;
  if (typeof b !== "number") return b;
  const [overflow, operator] = OPERATORS[name];
  if (overflow === "DIV" && b === 0) return a === 0 ? 0 : () => systemException("CX_SY_ZERODIVIDE");
  const value = operator(a, b);
  return fits(value) ? value : () => systemException("CX_SY_ARITHMETIC_OVERFLOW", `COMPUTE_INT_${overflow}_OVERFLOW`);
}

/** @param {any} value The runtime also uses floats for intermediate results of other types. */
function isFloat(value) {
  return value instanceof Float && value.$integer === undefined && !value.$packed;
}

/** @param {any[]} operands */
function zeroDivide(operands) {
  if (operands.some((value) => value instanceof DecFloat34)) return "COMPUTE_DECFLOAT_ZERODIVIDE";
  if (operands.some(isFloat)) return "COMPUTE_FLOAT_ZERODIVIDE";
  const packed = operands.some((value) => value instanceof Packed || (value.$packed && !(value instanceof Integer8)));
  return packed || statement.assignsPacked ? "BCD_ZERODIVIDE" : "COMPUTE_INT_ZERODIVIDE";
}
