// The transpiler hands a whole table row to the target of SELECT ... ENDSELECT, whichever columns were selected.
// That would give wrong values without a word, so the assignment is rewritten, or the loop refused.

import { core } from "./abaplint.js";

const { Expressions } = core;
const ASSIGNMENT = /(for \(const (unique\d+) of unique\d+\.array\(\)\) \{\n).*\.set\(\2\);/;

/**
 * @param {string} code Of the whole loop.
 * @param {any} loop
 * @param {any} traversal
 */
export function assignSelectedColumns(code, loop, traversal) {
  const select = loop.getFirstStatement();
  const list =
    select.findFirstExpression(Expressions.SQLFieldList) ?? select.findFirstExpression(Expressions.SQLFieldListLoop);
  /** @type {string[]} */
  const columns = list
    ?.concatTokens()
    .toLowerCase()
    .split(/[\s,]+/) ?? ["*"];
  if (columns[0] === "*" || /CORRESPONDING|PACKAGE SIZE/i.test(select.concatTokens())) return code;
  if (columns.some((column) => !/^\w+$/.test(column) || column === "as")) {
    const place = { file: traversal.getFilename(), line: select.getStart().getRow() };
    throw Object.assign(new Error("a SELECT loop can only list plain columns. Select INTO TABLE instead."), place);
  }
  /** @type {any[]} */
  const targets = select.findAllExpressions(Expressions.SQLTarget);
  const fields = targets.map((target) => traversal.traverse(target).getCode());
  return code.replace(
    ASSIGNMENT,
    (_, head, row) => `${head}lab.assignColumns(${row}, ${JSON.stringify(columns)}, [${fields}]);`,
  );
}
