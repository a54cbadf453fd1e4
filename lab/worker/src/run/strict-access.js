// Makes the runtime fail where SAP does when data is reached through a field symbol, a reference or an offset.

import { RuntimeError, requireAssigned, systemException } from "./errors.js";
import { abap, patch, resolved } from "./runtime.js";
import { statement } from "./stack.js";

const { ABAPObject, DataReference, FieldSymbol, Structure } = abap.types;

export function strictAccess() {
  fieldSymbols();
  references();
  substrings();
  patch(abap.statements, "message", async (message, options) => {
    const text = new abap.types.String();
    await message({ into: text, ...options });
    const type = String(options.type?.get?.() ?? options.type).toUpperCase();
    if (type === "X" && !options.into) throw new RuntimeError("MESSAGE_TYPE_X", { reason: text.get() });
  });
}

function fieldSymbols() {
  for (const method of ["get", "set", "clear", "array", "getArrayLength", "getOffset"]) {
    patch(FieldSymbol.prototype, method, function (original, argument) {
      requireAssigned(this);
      return original(argument);
    });
  }
  patch(Structure.prototype, "set", (set, value) => {
    requireAssigned(value);
    return set(value);
  });
  abap.compare = { ...abap.compare };
  // `arithmetic.js` sees to the operators that can compare numbers.
  for (const name of Object.keys(abap.compare).filter((name) => !/^(assigned|eq|ne|[lg][te])$/.test(name))) {
    patch(abap.compare, name, (compare, ...operands) => {
      operands.forEach(requireAssigned);
      return compare(...operands);
    });
  }
}

// An empty reference is a legal value, so reading one cannot fail. It explains the TypeError that may follow.
function references() {
  for (const [type, method, kind] of [
    [ABAPObject, "get", "object"],
    [DataReference, "get", "data"],
    [DataReference, "dereference", "data"],
  ]) {
    patch(type.prototype, method, (read) => {
      const target = read();
      if (target === undefined) statement.emptyReference = kind;
      return target;
    });
  }
  for (const type of [DataReference, FieldSymbol]) {
    type.prototype.follow = function () {
      requireAssigned(this);
      const target = this.dereference();
      if (target === undefined) throw new RuntimeError("DATREF_NOT_ASSIGNED");
      return target;
    };
  }
}

function substrings() {
  patch(abap.types.String.prototype, "getOffset", function (getOffset, range) {
    requireRange(this.get().length, range?.offset, range?.length);
    return getOffset(range);
  });
  abap.builtin = { ...abap.builtin };
  patch(abap.builtin, "substring", (substring, input) => {
    const text = resolved(input.val);
    if (text instanceof abap.types.String) requireRange(text.get().length, input.off, input.len);
    return substring(input);
  });
}

/**
 * @param {number} size
 * @param {any[]} range Offset and length, each a number, an ABAP value or absent.
 */
function requireRange(size, ...range) {
  const [offset, length] = range.map((part) => Number(part?.get?.() ?? part ?? 0));
  const faults = {
    STRING_OFFSET_NEGATIVE: offset < 0,
    STRING_LENGTH_NEGATIVE: length < 0,
    STRING_OFFSET_TOO_LARGE: offset > size,
    STRING_LENGTH_TOO_LARGE: offset === 0 && length > size,
    STRING_OFFSET_LENGTH_TOO_LARGE: offset + length > size,
  };
  const fault = Object.entries(faults).find(([, applies]) => applies);
  if (fault) throw systemException("CX_SY_RANGE_OUT_OF_BOUNDS", fault[0]);
}
