// abaplint's parser, and the parts of its transpiler that the lab drives one object at a time.
// Most of these are not exported by the package, which is why its version is pinned exactly.

import { require } from "./bundle.js";

/** @param {string} path */
export const transpiler = (path) => require(`@abaplint/transpiler/build/src/${path}.js`);

/** @param {string} path */
export const syntax = (path) => require(`@abaplint/core/build/src/abap/5_syntax/${path}.js`);

export const core = require("@abaplint/core");

// abaplint's grammar lacks THROW SHORTDUMP. The word goes where RESUMABLE may stand.
const COMBINATORS = "@abaplint/core/build/src/abap/2_statements/combi.js";
const { altPrio, optPrio } = require(COMBINATORS);
const { getRunnable } = core.Expressions.Throw.prototype;
core.Expressions.Throw.prototype.getRunnable = function () {
  const sequence = getRunnable.call(this);
  sequence.list[1] = optPrio(altPrio("RESUMABLE", "SHORTDUMP"));
  return sequence;
};

/** @param {() => boolean} applies A library may reach into its own classes, as SAP's kernel does. */
export function ignoreVisibility(applies) {
  const { prototype } = syntax("_object_oriented").ObjectOriented;
  const { memberNotVisible } = prototype;
  prototype.memberNotVisible = function (/** @type {any[]} */ ...args) {
    return applies() ? undefined : memberNotVisible.apply(this, args);
  };
}

/**
 * Passes the code that a method of the transpiler returns through `edit`.
 * @param {any} owner
 * @param {string} method
 * @param {(code: string, node: any, traversal: any) => string} edit
 */
export function around(owner, method, edit) {
  const { Chunk } = transpiler("chunk");
  const original = owner.prototype[method];
  owner.prototype[method] = function (/** @type {any[]} */ ...args) {
    const chunk = original.apply(this, args);
    const code = chunk?.getCode();
    const edited = chunk && edit(code, args[0], args[1] ?? this);
    return edited === code ? chunk : new Chunk(edited);
  };
}

/** @param {string} reason Why the code that is returned stops the program with LAB_NOT_SUPPORTED. */
export function refusal(reason) {
  return `throw new Error(${JSON.stringify(reason)});\n`;
}
