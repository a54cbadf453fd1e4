// Expressions that the transpiler or the syntax check would get wrong.

import { around, core, syntax, transpiler } from "./abaplint.js";

const { BasicTypes, Expressions, Nodes } = core;

const AGGREGATE = /^(COUNT|SUM|MIN|MAX|AVG) ?\( ?(?:DISTINCT )?([\w~*]+) ?\)$/;

export function correctExpressions() {
  precedence();
  aggregates();
  around(transpiler("expressions/string_template_source").StringTemplateSourceTranspiler, "transpile", (code) =>
    code.replace(/^abap\.templateFormatting\(/, "lab.formatted("),
  );
  const { prototype: template } = transpiler("expressions/string_template_source").StringTemplateSourceTranspiler;
  const { build } = template;
  template.build = function (
    /** @type {any} */ _,
    /** @type {any} */ traversal,
    /** @type {any} */ context,
    /** @type {any} */ whole,
  ) {
    // The transpiler reads only the first group of options.
    /** @type {any[]} */
    const groups = whole.findDirectExpressions(Expressions.StringTemplateFormatting);
    return `{${groups.map((group) => `...${build.call(this, group, traversal, context, whole)}`)}}`;
  };

  // CORRESPONDING adds each row as VALUE does: a duplicate key is an error, and SY-SUBRC stays.
  around(transpiler("expressions/corresponding_body").CorrespondingBodyTranspiler, "transpile", (code) =>
    code.replace(/abap\.statements\.insertInternal\(\{table: (unique\d+), data: (unique\d+)\}\)/g, "$1.appendThis($2)"),
  );

  // A text symbol that the text pool lacks is initial, and one that it has replaces the literal before it.
  around(transpiler("expressions/source").SourceTranspiler, "transpile", (code, node) =>
    node.findDirectExpression(Expressions.TextElement) ? code.replace(/\.set\("TEXT-\w{3}"\)/i, "") : code,
  );
  around(transpiler("expressions/constant").ConstantTranspiler, "transpile", (code, node, traversal) => {
    const key = node.findDirectExpression(Expressions.TextElementString)?.getAllTokens().at(-2).getStr().toUpperCase();
    const text = key && traversal.getCurrentObject().getTextSymbols()[key]?.entry;
    if (!text) return code;
    return /^['"`]/.test(code)
      ? JSON.stringify(text)
      : `new abap.types.Character(${text.length}).set(${JSON.stringify(text)})`;
  });

  // The transpiler looks for an inherited constructor among local classes only.
  const { NewObjectTranspiler } = transpiler("expressions/new_object");
  const { transpile } = NewObjectTranspiler.prototype;
  NewObjectTranspiler.prototype.transpile = function (/** @type {any} */ node, /** @type {any} */ traversal) {
    /** @type {(type: any, scope: any) => any} */
    const find = (type, scope) => {
      const own = type?.getMethodDefinitions().getByName("CONSTRUCTOR");
      return own ?? (type && find(traversal.findClassDefinition(type.getSuperClass(), scope), scope));
    };
    NewObjectTranspiler.findConstructor = find;
    return transpile.call(this, node, traversal);
  };
}

// A sign belongs to the first term and not to the whole sum, and powers are worked out from the right.
function precedence() {
  const { prototype } = transpiler("rearranger").Rearranger;
  const original = prototype.precedence;
  prototype.precedence = function (/** @type {any} */ node) {
    /** @type {any[]} */
    const [children, operators] = [node.getChildren(), node.findDirectExpressions(Expressions.ArithOperator)];
    const at = children.indexOf(operators[0]);
    const group = (/** @type {any[]} */ parts) => {
      const inner = new Nodes.ExpressionNode(node.get());
      inner.setChildren(parts);
      this.precedence(inner);
      return inner;
    };
    const isSign = (/** @type {any} */ child) => /^[+-]$/.test(child.concatTokens());
    if (operators.length === 1 && isSign(operators[0]) && isSign(children[0]))
      node.setChildren([group(children.slice(0, at)), ...children.slice(at)]);
    else if (operators.length > 1 && operators.every((/** @type {any} */ operator) => operator.concatTokens() === "**"))
      node.setChildren([...children.slice(0, at + 1), group(children.slice(at + 1))]);
    else original.call(this, node);
  };
}

// Gives an inline declaration the type of an aggregate or of a flag that is selected.
function aggregates() {
  const { Select } = syntax("expressions/select");
  const { findFunctionColumn, inferFunctionType } = Select;
  Select.findFunctionColumn = function (/** @type {any} */ field, requireAlias = true) {
    const isKnown = AGGREGATE.test(field.code) || /^(@ABAP_TRUE|'X')$/.test(field.code);
    return isKnown ? field.code : findFunctionColumn.call(this, field, requireAlias);
  };
  Select.inferFunctionType = function (/** @type {any} */ column, /** @type {(name: string) => any} */ typeOf) {
    if (typeof column !== "string") return inferFunctionType.call(this, column, typeOf);
    const [, name, argument] = AGGREGATE.exec(column) ?? [];
    if (!name) return new BasicTypes.CharacterType(1);
    return name === "COUNT"
      ? BasicTypes.IntegerType.get()
      : name === "AVG"
        ? new BasicTypes.FloatType()
        : typeOf(argument);
  };
}
