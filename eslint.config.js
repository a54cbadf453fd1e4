// Lints all JavaScript of the project: the lab's worker and the scripts that tests run.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "state/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" },
  },
];
