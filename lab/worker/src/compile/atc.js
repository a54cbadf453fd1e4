// The lab's ATC: a few of abaplint's rules, each with the priority that a similar check has in SAP.

import { core } from "./abaplint.js";
import { CONFIG } from "./check.js";

/** @type {Record<string, { title: string, priority: number, settings?: object }>} */
const CHECKS = {
  dangerous_statement: { title: "Critical statements", priority: 1 },
  db_operation_in_loop: { title: "Database operations in loops", priority: 2 },
  select_performance: { title: "SELECT statements", priority: 2, settings: { selectStar: true, starOkayIfFewColumns: 0 } },
  unreachable_code: { title: "Unreachable statements", priority: 2 },
  unused_variables: { title: "Unused variables", priority: 3 },
};

const rules = Object.fromEntries(Object.entries(CHECKS).map(([key, { settings }]) => [key, settings ?? true]));
const config = new core.Config(JSON.stringify({ ...CONFIG, rules }));

/**
 * @param {any} object
 * @param {any} registry
 */
export function atc(object, registry) {
  /** @type {any[]} */
  const issues = config.getEnabledRules().flatMap((/** @type {any} */ rule) => rule.initialize(registry).run(object));
  return issues.map((issue) => ({
    file: issue.getFilename(),
    line: issue.getStart().getRow(),
    column: issue.getStart().getCol() - 1,
    message: issue.getMessage(),
    rule: issue.getKey(),
    title: CHECKS[issue.getKey()].title,
    priority: CHECKS[issue.getKey()].priority,
  }));
}
