// Keeps abaplint's registry filled with the outlines that the last objects needed, so that the next one finds most
// of its own already parsed.

import { core } from "./abaplint.js";
import { CONFIG } from "./check.js";

/** @import { Catalog } from "../catalog/catalog.js" */
/** @import { Source } from "../protocol.js" */

export class Registry {
  #registry = new core.Registry(new core.Config(JSON.stringify(CONFIG)));
  /** Each object as it was when the others were analysed. @type {Map<string, Source>} */
  #known = new Map();
  #catalog;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    this.#registry.inErrorNamespace = (/** @type {string} */ name) => !catalog.isPresumed(name);
  }

  /**
   * @template T
   * @param {Source[]} sources
   * @param {(object: any, registry: any) => T} work Gets the first of the sources, parsed.
   */
  with(sources, work) {
    const differs = (/** @type {Source} */ { id, outline }) => this.#known.get(id)?.outline !== outline;
    const gone = [...this.#known.keys()].filter((id) => !this.#catalog.has(id));
    this.#forget(new Set([...sources.filter(differs).map(({ id }) => id), ...gone]));
    this.#remove(sources[0].id);
    for (const source of sources.filter(({ id }) => !this.#object(id))) {
      this.#known.set(source.id, source);
      this.#registry.addFiles(Object.entries(source.files).map(([name, text]) => new core.MemoryFile(name, text)));
    }
    try {
      this.#registry.parse();
      return work(this.#object(sources[0].id), this.#registry);
    } finally {
      // An include is parsed with the macros of its main program, so it cannot serve another.
      for (const { id } of sources.filter(({ id }, index) => index === 0 || id.startsWith("PROG "))) this.#remove(id);
    }
  }

  /**
   * Drops these objects, and all whose types may have come from them.
   * @param {Set<string>} ids Grows while it is read.
   */
  #forget(ids) {
    for (const id of ids) {
      this.#known.delete(id);
      this.#remove(id);
      for (const other of this.#known.values()) if (other.needs.includes(id)) ids.add(other.id);
    }
  }

  /** @param {string} id */
  #remove(id) {
    for (const file of [...(this.#object(id)?.getFiles() ?? [])]) this.#registry.removeFile(file);
  }

  /** @param {string} id */
  #object(id) {
    return this.#registry.getObject(...id.split(" "));
  }
}
