// The shapes that pass between the server, the compiler and the thread that executes ABAP.
// `lab/src/worker/protocol.rs` is the server's side of them.

/**
 * @typedef {Record<string, string>} Files
 * @typedef {{ start?: { library: Files, imported: Files }, changes: Record<string, string | null> } & (
 *   { kind: "check", objects: string[] } |
 *   { kind: "atc", name: string } |
 *   { kind: "usages", name: string } |
 *   { kind: "run", job: Job, session: Session })} Request
 *
 * @typedef {{ kind: "classrun", class: string } |
 *   { kind: "call", class: string, method: string, arguments: Record<string, string> } |
 *   { kind: "rows", table: string } |
 *   { kind: "unit", name: string, type: string, risks: string[], durations: string[] }} Job
 *
 * @typedef {object} Session
 * @property {string} system
 * @property {string} client
 * @property {string} user
 * @property {string} database Path of the SQLite file.
 * @property {string} effects Path of the record of effects.
 * @property {string} seed SQL that fills a new database.
 * @property {number} seconds How long the job may run.
 *
 * @typedef {"library" | "kernel" | "customer"} Origin Of the same object, a later one hides an earlier one.
 *
 * @typedef {object} Source What the compiler is shown of one object.
 * @property {string} id Its type and its name.
 * @property {Origin} origin
 * @property {Record<string, string>} files
 * @property {string} hash Of those files.
 * @property {string[]} needs The objects that its outline names.
 * @property {string} outline Changes with anything that other objects can see of it.
 *
 * @typedef {{ at: number, file: string, line: number, origin: Origin }} Passage From the line `at` on, a file that
 *   has taken in includes holds the text of `file` from its `line` on.
 *
 * @typedef {{ file: string, line: number, column: number, message: string }} Finding
 *
 * @typedef {object} Procedure What the compiler knows of a method, form or function module.
 * @property {string} kind
 * @property {string} name As the call stack shows it, such as CLASS=>METHOD.
 * @property {string} program
 * @property {string} include
 * @property {string} file
 * @property {number} offset Lines of the file that come before the include.
 * @property {number} begins
 * @property {Passage[]} [passages]
 * @property {string[]} variables The parameters, then whatever its statements name.
 * @property {number} parameters
 * @property {{ line: number, calls: boolean, variables: number[] }[]} statements
 *
 * @typedef {{ name: string, risk: string, duration: string, methods: string[] }} TestClass
 * @typedef {{ name: string, code: string, needs: string[], exports: string[] }} Module
 * @typedef {{ element: string, entity: string }} ValueHelp
 *
 * @typedef {object} Unit One repository object, compiled.
 * @property {string} name
 * @property {string} type
 * @property {Finding[]} findings
 * @property {Module[]} modules
 * @property {TestClass[]} tests
 * @property {ValueHelp[]} valueHelps
 * @property {string} [clientColumn]
 * @property {string} [schema] The SQL that creates a table or a view.
 *
 * @typedef {{ job: Job, session: Session }} Task
 * @typedef {{ kind: "schema" } | { kind: "unit", name: string, types: string[], tested: boolean }} Question
 */

export {};
