// The objects that every SAP system has: the classes in `kernel/`, and those regular enough to be generated.

import { readFileSync, readdirSync } from "node:fs";
import { EXCEPTIONS } from "../exceptions.js";

const FOLDER = new URL("../../kernel/", import.meta.url);

/** Data elements as name: [type, length, decimals]. @type {Record<string, [string, number, number?]>} */
const DATA_ELEMENTS = {
  mandt: ["CLNT", 3],
  int1: ["INT1", 3],
  int2: ["INT2", 5],
  int4: ["INT4", 10],
  timestamp: ["DEC", 15],
  timestampl: ["DEC", 21, 7],
  dats: ["DATS", 8],
  datum: ["DATS", 8],
  tims: ["TIMS", 6],
  uzeit: ["TIMS", 6],
  waers: ["CUKY", 5],
  meins: ["UNIT", 3],
  spras: ["LANG", 1],
  land1: ["CHAR", 3],
  flag: ["CHAR", 1],
  xfeld: ["CHAR", 1],
  abap_boolean: ["CHAR", 1],
  syuname: ["CHAR", 12],
  symsgid: ["CHAR", 20],
  symsgno: ["NUMC", 3],
  symsgty: ["CHAR", 1],
  symsgv: ["CHAR", 50],
  scx_attrname: ["CHAR", 255],
  syrepid: ["CHAR", 40],
  sotr_conc: ["CHAR", 32],
  sysubrc: ["INT4", 10],
  sysuuid_x16: ["RAW", 16],
  sysuuid_c32: ["CHAR", 32],
  ...Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 32, 40, 50, 80, 100, 255].map((n) => [`char${n}`, ["CHAR", n]]),
  ),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 8, 10].map((n) => [`numc${n}`, ["NUMC", n]])),
};

/** @returns {Map<string, string>} Text by abapGit file name. */
export function kernelFiles() {
  const files = new Map(readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]));
  for (const name of Object.keys(EXCEPTIONS)) files.set(`${name.toLowerCase()}.clas.abap`, exceptionClass(name));
  for (const [name, [type, length, decimals = 0]] of Object.entries(DATA_ELEMENTS)) {
    const fields = `<DATATYPE>${type}</DATATYPE><LENG>${length}</LENG><DECIMALS>${decimals}</DECIMALS>`;
    files.set(`${name}.dtel.xml`, abapGit(`<DD04V><ROLLNAME>${name.toUpperCase()}</ROLLNAME>${fields}</DD04V>`));
  }
  const strings =
    "<TYPENAME>STRING_TABLE</TYPENAME><DATATYPE>STRG</DATATYPE><ACCESSMODE>T</ACCESSMODE><KEYDEF>D</KEYDEF>";
  files.set("string_table.ttyp.xml", abapGit(`<DD40V>${strings}<KEYKIND>N</KEYKIND></DD40V>`));
  const key = [["MSGID", "SYMSGID"], ["MSGNO", "SYMSGNO"], ...[1, 2, 3, 4].map((n) => [`ATTR${n}`, "SCX_ATTRNAME"])];
  const fields = key.map(
    ([name, type]) => `<DD03P><FIELDNAME>${name}</FIELDNAME><ROLLNAME>${type}</ROLLNAME><COMPTYPE>E</COMPTYPE></DD03P>`,
  );
  const head = "<DD02V><TABNAME>SCX_T100KEY</TABNAME><TABCLASS>INTTAB</TABCLASS></DD02V>";
  files.set("scx_t100key.tabl.xml", abapGit(`${head}<DD03P_TABLE>${fields.join("")}</DD03P_TABLE>`));
  return files;
}

/**
 * Its constructor takes the attributes of the class and of its superclasses.
 * @param {string} name
 */
function exceptionClass(name) {
  /** @type {(type: string) => string[]} */
  const all = (type) => (type in EXCEPTIONS ? [...all(EXCEPTIONS[type].parent), ...EXCEPTIONS[type].attributes] : []);
  const { parent, attributes, textIds } = EXCEPTIONS[name];
  const each = (/** @type {string[]} */ names, /** @type {string} */ text) =>
    names.map((own) => `${text.replaceAll("&", own)}\n`).join("");
  const inherited = ["textid", "previous", ...all(parent)];
  const [declared, implemented] =
    attributes.length === 0
      ? ["", ""]
      : [
          `METHODS constructor IMPORTING\n${each([...inherited, ...attributes], "& LIKE & OPTIONAL")}.\n`,
          `METHOD constructor.\nsuper->constructor(\n${each(inherited, "& = &")}).\n${each(attributes, "me->& = &.")}ENDMETHOD.\n`,
        ];
  const components = each(textIds, "CONSTANTS & TYPE sotr_conc VALUE '&'.") + each(attributes, "DATA & TYPE string.");
  const head = `CLASS ${name} DEFINITION PUBLIC INHERITING FROM ${parent} CREATE PUBLIC.\nPUBLIC SECTION.\n`;
  return `${head}${components}${declared}ENDCLASS.\nCLASS ${name} IMPLEMENTATION.\n${implemented}ENDCLASS.\n`;
}

/** @param {string} values */
export function abapGit(values) {
  return `<abapGit><asx:abap><asx:values>${values}</asx:values></asx:abap></abapGit>`;
}
