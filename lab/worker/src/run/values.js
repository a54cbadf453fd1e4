// ABAP values as text, and as the bytes that a dump prints under the text.

import { className } from "./errors.js";
import { Lacking } from "./lacking.js";
import { abap, isTable, resolved } from "./runtime.js";

/**
 * @typedef {{ kind: "unassigned" } |
 *   { kind: "characters" | "bytes", text: string, hex: string } |
 *   { kind: "table", id: number, length: number, width: number, rows: Value[] }} Value
 */

const { types } = abap;

// A dump shows the start of a long value and the first rows of a table, never all.
const MAX_LENGTH = 255;
const MAX_ROWS = 3;

/** @type {WeakMap<object, number>} */
const handles = new WeakMap();
let lastHandle = 0;

/**
 * @param {any} variable
 * @returns {Value}
 */
export function dumped(variable) {
  const value = resolved(variable);
  if (value === undefined) return { kind: "unassigned" };
  if (isTable(value)) {
    const rows = value.array().slice(0, MAX_ROWS).map(dumped);
    return {
      kind: "table",
      id: handle(value),
      length: value.getArrayLength(),
      width: memory(value.getRowType()).length,
      rows,
    };
  }
  if (value instanceof types.String && value.get() === "") {
    return { kind: "bytes", text: "<empty string>", hex: memory(value).toString("hex") };
  }
  if (value instanceof types.String || isCharacters(value)) {
    const characters = value.get().slice(0, MAX_LENGTH);
    return { kind: "characters", text: characters.trimEnd(), hex: Buffer.from(characters, "utf16le").toString("hex") };
  }
  const bytes = (value instanceof types.XString ? Buffer.from(value.get(), "hex") : memory(value)).subarray(
    0,
    MAX_LENGTH,
  );
  const shown = isBytes(value) ? bytes.toString("latin1").replace(/[^ -~]/g, "#") : text(value);
  return { kind: "bytes", text: shown.slice(0, MAX_LENGTH), hex: bytes.toString("hex") };
}

/**
 * @param {any} variable
 * @returns {string}
 */
export function text(variable) {
  const value = resolved(variable);
  if (typeof value !== "object") return String(value);
  if (value instanceof Lacking) return "";
  if (isTable(value)) {
    const length = value.getArrayLength();
    return length ? `Table IT_${handle(value)}[${length}x${memory(value.getRowType()).length}]` : "Table[initial]";
  }
  if (value instanceof types.Structure) return `{${Object.values(value.get()).map(text).join(";")}}`;
  if (value instanceof types.ABAPObject) {
    return value.get() ? `{O:${value.get().INTERNAL_ID}*\\CLASS=${className(value.get())}}` : "{O:initial}";
  }
  if (value instanceof types.DataReference) {
    return value.getPointer() ? `{A:${handle(value.getPointer())}*\\TYPE=%_T00000}` : "{A:initial}";
  }
  if (value instanceof types.Packed) return value.toFixed(value.getDecimals());
  if (value instanceof types.DecFloat34) return value.toText();
  if (value instanceof types.Float) return String(value.getRaw());
  return String(value.get()).trimEnd();
}

/**
 * The bytes of a value where it lies. Strings, tables and references lie elsewhere, and only a handle is here.
 * @param {any} value
 * @returns {Buffer}
 */
function memory(value) {
  if (value instanceof types.Structure) {
    /** @type {Buffer} */
    let bytes = Buffer.alloc(0);
    for (const field of Object.values(value.get())) {
      const boundary = alignment(field);
      bytes = Buffer.concat([bytes, Buffer.alloc((boundary - (bytes.length % boundary)) % boundary), memory(field)]);
    }
    return bytes;
  }
  if (isCharacters(value)) return Buffer.from(value.get(), "utf16le");
  if (value instanceof types.Hex || value instanceof types.HexUInt8) return Buffer.from(value.get(), "hex");
  if (value instanceof types.Packed) {
    const digits = text(value)
      .replace(/\D/g, "")
      .padStart(value.getLength() * 2 - 1, "0");
    return Buffer.from(digits.slice(1 - value.getLength() * 2) + (value.get() < 0 ? "d" : "c"), "hex");
  }
  if (value instanceof types.Integer) return Buffer.from(Int32Array.of(value.get()).buffer);
  if (value instanceof types.Integer8) return Buffer.from(BigInt64Array.of(value.get()).buffer);
  if (value instanceof types.Float || value instanceof types.DecFloat34)
    return Buffer.from(Float64Array.of(value.getRaw()).buffer);
  return Buffer.from(Int32Array.of(handle(value), 0).buffer);
}

/** @param {any} field */
function alignment(field) {
  if (field instanceof types.Packed || field instanceof types.Hex || field instanceof types.HexUInt8) return 1;
  if (field instanceof types.Integer8 || field instanceof types.Float) return 8;
  return isCharacters(field) ? 2 : 4;
}

/** @param {any} value */
function isCharacters(value) {
  return [types.Character, types.Numc, types.Date, types.Time].some((type) => value instanceof type);
}

/** @param {any} value */
function isBytes(value) {
  return [types.Hex, types.HexUInt8, types.XString].some((type) => value instanceof type);
}

/** @param {object} value */
function handle(value) {
  if (!handles.has(value)) handles.set(value, ++lastHandle);
  return Number(handles.get(value));
}
