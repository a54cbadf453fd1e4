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
  for (const [name, { parent }] of Object.entries(EXCEPTIONS)) {
    const definition = `CLASS ${name} DEFINITION PUBLIC INHERITING FROM ${parent} CREATE PUBLIC.\nENDCLASS.`;
    files.set(`${name.toLowerCase()}.clas.abap`, `${definition}\nCLASS ${name} IMPLEMENTATION.\nENDCLASS.\n`);
  }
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

/** @param {string} values */
function abapGit(values) {
  return `<abapGit><asx:abap><asx:values>${values}</asx:values></asx:abap></abapGit>`;
}
