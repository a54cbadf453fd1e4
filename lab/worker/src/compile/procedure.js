// Describes a procedure for the dump: its place in SAP's includes, and the variables that its statements name.

import { core, transpiler } from "./abaplint.js";

/** @import { Procedure } from "../protocol.js" */

const { Expressions, Statements } = core;
const { Traversal } = transpiler("traversal");

const PARAMETER = ["importing", "exporting", "changing", "returning", "event_parameter", "form_parameter"];
/** @type {Record<string, string>} */
const CLASS_INCLUDES = { locals_imp: "CCIMP", locals_def: "CCDEF", testclasses: "CCAU", macros: "CCMAC" };

/**
 * @param {any} head The METHOD, FORM or FUNCTION statement.
 * @param {any[]} body
 * @param {any} traversal
 * @param {string} [event] The name of the event, if `body` is a block of one.
 * @returns {{ procedure: Procedure, accessors: string[] }} An accessor is the JavaScript that reads a variable.
 */
export function describe(head, body, traversal, event) {
  const scope = traversal.findCurrentScopeByToken(head.getLastToken());
  const variables = new Map((event ? [] : parameters(head, scope, traversal)).map((name) => [name, local(name)]));
  const parameterCount = variables.size;
  const statements = body.map((statement) => {
    const named = operands(statement, traversal);
    for (const [name, accessor] of named) variables.set(name, variables.get(name) ?? accessor);
    const names = [...variables.keys()];
    const calls =
      statement.findFirstExpression(Expressions.MethodCall) !== undefined || statement.get() instanceof Statements.Call;
    return { line: lineOf(statement), calls, variables: named.map(([name]) => names.indexOf(name)) };
  });
  const procedure = {
    ...place(head, scope, traversal, event),
    variables: [...variables.keys()],
    parameters: parameterCount,
    statements,
  };
  return { procedure, accessors: [...variables.values()] };
}

/**
 * A link of a chained statement stands where its own words do, not at the shared beginning.
 * @param {any} statement
 * @returns {number}
 */
export function lineOf(statement) {
  const colon = statement.getColon()?.getStart();
  const own = colon && statement.getTokens().find((/** @type {any} */ token) => token.getStart().isAfter(colon));
  return (own ?? statement.getFirstToken()).getRow();
}

/**
 * The exception classes that a method may pass on, or undefined where the lab cannot tell.
 * @param {any} head
 * @param {any} traversal
 * @returns {string[] | undefined}
 */
export function raising(head, traversal) {
  if (!(head.get() instanceof Statements.MethodImplementation)) return undefined;
  const scope = traversal.findCurrentScopeByToken(head.getLastToken());
  /** @type {any[]} */
  const references = scope.getData().references;
  let method = references.find(
    ({ referenceType }) => referenceType === core.ReferenceType.MethodImplementationReference,
  )?.resolved;
  for (let owner = traversal.getClassDefinition(head.getLastToken()); method?.isRedefinition();) {
    owner = owner && traversal.findClassDefinition(owner.getSuperClass(), scope);
    if (!owner) return undefined;
    method = owner.getMethodDefinitions().getByName(method.getName()) ?? method;
  }
  return method?.getRaising();
}

/**
 * @param {any} head
 * @param {any} scope
 * @param {any} traversal
 * @param {string} [event]
 */
function place(head, scope, traversal, event) {
  /** @type {string} */
  const file = traversal.getFilename();
  const object = traversal.getCurrentObject();
  const kind = event ? "EVENT" : head.getFirstToken().getStr().toUpperCase();
  const own = event ?? scope.getIdentifier().sname.toUpperCase();
  const name =
    kind === "METHOD" ? `${traversal.getClassDefinition(head.getLastToken()).getName().toUpperCase()}=>${own}` : own;
  const whole = { kind, name, file, offset: 0, begins: lineOf(head) };
  const part = file.split(".")[2];
  const named = (/** @type {string} */ stem) => stem.toUpperCase().replaceAll("#", "/");
  if (object.getType() === "PROG") return { ...whole, program: object.getName(), include: named(file.split(".")[0]) };
  if (object.getType() === "FUGR") {
    const number =
      object.getModules().findIndex((/** @type {any} */ module) => module.getName().toUpperCase() === own) + 1;
    const include = kind === "FUNCTION" ? `${prefixed("L", object)}U${String(number).padStart(2, "0")}` : named(part);
    return { ...whole, program: programOf(object), include };
  }
  const pool = object.getName().padEnd(30, "=");
  if (part in CLASS_INCLUDES) return { ...whole, program: `${pool}CP`, include: pool + CLASS_INCLUDES[part] };
  // SAP numbers methods as they are created. The alphabet gives an order just as unrelated to the source.
  /** @type {any[]} */
  const methods = traversal.getFile().getInfo().listClassImplementations()[0].methods;
  const number =
    methods
      .map((method) => method.getName().toUpperCase())
      .sort()
      .indexOf(own) + 1;
  const include = `${pool}CM${number.toString(36).toUpperCase().padStart(3, "0")}`;
  return { ...whole, program: `${pool}CP`, include, offset: whole.begins - 1, begins: 1 };
}

/**
 * @param {any} head
 * @param {any} scope
 * @param {any} traversal
 * @returns {string[]}
 */
function parameters(head, scope, traversal) {
  if (head.get() instanceof Statements.FunctionModule) {
    const module = traversal.getCurrentObject().getModule(scope.getIdentifier().sname);
    return module.getParameters().map((/** @type {any} */ parameter) => parameter.name.toUpperCase());
  }
  /** @type {[string, any][]} */
  const declared = Object.entries(scope.getData().vars);
  const ofKind = (/** @type {string} */ kind) => declared.filter(([, variable]) => variable.getMeta().includes(kind));
  return PARAMETER.flatMap(ofKind).map(([name]) => name.toUpperCase());
}

/**
 * @param {any} statement
 * @param {any} traversal
 * @returns {[name: string, accessor: string][]}
 */
function operands(statement, traversal) {
  if (/^(DATA|TYPES|CONSTANTS|STATICS|FIELD-SYMBOLS) /i.test(statement.concatTokens())) return [];
  /** @type {any[]} */
  const nodes = statement.findAllExpressionsMulti(
    [Expressions.FieldChain, Expressions.Target, Expressions.FSTarget],
    true,
  );
  return nodes.flatMap((node) => {
    const text = node.concatTokens().toUpperCase();
    const inline = /^(?:DATA|FINAL|FIELD-SYMBOL)\((.+)\)$/.exec(text)?.[1];
    if (inline) return [[inline, local(inline)]];
    const plain = /^[\w<>/]+(?:(?:-|->|=>|~)[\w/]+)*$/.test(text) && !node.findFirstExpression(Expressions.FieldOffset);
    const name = plain ? text : node.getFirstToken().getStr().toUpperCase();
    const accessor = accessorOf(plain ? node : firstStepOf(node), traversal);
    if (!accessor || name === "SUPER") return [];
    if (accessor.startsWith("this.") && !/^ME\b/.test(name)) return [[`ME->${name}`, accessor]];
    return [[name, accessor]];
  });
}

/**
 * Of `table[ 1 ]-field` or `text+2(3)`, a dump shows the table or the text.
 * @param {any} node
 */
function firstStepOf(node) {
  const step = new core.Nodes.ExpressionNode(node.get());
  step.setChildren([node.getFirstChild()]);
  return step;
}

/**
 * @param {any} node
 * @param {any} traversal
 * @returns {string | undefined}
 */
function accessorOf(node, traversal) {
  try {
    const code = traversal.traverse(node).getCode();
    return /^[\w$#.'"[\]()/-]+$/.test(code) && !code.endsWith(".") ? code : undefined;
  } catch {
    // The parser also takes type and column names for fields. They have no value to show.
    return undefined;
  }
}

/**
 * The main program of a class, a report or a function group.
 * @param {any} object
 * @returns {string}
 */
export function programOf(object) {
  if (object.getType() === "CLAS") return `${object.getName().padEnd(30, "=")}CP`;
  return object.getType() === "FUGR" ? prefixed("SAPL", object) : object.getName();
}

/**
 * A namespace stays in front: the group /NS/A has the program /NS/SAPLA.
 * @param {string} prefix
 * @param {any} group
 * @returns {string}
 */
function prefixed(prefix, group) {
  return group.getName().replace(/^(\/\w+\/)?/, `$1${prefix}`);
}

/** @param {string} name */
export function local(name) {
  const lower = name.toLowerCase();
  return lower.startsWith("<")
    ? `fs_${lower.slice(1, -1)}_`
    : Traversal.prefixVariable(Traversal.escapeNamespace(lower));
}
