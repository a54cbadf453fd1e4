// Loads abaplint as one script, together with V8's compiled code from an earlier start. Node would take more than a
// second to find, read and compile its two thousand files.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

const nodeRequire = createRequire(import.meta.url);
const ROOTS = ["@abaplint/core", "@abaplint/transpiler"].map((name) => nodeRequire.resolve(name));
const REQUIRE = /\brequire\(["']([^"']+)["']\)/g;

const key = createHash("sha256").update(`${process.version} ${ROOTS} ${readFileSync(new URL(import.meta.url))}`);
// The worker's first argument is the folder for compiled code.
const path = join(process.argv[2], `abaplint-${key.digest("hex")}`);
const [stored, cachedData] = [read(`${path}.js`), read(`${path}.v8`)];
const source = stored?.toString("latin1") ?? bundle();
const script = new Script(source, { filename: "abaplint", cachedData });
let isKept = stored && cachedData && !script.cachedDataRejected;

/** Each file's code, and the files that its `require` calls mean. @type {Record<string, [Function, Record<string, string>]>} */
const files = script.runInThisContext();
/** @type {Map<string, { exports: any }>} */
const modules = new Map();

/** @param {string} name Of one of the two packages, or of a file in them. */
export function require(name) {
  return load(nodeRequire.resolve(name));
}

/** Comes after the first object, so that the functions which compiled it are kept too. */
export function keepCompiledCode() {
  if (isKept) return;
  isKept = true;
  write(`${path}.js`, source);
  write(`${path}.v8`, script.createCachedData());
}

/**
 * @param {string} file
 * @returns {any}
 */
function load(file) {
  let module = modules.get(file);
  if (!module) {
    modules.set(file, (module = { exports: {} }));
    const [run, needs] = files[file];
    const inner = (/** @type {string} */ name) => (isBuiltin(name) ? nodeRequire(name) : load(needs[name]));
    run.call(module.exports, module, module.exports, inner);
  }
  return module.exports;
}

function bundle() {
  const reached = new Set(ROOTS);
  let entries = "";
  for (const file of reached) {
    const text = readFileSync(file, "utf8");
    const { resolve } = createRequire(file);
    const names = [...text.matchAll(REQUIRE)].map(([, name]) => name).filter((name) => !isBuiltin(name));
    const needs = Object.fromEntries(names.map((name) => [name, resolve(name)]));
    for (const need of Object.values(needs)) reached.add(need);
    const code = file.endsWith(".json") ? `module.exports = ${text}` : text;
    entries += `${JSON.stringify(file)}: [function (module, exports, require) {${code}\n}, ${JSON.stringify(needs)}],\n`;
  }
  // V8 keeps a script of plain ASCII in half the memory.
  const escaped = (/** @type {string} */ letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `({${entries}})`.replace(/[\u0080-\uffff]/g, escaped);
}

/** @param {string} file */
function read(file) {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} file
 * @param {string | Buffer} content
 */
function write(file, content) {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.${process.pid}`, content);
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A cache that is full or read-only costs only time.
  }
}
