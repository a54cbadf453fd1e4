// The five types that ABAP calculates in. Each can read an operand, apply an operator, and give a data object.

import { systemException } from "./errors.js";
import { abap, require } from "./runtime.js";

const { Character, Date, DecFloat34, Float, Hex, HexUInt8, Integer, Integer8, Numc, Packed, Time, XString } =
  abap.types;
const { parse } = require("@abaplint/runtime/build/src/operators/_parse.js");
// Taken before `arithmetic.js` replaces them.
const [operators, builtin] = [abap.operators, abap.builtin];

const NUMBER = /^\s*(?:([+-]?)\s*(\d+\.?\d*|\.\d+)(?:e([+-]?\d{1,3}))?|(\d+\.?\d*|\.\d+)\s*([+-]))?\s*$/i;
const PACKED_DIGITS = 31;
/** @type {Record<string, string>} */
const OVERFLOWS = { add: "PLUS", minus: "MINUS", multiply: "TIMES" };

/**
 * @typedef {{ digits: bigint, scale: number }} Decimal
 *
 * @typedef {object} CalculationType
 * @property {number} rank The highest among a calculation's operands and its target decides.
 * @property {(operand: any) => any} read
 * @property {(operator: string, left: any, right?: any) => any} apply
 * @property {(number: any) => any} data
 */

/** @type {CalculationType} */
export const I = wholeNumbers(0, 32, (number) => new Integer().set(Number(number)));
const INT8 = wholeNumbers(1, 64, (number) => new Integer8().set(number));

/** @type {CalculationType} */
export const P = {
  rank: 2,
  read: decimalOf,
  apply(operator, left, right) {
    const result = inDecimals(operator, left, right ?? left);
    const length = String(magnitude(result.digits)).length;
    if (length - result.scale > 2 * PACKED_DIGITS + 1) throw overflow("COMPUTE_BCD_OVERFLOW");
    return rescaled(result, Math.max(0, Math.min(result.scale, result.scale + PACKED_DIGITS - length)));
  },
  data: ({ digits, scale }) =>
    Object.assign(new Packed({ length: 2 * PACKED_DIGITS, decimals: scale }), { value: digits }),
};

/** @type {CalculationType} */
export const F = {
  rank: 3,
  read: (operand) => (operand instanceof Float ? operand.getRaw() : Number(textOf(decimalOf(operand)))),
  apply(operator, a, b) {
    const isDivision = ["divide", "div", "mod"].includes(operator);
    if (isDivision && b === 0 && a === 0) return 0;
    if (isDivision && b === 0) throw systemException("CX_SY_ZERODIVIDE", "COMPUTE_FLOAT_ZERODIVIDE");
    const result = IN_FLOATS[operator](a, b);
    if (Number.isNaN(result)) throw systemException("CX_SY_ARG_OUT_OF_DOMAIN", "COMPUTE_POW_DOMAIN");
    if (!Number.isFinite(result)) throw overflow(`COMPUTE_FLOAT_${OVERFLOWS[operator] ?? "DIV"}_OVERFLOW`);
    return result + 0;
  },
  data: (number) => new Float().set(number),
};

/** @type {CalculationType} */
export const DECFLOAT = {
  rank: 4,
  read: (operand) => new DecFloat34().set(operand instanceof Float ? operand : textOf(decimalOf(operand))),
  apply(operator, left, right) {
    const isDivision = ["divide", "div", "mod"].includes(operator);
    if (isDivision && right.getRaw() === 0 && left.getRaw() !== 0)
      throw systemException("CX_SY_ZERODIVIDE", "COMPUTE_DECFLOAT_ZERODIVIDE");
    if (operator === "div" || operator === "mod")
      return this.read(P.data(inDecimals(operator, decimalOf(left), decimalOf(right))));
    return new DecFloat34().set(right ? operators[operator](left, right) : builtin[operator]({ val: left }));
  },
  data: (number) => number,
};

/** @type {Record<string, (a: number, b: number) => number>} */
const IN_FLOATS = {
  add: (a, b) => a + b,
  minus: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  div: (a, b) => Math.sign(b) * Math.floor(a / Math.abs(b)),
  mod: (a, b) => a - Math.abs(b) * Math.floor(a / Math.abs(b)),
  power: (a, b) => a ** b,
  abs: Math.abs,
  sign: Math.sign,
  ceil: Math.ceil,
  floor: Math.floor,
  trunc: Math.trunc,
  frac: (a) => a - Math.trunc(a),
};

/**
 * What a data object counts as, whether it is an operand or the target.
 * @param {any} value
 * @returns {CalculationType}
 */
export function typeOf(value) {
  if (value instanceof Integer) return fitsInteger(value.get()) ? I : P;
  if (typeof value === "number") return Number.isInteger(value) ? I : F;
  if (value instanceof Float) return F;
  if (value instanceof DecFloat34) return DECFLOAT;
  if (value instanceof Integer8) return INT8;
  return [Date, Time, Hex, HexUInt8, XString].some((type) => value instanceof type) ? I : P;
}

/** @param {number} number */
export function fitsInteger(number) {
  return number >= -(2 ** 31) && number < 2 ** 31;
}

/**
 * @param {any} operand
 * @returns {Decimal}
 */
export function decimalOf(operand) {
  if (operand instanceof Packed) return { digits: operand.value, scale: operand.decimals };
  if (operand instanceof Integer8) return { digits: operand.get(), scale: 0 };
  const isText = [Character, Numc, abap.types.String].some((type) => operand instanceof type);
  const text = isText ? operand.get() : operand instanceof DecFloat34 ? operand.toText() : undefined;
  const match = NUMBER.exec(text ?? String(typeof operand === "string" ? operand : parse(operand)));
  if (!match) throw systemException("CX_SY_CONVERSION_NO_NUMBER");
  const [whole, fraction = ""] = (match[2] ?? match[4] ?? "0").split(".");
  const digits = BigInt(whole + fraction) * ((match[1] || match[5]) === "-" ? -1n : 1n);
  const scale = fraction.length - Number(match[3] ?? 0);
  return rescaled({ digits, scale }, Math.max(scale, 0));
}

/**
 * Negative, zero or positive, as the first is less, the same or more.
 * @param {Decimal} left
 * @param {Decimal} right
 */
export function order(left, right) {
  return Number(inDecimals("minus", left, right).digits);
}

/**
 * @param {number} rank
 * @param {number} bits
 * @param {(number: bigint) => any} data
 * @returns {CalculationType}
 */
function wholeNumbers(rank, bits, data) {
  return {
    rank,
    data,
    read: (operand) => decimalOf(operand).digits,
    apply(operator, a, b = a) {
      const isDivision = ["divide", "div", "mod"].includes(operator);
      if (isDivision && b === 0n && a !== 0n) throw systemException("CX_SY_ZERODIVIDE");
      const result = rescaled(inDecimals(operator, { digits: a, scale: 0 }, { digits: b, scale: 0 }), 0).digits;
      if (BigInt.asIntN(bits, result) === result) return result;
      throw overflow(`COMPUTE_INT${bits === 64 ? "8" : ""}_${OVERFLOWS[operator] ?? "DIV"}_OVERFLOW`);
    },
  };
}

/**
 * Exact, but for a quotient that never ends. A function of one argument ignores the second.
 * @param {string} operator
 * @param {Decimal} left
 * @param {Decimal} right
 * @returns {Decimal}
 */
function inDecimals(operator, left, right) {
  if (operator === "multiply") return { digits: left.digits * right.digits, scale: left.scale + right.scale };
  const scale = Math.max(left.scale, right.scale);
  const [a, b, one] = [rescaled(left, scale).digits, rescaled(right, scale).digits, 10n ** BigInt(scale)];
  const remainder = (/** @type {bigint} */ x, /** @type {bigint} */ y) => ((x % y) + magnitude(y)) % magnitude(y);
  if (["divide", "div", "mod"].includes(operator) && b === 0n) {
    if (a !== 0n) throw systemException("CX_SY_ZERODIVIDE", "BCD_ZERODIVIDE");
    return { digits: 0n, scale: 0 };
  }
  switch (operator) {
    case "add":
      return { digits: a + b, scale };
    case "minus":
      return { digits: a - b, scale };
    case "divide":
      return quotient(a, b);
    case "div":
      return { digits: (a - remainder(a, b)) / b, scale: 0 };
    case "mod":
      return { digits: remainder(a, b), scale };
    case "abs":
      return { digits: magnitude(a), scale };
    case "sign":
      return { digits: BigInt(Math.sign(Number(a))), scale: 0 };
    case "ceil":
      return { digits: a + remainder(-a, one), scale };
    case "floor":
      return { digits: a - remainder(a, one), scale };
    case "trunc":
      return { digits: a - (a % one), scale };
    default:
      return { digits: a % one, scale };
  }
}

/**
 * @param {bigint} a
 * @param {bigint} b
 */
function quotient(a, b) {
  let scale = a % b === 0n ? 0 : PACKED_DIGITS + String(b).length;
  let digits = (a * 10n ** BigInt(scale)) / b;
  for (; scale > 0 && digits % 10n === 0n; scale--) digits /= 10n;
  return { digits, scale };
}

/**
 * Rounds a half away from zero.
 * @param {Decimal} number
 * @param {number} scale
 * @returns {Decimal}
 */
export function rescaled({ digits, scale: from }, scale) {
  if (scale >= from) return { digits: scale === from ? digits : digits * 10n ** BigInt(scale - from), scale };
  const unit = 10n ** BigInt(from - scale);
  return { digits: (digits + (digits < 0n ? -unit : unit) / 2n) / unit, scale };
}

/** @param {Decimal} number */
function textOf(number) {
  return P.data(number).toFixed(number.scale);
}

/** @param {bigint} number */
function magnitude(number) {
  return number < 0n ? -number : number;
}

/** @param {string} error */
function overflow(error) {
  return systemException("CX_SY_ARITHMETIC_OVERFLOW", error);
}
