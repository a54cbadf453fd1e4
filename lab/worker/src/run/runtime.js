// abaplint's runtime, which generated code and the runtime itself expect as the global `abap`.

import { createRequire } from "node:module";

/** @import { Session } from "../protocol.js" */

export const require = createRequire(import.meta.url);

const { ABAP, MemoryConsole } = require("@abaplint/runtime");

/**
 * Untyped, because the lab reaches into parts that the package's declarations leave out.
 * @type {any}
 */
export const abap = new ABAP({ console: new MemoryConsole() });
Object.assign(globalThis, { abap });

export const sy = abap.builtin.sy.get();
abap.builtin = { ...abap.builtin, syst: abap.builtin.sy };
const INITIAL_SY = abap.builtin.sy.clone();

/** What an internal session holds beside its programs. */
export const session = {
  /** Calls that wait for COMMIT WORK. @type {{ name: string, input: object }[]} */
  updates: [],
  /** @type {Map<string, any>} */
  statics: new Map(),
};

/**
 * Forgets all that earlier ABAP has loaded or set, as a new internal session does.
 * @param {Session} logon
 */
export function resetRuntime(logon) {
  session.updates = [];
  session.statics.clear();
  abap.Forms = {};
  abap.eventing = new abap.eventing.constructor();
  abap.internalIdCounter = 1;
  abap.console.clear();
  abap.builtin.sy.set(INITIAL_SY);
  abap.statements.getTime({ sy: abap.builtin.sy });
  sy.sysid.set(logon.system);
  sy.mandt.set(logon.client);
  sy.uname.set(logon.user);
}

/**
 * The data object behind a field symbol, or the value itself.
 * @param {any} value
 * @returns {any}
 */
export function resolved(value) {
  return value instanceof abap.types.FieldSymbol ? resolved(value.getPointer()) : value;
}

/** @param {any} value */
export function isTable(value) {
  return value instanceof abap.types.Table || value instanceof abap.types.HashedTable;
}

/**
 * Replaces a method. The replacement gets the original, bound to the same receiver, before the arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(this: any, original: (...args: any[]) => any, ...args: any[]) => any} replacement
 */
export function patch(owner, name, replacement) {
  const original = owner[name];
  owner[name] = function (/** @type {any[]} */ ...args) {
    return replacement.call(this, original.bind(this), ...args);
  };
}
