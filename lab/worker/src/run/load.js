// Loads each object into the runtime when a program first reaches it, as SAP does.

import { compileFunction } from "node:vm";
import { RuntimeError, notSupported } from "./errors.js";
import { unitOf } from "./objects.js";
import { abap, resetRuntime } from "./runtime.js";
import { statement } from "./stack.js";

/** @import { Module, Session, Unit } from "../protocol.js" */

/**
 * @typedef {object} Report
 * @property {{ event: string, run: () => Promise<boolean> }[]} blocks
 * @property {Record<string, any>} fields Its parameters and selection tables.
 * @property {boolean} [started]
 */

/** The runtime's registries, each with the types of the objects that fill it. */
const REGISTRIES = {
  Classes: ["CLAS", "INTF"],
  DDIC: ["TABL", "DTEL", "TTYP"],
  FunctionModules: ["FUGR"],
  MSAG: ["MSAG"],
  TypePools: ["TYPE"],
};

/** Kept across jobs. @type {Map<string, { source: string, run: Function }>} */
const compiled = new Map();
/** What each module of this session exports. @type {Map<string, Record<string, any>>} */
const loaded = new Map();
/** The object whose tests this session runs. @type {Unit | undefined} */
let tested;

/**
 * Starts an internal session.
 * @param {Session} session
 * @param {Unit} [withTests] Is loaded at once, with its test classes.
 */
export function startSession(session, withTests) {
  resetRuntime(session);
  loaded.clear();
  tested = withTests;
  for (const [registry, types] of Object.entries(REGISTRIES)) abap[registry] = filledOnDemand(types);
  if (tested) loadUnit(tested);
}

/**
 * Loads a report or a function group by the name of its main program.
 * @param {string} name
 * @returns {Report | undefined}
 */
export function loadProgram(name) {
  const group = name.replace(/^(\/\w+\/)?SAPL/, "$1");
  const unit = find(name, ["PROG"]) ?? (group === name ? undefined : find(group, ["FUGR"]));
  if (unit) loadUnit(unit);
  return unit && loaded.get(unit.modules[0]?.name)?.$report;
}

/** @param {string} name A report, whose global data is fresh at its next use. */
export function forgetReport(name) {
  loaded.delete(find(name, ["PROG"])?.modules[0]?.name ?? "");
}

/**
 * A registry whose prototype is asked for whatever it does not hold yet.
 * @param {string[]} types
 */
function filledOnDemand(types) {
  /** @type {ProxyHandler<object>} */
  const missing = {
    get(_, name, registry) {
      const unit = typeof name === "string" && /^[A-Z0-9_/]+$/.test(name) ? find(name, types) : undefined;
      if (unit) loadUnit(unit);
      else if (typeof name === "string") statement.missing = name;
      return Object.hasOwn(registry, name) ? registry[name] : undefined;
    },
  };
  return Object.create(new Proxy({}, missing));
}

/**
 * @param {string} name
 * @param {string[]} types
 */
function find(name, types) {
  const unit = tested?.name === name && types.includes(tested.type) ? tested : unitOf(name, types);
  // A dictionary object with a fault is not active, and so does not exist.
  return unit?.findings.length && !["CLAS", "INTF", "PROG", "FUGR"].includes(unit.type) ? undefined : unit;
}

/** @param {Unit} unit */
function loadUnit(unit) {
  const [finding] = unit.findings;
  if (finding)
    throw new RuntimeError("SYNTAX_ERROR", { reason: `${unit.name}, line ${finding.line}: ${finding.message}` });
  const wanted = unit.modules.filter(({ name }) => unit === tested || !name.endsWith(".testclasses"));
  for (const module of wanted) loadModule(module, unit);
}

/**
 * @param {Module} module
 * @param {Unit} unit
 */
function loadModule(module, unit) {
  if (loaded.has(module.name)) return;
  loaded.set(module.name, {});
  try {
    const imports = {};
    for (const need of module.needs) {
      const name = need.split(".")[0].toUpperCase().replaceAll("#", "/");
      const sibling = unit.modules.find((other) => other.name === need);
      if (sibling) loadModule(sibling, unit);
      else void abap.Classes[name];
      Object.assign(imports, loaded.get(need));
    }
    loaded.set(module.name, functionOf(module, Object.keys(imports))(imports));
  } catch (/** @type {any} */ error) {
    loaded.delete(module.name);
    if (error instanceof RuntimeError) throw error;
    throw notSupported(`${unit.name}: ${error.message}`);
  }
}

/**
 * @param {Module} module
 * @param {string[]} imports
 */
function functionOf(module, imports) {
  const source = `"use strict"; const {${imports}} = $imports; {\n${module.code}\nreturn {${module.exports}};\n}`;
  let entry = compiled.get(module.name);
  if (entry?.source !== source) {
    entry = { source, run: compileFunction(source, ["$imports"], { filename: module.name }) };
    compiled.set(module.name, entry);
  }
  return entry.run;
}
