// Turns a failure into the facts of a short dump. The server writes them out in SAP's layout.

import { written } from "../compile/exits.js";
import { className, defaultText, unhandled } from "./errors.js";
import { originOf } from "./stack.js";
import { dumped, text } from "./values.js";

/** @import { Frame } from "./stack.js" */

// SAP does not list all variables of a frame: only its parameters, and what the code around the statement uses.
const STATEMENTS_BEFORE = 8;
const STATEMENTS_AFTER = 3;
// An endless recursion repeats itself.
const FRAMES_WITH_VARIABLES = 50;
const MAX_CHAIN = 10;

/** @param {any} failure */
export async function dumpOf(failure) {
  const { error, reason, exception } = unhandled(failure);
  const origin = originOf(failure);
  const frames = origin.frames.map(({ frame, line }, depth) => ({
    ...position(frame, line),
    variables: depth < FRAMES_WITH_VARIABLES ? variables(frame, line) : [],
  }));
  const exceptions = [];
  for (let link = exception; link && exceptions.length < MAX_CHAIN; link = link.previous.get()) {
    exceptions.push({ class: className(link), text: await textOf(link), attributes: attributes(link) });
  }
  const system = Object.entries(origin.system).map(([name, value]) => [`SY-${name.toUpperCase()}`, value]);
  return { error, reason, exceptions, frames, system };
}

/** @param {any} failure */
export function stackOf(failure) {
  return originOf(failure).frames.map(({ frame, line }) => position(frame, line));
}

/**
 * @param {Frame} frame
 * @param {number} line In the file.
 */
function position(frame, line) {
  const { kind, name, program, include, file, offset, begins, passages } = frame.procedure;
  const passage = written(passages, line);
  if (passage && passage.file !== file) {
    const exit = passage.file.split(".")[0].toUpperCase().replaceAll("#", "/");
    return { kind, name, program, include: exit, line: passage.line, file: passage.file, offset: 0, begins: 1 };
  }
  line = passage?.line ?? line;
  return { kind, name, program, include, line: line - offset, file, offset, begins };
}

/**
 * @param {Frame} frame
 * @param {number} line
 */
function variables(frame, line) {
  const { variables: names, parameters, statements } = frame.procedure;
  const stop = statements.findLastIndex((statement) => statement.line <= line);
  const near = statements.slice(Math.max(stop - STATEMENTS_BEFORE, 0), stop + STATEMENTS_AFTER + 1);
  const chosen = new Set([...Array(parameters).keys(), ...near.flatMap((statement) => statement.variables)]);
  return [...chosen].flatMap((index) => {
    try {
      const [name, value] = [names[index], frame.read(index)];
      if (!value?.header) return [{ name, value: dumped(value) }];
      return [
        { name: `${name}[]`, value: dumped(value) },
        { name, value: dumped(value.header) },
      ];
    } catch (error) {
      // A ReferenceError means that the name lives in an expression, such as FOR, or is not declared yet.
      return error instanceof ReferenceError ? [] : [{ name: names[index], value: dumped(undefined) }];
    }
  });
}

/** @param {any} exception */
async function textOf(exception) {
  try {
    return (await exception.if_message$get_text()).get();
  } catch {
    // A faulty GET_TEXT must not hide the dump that is being written.
    return defaultText(exception);
  }
}

/** @param {any} exception */
function attributes(exception) {
  const found = [];
  for (let type = exception.constructor; type.INTERNAL_NAME !== "CX_ROOT"; type = Object.getPrototypeOf(type)) {
    for (const [name, { is_class }] of Object.entries(type.ATTRIBUTES)) {
      const value = exception[name.toLowerCase().replace("~", "$")];
      if (is_class !== "X" && value) found.push([name, text(value).slice(0, 255)]);
    }
  }
  return found;
}
