// Keeps a set of sources checked and compiled. A change costs only the objects that can see it.

import { core, transpiler } from "./abaplint.js";
import { atc } from "./atc.js";
import { replaceCalls } from "./calls.js";
import { CONFIG, check } from "./check.js";
import { functionGroups } from "./function-group.js";
import { instrument } from "./instrument.js";
import { kernelFiles } from "./kernel.js";
import { isReport, splitReports } from "./report.js";
import { valueHelps } from "./value-helps.js";

/** @import { Module, Program, TestClass, Unit } from "../protocol.js" */

const OPTIONS = { ignoreSourceMap: true, sharedTypeFactories: true, unknownTypes: "compileError" };

/** @type {Record<string, any>} */
const HANDLERS = {
  CLAS: transpiler("handlers/handle_abap").HandleABAP,
  INTF: transpiler("handlers/handle_abap").HandleABAP,
  PROG: transpiler("handlers/handle_abap").HandleABAP,
  FUGR: transpiler("handlers/handle_fugr").HandleFUGR,
  TABL: transpiler("handlers/handle_table").HandleTable,
  DTEL: transpiler("handlers/handle_data_element").HandleDataElement,
  TTYP: transpiler("handlers/handle_table_type").HandleTableType,
  MSAG: transpiler("handlers/handle_msag").HandleMSAG,
};

export class Compiler {
  #registry = new core.Registry(new core.Config(JSON.stringify(CONFIG)));
  #kernel = kernelFiles();
  /** @type {Map<string, string>} */
  #files = new Map();
  /** @type {Map<any, Unit>} */
  #units = new Map();

  constructor() {
    replaceCalls();
    splitReports();
    instrument((file) => this.#kernel.get(file)?.includes("@KERNEL") ?? false);
  }

  /** @param {Record<string, string>} sources Replace those of the last request. */
  update(sources) {
    const wanted = new Map([
      ...this.#kernel,
      ...Object.entries({ ...sources, ...functionGroups(sources), ...includeMarks(sources) }),
    ]);
    // A user's object wins over a kernel object of the same name, and must not inherit the kernel's trust.
    for (const name of Object.keys(sources)) this.#kernel.delete(name);
    const changed = new Set();
    for (const name of new Set([...this.#files.keys(), ...wanted.keys()])) {
      const [before, after] = [this.#files.get(name), wanted.get(name)];
      if (before === after) continue;
      const file = new core.MemoryFile(name, after ?? "");
      if (before === undefined) this.#registry.addFile(file);
      else if (after === undefined) this.#registry.removeFile(file);
      else this.#registry.updateFile(file);
      changed.add(file.getObjectName().toUpperCase());
    }
    this.#files = wanted;
    this.#forget(changed);
    this.#registry.parse();
  }

  /** @param {string[]} names */
  findings(names) {
    const objects = this.#objects().filter((object) => names.includes(object.getName()));
    return objects.flatMap((object) => this.#unit(object).findings);
  }

  /** @param {string} name */
  atc(name) {
    const objects = this.#objects().filter((object) => object.getName() === name);
    return objects.flatMap((object) => atc(object, this.#registry));
  }

  /**
   * The files of other objects that name this one, outside comments and literals.
   * @param {string} name
   */
  usages(name) {
    const pattern = new RegExp(`^${name.replace(/\W/g, "\\$&")}(~|$)`, "i");
    const others = this.#objects().filter((object) => object.getName() !== name);
    return others.flatMap((object) => {
      if (object instanceof core.ABAPObject) {
        const uses = (/** @type {any} */ file) =>
          file.getTokens().some((/** @type {any} */ token, /** @type {number} */ at, /** @type {any[]} */ all) => {
            const isCalled = all[at - 1]?.getStr().toUpperCase() === "FUNCTION";
            return isCalled ? token.getStr().toUpperCase() === `'${name}'` : pattern.test(token.getStr());
          });
        return object
          .getABAPFiles()
          .filter(uses)
          .map((/** @type {any} */ file) => file.getFilename());
      }
      const view = object.getParsedData?.();
      const sources = [...(view?.sources ?? []), ...(view?.associations ?? []), ...(view?.relations ?? [])];
      return sources.some((source) => pattern.test(source.name)) ? [object.findSourceFile().getFilename()] : [];
    });
  }

  /** @returns {Program} */
  program() {
    const units = this.#objects().map((object) => this.#unit(object));
    const { SQLiteDatabaseSchema } = transpiler("db/schema_generation/sqlite_database_schema");
    const { CDSDatabaseView } = transpiler("db/cds_database_view");
    const sound = this.#objects().filter((object) => this.#unit(object).findings.length === 0);
    const schema = sound.map((object) => {
      if (object.getType() === "DDLS") return new CDSDatabaseView(this.#registry).build(object);
      const stored = object.getType() === "TABL" && object.getTableCategory() === "TRANSP";
      return stored ? new SQLiteDatabaseSchema(this.#registry).buildTABL(object) : undefined;
    });
    return { units, schema: schema.filter(Boolean) };
  }

  /** @returns {any[]} */
  #objects() {
    return [...this.#registry.getObjects()];
  }

  /**
   * Drops what was compiled from the named objects and from all that mention them, directly or not.
   * @param {Set<string>} names Grows while it is read.
   */
  #forget(names) {
    for (const name of names) {
      for (const object of this.#units.keys()) {
        const mentions = (/** @type {any} */ file) => file.getRaw().toUpperCase().includes(name);
        if (object.getName() !== name && !object.getFiles().some(mentions)) continue;
        this.#units.delete(object);
        names.add(object.getName());
      }
    }
    // An object may have been analysed on behalf of another without ever being compiled itself.
    if (names.size > 0) for (const object of this.#objects()) if (!this.#units.has(object)) object.setDirty();
  }

  /** @param {any} object */
  #unit(object) {
    const unit = this.#units.get(object) ?? compile(object, this.#registry);
    this.#units.set(object, unit);
    return unit;
  }
}

/**
 * @param {any} object
 * @param {any} registry
 * @returns {Unit}
 */
function compile(object, registry) {
  const type = object.getType();
  /** @type {Unit} */
  const unit = {
    name: object.getName(),
    type,
    findings: [object, ...includesOf(object, registry)].flatMap((part) => check(part, registry)),
    modules: [],
    tests: [],
    valueHelps: [],
  };
  if (unit.findings.length > 0) return unit;
  try {
    transpiler("unique_identifier").UniqueIdentifier.reset();
    unit.modules = HANDLERS[type] ? new HANDLERS[type](OPTIONS).runObject(object, registry).map(toModule) : [];
  } catch (/** @type {any} */ error) {
    const { file = object.getFiles()[0].getFilename(), line = 1 } = error;
    unit.findings.push({ file, line, column: 0, message: `The lab cannot compile this: ${error.message ?? error}` });
  }
  for (const module of isReport(object) ? unit.modules : []) {
    Object.assign(module, {
      code: `const $report = { blocks: [], fields: {} };\n${module.code}`,
      exports: ["$report"],
    });
  }
  if (["CLAS", "FUGR"].includes(type) || isReport(object))
    unit.tests = testClasses([object, ...includesOf(object, registry)]);
  if (type === "DDLS") unit.valueHelps = valueHelps(object);
  if (type === "TABL") {
    const first = /<FIELDNAME>(\w+)<(?:(?!<FIELDNAME>).)*?<(?:DATATYPE>CLNT|ROLLNAME>MANDT)</s.exec(object.getXML());
    unit.clientColumn = first?.[1].toLowerCase();
  }
  return unit;
}

/**
 * The files that tell abaplint which programs are includes.
 * @param {Record<string, string>} sources
 */
function includeMarks(sources) {
  const includes = Object.keys(sources).filter((file) => file.endsWith(".prog.include.abap"));
  const mark = "<abapGit><asx:abap><asx:values><PROGDIR><SUBC>I</SUBC></PROGDIR></asx:values></asx:abap></abapGit>";
  return Object.fromEntries(includes.map((file) => [file.replace("include.abap", "xml"), mark]));
}

/**
 * @param {any} object
 * @param {any} registry
 * @returns {any[]}
 */
function includesOf(object, registry) {
  if (!isReport(object)) return [];
  const files = transpiler("program_includes").findProgramIncludes(object.getMainABAPFile(), registry);
  return files.map((/** @type {any} */ file) => registry.findObjectForFile(file));
}

/**
 * @param {any} output
 * @returns {Module}
 */
function toModule(output) {
  /** @param {string} file */
  const stem = (file) => file.replace(/\.(abap|mjs)$/, "").replaceAll("%23", "#");
  return {
    name: stem(output.filename),
    code: output.chunk.getCode(),
    needs: output.requires.map((/** @type {any} */ required) => stem(required.filename)),
    exports: output.exports.map(transpiler("traversal").Traversal.escapeNamespace),
  };
}

/**
 * @param {any[]} objects
 * @returns {TestClass[]}
 */
function testClasses(objects) {
  const classes = objects
    .flatMap((object) => object.getABAPFiles())
    .flatMap((file) => file.getInfo().listClassDefinitions());
  /** @type {(definition: any) => string[]} */
  const methods = (definition) => {
    const parent = classes.find((other) => other.name.toUpperCase() === definition.superClassName?.toUpperCase());
    /** @type {any[]} */
    const own = definition.methods;
    return [...(parent ? methods(parent) : []), ...own.filter((m) => m.isForTesting).map((m) => m.name.toUpperCase())];
  };
  return classes
    .filter((definition) => definition.isForTesting && definition.isLocal && !definition.isAbstract)
    .map((definition) => ({
      name: definition.name.toUpperCase(),
      risk: definition.riskLevel?.toLowerCase() ?? "critical",
      duration: definition.duration?.toLowerCase() ?? "short",
      methods: methods(definition).sort(),
    }))
    .filter((test) => test.methods.length > 0)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
