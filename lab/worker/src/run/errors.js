// The two ways ABAP goes wrong: runtime errors that end the program, and exceptions that CATCH can handle.

import { EXCEPTIONS } from "../exceptions.js";
import { abap } from "./runtime.js";

/** A runtime error. It is no ABAP exception, so no CATCH matches it. */
export class RuntimeError extends Error {
  /**
   * @param {string} error SAP's name for it.
   * @param {{ reason?: string, exception?: any }} [details]
   */
  constructor(error, details = {}) {
    super(error);
    this.error = error;
    this.reason = details.reason;
    this.exception = details.exception;
  }
}

/** @param {string} reason What SAP can do and the lab cannot. */
export function notSupported(reason) {
  return new RuntimeError("LAB_NOT_SUPPORTED", { reason });
}

/**
 * @param {string} name A class of `EXCEPTIONS`.
 * @param {string} [error] The runtime error if nobody catches it, where that is not the class's usual one.
 */
export function systemException(name, error) {
  return Object.assign(new abap.Classes[name](), { $error: error });
}

/** @param {any} value */
export function requireAssigned(value) {
  if (value instanceof abap.types.FieldSymbol && !value.isAssigned()) throw new RuntimeError("GETWA_NOT_ASSIGNED");
}

/** @param {any} thrown */
export function isException(thrown) {
  return thrown instanceof abap.Classes.CX_ROOT;
}

/**
 * @param {any} object
 * @returns {string}
 */
export function className(object) {
  return object.constructor.INTERNAL_NAME.split("-").at(-1);
}

/**
 * What `get_text( )` answers unless a class redefines it.
 * @param {any} exception
 * @returns {string}
 */
export function defaultText(exception) {
  const key = exception.if_t100_message$t100key?.get();
  const attribute = (/** @type {any} */ name) => exception[name.get().trimEnd().toLowerCase().replace("~", "$")];
  const values =
    key && [key.attr1, key.attr2, key.attr3, key.attr4].map((name) => String(attribute(name)?.get() ?? "").trimEnd());
  const message = key && messageText(key.msgid.get().trimEnd().toUpperCase(), key.msgno.get(), values);
  return message ?? EXCEPTIONS[className(exception)]?.text ?? "An exception was raised";
}

/**
 * @param {string} id
 * @param {string} number
 * @param {string[]} values For `&1` to `&4`, or for each plain `&` in turn.
 * @returns {string | undefined}
 */
export function messageText(id, number, values) {
  let next = 0;
  /** @type {string | undefined} */
  const text = abap.MSAG[id]?.[number] ?? (id === "00" && number === "001" ? "&1&2&3&4" : undefined);
  return text
    ?.replace(/&([1-4&]?)/g, (_, mark) => (mark === "&" ? "&" : (values[mark ? mark - 1 : next++] ?? "")))
    .trimEnd();
}

/**
 * The runtime error that a thrown value ends in when nothing handles it.
 * @param {any} thrown
 * @returns {RuntimeError}
 */
export function unhandled(thrown) {
  if (thrown instanceof RuntimeError) return thrown;
  if (thrown instanceof abap.ClassicError) {
    return new RuntimeError("RAISE_EXCEPTION", {
      reason: `Exception condition "${thrown.classic.toUpperCase()}" triggered`,
    });
  }
  const exception = thrown.$undeclared ?? thrown;
  const usual = exception.$raised ? undefined : EXCEPTIONS[className(exception)]?.error;
  return new RuntimeError(exception.$error ?? usual ?? "UNCAUGHT_EXCEPTION", { exception });
}
