// The lab's database: a SQLite file that is read when a job first uses it, and written back if the job committed.

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { effect } from "./effects.js";
import { RuntimeError, notSupported } from "./errors.js";
import { schema, unitOf } from "./objects.js";
import { abap, isTable, patch, require, resolved, sy } from "./runtime.js";

/** @import { Session } from "../protocol.js" */

const QUERIES = ["select", "openCursor"];
const CHANGES = ["insert", "update", "delete"];

/** @type {Database} */
let current;

/** The SELECT that is under way. @type {{ isDynamic?: boolean, components?: string[], isEmptyCount?: boolean }} */
let query = {};

export class Database {
  /** @type {any} */
  #client;
  #changed = false;
  #session;
  /** What SQLite said to the last statement. @type {string | undefined} */
  #failure;
  /** @type {Set<string>} */
  #doubled = new Set();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    current = this;
    /** @type {Record<string, Function>} */
    const connection = { commit: () => this.#client?.commit(), rollback: () => this.rollback() };
    for (const method of [...QUERIES, ...CHANGES]) {
      connection[method] = async (/** @type {any} */ options) => {
        if (CHANGES.includes(method)) this.#noteChange(method, options.table.replace(/['"]/g, "").trim().toUpperCase());
        return this.#execute(method, options);
      };
    }
    abap.context.databaseConnections.DEFAULT = connection;
  }

  /**
   * @param {string} table
   * @returns {Promise<Record<string, string>[]>}
   */
  async rows(table) {
    const { rows } = await (await this.#connect()).select({ select: `SELECT * FROM ${quoted(table)}` });
    return rows.map((/** @type {object} */ row) =>
      Object.fromEntries(
        Object.entries(row).map(([name, value]) => [name.toLowerCase(), String(value ?? "").trimEnd()]),
      ),
    );
  }

  /** @param {string} table Is hidden behind an empty temporary table until that is dropped. */
  async double(table) {
    const client = await this.#connect();
    const created = unitOf(table.toUpperCase(), ["TABL"])?.schema;
    this.#doubled.add(table.toUpperCase());
    const view = `CREATE TEMP TABLE IF NOT EXISTS ${quoted(table)} AS SELECT * FROM main.${quoted(table)} WHERE 0`;
    await client.execute(created?.replace(/^CREATE TABLE/i, "CREATE TEMP TABLE IF NOT EXISTS") ?? view);
  }

  /** @param {"DELETE FROM" | "DROP TABLE"} command Applied to every double. */
  async onDoubles(command) {
    if (command === "DROP TABLE") this.#doubled.clear();
    if (!this.#client) return;
    const { rows } = await this.#client.select({ select: "SELECT name FROM sqlite_temp_master WHERE type = 'table'" });
    for (const { name } of rows) await this.#client.execute(`${command} temp.${quoted(name)}`);
  }

  async rollback() {
    await this.#client?.rollback();
  }

  /** Commits what is open, as the end of a request does. */
  async close() {
    if (!this.#client) return;
    const path = this.#session.database;
    if (this.#changed) {
      writeFileSync(`${path}.new`, this.#client.export());
      renameSync(`${path}.new`, path);
    }
    await this.#client.disconnect();
  }

  /**
   * @param {string} method
   * @param {string} table
   */
  #noteChange(method, table) {
    if (this.#doubled.has(table)) return;
    this.#changed = true;
    effect("database_write", `${method.toUpperCase()} ${table}`);
  }

  /**
   * The client takes any failure of a change for a duplicate key, and any failure of a query for the program's fault.
   * @param {string} method
   * @param {any} options
   */
  async #execute(method, options) {
    const client = await this.#connect();
    const refusal = (/** @type {string} */ cause) => notSupported(`The lab's database cannot do this: ${cause}`);
    this.#failure = undefined;
    const result = await client[method](options).catch((/** @type {unknown} */ error) => {
      throw this.#failure && !query.isDynamic ? refusal(this.#failure) : error;
    });
    if (this.#failure && !/^UNIQUE constraint/.test(this.#failure)) throw refusal(this.#failure);
    if (method !== "select") return result;
    query.isEmptyCount =
      /^SELECT\s+COUNT\s*\(\s*\*\s*\)\s*(AS \w+ )?FROM/i.test(options.select) &&
      Object.values(result.rows[0] ?? {})[0] === 0;
    const { components } = query;
    const renamed = (/** @type {object} */ row) =>
      Object.fromEntries(Object.values(row).map((value, at) => [components?.[at], value]));
    return components ? { rows: result.rows.map(renamed) } : result;
  }

  async #connect() {
    if (this.#client) return this.#client;
    const session = this.#session;
    const stored = existsSync(session.database) ? readFileSync(session.database) : undefined;
    const client = new (require("@abaplint/database-sqlite").SQLiteDatabaseClient)();
    await client.connect(stored);
    patch(client.sqlite, "exec", (execute, sql) => {
      try {
        return execute(sql);
      } catch (/** @type {any} */ error) {
        this.#failure = error.message;
        throw error;
      }
    });
    await client.execute("PRAGMA case_sensitive_like = ON");
    // Views are temporary: they follow the active source, and see test doubles in place of their tables.
    for (const sql of schema()) {
      await client.execute(
        sql.replace(/^CREATE TABLE/i, "$& IF NOT EXISTS").replace(/^CREATE VIEW/i, "CREATE TEMP VIEW"),
      );
    }
    if (!stored) await client.execute(session.seed);
    return (this.#client = client);
  }
}

export function database() {
  return current;
}

/**
 * The runtime fills a structure by the names of the columns, and SAP by their order.
 * @param {{ byPosition: boolean, isRepeated: boolean, isDynamic: boolean }} how
 * @param {any} target
 * @param {any[]} rest
 */
export async function select({ byPosition, isRepeated, isDynamic }, target, ...rest) {
  const row = isTable(resolved(target)) ? resolved(target).getRowType() : resolved(target);
  query = {
    isDynamic,
    components: byPosition && row instanceof abap.types.Structure ? Object.keys(row.get()) : undefined,
  };
  try {
    await abap.statements.select(target, ...rest);
    const isShort = isTable(resolved(target)) && resolved(target).getArrayLength() < sy.dbcnt.get();
    if (isShort && !isRepeated) throw new RuntimeError("ITAB_DUPLICATE_KEY");
    if (query.isEmptyCount && !isTable(resolved(target))) {
      sy.subrc.set(4);
      sy.dbcnt.set(0);
    }
  } finally {
    query = {};
  }
}

/**
 * Fills the targets of a SELECT loop by position: single fields, or the components of a structure.
 * @param {any} row
 * @param {string[]} columns
 * @param {any[]} targets
 */
export function assignColumns(row, columns, targets) {
  const fields = targets
    .map(resolved)
    .flatMap((target) => (target instanceof abap.types.Structure ? Object.values(target.get()) : [target]));
  columns.forEach((column, index) => fields[index].set(row.get()[column]));
}

/** SAP writes the logon client into the client column, whatever the program has put there. */
export function fillClientColumn() {
  for (const name of ["insertDatabase", "modifyDatabase", "updateDatabase", "deleteDatabase"]) {
    patch(abap.statements, name, (execute, table, options) => {
      const tableName = String(table.get?.() ?? table)
        .trimEnd()
        .toUpperCase();
      const column = unitOf(tableName, ["TABL"])?.clientColumn;
      const filled = { ...options };
      for (const source of ["values", "from", "table"].filter((source) => column && resolved(options[source]))) {
        const data = (filled[source] = resolved(options[source]).clone());
        for (const row of isTable(data) ? data.array() : [data]) row.get()[String(column)]?.set(sy.mandt);
      }
      return execute(table, filled);
    });
  }
}

/** @param {string} name */
function quoted(name) {
  return `"${name.toLowerCase().replaceAll('"', '""')}"`;
}
