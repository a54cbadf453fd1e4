// Statements that the transpiler lacks, or of which it would leave out a part without a word.

import { around, core, refusal, transpiler } from "./abaplint.js";
import { functionName } from "./effects.js";
import { local, programOf } from "./procedure.js";

const { Expressions, Statements } = core;
const { Chunk } = transpiler("chunk");

/** Each is matched against a statement without its literals. The group is what the lab cannot do. */
const REFUSED = [
  /^(CALL TRANSACTION|ON CHANGE OF) /,
  /^CALL FUNCTION \S+ (STARTING NEW TASK|IN BACKGROUND)\b/,
  /^PERFORM .* (ON COMMIT|ON ROLLBACK)\b/,
  /^APPEND .* (SORTED BY) /,
  /^READ TABLE .* INTO .*(TRANSPORTING) (?!NO FIELDS|ALL FIELDS)/,
  /^SORT .* (AS TEXT)\b/,
  /^(?:DO|WHILE) .*\b(VARYING|VARY) /,
  /^ASSIGN .* (INCREMENT) /,
  /^SUBMIT .* (VIA JOB|WITH SELECTION-TABLE|USING SELECTION-SET|EXPORTING LIST TO MEMORY)\b/,
  /^(?:LOOP|DELETE|APPEND|INSERT) .* (STEP) (?![=<>])/,
  /^CATCH (BEFORE UNWIND) /,
  /^CLEAR .* (WITH) /,
  /^WRITE .* TO .* (UNIT|ROUND|USING|TIME ZONE|STYLE|(DD|MM|YY)[DMY/]+)\b/,
  /^SELECT .* (CLIENT SPECIFIED|USING CLIENT)\b/,
  /(?:^MOVE| =|\() (EXACT) (?!=)/,
];

const OPENS_BLOCK = /^(DO|WHILE|ON|CATCH|IF|ELSEIF|CASE|LOOP) /;

/** These leave no code. A test seam runs as it is written. */
const WITHOUT_CODE = ["InterfaceDeferred", "InterfaceLoad", "TypePool", "SetUpdateTask", "TestSeam", "EndTestSeam"];

export function addStatements() {
  const { prototype } = transpiler("traversal").Traversal;
  const { traverseStatement } = prototype;
  prototype.traverseStatement = function (/** @type {any} */ node) {
    return WITHOUT_CODE.includes(node.get().constructor.name) ? new Chunk("") : traverseStatement.call(this, node);
  };
  /** @type {(node: any, traversal: any) => any} */
  const once = (node, traversal) => new Chunk(statics(node, traversal));
  transpiler("statements/static").StaticTranspiler.prototype.transpile = once;
  transpiler("structures/statics").StaticsTranspiler.prototype.transpile = once;
  transpiler("statements/modify_database").ModifyDatabaseTranspiler.currentLine = (/** @type {string} */ table) =>
    `{ index: lab.currentLine(${table}) }`;
  // Without a library that restricts them, the lab's users have all authorizations.
  around(transpiler("statements/authority_check").AuthorityCheckTranspiler, "transpile", (code) =>
    code.replace(/throw new Error\("AuthorityCheck[^\n]*/, "abap.builtin.sy.get().subrc.set(0); else"),
  );
  around(transpiler("statements/message").MessageTranspiler, "transpile", message);
  // The transpiler passes over the [] after a table's name.
  const { FieldChainTranspiler } = transpiler("expressions/field_chain");
  for (const operand of [FieldChainTranspiler, transpiler("expressions/target").TargetTranspiler]) {
    around(operand, "transpile", (code, node) =>
      node.getLastChild()?.get() instanceof Expressions.TableBody && !code.endsWith(".get()")
        ? `lab.body(${code})`
        : code,
    );
  }

  // A number after VALUE is converted like any other integer.
  const { DataTranspiler } = transpiler("statements/data");
  const { buildValue } = DataTranspiler;
  DataTranspiler.buildValue = (/** @type {any[]} */ ...args) =>
    buildValue(...args).replace(/\.set\((-?\d{1,9})\);$/, ".set(new abap.types.Integer().set($1));");
  transpiler("statements/call").CallTranspiler.buildExceptions = exceptionList;
  // The transpiler writes the first statement of a loop in passing.
  for (const loop of [transpiler("structures/loop").LoopTranspiler, transpiler("structures/do").DoTranspiler]) {
    around(loop, "transpile", (code, node) => {
      const refused = refusedPart(wordsOf(node.getFirstStatement()));
      return refused ? refusal(refused) : code;
    });
  }
}

/**
 * Completes the code of any statement.
 * @param {string} code
 * @param {any} node
 * @param {any} traversal
 */
export function completed(code, node, traversal) {
  const words = wordsOf(node);
  const refused = refusedPart(words);
  if (refused && !OPENS_BLOCK.test(words)) return refusal(refused);
  if (refused) throw new Error(refused);
  const kind = node.get();
  const program = `new abap.types.Character(40).set("${programOf(traversal.getCurrentObject())}")`;
  code = code.replaceAll("abap.builtin.sy.get().repid", () => program);
  if (kind instanceof Statements.Move && readsItsTarget(words)) {
    return `${traversal.traverse(node.findDirectExpression(Expressions.Target)).getCode()}.clear();\n${code}`;
  }
  if (kind instanceof Statements.Write && node.findDirectTokenByText("TO")) {
    const code = (/** @type {any} */ operand) => operand && traversal.traverse(operand).getCode();
    const [source, target] = [Expressions.Source, Expressions.Target].map((part) =>
      code(node.findDirectExpression(part)),
    );
    const values = ["DECIMALS", "EXPONENT", "CURRENCY"].map(
      (word) => `${word.toLowerCase()}: ${code(node.findExpressionAfterToken(word))}`,
    );
    const flags = JSON.stringify(words.match(/\b(\w+-JUSTIFIED|CENTERED|NO-\w+)\b/g) ?? []);
    return `lab.writeTo(${source}, ${target}, {${values}}, ${flags});\n`;
  }
  if (kind instanceof Statements.ReadTable && !/ (INTO|ASSIGNING|TRANSPORTING NO FIELDS)\b/.test(words)) {
    return code.replace("abap.statements.readTable(", "lab.readIntoHeaderLine(");
  }
  if (kind instanceof Statements.CallFunction) {
    const list = node.findFirstExpression(Expressions.ParameterListExceptions);
    const call = list ? code.replace("try {\n", () => exceptionList(list).pre) : code;
    return `lab.requireFunction(${functionName(node, traversal)}, ${/ DESTINATION /.test(words)});\n${call}`;
  }
  if (kind instanceof Statements.Select) {
    const byPosition = !/ CORRESPONDING FIELDS |(SELECT|SINGLE|DISTINCT|FIELDS|~) ?\* /.test(words);
    const how = {
      byPosition,
      isRepeated: / FOR ALL ENTRIES /.test(words),
      isDynamic: node.findFirstExpression(Expressions.Dynamic) !== undefined,
    };
    return code.replaceAll("abap.statements.select(", `lab.select(${JSON.stringify(how)}, `);
  }
  return code;
}

/** @param {string} words Of an assignment. VALUE clears its target first, unless BASE or LET saves it. */
function readsItsTarget(words) {
  const [, target, body] = /^([\w<>-]+) = VALUE \S+\( (?!BASE |LET )(.*) \)\s*[.,]$/.exec(words) ?? [];
  const isRead = new RegExp(`(?<![\\w<>~-])${target}(?![\\w>]| =)`);
  return body !== undefined && !/ (OPTIONAL$|DEFAULT )/.test(body) && isRead.test(body);
}

/** @param {any} node A statement. */
function wordsOf(node) {
  const text = node.concatTokens().toUpperCase();
  return text.replace(/'[^']*'|`[^`]*`|\|[^|]*\|/g, "''");
}

/** @param {string} words */
function refusedPart(words) {
  const part = REFUSED.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  return part && `${part} is not supported.`;
}

/**
 * Declares the variable as DATA would, but only in the first call of an internal session.
 * @param {any} node A STATICS statement, or a structure of them.
 * @param {any} traversal
 */
function statics(node, traversal) {
  /** @type {any[]} */
  const [head, ...components] = node.findAllStatementNodes?.() ?? [node];
  if (components.some((component) => component.get() instanceof Statements.StaticBegin))
    return refusal("STATICS with a nested structure is not supported.");
  const nameOf = (/** @type {any} */ statement) => statement.findFirstExpression(Expressions.DefinitionName);
  const token = nameOf(head).getFirstToken();
  const type = traversal.findCurrentScopeByToken(token).findVariable(token.getStr()).getType();
  const { buildValue } = transpiler("statements/data").DataTranspiler;
  const values = components.length
    ? components.map((own) => buildValue(own, `$value.get().${nameOf(own)?.concatTokens().toLowerCase()}`, traversal))
    : [buildValue(head, "$value", traversal)];
  const key = JSON.stringify(`${traversal.getFilename()} ${token.getRow()} ${token.getStr()}`);
  const initial = `const $value = ${traversal.toType(type)};${values.join("")} return $value;`;
  return `var ${local(token.getStr())} = lab.statics(${key}, () => { ${initial} });\n`;
}

/**
 * Adds the exception of RAISING, and the message class that the program names in its first statement.
 * @param {string} code
 * @param {any} node
 * @param {any} traversal
 */
function message(code, node, traversal) {
  /** @type {any[]} */
  const files = traversal.getCurrentObject().getABAPFiles();
  const opening = /^[^*"\n]*\bMESSAGE-ID\s+([\w/]+)/im;
  const id = [...files, traversal.getFile()].map((file) => opening.exec(file.getRaw())?.[1]).find(Boolean);
  const raising = / RAISING ([\w/]+)\s*[.,]$/i.exec(node.concatTokens())?.[1].toUpperCase();
  return code.replace("abap.statements.message({", `lab.message({...${JSON.stringify({ id, raising })}, `);
}

/**
 * The code around a call with EXCEPTIONS. One that the list lacks goes on, and ends the program.
 * @param {any} list
 */
function exceptionList(list) {
  /** @type {any[]} */
  const entries = list.findAllExpressions(Expressions.ParameterException);
  const pairs = entries.map((entry) => {
    const [name, , value = "1"] = entry.concatTokens().toUpperCase().split(" ");
    if (!/^\d+$/.test(value)) throw new Error("An exception can only be given a number here.");
    return [name, Number(value)];
  });
  const returnCodes = JSON.stringify(Object.fromEntries(pairs));
  return {
    pre: `try { $f.handles = ${returnCodes};\n`,
    post: `\nabap.builtin.sy.get().subrc.set(0);\n} catch (e) { lab.handleClassic(e, ${returnCodes}); }`,
  };
}
