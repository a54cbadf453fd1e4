// Makes the transpiler emit code that keeps an ABAP call stack: each procedure enters a frame, and each statement
// notes its line there. `run/stack.js` is the other half, which the generated code knows as `lab`.

import { around, core, refusal, transpiler } from "./abaplint.js";
import { effectOf } from "./effects.js";
import { written } from "./exits.js";
import { describe, lineOf, raising } from "./procedure.js";
import { assignSelectedColumns } from "./select-loop.js";
import { completed } from "./statements.js";

/** @import { Finding, Origin, Passage } from "../protocol.js" */

const { Expressions, Statements, Structures } = core;
const { Traversal } = transpiler("traversal");
const { Chunk } = transpiler("chunk");

const HEADS = [Statements.MethodImplementation, Statements.Form, Statements.FunctionModule];
const DECLARATION = /^(DATA|TYPES|CONSTANTS|STATICS|FIELD-SYMBOLS)$/i;
const ENDS = [Statements.EndMethod, Statements.EndForm, Statements.EndFunction];

/**
 * The procedure that a traversal is in: the code that closes it, and its conditions that are evaluated on their own.
 * @type {WeakMap<object, { closing: string, conditions: Map<object, number> }>}
 */
const inside = new WeakMap();

/**
 * @typedef {object} Subject The object that is being compiled.
 * @property {Origin} origin
 * @property {Finding[]} faults A library's syntax errors, which stop only the statements that have them.
 * @property {Record<string, Passage[]>} passages
 */

/** @type {() => Subject} */
let subject;
const origin = () => subject().origin;

/** @param {() => Subject} currentSubject */
export function instrument(currentSubject) {
  subject = currentSubject;
  // The generated code uses these names itself, so ABAP variables must not.
  for (const name of ["e", "abap", "lab"]) transpiler("keywords").DEFAULT_KEYWORDS.add(name);

  around(Traversal, "traverseStatement", (code, node, traversal) =>
    isNative(traversal.getFile()) ? code : statement(code, node, traversal),
  );
  around(transpiler("expressions/cond").CondTranspiler, "transpile", (code, node, traversal) => {
    const line = inside.get(traversal)?.conditions.get(node);
    return line === undefined ? code : `(${[`$f.at(${line})`, ...classUses(node, traversal), code]})`;
  });
  around(transpiler("structures/try").TryTranspiler, "buildHandlerCode", (code) =>
    code.replace("} catch (e) {", "$& e = lab.noticed(e);"),
  );
  around(transpiler("expressions/throw").ThrowTranspiler, "transpile", raise);
  around(transpiler("structures/select").SelectTranspiler, "transpile", assignSelectedColumns);
  instrumentSteps();
  instrumentFunctionModules();
}

/** @type {WeakMap<object, boolean>} */
const native = new WeakMap();

/** @param {any} file Those of the lab's own that hold JavaScript get no frames, like SAP's kernel. */
function isNative(file) {
  if (!native.has(file)) native.set(file, origin() === "kernel" && file.getRaw().includes("@KERNEL"));
  return native.get(file);
}

/** @param {any} node */
function isJavaScript(node) {
  return node.get() instanceof Statements.Write && /@KERNEL/i.test(node.concatTokens());
}

// A step is a statement or a block in a procedure. It notes its line, and refuses to run if it cannot be compiled.
function instrumentSteps() {
  // In a LOOP the transpiler steps over the node that holds each of them.
  const held = new WeakSet();
  const { prototype } = transpiler("structures/loop").LoopTranspiler;
  const { transpile } = prototype;
  prototype.transpile = function (/** @type {any} */ node, /** @type {any} */ traversal) {
    for (const holder of node.findDirectStructure(Structures.Body)?.getChildren() ?? [])
      held.add(holder.getFirstChild());
    return transpile.call(this, node, traversal);
  };
  for (const method of ["traverseStatement", "traverseStructure"]) {
    const original = Traversal.prototype[method];
    Traversal.prototype[method] = function (/** @type {any} */ node) {
      const isStep = inside.has(this) && (held.has(node) || node.get() instanceof Structures.Normal);
      if (!isStep) return original.call(this, node);
      const first = node.getFirstStatement?.() ?? node;
      const code = orRefusal(first, this, () => original.call(this, node).getCode());
      return new Chunk(before(first, this) + code);
    };
  }
}

/**
 * @param {any} first The statement that the step begins with.
 * @param {any} traversal
 * @param {() => string} compile
 */
function orRefusal(first, traversal, compile) {
  const isHere = (/** @type {Finding} */ { file, line }) =>
    file === traversal.getFilename() && line >= lineOf(first) && line <= first.getLastToken().getRow();
  let reason = subject().faults.find(isHere)?.message;
  try {
    if (!reason) return compile();
  } catch (/** @type {any} */ error) {
    if (error.file) throw error;
    reason = error.message ?? error;
  }
  return refusal(`The lab cannot run this statement: ${reason}`);
}

// Function modules are the one kind of procedure whose first and last statement the transpiler writes in passing.
function instrumentFunctionModules() {
  const { prototype } = transpiler("structures/function_module").FunctionModuleTranspiler;
  const original = prototype.transpile;
  prototype.transpile = function (/** @type {any} */ node, /** @type {any} */ traversal) {
    const opening = open(node.getFirstStatement(), traversal);
    const code = original.call(this, node, traversal).getCode();
    const closing = close(traversal);
    // The arguments are taken outside the frame, because a fault in them is the caller's.
    return new Chunk(
      code
        .replace(
          /\{\n(lab\.requireKnown.*\n)(var .* = lab\.parameter.*\n)*/,
          (/** @type {string} */ head) => head + opening,
        )
        .replace(/\nabap\.FunctionModules.*\n$/, (/** @type {string} */ end) => closing + end),
    );
  };
}

/**
 * @param {string} code
 * @param {any} node
 * @param {any} traversal
 */
function statement(code, node, traversal) {
  const kind = node.get();
  if (isJavaScript(node)) {
    const passage = written(subject().passages[traversal.getFilename()], lineOf(node));
    if ((passage?.origin ?? origin()) === "library") return code.replaceAll("await import(", "lab.nodeModule(");
    // The server refuses this word too, but a macro can put it together from pieces.
    throw Object.assign(new Error("@KERNEL is refused."), { file: traversal.getFilename(), line: lineOf(node) });
  }
  if (
    origin() === "library" &&
    kind instanceof Statements.Assert &&
    /'todo'|^ASSERT 1 = 2\./i.test(node.concatTokens())
  ) {
    return refusal("The library does not implement this.");
  }
  if (HEADS.some((head) => kind instanceof head)) return code + open(node, traversal);
  if (ENDS.some((end) => kind instanceof end)) return code + close(traversal);
  if (kind instanceof Statements.Raise) return raise(code, node);
  // Only ASSIGN may look behind an empty data reference.
  if (kind instanceof Statements.Assign) return completed(code, node, traversal);
  return effectOf(node, traversal) + outsideLiterals(completed(code, node, traversal), ".dereference()", ".follow()");
}

/**
 * @param {any} head
 * @param {any} traversal
 * @param {{ event: string, body: any[] }} [block] An event block, whose head is its first statement.
 */
export function open(head, traversal, block) {
  const body = block?.body ?? bodyOf(head, traversal);
  const { procedure, accessors } = describe(head, body, traversal, block?.event);

  const repeated = body.filter(
    (node) => node.get() instanceof Statements.ElseIf || node.get() instanceof Statements.While,
  );
  // A library stands in for code whose RAISING clauses are right, whatever its own say.
  const raised = origin() === "library" ? undefined : raising(head, traversal);
  const declared = raised?.map((name) => traversal.lookupClassOrInterface(name, head.getLastToken()));
  inside.set(traversal, {
    closing: ` catch ($x) { throw lab.escaping($x, ${declared && `[${declared}]`}); } finally { lab.leave(); }\n}`,
    conditions: new Map(repeated.map((node) => [node.findDirectExpression(Expressions.Cond), lineOf(node)])),
  });

  const owner = procedure.kind === "METHOD" ? `${useClass(procedure.name.split("=>")[0], head, traversal)}; ` : "";
  const cases = accessors.map((accessor, index) => `case ${index}: return ${accessor};`).join(" ");
  // The description is a JSON text in a literal, so a call costs nothing for it until there is a dump.
  const description = JSON.stringify(JSON.stringify({ ...procedure, passages: subject().passages[procedure.file] }));
  return `\n${owner}const $f = lab.enter(${description}, ${lineOf(head)}, arguments[0]);\ntry {\n$f.read = ($i) => { switch ($i) { ${cases} } };\n`;
}

/**
 * @param {any} head
 * @param {any} traversal
 */
function bodyOf(head, traversal) {
  /** @type {any[]} */
  const all = traversal.getFile().getStatements();
  const rest = all.slice(all.indexOf(head) + 1);
  const end = rest.findIndex((node) => ENDS.some((kind) => node.get() instanceof kind));
  return rest.slice(0, end).filter((node) => !(node.get() instanceof core.Comment));
}

/** @param {any} traversal */
export function close(traversal) {
  const closing = inside.get(traversal)?.closing ?? "";
  inside.delete(traversal);
  return closing;
}

/**
 * @param {any} node
 * @param {any} traversal
 */
export function before(node, traversal) {
  // A library's JavaScript may go on over several statements.
  if (isJavaScript(node)) return "";
  const isDeclaration = DECLARATION.test(node.getFirstToken().getStr()) && !(node.get() instanceof Statements.Move);
  const uses = isDeclaration ? [] : classUses(node, traversal);
  return [`$f.at(${lineOf(node)})`, ...uses, ""].join("; ");
}

/**
 * The code that prepares each class whose static components are used here. To use its types is not to use the class.
 * @param {any} node
 * @param {any} traversal
 */
function classUses(node, traversal) {
  /** @type {any[]} */
  const tokens = node.getAllTokens?.() ?? node.getTokens();
  if (!tokens.some((token) => token.getStr() === "=>")) return [];
  const types = node.findAllExpressionsMulti([Expressions.TypeName, Expressions.TypeNameOrInfer], true);
  const inTypes = new Set(types.map((/** @type {any} */ type) => type.getFirstToken()));
  const classes = tokens.filter(
    (token, index) => tokens[index + 1]?.getStr() === "=>" && /^[\w/]+$/.test(token.getStr()) && !inTypes.has(token),
  );
  return [...new Set(classes.map((token) => useClass(token.getStr(), node, traversal)))];
}

/**
 * A class constructor runs when its class is first used, as in SAP, and not when the program is loaded.
 * @param {string} name
 * @param {any} node
 * @param {any} traversal
 */
function useClass(name, node, traversal) {
  const type = traversal.lookupClassOrInterface(name, node.getLastToken());
  return `lab.isUnprepared(${type}) && await lab.prepare(${type})`;
}

/**
 * The transpiler drops the exception of RAISE SHORTDUMP, or makes it an ordinary one that CATCH would see.
 * @param {string} code
 * @param {any} node
 */
function raise(code, node) {
  const through = node.findDirectTokenByText("SHORTDUMP") ? "lab.shortDump" : "lab.raised";
  const exception = /const (unique\d+) = await \(new /.exec(code)?.[1];
  return code
    .trimEnd()
    .replace(/throw new Error\("short dump"\);$/, `throw ${exception};`)
    .replace(/(?<=^|\n)throw ((?:(?!\nthrow ).)*);$/s, (_, thrown) => `throw ${through}(${thrown});\n`);
}

/**
 * @param {string} code
 * @param {string} text
 * @param {string} replacement
 */
function outsideLiterals(code, text, replacement) {
  if (!code.includes(text)) return code;
  const parts = code.split(/('(?:\\.|[^'\\])*'|`(?:\\.|[^`\\])*`)/);
  return parts.map((part, index) => (index % 2 ? part : part.replaceAll(text, replacement))).join("");
}
