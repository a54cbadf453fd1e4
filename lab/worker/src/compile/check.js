// The syntax check of one object: abaplint's rules that stand for errors in SAP, and none about style.

import { core } from "./abaplint.js";

/** @import { Finding } from "../protocol.js" */

export const CONFIG = {
  global: { files: "/**/*.*" },
  syntax: { version: core.Version.v758, errorNamespace: "." },
  rules: {
    parser_error: true,
    structure: true,
    check_syntax: true,
    unknown_types: true,
    implement_methods: true,
    superclass_final: true,
    begin_end_names: true,
    when_others_last: true,
    global_class: true,
    cds_parser_error: true,
    cds_check_syntax: true,
    // The transpiler names its own variables like this.
    forbidden_identifier: { check: ["^unique\\d+$"] },
  },
};

/** @type {Record<string, string>} */
const OLDER_RELEASES = { 740: core.Version.v740sp08, 750: core.Version.v750 };
/** @type {Record<string, string>} */
const TYPES_SINCE = { INT8: "750", UTCLONG: "754" };
const NAME_LENGTH = 30;
const LINE_LENGTH = 255;

/**
 * @param {any} object
 * @param {any} registry
 * @returns {Finding[]}
 */
export function check(object, registry) {
  /** @type {any[]} */
  const issues = registry
    .getConfig()
    .getEnabledRules()
    .flatMap((/** @type {any} */ rule) => rule.initialize(registry).run(object));
  // The lab keeps no attributes of a class that its source could disagree with.
  const faults = issues.filter((issue) => issue.getKey() !== "global_class" || !issue.getMessage().includes("XML"));
  const findings = faults.map((issue) => finding(issue.getFilename(), issue.getStart(), issue.getMessage()));
  if (object.getType() === "DDLS") findings.push(...viewName(object));
  return [...new Map(findings.map((found) => [JSON.stringify(found), found])).values()];
}

/**
 * What a system of this release would refuse although the lab can run it.
 * @param {any[]} objects A program and its includes, or one other object.
 * @param {string} release
 * @returns {Finding[]}
 */
export function checkRelease(objects, release) {
  const code = objects.filter((object) => object instanceof core.ABAPObject);
  const findings = code.flatMap((object) => object.getABAPFiles().flatMap(limits));
  if (!(release in OLDER_RELEASES)) return findings;
  const syntax = { ...CONFIG.syntax, version: OLDER_RELEASES[release] };
  const registry = new core.Registry(
    new core.Config(JSON.stringify({ ...CONFIG, syntax, rules: { parser_error: true } })),
  );
  /** @type {any[]} */
  const issues = registry.addFiles(code.flatMap((object) => object.getFiles())).findIssues();
  const message = `Release ${release[0]}.${release.slice(1)} does not have this form of the statement.`;
  const types = code.flatMap((object) => object.getABAPFiles().flatMap((/** @type {any} */ file) => newTypes(file, release)));
  return [...findings, ...types, ...issues.map((issue) => finding(issue.getFilename(), issue.getStart(), message))];
}

/**
 * The built-in types that the release does not have. To abaplint's parser they are names like any other.
 * @param {any} file
 * @param {string} release
 * @returns {Finding[]}
 */
function newTypes(file, release) {
  const { TypeName, Type } = core.Expressions;
  /** @type {any[]} */
  const typings = file.getStructure()?.findAllExpressionsMulti([TypeName, Type]) ?? [];
  return typings
    .map((typing) => typing.getLastToken())
    .filter((token) => release < (TYPES_SINCE[token.getStr().toUpperCase()] ?? ""))
    .map((token) => finding(file.getFilename(), token.getStart(), `Type "${token.getStr().toUpperCase()}" is unknown.`));
}

/**
 * SAP's limits on names and lines, which abaplint leaves to its style rules.
 * @param {any} file
 * @returns {Finding[]}
 */
function limits(file) {
  const { ClassName, MethodName, DefinitionName, MethodParamName, TargetField } = core.Expressions;
  /** @type {any[]} */
  const names =
    file
      .getStructure()
      ?.findAllExpressionsMulti([ClassName, MethodName, DefinitionName, MethodParamName, TargetField]) ?? [];
  const longNames = names
    .map((name) => name.getFirstToken())
    .filter((token) => token.getStr().split(/[~!]/).at(-1).length > NAME_LENGTH)
    .map((token) => {
      const message = `The name "${token.getStr().toUpperCase()}" is longer than the allowed ${NAME_LENGTH} characters.`;
      return finding(file.getFilename(), token.getStart(), message);
    });
  /** @type {string[]} */
  const rows = file.getRawRows();
  const message = `The line is longer than ${LINE_LENGTH} characters.`;
  const longLines = rows.flatMap((row, index) =>
    row.length > LINE_LENGTH ? [{ file: file.getFilename(), line: index + 1, column: 0, message }] : [],
  );
  return [...longNames, ...longLines];
}

/**
 * @param {any} view
 * @returns {Finding[]}
 */
function viewName(view) {
  const defined = view.getDefinitionName()?.toUpperCase();
  if (defined === undefined || defined === view.getName()) return [];
  const message = `The entity must be named ${view.getName()} like its source, not ${defined}.`;
  return [{ file: view.findSourceFile().getFilename(), line: 1, column: 0, message }];
}

/**
 * @param {string} file
 * @param {any} position
 * @param {string} message
 * @returns {Finding}
 */
function finding(file, position, message) {
  return { file, line: position.getRow(), column: position.getCol() - 1, message };
}
