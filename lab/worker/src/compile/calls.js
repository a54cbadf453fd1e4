// PERFORM, CALL FUNCTION and SUBMIT, where the transpiler passes arguments unlike SAP or not at all.
// `run/calls.js` is the other half.

import { core, transpiler } from "./abaplint.js";
import { local, programOf } from "./procedure.js";

const { Expressions } = core;
const { Traversal } = transpiler("traversal");
const { Chunk } = transpiler("chunk");

export function replaceCalls() {
  /** @type {(path: string, name: string, generate: (node: any, traversal: any) => string) => void} */
  const replace = (path, name, generate) => {
    transpiler(path)[name].prototype.transpile = (/** @type {[any, any]} */ ...args) => new Chunk(generate(...args));
  };
  replace("statements/form", "FormTranspiler", form);
  replace("statements/perform", "PerformTranspiler", perform);
  replace("statements/submit", "SubmitTranspiler", submit);
  transpiler("structures/function_module").FunctionModuleTranspiler.prototype.findSignature = signature;
}

/**
 * A form takes its arguments by position, and USING and CHANGING are one list.
 * @param {any} node
 * @param {any} traversal
 */
function form(node, traversal) {
  const name = node.findFirstExpression(Expressions.FormName).concatTokens();
  const scope = traversal.findCurrentScopeByToken(node.getLastToken());
  const definition = scope.findFormDefinition(name);
  const using = definition.getUsingParameters();
  /** @type {any[]} */
  const parameters = [...definition.getTablesParameters(), ...using, ...definition.getChangingParameters()];
  const head = node.concatTokens().toUpperCase();
  const taken = parameters.map((parameter, index) => {
    const own = parameter.getName();
    if (index < definition.getTablesParameters().length)
      return `let ${local(own)} = lab.withHeaderLine(lab.passed(INPUT[${index}], undefined, false));`;
    const copied = using.includes(parameter) && head.includes(`VALUE(${own.toUpperCase()})`);
    return `let ${local(own)} = lab.passed(INPUT[${index}], ${typed(own, scope, traversal)}, ${copied});`;
  });
  const [run, key] = [Traversal.formName(name), `${programOf(traversal.getCurrentObject())} ${name.toUpperCase()}`];
  const registered = `abap.Forms[${JSON.stringify(key)}] = { run: ${run}, parameters: ${parameters.length} };`;
  return `${registered}\nasync function ${run}(INPUT) {\n${taken.join("\n")}`;
}

/**
 * @param {any} node
 * @param {any} traversal
 */
function perform(node, traversal) {
  const operands = [Expressions.PerformTables, Expressions.PerformUsing, Expressions.PerformChanging]
    .flatMap((kind) => node.findDirectExpressions(kind))
    .flatMap((list) => list.getChildren().filter(isExpression));
  const input = `[${operands.map((operand) => traversal.traverse(operand).getCode())}]`;
  const [form, program] = node.getChildren().filter(isExpression);
  const named = [Expressions.IncludeName, Expressions.Dynamic].some((kind) => program?.get() instanceof kind);
  if (!named && form.get() instanceof Expressions.FormName) return `await ${Traversal.formName(form)}(${input});`;
  const owner = named ? nameOf(program, traversal) : JSON.stringify(programOf(traversal.getCurrentObject()));
  return `await lab.perform(${owner}, ${nameOf(form, traversal)}, ${input}, ${/ IF FOUND\b/i.test(node.concatTokens())});`;
}

/**
 * @param {any} node
 * @param {any} traversal
 */
function submit(node, traversal) {
  if (!node.findDirectExpression(Expressions.AndReturn)) return 'throw new Error("SUBMIT needs AND RETURN here");';
  /** @type {any[]} */
  const children = node.getChildren();
  const word = (/** @type {number} */ index) => children[index].concatTokens().toUpperCase();
  const code = (/** @type {number} */ index) => traversal.traverse(children[index]).getCode();
  const selections = children.flatMap((child, at) => {
    if (!(child.get() instanceof Expressions.FieldSub)) return [];
    const high = word(at + 1) === "BETWEEN" ? `, high: ${code(at + 4)}` : "";
    const option = { "=": "EQ", BETWEEN: "BT" }[/** @type {string} */ (word(at + 1))] ?? word(at + 1);
    return `{ field: ${JSON.stringify(word(at))}, option: "${option}", low: ${code(at + 2)}${high} }`;
  });
  return `await lab.submit(${nameOf(children[1], traversal)}, [${selections}]);`;
}

/**
 * The code that takes a function module's arguments.
 * @param {any} traversal
 * @param {string} name
 * @param {any} head
 */
function signature(traversal, name, head) {
  const scope = traversal.findCurrentScopeByToken(head.getLastToken());
  /** @type {any[]} */
  const parameters = traversal.getCurrentObject().getModule(name).getParameters();
  const taken = parameters.map(({ name, direction, optional, defaultValue, passByValue }) => {
    const section = { importing: "exporting", exporting: "importing" }[/** @type {string} */ (direction)] ?? direction;
    const formal = JSON.stringify({ name, direction, optional, byValue: passByValue, fallback: defaultValue });
    const actual = `INPUT?.${section}?.[${JSON.stringify(name.toLowerCase())}]`;
    return `var ${local(name)} = lab.parameter(${actual}, ${typed(name, scope, traversal)}, ${formal});\n`;
  });
  const names = JSON.stringify(parameters.map(({ name }) => name.toLowerCase()));
  return `lab.requireKnown(INPUT, ${names});\n${taken.join("")}`;
}

/**
 * The code for an initial value of a parameter's type, or for nothing if that is generic.
 * @param {string} name
 * @param {any} scope
 * @param {any} traversal
 */
function typed(name, scope, traversal) {
  const type = scope.findVariable(name)?.getType();
  return !type || type.isGeneric() || type.containsVoid() ? "undefined" : traversal.toType(type);
}

/**
 * The code for the name of a program or a form, which is written out or stands in a field.
 * @param {any} node
 * @param {any} traversal
 */
function nameOf(node, traversal) {
  if (!(node.get() instanceof Expressions.Dynamic)) return JSON.stringify(node.concatTokens().toUpperCase());
  const field = node.getChildren()[1];
  if (field.concatTokens().toUpperCase() === "SY-REPID") return JSON.stringify(programOf(traversal.getCurrentObject()));
  return `${traversal.traverse(field).getCode()}.get().trimEnd()`;
}

/** @param {any} node */
function isExpression(node) {
  return node instanceof core.Nodes.ExpressionNode;
}
