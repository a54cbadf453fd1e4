// Reads the value help annotations of a CDS view, for the framework class that checks them at run time.

/** @import { ValueHelp } from "../protocol.js" */

/**
 * @param {any} view
 * @returns {ValueHelp[]}
 */
export function valueHelps(view) {
  /** @type {{ name: string, annotations: string[] }[]} */
  const fields = view.getParsedData().fields;
  return fields.flatMap((field) =>
    field.annotations
      .map((annotation) => annotation.replace(/\s/g, ""))
      .filter((annotation) => /^@<?Consumption[.:{]+valueHelpDefinition\b/i.test(annotation))
      .flatMap((annotation) => [...annotation.matchAll(/entity(?:\.|:\{[^}]*?\b)name:'([^']*)'/gi)])
      .map((match) => ({ element: field.name.toUpperCase(), entity: match[1].toUpperCase() })),
  );
}
