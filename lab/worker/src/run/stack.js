// The ABAP call stack. Generated code reports to it (see `compile/instrument.js`), and it remembers where each
// failure arose. ABAP runs one statement at a time, so one stack is enough although the code is asynchronous.

import { getHeapStatistics } from "node:v8";
import { endCalculation } from "./arithmetic.js";
import { RuntimeError, isException, notSupported, requireAssigned, systemException, unhandled } from "./errors.js";
import { abap, sy } from "./runtime.js";

/** @import { Procedure } from "../protocol.js" */
/** @typedef {{ frames: { frame: Frame, line: number }[], system: Record<string, string> }} Origin */

const MAX_DEPTH = 1000;
const MAX_HEAP = 300e6;
const STATEMENTS_PER_CHECK = 4096;
const SYSTEM_FIELDS = "subrc index tabix dbcnt fdpos msgty msgid msgno msgv1 msgv2 msgv3 msgv4 datum uzeit".split(" ");

/** What the runtime says in words, as SAP's runtime error or exception. @type {[RegExp, string][]} */
const RUNTIME_MESSAGES = [
  [/(fs|field symbol) not assigned/i, "GETWA_NOT_ASSIGNED"],
  [/^Changing constant$/, "MOVE_TO_LIT_NOTALLOWED_NODATA"],
  [/^Maximum call stack/, "SYSTEM_NO_ROLL"],
  [/^Invalid string length/, "STRING_SIZE_TOO_LARGE"],
  [/^sort compare, wrong component name/, "ITAB_ILLEGAL_COMPONENT"],
  [/^(table, no header line|Table, set error)/, "OBJECTS_MOVE_NOT_SUPPORTED"],
  [/^Invalid regular expression.*: (Unterminated|Unmatched)/, "CX_SY_INVALID_REGEX"],
  [/^REPLACE, zero length input/, "CX_SY_REPLACE_INFINITE_LOOP"],
  [/^Invalid count value/, "CX_SY_STRG_PAR_VAL"],
];

/** @type {Frame[]} */
const frames = [];
/** @type {WeakMap<object, Origin>} */
const origins = new WeakMap();
let deadline = Infinity;
let executed = 0;

/** What is known of the statement being executed. */
export const statement = {
  /** The object that was last looked for in vain. @type {string | undefined} */
  missing: undefined,
  /** The kind of reference that was last found empty. @type {"object" | "data" | undefined} */
  emptyReference: undefined,
};

/** Classes whose class constructor has been started. @type {WeakSet<object>} */
const prepared = new WeakSet();

export class Frame {
  /** Reads a variable by its index in the procedure's description. @type {(index: number) => any} */
  read = () => undefined;
  /** As they were when the statement began. A failure that leaves a loop resets them before it is noticed. */
  index = 0;
  tabix = 0;
  /** The EXCEPTIONS list of the call that it is making. @type {Record<string, number> | undefined} */
  handles;

  /**
   * @param {string} description
   * @param {number} line
   */
  constructor(description, line) {
    this.description = description;
    this.line = line;
  }

  /** @returns {Procedure} */
  get procedure() {
    return JSON.parse(this.description);
  }

  /** @param {number} line */
  at(line) {
    this.line = line;
    this.index = sy.index.value;
    this.tabix = sy.tabix.value;
    this.handles = undefined;
    statement.missing = undefined;
    statement.emptyReference = undefined;
    if (++executed % STATEMENTS_PER_CHECK !== 0) return;
    if (getHeapStatistics().used_heap_size > MAX_HEAP) throw new RuntimeError("TSV_TNEW_PAGE_ALLOC_FAILED");
    if (Date.now() > deadline) throw new RuntimeError("TIME_OUT");
  }
}

/** @param {number} seconds */
export function limitTime(seconds) {
  deadline = Date.now() + seconds * 1000;
}

/** @param {number} milliseconds That the program has waited for the compiler. */
export function extendTime(milliseconds) {
  deadline += milliseconds;
}

/** Innermost first. */
export function callStack() {
  return frames.toReversed();
}

/**
 * @param {string} description
 * @param {number} line
 * @param {Record<string, any>} [input] The arguments. A fault in them is the caller's.
 */
export function enter(description, line, input) {
  for (const name in input) {
    requireAssigned(input[name]);
    endCalculation(input[name]);
  }
  if (frames.length >= MAX_DEPTH) throw new RuntimeError("SYSTEM_NO_ROLL");
  const frame = new Frame(description, line);
  frames.push(frame);
  return frame;
}

export function leave() {
  frames.pop();
}

/**
 * Runs a submitted report, whose call stack does not show its caller.
 * @param {() => Promise<void>} run
 */
export async function inOwnSession(run) {
  const callers = frames.splice(0);
  try {
    await run();
  } catch (thrown) {
    throw ending(noticed(thrown));
  } finally {
    frames.push(...callers);
  }
}

/** @param {any} failure Becomes the runtime error that it ends in, at the place where it arose. */
function ending(failure) {
  const error = unhandled(failure);
  origins.set(error, originOf(failure));
  return error;
}

/** @param {any} type */
export function isUnprepared(type) {
  return type?.INTERNAL_NAME !== undefined && !prepared.has(type);
}

/** @param {any} type Its class constructor runs now, after those of its superclasses, unless it has already. */
export async function prepare(type) {
  if (!isUnprepared(type)) return;
  prepared.add(type);
  await prepare(Object.getPrototypeOf(type));
  if (Object.hasOwn(type, "class_constructor")) await type.class_constructor();
}

/**
 * Called wherever a thrown value first arrives, while the stack still is as it was. Returns its ABAP meaning.
 * @param {any} thrown
 */
export function noticed(thrown) {
  if (origins.has(thrown)) return thrown;
  const failure = translate(thrown);
  const system = Object.fromEntries(SYSTEM_FIELDS.map((name) => [name, String(sy[name].get()).trimEnd()]));
  const top = frames.at(-1);
  if (top) Object.assign(system, { index: String(top.index), tabix: String(top.tabix) });
  origins.set(failure, { frames: frames.map((frame) => ({ frame, line: frame.line })).reverse(), system });
  return failure;
}

/**
 * A failure leaves a procedure. An exception that its RAISING clause does not cover becomes CX_SY_NO_HANDLER.
 * @param {any} thrown
 * @param {any[] | undefined} declared
 */
export function escaping(thrown, declared) {
  const failure = noticed(thrown);
  if (failure instanceof abap.ClassicError) {
    // Only the direct caller of a method or a function module can handle its classic exception.
    if (failure.$left) return ending(failure);
    failure.$left = frames.at(-1)?.procedure.kind !== "FORM";
  }
  if (!declared || !isException(failure)) return failure;
  if ([abap.Classes.CX_NO_CHECK, ...declared].some((type) => type && failure instanceof type)) return failure;
  const violation = Object.assign(systemException("CX_SY_NO_HANDLER"), { $undeclared: failure });
  violation.previous.set(failure);
  origins.set(violation, originOf(failure));
  return violation;
}

/** @param {any} exception Raised by a RAISE statement, perhaps for the second time and so at a new place. */
export function raised(exception) {
  if (exception === undefined) return new RuntimeError("OBJECTS_OBJREF_NOT_ASSIGNED_NO");
  origins.delete(exception);
  return Object.assign(exception, { $raised: true });
}

/** @param {any} exception */
export function shortDump(exception) {
  return new RuntimeError("RAISE_SHORTDUMP", { exception });
}

/**
 * @param {any} failure One that was noticed.
 * @returns {Origin}
 */
export function originOf(failure) {
  return origins.get(failure) ?? { frames: [], system: {} };
}

/** @param {any} thrown */
function translate(thrown) {
  if (thrown instanceof RuntimeError || thrown instanceof abap.ClassicError || isException(thrown)) return thrown;
  const message = String(thrown?.message ?? thrown);
  if (/^[A-Z]+(_[A-Z]+)+$/.test(message)) return new RuntimeError(message);
  const [, name] = RUNTIME_MESSAGES.find(([pattern]) => pattern.test(message)) ?? [];
  if (name) return name.startsWith("CX_") ? systemException(name) : new RuntimeError(name);
  if (thrown instanceof TypeError && statement.emptyReference === "data")
    return new RuntimeError("DATREF_NOT_ASSIGNED");
  if (thrown instanceof TypeError && statement.emptyReference === "object") {
    // SAP lets a program catch a method call on an empty reference, but not an access to an attribute.
    const top = frames.at(-1);
    const calls = top?.procedure.statements.some(({ line, calls }) => calls && line === top.line);
    return calls ? systemException("CX_SY_REF_IS_INITIAL") : new RuntimeError("OBJECTS_OBJREF_NOT_ASSIGNED_NO");
  }
  if (thrown instanceof TypeError && statement.missing)
    return notSupported(`The lab does not have ${statement.missing}.`);
  return notSupported(message);
}
