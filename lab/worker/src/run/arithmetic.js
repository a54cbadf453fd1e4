// Gives calculations SAP's rules. One type serves a whole calculation, and it depends on all operands and on the target.
//
// A single operator cannot see those. So its result is right for the operands so far, and carries the calculation
// that led to it. Whoever brings a higher type does the calculation again.

import { isException, requireAssigned, systemException } from "./errors.js";
import { DECFLOAT, F, I, P, decimalOf, fitsInteger, order, rescaled, typeOf } from "./numbers.js";
import { abap, patch, resolved } from "./runtime.js";

/** @import { CalculationType } from "./numbers.js" */

const { Character, DecFloat34, Float, Integer, Integer8, Numc, Packed } = abap.types;

/** Each gives an integer only where every type would give the same. @type {Record<string, (a: number, b: number) => number>} */
const OPERATORS = {
  add: (a, b) => a + b,
  minus: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  div: (a, b) => Math.sign(b) * Math.floor(a / Math.abs(b)) + 0 / b,
  mod: (a, b) => ((a % b) + Math.abs(b)) % Math.abs(b),
  power: () => NaN,
};
const FUNCTIONS = ["abs", "sign", "ceil", "floor", "trunc", "frac"];
const FLOAT_FUNCTIONS = ["sqrt", "exp", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan"];
/** @type {Record<string, (order: number) => boolean>} */
const COMPARISONS = {
  eq: (order) => order === 0,
  ne: (order) => order !== 0,
  lt: (order) => order < 0,
  le: (order) => order <= 0,
  gt: (order) => order > 0,
  ge: (order) => order >= 0,
};
/** @type {Record<string, [number, number]>} */
const SHORT_INTEGERS = { INT1: [0, 255], INT2: [-32768, 32767] };

const MAX_DECIMALS = 14;

class Calculation {
  /** @type {any} */
  #number;

  /**
   * @param {string} operator
   * @param {any[]} operands Data objects and calculations.
   */
  constructor(operator, operands) {
    this.operator = operator;
    this.operands = operands;
    /** @type {CalculationType} */
    this.type = highest(operator === "power" ? F : I, ...operands.map(calculationType));
  }

  /**
   * @param {CalculationType} type
   * @returns {any}
   */
  in(type) {
    if (type === this.type && this.#number !== undefined) return this.#number;
    const [left, right] = this.operands.map((operand) => numberOf(operand, type));
    const number = type.apply(this.operator, left, right);
    if (type === this.type) this.#number = number;
    return number;
  }

  /** A failure waits until the result is read, because a target of a higher type may avoid it or give it another name. */
  result() {
    try {
      return Object.assign(this.type.data(this.in(this.type)), { $calculation: this });
    } catch (failure) {
      if (!isException(failure)) throw failure;
      const fail = () => {
        throw failure;
      };
      return Object.assign(new Integer(), { $calculation: this, get: fail, clone: fail });
    }
  }
}

export function calculateAsSap() {
  abap.operators = { ...abap.operators };
  for (const [name, inIntegers] of Object.entries(OPERATORS)) {
    abap.operators[name] = (/** @type {any} */ left, /** @type {any} */ right) => {
      const [a, b] = [operand(left), operand(right)];
      const number = a instanceof Integer && b instanceof Integer ? inIntegers(a.get(), b.get()) : NaN;
      const isPlain = Number.isInteger(number) && fitsInteger(number) && fitsInteger(a.get()) && fitsInteger(b.get());
      return isPlain ? new Integer().set(number + 0) : new Calculation(name, [a, b]).result();
    };
  }
  functions();
  comparisons();
  targets();
}

function functions() {
  abap.builtin = { ...abap.builtin };
  for (const name of FUNCTIONS) {
    abap.builtin[name] = (/** @type {any} */ { val }) => new Calculation(name, [operand(val)]).result();
  }
  for (const name of [...FLOAT_FUNCTIONS, "round", "rescale"].filter((name) => abap.builtin[name])) {
    patch(abap.builtin, name, (original, input) => {
      const argument = operand(input.val);
      const type = highest(FLOAT_FUNCTIONS.includes(name) ? F : DECFLOAT, calculationType(argument));
      const val = type.data(numberOf(argument, type));
      if ((name === "sqrt" && val.getRaw() < 0) || (name.startsWith("log") && val.getRaw() <= 0))
        throw systemException("CX_SY_ARG_OUT_OF_DOMAIN", `COMPUTE_${name.toUpperCase()}_DOMAIN`);
      return original({ ...input, val });
    });
  }
}

// Compared with a number, a text is converted to one.
function comparisons() {
  const isNumber = (/** @type {any} */ side) => side instanceof Integer || side instanceof Packed;
  const isText = (/** @type {any} */ side) =>
    side instanceof Character || side instanceof abap.types.String || side instanceof Numc;
  // Beside a text that is no number, digits are left to compare as they are.
  const areNumbers = (/** @type {any} */ a, /** @type {any} */ b) =>
    isNumber(a)
      ? isNumber(b) || isText(b)
      : a instanceof Numc && isText(b) && /^[\d\s]*$/.test(a.get() + b.get()) && !/\d\s+\d/.test(b.get());
  abap.compare = { ...abap.compare };
  for (const [name, holds] of Object.entries(COMPARISONS)) {
    const compare = abap.compare[name];
    abap.compare[name] = (/** @type {any} */ left, /** @type {any} */ right) => {
      const [a, b] = [operand(left), operand(right)];
      if (a instanceof Integer && b instanceof Integer) return holds(a.get() - b.get());
      const isCalculated = a instanceof Calculation || b instanceof Calculation;
      if (!isCalculated && !areNumbers(a, b) && !areNumbers(b, a)) return compare(a, b);
      const type = highest(calculationType(a), calculationType(b));
      const [x, y] = [type.data(numberOf(a, type)), type.data(numberOf(b, type))];
      return holds(type === F ? x.getRaw() - y.getRaw() : order(decimalOf(x), decimalOf(y)));
    };
  }
}

function targets() {
  const { Date, Hex, Time } = abap.types;
  for (const target of [Character, abap.types.String, Numc, Date, Time, Hex, Packed, Float, DecFloat34, Integer8]) {
    const { set } = target.prototype;
    target.prototype.set = function (/** @type {any} */ value) {
      return set.call(this, value?.$calculation ? resultFor(this, value) : value);
    };
  }
  const { set } = Integer.prototype;
  Integer.prototype.set = function (/** @type {any} */ value) {
    // The runtime also keeps intermediate results in this type, and passes those as plain numbers.
    if (typeof value === "number" && this.qualifiedName === undefined) return set.call(this, value);
    const before = this.value;
    const number = set.call(this, value?.$calculation ? resultFor(this, value) : value).value;
    const [least, most] = SHORT_INTEGERS[this.qualifiedName] ?? [-(2 ** 31), 2 ** 31 - 1];
    if (typeof value === "number" || (number >= least && number <= most)) return this;
    this.value = before;
    throw systemException("CX_SY_CONVERSION_OVERFLOW", "CONVT_OVERFLOW");
  };
}

/**
 * @param {any} target
 * @param {any} value The result of a calculation.
 */
function resultFor(target, value) {
  const type = highest(value.$calculation.type, typeOf(target));
  const number = value.$calculation.in(type);
  value.$taken = true;
  if (type !== P || target instanceof Packed) return type.data(number);
  const whole = rescaled(number, 0);
  const keepsDecimals = [Character, abap.types.String, Float, DecFloat34].some((kind) => target instanceof kind);
  if (keepsDecimals && number.scale > 0) return P.data(number);
  return fitsInteger(Number(whole.digits)) ? I.data(whole.digits) : P.data(whole);
}

/** @param {any} argument Of a procedure, where it is a plain value from now on, or has failed in the caller. */
export function endCalculation(argument) {
  if (!argument?.$calculation) return;
  if (!argument.$taken) argument.get();
  argument.$calculation = undefined;
  if (!(argument instanceof Packed) || argument.decimals <= MAX_DECIMALS) return;
  Object.assign(argument, { value: rescaled(decimalOf(argument), MAX_DECIMALS).digits, decimals: MAX_DECIMALS });
}

/** @param {any} value */
function operand(value) {
  requireAssigned(value);
  return value?.$calculation ?? resolved(value);
}

/**
 * @param {any} operand
 * @param {CalculationType} type
 */
function numberOf(operand, type) {
  return operand instanceof Calculation ? operand.in(type) : type.read(operand);
}

/** @param {any} operand */
function calculationType(operand) {
  return operand instanceof Calculation ? operand.type : typeOf(operand);
}

/** @param {CalculationType[]} types */
function highest(...types) {
  return types.reduce((a, b) => (b.rank > a.rank ? b : a));
}
