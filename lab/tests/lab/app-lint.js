// Prints the object types and the findings that abaplint sees in the practice app.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { Config, MemoryFile, Registry } = createRequire(new URL("../../worker/", import.meta.url))("@abaplint/core");

const rules = ["cds_parser_error", "check_ddic", "check_syntax", "global_class", "implement_methods", "parser_error",
  "structure", "unknown_types", "xml_consistency"];
const registry = new Registry(new Config(JSON.stringify({
  global: { files: "/src/**/*.*" },
  syntax: { version: "v758", errorNamespace: "^Z" },
  rules: Object.fromEntries(rules.map((rule) => [rule, true])),
})));
const folder = new URL("../../app/src/", import.meta.url);
for (const name of readdirSync(folder, { recursive: true }).filter((name) => name.includes("."))) {
  registry.addFile(new MemoryFile(`/src/${name}`, readFileSync(new URL(name, folder), "utf8")));
}
// abaplint has to know what SAP's own interfaces and base classes are called.
const base = (name) => `CLASS ${name} DEFINITION PUBLIC. ENDCLASS. CLASS ${name} IMPLEMENTATION. ENDCLASS.`;
registry.addDependencies([
  new MemoryFile("if_oo_adt_classrun.intf.abap",
    "INTERFACE if_oo_adt_classrun PUBLIC. METHODS main IMPORTING out TYPE REF TO if_oo_adt_classrun_out. ENDINTERFACE."),
  ...["cx_no_check", "cl_abap_behavior_handler"].map((name) => new MemoryFile(`${name}.clas.abap`, base(name))),
]);
const findings = registry.parse().findIssues().map((issue) => `${issue.getFilename()}: ${issue.getMessage()}`);
const types = [...new Set([...registry.getObjects()].map((object) => object.getType()))].sort();
console.log(JSON.stringify({ types, findings }));
