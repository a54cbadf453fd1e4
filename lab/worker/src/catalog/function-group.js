// ADT writes a function module's signature into its FUNCTION statement, and abaplint expects it in the group's XML.

/** @typedef {{ name: string, byValue: boolean, type?: string, optional: boolean, default?: string }} Parameter */

const TOKEN = /^\*.*|".*|'(?:[^'\n]|'')*'|`[^`\n]*`|\.|[^\s."'`]+/gm;
/** The sections that hold parameters, each with abapGit's names for its list and for a row of it. */
const SECTIONS = {
  IMPORTING: ["IMPORT", "RSIMP"],
  EXPORTING: ["EXPORT", "RSEXP"],
  CHANGING: ["CHANGING", "RSCHA"],
  TABLES: ["TABLES", "RSTBL"],
};

/**
 * What the group's XML must list, and its modules without their signatures. Every line keeps its number.
 * @param {string} group As it stands in file names.
 * @param {Record<string, string>} files
 */
export function functionGroup(group, files) {
  /** @type {Record<string, string>} */
  const modules = {};
  let [includes, functions] = ["", ""];
  for (const [file, text] of Object.entries(files)) {
    const member = file.split(".")[2];
    const name = member.toUpperCase().replaceAll("#", "/");
    if (member.replace(/^(#\w+#)?(sap)?l/, "$1!").startsWith(group.replace(/^(#\w+#)?/, "$1!"))) {
      includes += `<SOBJ_NAME>${name}</SOBJ_NAME>`;
      continue;
    }
    const { signature, rest } = split(text);
    functions += `<item><FUNCNAME>${name}</FUNCNAME>${signature}</item>`;
    modules[file] = rest;
  }
  return { modules, values: `<INCLUDES>${includes}</INCLUDES><FUNCTIONS>${functions}</FUNCTIONS>` };
}

/**
 * A signature that cannot be read stays in the text, where it is a syntax error.
 * @param {string} text
 */
function split(text) {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !/^[*"]/.test(token));
  const end = tokens.findIndex(([token]) => token === ".");
  const sections = end < 2 ? undefined : parse(tokens.slice(2, end).map(([token]) => token));
  if (!sections) return { signature: "", rest: text };
  const [from, to] = [tokens[1].index + tokens[1][0].length, tokens[end].index + 1];
  const lists = Object.entries(SECTIONS).map(([section, [list, row]]) => {
    const rows = (sections[section] ?? []).map((parameter) => `<${row}>${fields(parameter)}</${row}>`);
    return `<${list}>${rows.join("")}</${list}>`;
  });
  const lineEnds = text.slice(from, to).replace(/[^\n]/g, "");
  return { signature: lists.join(""), rest: `${text.slice(0, from)}.${lineEnds}${text.slice(to)}` };
}

/**
 * @param {string[]} all The words between the module's name and the period.
 * @returns {Record<string, Parameter[]> | undefined}
 */
function parse(all) {
  const words = all.filter((word) => !word.startsWith("##"));
  /** @type {Record<string, Parameter[]>} */
  const sections = {};
  /** @type {Parameter[] | undefined} */
  let section;
  for (let word; (word = words.shift()?.toUpperCase());) {
    const last = section?.at(-1);
    const declared = /^(?:(VALUE|REFERENCE|RESUMABLE)\(([\w/]+)\)|!?([\w/]+))$/.exec(word);
    if (word in SECTIONS || word === "EXCEPTIONS" || word === "RAISING") section = sections[word] = [];
    else if (last && word === "OPTIONAL") last.optional = true;
    else if (last && word === "DEFAULT") Object.assign(last, { optional: true, default: words.shift() });
    else if (last && ["TYPE", "LIKE", "STRUCTURE"].includes(word)) last.type = typeOf(words);
    else if (section && declared)
      section.push({ name: declared[2] ?? declared[3], byValue: declared[1] === "VALUE", optional: false });
    else return undefined;
  }
  return sections;
}

/**
 * Takes a type from the front of `words`. A generic one is left open.
 * @param {string[]} words
 */
function typeOf(words) {
  const front = words.slice(0, 2).join(" ").toUpperCase();
  if (/^\w+ TABLE$/.test(front)) return void words.splice(0, 2);
  if (front === "REF TO") words.splice(0, 2);
  const type = words.shift()?.toUpperCase();
  return /^(ANY|DATA|TABLE|SIMPLE|CLIKE|CSEQUENCE|NUMERIC|OBJECT|[CNPX])$/.test(type ?? "") ? undefined : type;
}

/** @param {Parameter} parameter */
function fields(parameter) {
  const values = {
    PARAMETER: parameter.name,
    TYP: parameter.type,
    DEFAULT: parameter.default,
    OPTIONAL: parameter.optional && "X",
    REFERENCE: !parameter.byValue && "X",
  };
  const element = (/** @type {string} */ name, /** @type {string} */ value) =>
    `<${name}>${value.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</${name}>`;
  return Object.entries(values)
    .map(([name, value]) => (value ? element(name, value) : ""))
    .join("");
}
