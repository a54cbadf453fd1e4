// Loads a compiled program into the runtime, each module after those it builds on.

import { compileFunction } from "node:vm";
import { RuntimeError } from "./errors.js";
import { abap, resetRuntime } from "./runtime.js";
import { unprepared } from "./stack.js";

/** @import { Finding, Module, Task } from "../protocol.js" */

const CLASS_CONSTRUCTOR = /^await (.+)\.class_constructor\(\);$/gm;

/** Compiled modules, kept across jobs. @type {Map<string, { source: string, run: Function }>} */
const compiled = new Map();

/**
 * @typedef {object} Report
 * @property {{ event: string, run: () => Promise<boolean> }[]} blocks
 * @property {Record<string, any>} fields Its parameters and selection tables.
 * @property {boolean} [started]
 */

/** The reports of this session, which are loaded when they are first used. @type {Map<string, () => Promise<Report>>} */
const loaders = new Map();
/** @type {Map<string, Report>} */
const reports = new Map();

/** @param {string} name */
export async function loadReport(name) {
  const report = reports.get(name) ?? (await loaders.get(name)?.());
  if (report) reports.set(name, report);
  return report;
}

/** @param {string} name */
export function forgetReport(name) {
  reports.delete(name);
}

/**
 * Starts an internal session.
 * @param {Task} task
 * @param {string} [tested] The object whose tests are loaded too.
 */
export async function load({ program, session }, tested) {
  resetRuntime(session);
  for (const state of [unprepared, loaders, reports]) state.clear();
  for (const { name, type, findings } of program.units) {
    if (findings.length === 0 || (type !== "CLAS" && type !== "INTF")) continue;
    const reason = syntaxError(name, findings[0]);
    Object.defineProperty(abap.Classes, name, {
      get() {
        throw new RuntimeError("SYNTAX_ERROR", { reason });
      },
    });
  }

  const isCode = (/** @type {string} */ type) => ["CLAS", "INTF", "FUGR"].includes(type);
  const units = program.units
    .filter(({ type }) => type !== "PROG")
    .toSorted((a, b) => Number(isCode(a.type)) - Number(isCode(b.type)));
  const wanted = units.flatMap((unit) =>
    unit.modules.filter((m) => unit.name === tested || !m.name.endsWith(".testclasses")),
  );
  const modules = new Map(wanted.map((module) => [module.name, module]));
  /** @type {Map<string, object>} */
  const loaded = new Map();

  /** @param {Module} module */
  async function loadModule(module) {
    if (loaded.has(module.name)) return;
    loaded.set(module.name, {});
    const imports = {};
    for (const need of module.needs.flatMap((name) => modules.get(name) ?? [])) {
      await loadModule(need);
      Object.assign(imports, loaded.get(need.name));
    }
    try {
      loaded.set(module.name, await functionOf(module, Object.keys(imports))(imports));
    } catch (/** @type {any} */ error) {
      // One object that cannot be loaded stops only those programs that use it.
      const failure =
        error instanceof RuntimeError ? error : new RuntimeError("LAB_NOT_SUPPORTED", { reason: error.message });
      const name = module.name.split(".")[0].toUpperCase().replaceAll("#", "/");
      Object.defineProperty(abap.Classes, name, {
        configurable: true,
        enumerable: false,
        get() {
          throw new RuntimeError(failure.error, { reason: `${name}: ${failure.reason}` });
        },
        set() {},
      });
    }
  }
  for (const module of wanted) await loadModule(module);

  for (const { name, findings, modules } of program.units.filter(({ type }) => type === "PROG")) {
    if (findings.length === 0 && modules.length === 0) continue;
    loaders.set(name, async () => {
      if (findings.length > 0) throw new RuntimeError("SYNTAX_ERROR", { reason: syntaxError(name, findings[0]) });
      const imports = Object.assign({}, ...modules[0].needs.map((need) => loaded.get(need)));
      return (await functionOf(modules[0], Object.keys(imports))(imports)).$report;
    });
  }
  if (tested) await loadReport(tested);
}

/**
 * @param {string} name
 * @param {Finding} finding
 */
function syntaxError(name, { line, message }) {
  return `${name}, line ${line}: ${message}`;
}

/**
 * @param {Module} module
 * @param {string[]} imports
 */
function functionOf(module, imports) {
  const code = module.code.replace(CLASS_CONSTRUCTOR, "lab.unprepared.add($1);");
  const source = `"use strict"; const {${imports}} = $imports; return (async () => {\n${code}\nreturn {${module.exports}};\n})();`;
  let entry = compiled.get(module.name);
  if (entry?.source !== source) {
    entry = { source, run: compileFunction(source, ["$imports"], { filename: module.name }) };
    compiled.set(module.name, entry);
  }
  return entry.run;
}
