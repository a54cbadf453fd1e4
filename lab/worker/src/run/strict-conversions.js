// Conversions in which the runtime differs from SAP.

import { systemException } from "./errors.js";
import { decimalOf, rescaled } from "./numbers.js";
import { abap, resolved } from "./runtime.js";

const { Character, Float, Integer, Integer8, Numc, Packed } = abap.types;

export function strictConversions() {
  const packed = Packed.prototype.set;
  Packed.prototype.set = function (/** @type {any} */ value) {
    // A sign may follow the digits.
    return packed.call(this, typeof value === "string" ? value.replace(/^\s*([\d.]+)\s*([+-])\s*$/, "$2$1") : value);
  };
  const float = Float.prototype.set;
  Float.prototype.set = function (/** @type {any} */ value) {
    // The runtime writes a decimal comma itself, but only before an exponent.
    if (typeof value === "string" && /,[^E]*$/.test(value)) throw systemException("CX_SY_CONVERSION_NO_NUMBER");
    return float.call(this, value);
  };
  for (const type of [Character, abap.types.String]) {
    const { set } = type.prototype;
    type.prototype.set = function (/** @type {any} */ value) {
      const isFloating = value instanceof Float || value instanceof abap.types.DecFloat34;
      set.call(this, value);
      return isFloating ? set.call(this, this.get().replace(",", ".")) : this;
    };
  }
  numbersAsText();
  // A packed number keeps its decimals in a chain of texts.
  abap.operators = { ...abap.operators };
  const { concat } = abap.operators;
  const asText = (/** @type {any} */ operand) =>
    resolved(operand) instanceof Packed ? new abap.types.String().set(abap.templateFormatting(operand)) : operand;
  abap.operators.concat = (/** @type {any} */ left, /** @type {any} */ right) =>
    Array.isArray(left) ? concat(left.map(asText)) : concat(asText(left), asText(right));
  // A date that does not exist counts as 0.
  const { getNumeric } = abap.types.Date.prototype;
  abap.types.Date.prototype.getNumeric = function () {
    const [year, month, day] = [this.value.slice(0, 4), this.value.slice(4, 6), this.value.slice(6)].map(Number);
    const isLeap = year % 4 === 0 && (year < 1583 || year % 100 !== 0 || year % 400 === 0);
    const days = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
    return day >= 1 && day <= days ? getNumeric.call(this) : 0;
  };
}

function numbersAsText() {
  const isExact = (/** @type {any} */ value) =>
    value instanceof Integer || value instanceof Packed || value instanceof Integer8;
  const digits = Numc.prototype.set;
  Numc.prototype.set = function (/** @type {any} */ value, /** @type {any[]} */ ...rest) {
    const source = resolved(value);
    return digits.call(
      this,
      isExact(source) ? String(rescaled(decimalOf(source), 0).digits).replace("-", "") : value,
      ...rest,
    );
  };
  // A number stands at the right, before its sign. One that is too long loses its front to a star.
  const characters = Character.prototype.set;
  Character.prototype.set = function (/** @type {any} */ value) {
    const source = typeof value === "object" ? resolved(value) : undefined;
    if (!isExact(source)) return characters.call(this, value);
    const [length, plain] = [this.getLength(), abap.templateFormatting(source)];
    const signed = plain.startsWith("-") ? `${plain.slice(1)}-` : plain.length < length ? `${plain} ` : plain;
    return characters.call(
      this,
      signed.length > length ? `*${signed.slice(signed.length - length + 1)}` : signed.padStart(length),
    );
  };
}
