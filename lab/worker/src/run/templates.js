// String templates and WRITE TO. Users have the lab's settings: 1,234.50 and 12/31/2030.

import { endCalculation } from "./arithmetic.js";
import { notSupported, requireAssigned } from "./errors.js";
import { P, decimalOf } from "./numbers.js";
import { abap, resolved } from "./runtime.js";

const { DecFloat34, Float, Integer, Integer8, Packed } = abap.types;
/** @type {[RegExp, number][]} */
const CURRENCY_DECIMALS = [
  [/^(CLP|COP|HUF|IDR|ISK|JPY|KRW|PYG|TWD|VND)/, 0],
  [/^(BHD|IQD|JOD|KWD|LYD|OMR|TND)/, 3],
];
const NUMBERS = [Integer, Integer8, Packed, Float, DecFloat34];

/** The values that the lab can do, for each option that has some which it cannot. @type {Record<string, RegExp>} */
const SUPPORTED = {
  align: /^(left|right|center)$/,
  case: /^(raw|upper|lower)$/,
  sign: /^(left|right)(plus|space)?$/,
  number: /^(raw|user|environment)$/,
  zero: /^(yes|no)$/,
  style: /^(simple|scientific)$/,
  date: /^(raw|iso|user|environment)$/,
  time: /^(raw|iso|user|environment)$/,
  timestamp: /^(iso|space)$/,
  timezone: /^UTC\s*$/,
  xsd: /^no$/,
  country: /^$/,
  currency: /^$/,
  exponent: /^$/,
};

/**
 * @param {any} source
 * @param {Record<string, any>} [options]
 * @returns {string}
 */
export function formatted(source, options) {
  requireAssigned(source);
  endCalculation(source);
  const value = resolved(source);
  if (!options) return value instanceof Float ? floatText(value.getRaw()) : abap.templateFormatting(value);
  for (const [name, setting] of Object.entries(options)) {
    if (SUPPORTED[name]?.test(setting) === false)
      throw notSupported(`The formatting option ${name.toUpperCase()} = ${setting} is not supported.`);
  }
  const { width = 0, pad, align, alpha, decimals, date, time, timestamp, style } = options;
  if (alpha) return abap.templateFormatting(value, options);
  const isNumber = NUMBERS.some((type) => value instanceof type);
  let text = [decimals, date, timestamp, style].some((option) => option !== undefined)
    ? abap.templateFormatting(value, { decimals, date, style, timestamp: timestamp && "iso" })
    : formatted(value);
  if (timestamp === "space") text = text.replace("T", " ");
  if (time && time !== "raw") text = text.replace(/(..)(..)(..)/, "$1:$2:$3");
  if (isNumber && !timestamp) text = numberText(text, options);
  if (options.case === "upper") text = text.toUpperCase();
  if (options.case === "lower") text = text.toLowerCase();
  const [filler, room] = [String(pad ?? "")[0] ?? " ", Math.max(width - text.length, 0)];
  const before = align === "right" ? room : align === "center" ? Math.floor(room / 2) : 0;
  return filler.repeat(before) + text + filler.repeat(room - before);
}

/**
 * @param {any} source
 * @param {any} target
 * @param {{ decimals?: any, exponent?: any, currency?: any }} values
 * @param {string[]} additions
 */
export function writeTo(source, target, { decimals, exponent, currency }, additions) {
  const [value, has] = [resolved(source), (/** @type {string} */ addition) => additions.includes(addition)];
  if (value instanceof Float && exponent?.get() !== 0) throw notSupported("WRITE TO needs EXPONENT 0 for type f.");
  const isNumber = NUMBERS.some((type) => value instanceof type);
  const options = {
    decimals: decimals?.get(),
    number: has("NO-GROUPING") ? "raw" : "user",
    sign: "rightspace",
    zero: has("NO-ZERO") ? "no" : "yes",
    ...(value instanceof abap.types.Date && { date: "user" }),
    ...(value instanceof abap.types.Time && { time: "user" }),
  };
  // A float has 17 digits. Of an amount only the digits count, and its currency says where the point goes.
  if (value instanceof Float)
    options.decimals ??= Math.max(17 - String(Math.trunc(Math.abs(value.getRaw()))).length, 0);
  const scale = currency && (CURRENCY_DECIMALS.find(([pattern]) => pattern.test(currency.get()))?.[1] ?? 2);
  let text = formatted(currency ? P.data({ digits: decimalOf(value).digits, scale }) : source, options);
  if (isNumber && has("NO-SIGN")) text = text.replace("-", " ");
  if (value instanceof abap.types.Numc && has("NO-ZERO"))
    text = text.replace(/^0+/, (zeros) => " ".repeat(zeros.length));
  if (additions.some((addition) => /JUSTIFIED|CENTERED/.test(addition))) text = text.trimStart();
  const isRight = has("RIGHT-JUSTIFIED") || (isNumber && !has("LEFT-JUSTIFIED"));
  const align = has("CENTERED") ? "center" : isRight ? "right" : "left";
  target.set(formatted(text, { width: resolved(target).getLength?.() ?? target.length, align }));
}

/**
 * @param {string} text
 * @param {Record<string, any>} options
 */
function numberText(text, { number = "raw", sign = "left", zero }) {
  if (zero === "no" && Number(text) === 0) return "";
  let digits = text.replace("-", "");
  if (number !== "raw") digits = digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  const mark = text.startsWith("-") ? "-" : sign.endsWith("plus") ? "+" : sign.endsWith("space") ? " " : "";
  return sign.startsWith("right") ? digits + mark : mark + digits;
}

/** @param {number} number Gets 17 digits, without the zeros at their end. */
function floatText(number) {
  const [digits, exponent] = number.toPrecision(17).split("e");
  const shortest = digits.includes(".") ? digits.replace(/\.?0+$/, "") : digits;
  return exponent ? `${shortest}E${exponent.replace(/^([+-])(\d)$/, "$10$2")}` : shortest;
}
