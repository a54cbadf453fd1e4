// Makes internal tables defend their keys, their sort order and their indexes, as they do in SAP.

import { RuntimeError, requireAssigned, systemException } from "./errors.js";
import { fitsInteger } from "./numbers.js";
import { abap, isTable, patch, require, resolved } from "./runtime.js";

const { compareRows } = require("@abaplint/runtime/build/src/statements/sort.js");
const { HashedTable, Table } = abap.types;

export function strictTables() {
  for (const type of [Table, HashedTable]) {
    patch(type.prototype, "set", function (set, source) {
      requireAssigned(source);
      if (isTable(resolved(source))) requireUnique(this, resolved(source).array());
      return set(source);
    });
    // VALUE builds its table through this method.
    patch(type.prototype, "appendThis", function (appendThis, row) {
      if (uniqueKeys(this).some((key) => collides(this, key, row))) throw new RuntimeError("ITAB_DUPLICATE_KEY");
      return appendThis(row);
    });
  }

  // The runtime adds nothing up when the row comes through a field symbol.
  patch(abap.statements, "collect", (collect, row, table) => {
    requireAssigned(row);
    collect(resolved(row), table && resolved(table));
    const sums = resolved(table ?? row).array()[abap.builtin.sy.get().tabix.get() - 1];
    const fields = sums instanceof abap.types.Structure ? Object.values(sums.get()) : [];
    if (fields.some((field) => field instanceof abap.types.Integer && !fitsInteger(field.get())))
      throw systemException("CX_SY_ARITHMETIC_OVERFLOW", "COLLECT_OVERFLOW");
  });

  // A field symbol loses its row when that leaves the table.
  patch(Table.prototype, "deleteIndex", function (deleteIndex, index) {
    if (this.value[index]) this.value[index].$deleted = true;
    return deleteIndex(index);
  });
  const { clear } = Table.prototype;
  Table.prototype.clear = function () {
    for (const row of this.value) row.$deleted = true;
    clear.call(this);
  };
  Table.prototype.getCurrentLoopIndex = function () {
    if (this.loops.size === 0) throw new RuntimeError("TABLE_ILLEGAL_STATEMENT");
    return [...this.loops].at(-1).index;
  };
  patch(abap.statements, "deleteInternal", (remove, table, options) => {
    [options?.index, options?.from, options?.to].forEach(requireIndex);
    return remove(table, options);
  });

  patch(abap.statements, "append", (append, input) => {
    requireAssigned(input.source);
    const table = resolved(input.target);
    if (!isTable(table)) return append(input);
    const end = table.getArrayLength();
    if (!input.lines) requireFreeSecondaryKeys(table, input.source);
    append(input);
    if (input.lines) requireUnique(table, table.array());
    requireOrder(table, end, table.getArrayLength());
  });

  patch(abap.statements, "insertInternal", (insert, options) => {
    const table = resolved(options.table);
    requireIndex(options.index);
    if (!isTable(table)) return insert(options);
    const index = options.index?.get();
    if (index > table.getArrayLength() + 1) return abap.builtin.sy.get().subrc.set(4);
    const primary = table.getOptions()?.primaryKey;
    // A duplicate of the primary key only sets sy-subrc, before any secondary key is looked at.
    if (
      options.data &&
      !options.lines &&
      secondaryKeys(table).length > 0 &&
      !(primary?.isUnique && collides(table, primary, options.data))
    ) {
      requireFreeSecondaryKeys(table, options.data);
    }
    insert(options);
    if (options.lines) requireUnique(table, table.array());
    if (index) requireOrder(table, index - 1, index + 1);
  });

  patch(abap.statements, "modifyInternal", (modify, table, options) => {
    requireIndex(options.index);
    return modify(table, options);
  });
}

/** @param {any} table Is changed without an index, which means the row of the loop over it. */
export function currentLine(table) {
  requireAssigned(table);
  return new abap.types.Integer().set(resolved(table).getCurrentLoopIndex() + 1);
}

/** @param {any} index */
function requireIndex(index) {
  if (index?.get() <= 0) throw new RuntimeError("TABLE_INVALID_INDEX");
}

/**
 * @param {any} table
 * @returns {any[]} The unique ones.
 */
function secondaryKeys(table) {
  return table.getOptions()?.secondary?.filter((/** @type {any} */ key) => key.isUnique) ?? [];
}

/** @param {any} table */
function uniqueKeys(table) {
  const primary = table.getOptions()?.primaryKey;
  return primary?.isUnique ? [primary, ...secondaryKeys(table)] : secondaryKeys(table);
}

/**
 * @param {any} table
 * @param {any} key
 * @param {any} row
 */
function collides(table, key, row) {
  const candidate = table.cloneRow(resolved(row));
  const order = (/** @type {any} */ other) => compareRows(other, candidate, key.keyFields);
  if (key !== table.getOptions().primaryKey)
    return table.array().some((/** @type {any} */ other) => order(other) === 0);
  if (table instanceof HashedTable) return table.read(table.buildHashFromData(candidate)) !== undefined;
  const rows = table.array();
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (order(rows[middle]) < 0) low = middle + 1;
    else high = middle;
  }
  return low < rows.length && order(rows[low]) === 0;
}

/**
 * @param {any} table
 * @param {any} row
 */
function requireFreeSecondaryKeys(table, row) {
  if (secondaryKeys(table).some((key) => collides(table, key, row))) throw systemException("CX_SY_ITAB_DUPLICATE_KEY");
}

/**
 * @param {any} table Gives the keys.
 * @param {any[]} rows
 */
function requireUnique(table, rows) {
  for (const { keyFields } of uniqueKeys(table)) {
    const sorted = rows.map((row) => table.cloneRow(row)).sort((a, b) => compareRows(a, b, keyFields));
    if (sorted.some((row, index) => index > 0 && compareRows(sorted[index - 1], row, keyFields) === 0)) {
      throw new RuntimeError("ITAB_DUPLICATE_KEY");
    }
  }
}

/**
 * Checks each row of a sorted table in the given range against the one before it.
 * @param {any} table
 * @param {number} from
 * @param {number} to
 */
function requireOrder(table, from, to) {
  const key = table.getOptions()?.primaryKey;
  if (key?.type !== "SORTED") return;
  const rows = table.array();
  for (let index = Math.max(from, 1); index < Math.min(to, rows.length); index++) {
    const order = compareRows(rows[index - 1], rows[index], key.keyFields);
    if (order > 0) throw new RuntimeError("ITAB_ILLEGAL_SORT_ORDER");
    if (order === 0 && key.isUnique) throw new RuntimeError("ITAB_DUPLICATE_KEY");
  }
}
