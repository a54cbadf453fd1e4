// MESSAGE, and the classic exceptions that a caller's EXCEPTIONS list turns into SY-SUBRC.

import { RuntimeError, messageText } from "./errors.js";
import { abap, resolved, sy } from "./runtime.js";
import { callStack, noticed } from "./stack.js";
import { formatted } from "./templates.js";

const VARIABLES = [sy.msgv1, sy.msgv2, sy.msgv3, sy.msgv4];

/** A message of type E or A that nobody handles. It ends the program, but is no dump. */
export class ErrorMessage extends RuntimeError {
  /** @param {string} text */
  constructor(text) {
    super("ERROR_MESSAGE_STATE", { reason: text });
  }
}

/** @param {Record<string, any>} statement */
export async function message({ id, number, type, exceptionOrText, with: values = [], into, raising }) {
  const subject = resolved(exceptionOrText);
  const isObject = subject instanceof abap.types.ABAPObject;
  const key = isObject ? subject.get().if_t100_message$t100key?.get() : undefined;
  let text = subject && (isObject ? (await subject.get().if_message$get_text()).get() : formatted(subject));
  if (key) {
    const attribute = (/** @type {any} */ name) => subject.get()[name.get().trimEnd().toLowerCase().replace("~", "$")];
    [id, number, values] = [key.msgid, key.msgno, [key.attr1, key.attr2, key.attr3, key.attr4].map(attribute)];
  } else if (subject) {
    [id, number, values] = ["00", "001", text.match(/.{1,50}/gs) ?? []];
  }
  // The operands may be these very fields.
  const texts = VARIABLES.map((_, index) => formatted(values[index] ?? "").trimEnd());
  const kind = formatted(type ?? "E").toUpperCase();
  sy.msgid.set(formatted(id ?? "").toUpperCase());
  sy.msgno.set(number);
  sy.msgty.set(kind);
  VARIABLES.forEach((variable, index) => variable.set(texts[index]));
  const [messageClass, variables] = [sy.msgid.get().trimEnd(), VARIABLES.map((variable) => variable.get().trimEnd())];
  text ??=
    messageText(messageClass, sy.msgno.get(), variables) ??
    `${kind}:${messageClass}:${sy.msgno.get()} ${variables.join(" ")}`.trimEnd();
  if (into) return void into.set(text);

  const frames = callStack();
  const caller = frames[frames.findIndex(({ procedure }) => procedure.kind !== "FORM") + 1];
  if (raising && (caller?.handles?.[raising] ?? caller?.handles?.OTHERS) !== undefined)
    throw new abap.ClassicError({ classic: raising });
  if (!/^[AEISWX]$/.test(kind))
    throw new RuntimeError("MESSAGE_TYPE_UNKNOWN", { reason: `Message type "${kind}" is unknown.` });
  if (kind === "X") throw new RuntimeError("MESSAGE_TYPE_X", { reason: text });
  if (kind === "E" || kind === "A") throw new ErrorMessage(text);
}

/**
 * Sets SY-SUBRC after a call with EXCEPTIONS, or passes on what the list does not name.
 * @param {any} thrown
 * @param {Record<string, number>} returnCodes
 */
export function handleClassic(thrown, returnCodes) {
  const failure = noticed(thrown);
  let code;
  if (failure instanceof ErrorMessage) code = returnCodes.ERROR_MESSAGE;
  if (failure instanceof abap.ClassicError) code = returnCodes[failure.classic.toUpperCase()] ?? returnCodes.OTHERS;
  if (code === undefined) throw failure;
  sy.subrc.set(code);
}
