// Prints what abaplint makes of an abapGit folder, as JSON: for each file, each statement's last line, its kind,
// the methods and subroutines that it calls, and the variables that it writes.
// Usage: node abaplint.cjs SOURCES [LIBRARY]

const { readFileSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const abaplint = require("../../../lab/worker/node_modules/@abaplint/core");

/** @typedef {import("../../../lab/worker/node_modules/@abaplint/core").ISpaghettiScopeNode} Scope */
/** @typedef {{ line: number, column: number, kind: string, calls: string[], writes: string[] }} Statement */

const { ReferenceType } = abaplint;

/** @param {string} folder */
function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const text = (/** @type {string} */ path) => readFileSync(path, "utf8").replace(/^\ufeff/, "");
  return files.map((file) => new abaplint.MemoryFile(file.name, text(join(file.parentPath, file.name))));
}

/**
 * Gives each reference of a scope, and of those inside it, to the statement that holds it.
 * @param {Scope} scope
 * @param {Record<string, Statement[]>} files
 */
function collect(scope, files) {
  for (const { position, resolved, referenceType, extra } of scope.getData().references) {
    const start = position.getStart();
    const holds = (/** @type {Statement} */ { line, column }) => line > start.getRow() || (line === start.getRow() && column >= start.getCol());
    const statement = files[position.getFilename()]?.find(holds);
    if (!statement || !resolved) continue;
    const name = resolved.getName().toUpperCase();
    const declared = `${name.split("~").at(-1)} of ${resolved.getFilename()}`;
    if (referenceType === ReferenceType.DataWriteReference) statement.writes.push(name);
    if (referenceType === ReferenceType.FormReference) statement.calls.push(declared);
    if (referenceType === ReferenceType.MethodReference && extra?.ooType !== "Void") statement.calls.push(declared);
  }
  for (const inner of scope.getChildren()) collect(inner, files);
}

const [sources, library] = process.argv.slice(2);
const config = abaplint.Config.getDefault().get();
config.syntax.errorNamespace = "^$";
const registry = new abaplint.Registry(new abaplint.Config(JSON.stringify(config))).addFiles(filesIn(sources));
if (library) registry.addDependencies(filesIn(library));
registry.parse();

/** @type {Record<string, Statement[]>} */
const files = {};
/** @type {string[]} */
const doubted = [];
for (const object of registry.getObjects()) {
  if (!(object instanceof abaplint.ABAPObject) || registry.isDependency(object)) continue;
  for (const file of object.getABAPFiles()) {
    const written = file.getStatements().filter((node) => !(node.getFirstToken().getStart() instanceof abaplint.VirtualPosition));
    const all = written.map((node) => {
      const end = node.getLastToken().getStart();
      return { line: end.getRow(), column: end.getCol(), kind: node.get().constructor.name, calls: [], writes: [] };
    });
    files[file.getFilename()] = all.filter(({ kind }) => kind !== "Comment" && kind !== "Empty");
  }
  const { spaghetti, issues } = new abaplint.SyntaxLogic(registry, object).run();
  collect(spaghetti.getTop(), files);
  // After an error it may have skipped any of the object's statements, and it checks no include by itself.
  const isInclude = object instanceof abaplint.Objects.Program && object.isInclude();
  if (issues.length > 0 || isInclude) object.getABAPFiles().forEach((file) => doubted.push(file.getFilename()));
}
console.log(JSON.stringify({ files, doubted }));
