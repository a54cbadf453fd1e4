// What the kernel's classes for function module doubles do.

import { equal, fail } from "./assertions.js";
import { requireFunction } from "./functions.js";
import { abap, resolved } from "./runtime.js";
import { raised } from "./stack.js";

/**
 * @typedef {Record<string, any>} Values By the parameter's name in lower case.
 * @typedef {object} Behaviour
 * @property {Values} [input]
 * @property {number} times
 * @property {Values} [output]
 * @property {(call: Values) => Promise<Values>} [ask] Has the test's own answer work out the output.
 * @property {any} [exception]
 * @property {string} [classic]
 */

/** Takes the place of a function module for the rest of the internal session. */
export class FunctionDouble {
  /** @type {Behaviour[]} */
  behaviours = [];
  /** @type {Values[]} */
  calls = [];

  /** @param {string} name */
  constructor(name) {
    requireFunction(name, false);
    if (!abap.FunctionModules[name]) fail(`The function module ${name} does not exist.`);
    abap.FunctionModules[name] = async (/** @type {Record<string, Values>} */ input = {}) => this.#answer(input);
  }

  clear() {
    this.behaviours = [];
    this.calls = [];
  }

  /**
   * @param {number} expected
   * @param {Values} [input]
   */
  verify(expected, input) {
    const actual = this.calls.filter((call) => matches(input, call)).length;
    if (actual !== expected) fail(`The double was called ${actual} times, not ${expected}.`);
  }

  /** @param {Record<string, Values>} sections */
  async #answer({ exporting, importing, changing, tables }) {
    const given = Object.entries({ ...exporting, ...changing, ...tables });
    const call = Object.fromEntries(given.map(([name, value]) => [name, resolved(value).clone()]));
    this.calls.push(call);
    const fitting = this.behaviours.filter(({ input }) => matches(input, call));
    // The last behaviour goes on answering when all are used up.
    const behaviour = fitting.find(({ times }) => times > 0) ?? fitting.at(-1);
    if (!behaviour) return;
    behaviour.times--;
    if (behaviour.exception) throw raised(behaviour.exception);
    if (behaviour.classic) throw new abap.ClassicError({ classic: behaviour.classic });
    const targets = { ...importing, ...changing, ...tables };
    const output = behaviour.ask ? await behaviour.ask(call) : behaviour.output;
    for (const [name, value] of Object.entries(output ?? {})) targets[name]?.set(value);
  }
}

/**
 * @param {Values} values
 * @param {{ name: any, value: any }} parameter
 */
export function setParameter(values, { name, value }) {
  values[name.get().trimEnd().toLowerCase()] = resolved(value).clone();
}

/**
 * @param {Values | undefined} wanted Without it, all parameters are ignored.
 * @param {Values} call
 */
function matches(wanted, call) {
  if (!wanted) return true;
  const names = Object.keys({ ...wanted, ...call });
  return names.every((name) =>
    wanted[name] && call[name] ? equal(call[name], wanted[name]) : abap.compare.initial(wanted[name] ?? call[name]),
  );
}
