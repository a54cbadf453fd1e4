// All objects that the lab has, and which of them each one needs in order to be compiled.
// It goes by the words in the sources and parses nothing, so it may name too many objects but never too few.

import { createHash } from "node:crypto";
import { functionGroup } from "./function-group.js";
import { abapGit, kernelFiles } from "./kernel.js";

/** @import { Origin, Source } from "../protocol.js" */

const IMPLEMENTATION = /^([ \t]*CLASS\s+[\w/]+\s+IMPLEMENTATION)\b[^]*/im;
const INTERFACE_METHOD = /(?:^|\.)[ \t]*METHOD\s+([\w/]+~[\w/]+)/gim;
/** Those of SAP's objects that 7.50 does not have yet. */
const AFTER_750 = String.raw`(CL|IF|CX)_(OSQL_|CDS_TEST_|FUNCTION_TEST|FTD_|LAB_FTD_)|(IF_ABAP_UNIT_CONSTANT|ABAP_BOOLEAN)$`;
/** @type {Record<string, RegExp>} */
const ABSENT = { 740: new RegExp(`^(${AFTER_750}|IF_T100_DYN_MSG$)`), 750: new RegExp(`^(${AFTER_750})`) };
const TESTS = ".clas.testclasses.abap";
const OTHER_NAMES = /(?:<FUNCNAME>|sqlViewName\s*:\s*')([\w/]+)/gi;
const COMMENT_OR_LITERAL = /^\*.*|".*|\/\/.*|'[^'\n]*'|`[^`\n]*`|[|}](?:\\.|[^|\\{\n])*[|{]/gm;

export class Catalog {
  /** The texts of each origin by abapGit file name, weakest first. @type {Record<Origin, Map<string, string>>} */
  #files = { library: new Map(), kernel: kernelFiles(), customer: new Map() };
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** A function group also answers to the names of its modules. @type {Map<string, Entry[]>} */
  #named = new Map();
  /** SAP's objects that this release does not have yet. */
  #absent;
  /** The words of sources that came from a real system. @type {Set<string>} */
  #presumed = new Set();
  /** @type {WeakMap<Texts, string>} */
  #hashes = new WeakMap();

  /** @param {string} release */
  constructor(release) {
    this.#absent = ABSENT[release] ?? /^$/;
  }

  /**
   * Comes before any other call.
   * @param {Record<string, string>} library
   * @param {Record<string, string>} imported Sources whose use of SAP's objects is taken on trust.
   */
  start(library, imported) {
    this.#files.library = new Map(Object.entries(library));
    this.#presumed = new Set(Object.values(imported).flatMap(wordsOf));
  }

  /**
   * Whether the real system is taken to have this object of SAP's, even if the lab has not.
   * @param {string} name
   */
  isPresumed(name) {
    const [word = ""] = wordsOf(name);
    return !/^[YZ]|^L(CL|IF|CX|TC)_/.test(word) && !this.#absent.test(word) && this.#presumed.has(word);
  }

  /**
   * @param {Record<string, string | null>} changes To the customer's files. Null removes one.
   */
  update(changes) {
    if (this.#entries.size > 0 && Object.keys(changes).length === 0) return;
    for (const [file, text] of Object.entries(changes)) {
      if (text === null) this.#files.customer.delete(file);
      else this.#files.customer.set(file, text);
    }
    const changed = new Set(Object.keys(changes).map(idOf));
    const before = this.#entries;
    this.#entries = new Map();
    for (const [origin, files] of /** @type {[Origin, Map<string, string>][]} */ (Object.entries(this.#files))) {
      /** @type {Map<string, Record<string, string>>} */
      const objects = new Map();
      for (const [file, text] of files) objects.set(idOf(file), { ...objects.get(idOf(file)), [file]: text });
      for (const [id, texts] of objects) {
        if (origin !== "customer" && this.#absent.test(id.split(" ")[1])) continue;
        const known = before.get(id);
        this.#entries.set(id, known?.origin === origin && !changed.has(id) ? known : new Entry(id, origin, texts));
      }
    }
    this.#named = new Map();
    for (const entry of this.#entries.values()) {
      for (const name of entry.names) this.#named.set(name, [...(this.#named.get(name) ?? []), entry]);
    }
  }

  get entries() {
    return [...this.#entries.values()];
  }

  /** @param {string} id */
  has(id) {
    return this.#entries.has(id);
  }

  /**
   * The customer's objects come first.
   * @param {string} name
   */
  named(name) {
    return (this.#named.get(name) ?? []).toSorted((a, b) => Number(b.isCustomers) - Number(a.isCustomers));
  }

  /**
   * All that the compiler may see of the system: the object, then the outlines of what it needs, directly or not.
   * @param {Entry} entry
   * @param {boolean} withTests
   * @returns {Source[]}
   */
  sourcesOf(entry, withTests) {
    const own = withTests ? entry.whole : entry.withoutTests;
    const needed = new Set([entry, ...this.#needs(own)]);
    for (const other of needed) for (const further of this.#needs(other.outline)) needed.add(further);
    return [...needed].map((other) => {
      const needs = this.#needs(other.outline).map(({ id }) => id);
      const texts = other === entry ? own : other.outline;
      const [files, hash] = [texts.files, other.isCustomers ? this.#hashWithTrust(texts) : texts.hash];
      return { id: other.id, origin: other.origin, files, hash, needs, outline: `${other.outline.hash} ${needs}` };
    });
  }

  /**
   * The files of the customer's other objects that name this one, outside comments and literals.
   * @param {string} name
   */
  usages(name) {
    const word = name.replace(/\W/g, "\\$&");
    const [called, used] = [
      new RegExp(`\\bFUNCTION\\s+'${word}'`, "gi"),
      new RegExp(`(?<![\\w/])${word}(?![\\w/])`, "i"),
    ];
    const uses = (/** @type {string} */ text) => used.test(text.replace(called, name).replace(COMMENT_OR_LITERAL, " "));
    const users = this.entries.filter((entry) => entry.isCustomers && entry.name !== name);
    const files = users.flatMap((entry) => Object.entries(entry.whole.files));
    return files.filter(([file, text]) => !file.endsWith(".xml") && uses(text)).map(([file]) => file);
  }

  /** @param {Texts} texts They compile differently where other names are presumed. */
  #hashWithTrust(texts) {
    const hash =
      this.#hashes.get(texts) ??
      hashOf([texts.hash, [...texts.words].filter((word) => this.#presumed.has(word)).join()]);
    this.#hashes.set(texts, hash);
    return hash;
  }

  /** @param {Texts} texts */
  #needs(texts) {
    /** @type {Entry[]} */
    const found = [];
    for (const word of texts.words) found.push(...(this.#named.get(word) ?? []));
    // The names in a type pool begin with its own.
    for (const prefix of texts.prefixes) found.push(...(this.#named.get(prefix) ?? []).filter(isTypePool));
    return found;
  }
}

/** One repository object, in the form that abaplint reads. */
export class Entry {
  /**
   * @param {string} id
   * @param {Origin} origin
   * @param {Record<string, string>} held The files as the server holds them.
   */
  constructor(id, origin, held) {
    this.type = id.split(" ")[0];
    this.name = id.split(" ")[1];
    this.id = id;
    this.origin = origin;
    this.isCustomers = origin === "customer";
    const files = forAbaplint(held);
    const part = (/** @type {(file: string) => boolean} */ wanted) =>
      Object.fromEntries(Object.entries(files).filter(([file]) => wanted(file)));
    this.whole = new Texts(files);
    const hasTests = Object.keys(files).some((file) => file.endsWith(TESTS));
    this.withoutTests = hasTests ? new Texts(part((file) => !file.endsWith(TESTS))) : this.whole;
    /** What other objects can see of it. */
    this.outline = this.whole;
    if (this.type === "FUGR") this.outline = new Texts(part((file) => file.endsWith(".xml")));
    if (this.type === "CLAS") {
      const main = Object.entries(part((file) => file.endsWith(".clas.abap")));
      this.outline = new Texts(Object.fromEntries(main.map(([file, text]) => [file, definitionOf(text)])));
    }
    const declared = ["FUGR", "DDLS"].includes(this.type) ? Object.values(this.outline.files).join("\n") : "";
    this.names = new Set([this.name, ...[...declared.matchAll(OTHER_NAMES)].map(([, name]) => name.toUpperCase())]);
  }
}

/** Some files, and what is worked out from them when it is first needed. */
class Texts {
  /** @type {string | undefined} */
  #hash;
  /** @type {Set<string> | undefined} */
  #words;
  /** @type {Set<string> | undefined} */
  #prefixes;

  /** @param {Record<string, string>} files */
  constructor(files) {
    this.files = files;
  }

  get hash() {
    return (this.#hash ??= hashOf(Object.entries(this.files).sort().flat()));
  }

  get words() {
    return (this.#words ??= new Set(Object.values(this.files).flatMap(wordsOf).sort()));
  }

  get prefixes() {
    return (this.#prefixes ??= new Set([...this.words].map((word) => word.split("_")[0])));
  }
}

/** @param {string} text */
function wordsOf(text) {
  return [...new Set(text.toUpperCase().match(/(?:\/\w+\/)?\w+/g))];
}

/** @param {string[]} texts */
export function hashOf(texts) {
  return texts.reduce((hash, text) => hash.update(`${text}\0`), createHash("sha256")).digest("hex");
}

/**
 * The type and the name of a file's object, such as `CLAS /NS/CL_A`.
 * @param {string} file
 */
function idOf(file) {
  const [name, type] = file.toUpperCase().split(".");
  return `${type} ${name.replaceAll("#", "/")}`;
}

/** @param {string} text Of a class, whose methods lose their bodies. */
function definitionOf(text) {
  return text.replace(IMPLEMENTATION, (rest, head) => {
    const methods = [...rest.matchAll(INTERFACE_METHOD)].map(([, name]) => `METHOD ${name}. ENDMETHOD.\n`);
    return `${head}.\n${methods.join("")}ENDCLASS.\n`;
  });
}

/** @param {Entry} entry */
function isTypePool(entry) {
  return entry.type === "TYPE";
}

/**
 * Puts into an object's XML file what abaplint expects there: the text pool, signatures, and that it is an include.
 * @param {Record<string, string>} held
 */
function forAbaplint(held) {
  /** @type {Record<string, string>} */
  const files = {};
  let values = "";
  for (const [file, text] of Object.entries(held)) {
    if (file.endsWith(".texts")) values += text;
    else files[file] = text;
    if (file.endsWith(".prog.include.abap")) values += "<PROGDIR><SUBC>I</SUBC></PROGDIR>";
  }
  const [name, type] = Object.keys(held)[0].split(".");
  if (type === "fugr") {
    const group = functionGroup(name, files);
    Object.assign(files, group.modules);
    values += group.values;
  }
  return values ? { ...files, [`${name}.${type}.xml`]: abapGit(values) } : files;
}
