// Tables with a header line. Their name alone means that line, but where a statement expects a table.

import { abap, patch, resolved } from "./runtime.js";

/** @type {WeakMap<object, any>} */
const bodies = new WeakMap();

/**
 * The same rows under another header line, or under none.
 * @param {any} table
 * @param {any} header
 */
function view(table, header) {
  /** @type {Record<PropertyKey, unknown>} */
  const own = { header, options: { ...table.options, withHeader: header !== undefined } };
  return new Proxy(table, { get: (rows, key) => (key === "header" || key === "options" ? own[key] : rows[key]) });
}

/** @param {any} value What stands before `[]`. */
export function body(value) {
  if (!value?.header) return value;
  if (!bodies.has(value)) bodies.set(value, view(value, undefined));
  return bodies.get(value);
}

/** @param {any} value An operand where no table is expected. */
export function line(value) {
  return value?.header ?? value;
}

/** @param {any} actual A TABLES parameter always has a header line: the caller's, or one of its own. */
export function withHeaderLine(actual) {
  const table = resolved(actual);
  return table instanceof abap.types.Table && !table.header ? view(table, table.getRowType().clone()) : table;
}

/**
 * READ TABLE without a target.
 * @param {any} table
 * @param {object} options
 */
export function readIntoHeaderLine(table, options) {
  return abap.statements.readTable(table, { ...options, into: table.header });
}

export function useHeaderLines() {
  const { compare, statements, types } = abap;
  patch(types.Structure.prototype, "set", (set, value) => set(line(value)));
  patch(types.Table.prototype, "set", function (set, value) {
    // Only a statement that expects a table gives it one with no header line, as SELECT ... INTO TABLE does.
    return this.header && value instanceof types.Table && !value.header ? body(this).set(value) : set(value);
  });
  abap.compare = { ...compare, initial: (/** @type {any} */ value) => compare.initial(line(value)) };
  patch(statements, "append", (append, options) =>
    append(options.target && !options.lines ? { ...options, source: line(options.source) } : options),
  );
  patch(statements, "insertInternal", (insert, options) =>
    insert(options.lines ? options : { ...options, data: line(options.data) }),
  );
  patch(statements, "modifyInternal", (modify, table, options) =>
    modify(table, { ...options, from: line(options?.from) ?? table.header }),
  );
  patch(statements, "moveCorresponding", (move, source, target, ...rest) => move(line(source), line(target), ...rest));
}
