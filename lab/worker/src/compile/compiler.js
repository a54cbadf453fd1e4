// Checks and compiles one object at a time.

import { ignoreVisibility, transpiler } from "./abaplint.js";
import { atc } from "./atc.js";
import { keepCompiledCode } from "./bundle.js";
import { replaceCalls } from "./calls.js";
import { check, checkRelease } from "./check.js";
import { withExits, written } from "./exits.js";
import { correctExpressions } from "./expressions.js";
import { instrument } from "./instrument.js";
import { Registry } from "./registry.js";
import { isReport, splitReports } from "./report.js";
import { addStatements } from "./statements.js";
import { valueHelps } from "./value-helps.js";

/** @import { Finding, Module, Source, TestClass, Unit } from "../protocol.js" */
/** @import { Catalog } from "../catalog/catalog.js" */
/** @import { Subject } from "./instrument.js" */

const CLASS_CONSTRUCTOR = /^\s*await [^\n(]+\.class_constructor\(\);$/gm;
const UNKNOWN_TYPE = /\(\(\) => \{ throw new Error\("Void type: ([^"]*)"\) \}\)\(\)/g;
const CONSTRUCTOR = /^\s*async constructor_\(INPUT\) \{$/gm;
const OPTIONS = { ignoreSourceMap: true, sharedTypeFactories: true, unknownTypes: "runtimeError" };

/** @type {Record<string, any>} */
const HANDLERS = {
  CLAS: transpiler("handlers/handle_abap").HandleABAP,
  INTF: transpiler("handlers/handle_abap").HandleABAP,
  PROG: transpiler("handlers/handle_abap").HandleABAP,
  FUGR: transpiler("handlers/handle_fugr").HandleFUGR,
  TABL: transpiler("handlers/handle_table").HandleTable,
  DTEL: transpiler("handlers/handle_data_element").HandleDataElement,
  TTYP: transpiler("handlers/handle_table_type").HandleTableType,
  TYPE: transpiler("handlers/handle_type_pool").HandleTypePool,
  MSAG: transpiler("handlers/handle_msag").HandleMSAG,
};

export class Compiler {
  #registry;
  #release;
  /** @type {Subject} */
  #subject = { origin: "customer", faults: [], passages: {} };

  /**
   * @param {Catalog} catalog
   * @param {string} release
   */
  constructor(catalog, release) {
    this.#registry = new Registry(catalog);
    this.#release = release;
    replaceCalls();
    splitReports();
    addStatements();
    correctExpressions();
    instrument(() => this.#subject);
    ignoreVisibility(() => this.#subject.origin === "library");
  }

  /** @param {Source[]} held */
  compile(held) {
    const { sources, passages } = withExits(held);
    this.#subject = { origin: sources[0].origin, faults: [], passages };
    const unit = this.#registry.with(sources, (object, registry) =>
      compile(object, registry, this.#subject, this.#release),
    );
    for (const finding of unit.findings) {
      const { file, line } = written(passages[finding.file], finding.line) ?? finding;
      Object.assign(finding, { file, line });
    }
    if (unit.type === "CLAS") keepCompiledCode();
    return unit;
  }

  /** @param {Source[]} sources */
  atc(sources) {
    return this.#registry.with(sources, atc);
  }
}

/**
 * @param {any} object
 * @param {any} registry
 * @param {Subject} subject
 * @param {string} release
 * @returns {Unit}
 */
function compile(object, registry, subject, release) {
  const parts = [object, ...includesOf(object, registry)];
  const type = object.getType();
  /** @type {Unit} */
  const unit = {
    name: object.getName(),
    type,
    findings: parts.flatMap((part) => check(part, registry)),
    modules: [],
    tests: [],
    valueHelps: [],
  };
  const isLibrarys = (/** @type {Finding} */ { file, line }) =>
    (written(subject.passages[file], line) ?? subject).origin === "library";
  subject.faults = unit.findings.filter(isLibrarys);
  unit.findings = unit.findings.filter((finding) => !isLibrarys(finding));
  if (subject.origin === "customer" && unit.findings.length === 0) unit.findings = checkRelease(parts, release);
  if (unit.findings.length > 0) return unit;
  try {
    transpiler("unique_identifier").UniqueIdentifier.reset();
    transpiler("unique_identifier").UniqueIdentifier.resetIndexBackup();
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
  if (["CLAS", "FUGR"].includes(type) || isReport(object)) unit.tests = testClasses(parts);
  if (type === "DDLS") unit.valueHelps = valueHelps(object);
  if (type === "DDLS") unit.schema = new (transpiler("db/cds_database_view").CDSDatabaseView)(registry).build(object);
  if (type === "TABL" && object.getTableCategory() === "TRANSP") {
    const { SQLiteDatabaseSchema } = transpiler("db/schema_generation/sqlite_database_schema");
    unit.schema = new SQLiteDatabaseSchema(registry).buildTABL(object);
    const first = /<FIELDNAME>(\w+)<(?:(?!<FIELDNAME>).)*?<(?:DATATYPE>CLNT|ROLLNAME>MANDT)</s.exec(object.getXML());
    unit.clientColumn = first?.[1].toLowerCase();
  }
  return unit;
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
    // A class constructor runs when its class is first used, as in SAP, and not when it is loaded.
    code: output.chunk
      .getCode()
      .replace(CLASS_CONSTRUCTOR, "")
      .replace(UNKNOWN_TYPE, 'new lab.Lacking("$1")')
      .replace(CONSTRUCTOR, "$& if (lab.isUnprepared(this.constructor)) await lab.prepare(this.constructor);"),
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
