// Stands in for a variable whose type is one of SAP's that the lab does not have. It can be declared, cleared and
// copied along with a structure. Any real use stops the program, and names the type.

import { notSupported } from "./errors.js";

const USES = "get array getArrayLength getOffset getPointer dereference follow getRowType getOptions append assign";

export class Lacking {
  /** @param {string} type */
  constructor(type) {
    this.type = type;
  }

  /** @param {any} value */
  set(value) {
    return value instanceof Lacking ? this : this.refuse();
  }

  clone() {
    return this;
  }

  clear() {}

  getQualifiedName() {
    return this.type;
  }

  /** @returns {never} */
  refuse() {
    throw notSupported(`The lab does not have SAP's ${this.type.toUpperCase()}.`);
  }
}

for (const use of USES.split(" ")) Object.assign(Lacking.prototype, { [use]: Lacking.prototype.refuse });
