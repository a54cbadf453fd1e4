// Compiles a report into declarations and a list of event blocks, so that loading it does not run it.
// The generated code describes the report in `$report`, and `run/calls.js` runs its events in SAP's order.

import { core, transpiler } from "./abaplint.js";
import { before, close, open } from "./instrument.js";
import { local } from "./procedure.js";

const { Expressions, Statements, Structures } = core;
const { Traversal } = transpiler("traversal");
const { Chunk } = transpiler("chunk");

const EVENT =
  /^(LOAD-OF-PROGRAM|INITIALIZATION|(START|END)-OF-SELECTION|(TOP|END)-OF-PAGE|AT (SELECTION-SCREEN|LINE-SELECTION|USER-COMMAND|PF))/;

/** The event that a program's text has reached, which goes on in its includes. @type {WeakMap<object, string>} */
const reached = new WeakMap();

export function splitReports() {
  transpiler("handlers/handle_abap").HandleABAP.wrapsMain = isReport;
  // This would sort each include by itself, and drop the forms that follow AT SELECTION-SCREEN.
  transpiler("rearranger").Rearranger.prototype.rearrangeListEvents = (/** @type {any} */ node) => node;
  const original = Traversal.prototype.traverseProgramLevel;
  Traversal.prototype.traverseProgramLevel = function (/** @type {any} */ node) {
    /** @type {Split} */
    const split = (child) => {
      const executed = new Chunk();
      const declared = original.call(this, { getChildren: () => [child] }, executed);
      return [declared.getCode(), executed.getCode()];
    };
    return new Chunk(programLevel(node.getChildren(), split, this));
  };
}

/** @param {any} object */
export function isReport(object) {
  return object instanceof core.Objects.Program && !object.isInclude();
}

/** @typedef {(node: any) => [declarations: string, statements: string]} Split */

/**
 * @param {any[]} nodes The top level of one file.
 * @param {Split} split
 * @param {any} traversal
 */
function programLevel(nodes, split, traversal) {
  let code = "";
  /** @type {any[]} */
  let block = [];
  for (const node of nodes) {
    const first = node instanceof core.Nodes.StatementNode ? node : node.getFirstStatement();
    if (node.get() instanceof Structures.Normal && !(first.get() instanceof Statements.Include)) {
      block.push(node);
      continue;
    }
    code += eventBlock(block, split, traversal);
    block = [];
    const words = first
      .concatTokens()
      .toUpperCase()
      .replace(/\s*[.,]$/, "");
    if (EVENT.test(words)) reached.set(traversal.programMain, words);
    else code += `${split(node).join("\n")}\n${selectionField(first)}`;
  }
  return code + eventBlock(block, split, traversal);
}

/**
 * A block answers whether it came to its end, since RETURN also leaves those that follow in the same event.
 * @param {any[]} nodes
 * @param {Split} split
 * @param {any} traversal
 */
function eventBlock(nodes, split, traversal) {
  if (nodes.length === 0) return "";
  const event = reached.get(traversal.programMain) ?? "START-OF-SELECTION";
  const body = nodes.flatMap((node) => node.findAllStatementNodes());
  const opening = open(body[0], traversal, { event, body });
  let [declarations, statements] = ["", ""];
  for (const node of nodes) {
    const [declared, executed] = split(node);
    declarations += `${declared}\n${selectionField(node.getFirstStatement())}`;
    if (executed.trim()) statements += `${before(node.getFirstStatement(), traversal)}${executed}\n`;
  }
  const run = `async function () {${opening}${statements}return true;\n}${close(traversal)}`;
  return `${declarations}$report.blocks.push({ event: ${JSON.stringify(event)}, run: ${run} });\n`;
}

/** @param {any} statement */
function selectionField(statement) {
  if (![Statements.Parameter, Statements.SelectOption].some((kind) => statement.get() instanceof kind)) return "";
  const name = statement.findFirstExpression(Expressions.FieldSub).concatTokens();
  return `$report.fields[${JSON.stringify(name.toUpperCase())}] = ${local(name)};\n`;
}
