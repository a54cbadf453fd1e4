// Puts the text of a program include, such as a customer exit, in place of its INCLUDE in a function group.

/** @import { Origin, Passage, Source } from "../protocol.js" */

const INCLUDE = /^\s*INCLUDE\s+([\w/]+)(\s+IF\s+FOUND)?\s*\.\s*(".*)?$/i;

/**
 * @param {Source[]} sources
 * @returns {{ sources: Source[], passages: Record<string, Passage[]> }} The passages of each file that has grown.
 */
export function withExits([group, ...others]) {
  /** @type {Record<string, Passage[]>} */
  const passages = {};
  if (!group.id.startsWith("FUGR ")) return { sources: [group, ...others], passages };
  const files = { ...group.files };
  for (const [file, text] of Object.entries(files).filter(([file]) => file.endsWith(".abap"))) {
    /** @type {string[]} */
    const lines = [];
    /** @type {Passage[]} */
    const found = [];
    /** @type {(file: string, text: string, origin: Origin, within: Source[]) => void} */
    const copy = (from, text, origin, within) => {
      found.push({ at: lines.length + 1, file: from, line: 1, origin });
      text.split("\n").forEach((line, index) => {
        const [, name = "", optional] = INCLUDE.exec(line) ?? [];
        const include = others.find((other) => other.id === `PROG ${name.toUpperCase()}` && !within.includes(other));
        // An exit that nobody has written does nothing.
        lines.push(include || (/^ZX/i.test(name) && !optional) ? "" : line);
        if (!include) return;
        const [own, content] = Object.entries(include.files).find(([name]) => name.endsWith(".abap")) ?? ["", ""];
        copy(own, content, include.origin, [...within, include]);
        found.push({ at: lines.length + 1, file: from, line: index + 2, origin });
      });
    };
    copy(file, text, group.origin, []);
    files[file] = lines.join("\n");
    if (found.length > 1) passages[file] = found;
  }
  return { sources: [{ ...group, files }, ...others], passages };
}

/**
 * Where a line of a grown file was written.
 * @param {Passage[] | undefined} passages
 * @param {number} line
 * @returns {Passage | undefined}
 */
export function written(passages, line) {
  const passage = passages?.findLast(({ at }) => at <= line);
  return passage && { ...passage, line: passage.line + line - passage.at };
}
