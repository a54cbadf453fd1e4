// Gives each object in its compiled form. That depends on nothing but the sources that the catalog names for it, so it
// is kept on disk under their hash, for every lab of this user. The compiler is not even loaded until one is missing.

import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "./catalog/catalog.js";

/** @import { Catalog, Entry } from "./catalog/catalog.js" */
/** @import { Compiler } from "./compile/compiler.js" */
/** @import { Question, Unit } from "./protocol.js" */

const MAX_STORED_BYTES = 300e6;
const STORES_PER_PRUNING = 200;
const LARGE_CHECKOUT = 100;
const MAX_REMEMBERED = 2000;

export class Units {
  #catalog;
  #folder;
  #release;
  #version = compilerVersion();
  /** @type {Compiler | undefined} */
  #compiler;
  /** @type {Map<string, Unit>} */
  #remembered = new Map();

  /**
   * @param {Catalog} catalog
   * @param {string} folder
   * @param {string} release Whose syntax the customer's objects must keep to.
   */
  constructor(catalog, folder, release) {
    this.#catalog = catalog;
    this.#folder = folder;
    this.#release = release;
  }

  /** @param {string[]} names */
  async findings(names) {
    const findings = [];
    for (const entry of this.#objects(names)) findings.push(...(await this.#unit(entry, true)).findings);
    if (names.length >= LARGE_CHECKOUT && !this.#compiler) await this.#warmUp(this.#objects(names));
    return findings;
  }

  /** @param {string} name */
  async atc(name) {
    const compiler = await this.#loadCompiler();
    return this.#objects([name]).flatMap((entry) => compiler.atc(this.#catalog.sourcesOf(entry, true)));
  }

  /**
   * Answers a running program.
   * @param {Question} question
   */
  async answer(question) {
    if (question.kind === "schema") {
      const isStored = (/** @type {Entry} */ { type, whole }) =>
        type === "DDLS" || (type === "TABL" && Object.values(whole.files)[0].includes(">TRANSP<"));
      const statements = [];
      for (const entry of this.#catalog.entries.filter(isStored))
        statements.push((await this.#unit(entry, true)).schema);
      return statements.filter(Boolean);
    }
    const entry = this.#catalog.named(question.name).find(({ type }) => question.types.includes(type));
    if (!entry) return undefined;
    // A faulty test include does not stop its class, and a long one is not worth compiling for a mere user.
    const withTests = question.tested ? undefined : this.#stored(this.#keyed(entry, true).key);
    return withTests?.findings.length === 0 ? withTests : this.#unit(entry, question.tested);
  }

  /**
   * A large checkout that came wholly from the cache would leave all parsing to its first activation.
   * @param {Entry[]} entries
   */
  async #warmUp(entries) {
    const [wordiest] = entries.toSorted((a, b) => b.whole.words.size - a.whole.words.size);
    (await this.#loadCompiler()).compile(this.#catalog.sourcesOf(wordiest, true));
  }

  /** @param {string[]} names */
  #objects(names) {
    return this.#catalog.entries.filter((entry) => names.includes(entry.name));
  }

  /**
   * @param {Entry} entry
   * @param {boolean} withTests
   */
  async #unit(entry, withTests) {
    const { key, sources } = this.#keyed(entry, withTests);
    return this.#stored(key) ?? this.#store(key, (await this.#loadCompiler()).compile(sources));
  }

  /**
   * @param {Entry} entry
   * @param {boolean} withTests
   */
  #keyed(entry, withTests) {
    const sources = this.#catalog.sourcesOf(entry, withTests);
    const release = entry.isCustomers ? this.#release : "";
    return { sources, key: hashOf([this.#version, release, ...sources.flatMap(({ origin, hash }) => [origin, hash])]) };
  }

  /** @param {string} key */
  #stored(key) {
    try {
      return (
        this.#remembered.get(key) ?? this.#remember(key, JSON.parse(readFileSync(join(this.#folder, key), "utf8")))
      );
    } catch {
      // What is missing or damaged is compiled again.
      return undefined;
    }
  }

  /**
   * @param {string} key
   * @param {Unit} unit
   */
  #store(key, unit) {
    try {
      const beside = join(this.#folder, `${key}.${process.pid}`);
      mkdirSync(this.#folder, { recursive: true });
      writeFileSync(beside, JSON.stringify(unit));
      renameSync(beside, join(this.#folder, key));
      if (Math.random() < 1 / STORES_PER_PRUNING) prune(this.#folder);
    } catch {
      // A cache that is full or read-only costs only time.
    }
    return this.#remember(key, unit);
  }

  /**
   * @param {string} key
   * @param {Unit} unit
   */
  #remember(key, unit) {
    if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(key, unit);
    return unit;
  }

  async #loadCompiler() {
    return (this.#compiler ??= new (await import("./compile/compiler.js")).Compiler(this.#catalog, this.#release));
  }
}

function compilerVersion() {
  const folder = new URL("compile/", import.meta.url);
  return hashOf(readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8")));
}

/** @param {string} folder Loses its oldest files, down to the limit. */
function prune(folder) {
  const files = readdirSync(folder).map((name) => ({ path: join(folder, name), stat: statSync(join(folder, name)) }));
  let bytes = 0;
  for (const { path, stat } of files.sort((a, b) => b.stat.mtimeMs - a.stat.mtimeMs)) {
    if ((bytes += stat.size) > MAX_STORED_BYTES) rmSync(path, { force: true });
  }
}
