// Marks the statements that have an effect, for `run/effects.js`. The database notices its own writes.

import { core } from "./abaplint.js";

/** The first that matches a statement without its literals counts. @type {[kind: string, pattern: RegExp][]} */
const STATEMENTS = [
  ["commit", /^(COMMIT|WAIT) /],
  ["rollback", /^ROLLBACK /],
  ["update_task", /^(CALL FUNCTION .* IN UPDATE TASK|PERFORM .* ON (COMMIT|ROLLBACK))\b/],
  ["rfc", /^CALL FUNCTION \S+ (DESTINATION|STARTING NEW TASK|IN BACKGROUND)\b/],
  ["job", /^SUBMIT .* VIA JOB /],
  ["submit", /^SUBMIT /],
  ["transaction", /^(CALL|LEAVE TO) TRANSACTION /],
  ["file", /^(\w+ DATASET|TRANSFER) /],
  ["system_call", /^(CALL ''|SYSTEM-CALL )/],
  ["generated_code", /^(GENERATE|(INSERT|DELETE) (REPORT|TEXTPOOL)) /],
  ["database_write", /^(EXEC SQL|(EXPORT .* TO|DELETE FROM) (DATABASE|SHARED (MEMORY|BUFFER)) )/],
];
const MAX_DETAIL = 120;

/**
 * The code that goes in front of a statement.
 * @param {any} node
 * @param {any} traversal
 */
export function effectOf(node, traversal) {
  const { Call, CallFunction, Move } = core.Statements;
  if (node.get() instanceof Move || node.get() instanceof Call) return "";
  const text = node.concatTokens();
  const words = text.toUpperCase().replace(/'[^']*'|`[^`]*`/g, "''");
  const [kind] = STATEMENTS.find(([, pattern]) => pattern.test(words)) ?? [];
  if (kind) return `lab.effect("${kind}", ${JSON.stringify(text.slice(0, MAX_DETAIL))}); `;
  return node.get() instanceof CallFunction ? `lab.callsFunction(${functionName(node, traversal)}); ` : "";
}

/**
 * The code for the name in a CALL FUNCTION, which is written out or stands in a field.
 * @param {any} node
 * @param {any} traversal
 */
export function functionName(node, traversal) {
  const name = node.findDirectExpression(core.Expressions.FunctionName).getFirstChild();
  if (name.get() instanceof core.Expressions.FieldChain) return `${traversal.traverse(name).getCode()}.get().trimEnd()`;
  return JSON.stringify(name.concatTokens().slice(1, -1).toUpperCase());
}
