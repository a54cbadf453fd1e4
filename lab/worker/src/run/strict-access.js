// Makes the runtime fail where SAP does when data is reached through a field symbol, a reference or an offset.

import { RuntimeError, requireAssigned, systemException } from "./errors.js";
import { abap, isTable, patch, resolved, sy } from "./runtime.js";
import { statement } from "./stack.js";

const { ABAPObject, DataReference, FieldSymbol, Float, Integer, Structure, XString } = abap.types;

export function strictAccess() {
  fieldSymbols();
  references();
  substrings();
  casts();
}

function fieldSymbols() {
  for (const method of ["get", "set", "clear", "array", "getArrayLength", "getOffset"]) {
    const original = FieldSymbol.prototype[method];
    FieldSymbol.prototype[method] = function (/** @type {any} */ argument) {
      requireAssigned(this);
      return original.call(this, argument);
    };
  }
  // `strict-tables.js` marks the rows that have left their table.
  FieldSymbol.prototype.isAssigned = function () {
    return this.pointer !== undefined && !this.pointer.$deleted;
  };
  patch(abap.statements, "assign", (assign, input) => {
    assign(input);
    const [wanted, found] = [input.target.getType(), input.target.pointer];
    if (input.casting || input.component === undefined || !found || sy.subrc.get() !== 0) return;
    const isSimple = [Integer, Float, abap.types.String, XString].some((type) => wanted instanceof type);
    if ((isSimple && !(found instanceof wanted.constructor)) || (isTable(wanted) && !isTable(found)))
      throw new RuntimeError("ASSIGN_TYPE_CONFLICT");
  });
  patch(Structure.prototype, "set", function (set, value) {
    requireAssigned(value);
    // The runtime's system fields stand in another order than those of the type SYST.
    return value === abap.builtin.sy ? abap.statements.moveCorresponding(value, this) : set(value);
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

// The runtime checks the casts of object references only.
function casts() {
  patch(abap.statements, "cast", (cast, target, source, place) => {
    const [wanted, found] = [resolved(target), resolved(source)].map((side) => side instanceof DataReference && side);
    const [type, value] = [wanted && wanted.getType(), found && found.getPointer()];
    const isGeneric = !type || (type instanceof abap.types.Character && type.getLength() === 4);
    if (value && !isGeneric && !(value instanceof type.constructor) && !(isTable(value) && isTable(type)))
      throw systemException("CX_SY_MOVE_CAST_ERROR");
    return cast(target, source, place);
  });
}

function substrings() {
  patch(XString.prototype, "getOffset", function (getOffset, range) {
    requireRange(this.get().length / 2, range?.offset, range?.length);
    return getOffset(range);
  });
  patch(abap.OffsetLength.prototype, "set", function (set, value) {
    const [offset, length] = [this.offset ?? 0, this.length ?? 0];
    const size = this.obj.getLength?.() * (this.isHex ? 2 : 1);
    if (offset < 0 || length < 0 || offset + length > size) throw systemException("CX_SY_RANGE_OUT_OF_BOUNDS");
    return set(value);
  });
  patch(abap.types.String.prototype, "getOffset", function (getOffset, range) {
    requireRange(this.get().length, range?.offset, range?.length);
    return getOffset(range);
  });
  abap.builtin = { ...abap.builtin };
  patch(abap.types.Character.prototype, "getOffset", (getOffset, range) => {
    const [offset, length] = [range?.offset, range?.length].map((part) => Number(part?.get?.() ?? part ?? 1));
    const fault = offset < 0 ? "OFFSET_NEGATIVE" : length < 0 ? "LENGTH_NEGATIVE" : length === 0 && "LENGTH_0";
    if (fault) throw systemException("CX_SY_RANGE_OUT_OF_BOUNDS", `DATA_${fault}`);
    return getOffset(range);
  });
  for (const name of ["find", "count", "insert", "shift_left", "shift_right"]) {
    patch(abap.builtin, name, (original, input) => {
      const [text, sub] = [resolved(input.val), resolved(input.sub)];
      if (text instanceof abap.types.String) requireRange(text.get().length, input.off ?? input.places, input.len);
      if (/find|count/.test(name) && sub instanceof abap.types.String && sub.get() === "")
        throw systemException("CX_SY_STRG_PAR_VAL");
      return original(input);
    });
  }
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
