// abaplint's parser, and the parts of its transpiler that the lab drives one object at a time.
// Most of these are not exported by the package, which is why its version is pinned exactly.

import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/** @param {string} path */
export const transpiler = (path) => require(`@abaplint/transpiler/build/src/${path}.js`);

export const core = require("@abaplint/core");
