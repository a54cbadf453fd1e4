#!/usr/bin/env node
// A check for dump-watcher: lints the target with your abaplint.json. docs/checks.md says how to set it up.
//
//     abaplint.js <path of abaplint.json>

// With no import statement, the file runs both as a module and as a script, wherever it is copied to.
async function main() {
  const { readFileSync } = await import("node:fs");
  const { createRequire } = await import("node:module");
  const { resolve } = await import("node:path");
  const { json } = await import("node:stream/consumers");

  const settings = resolve(process.argv[2] ?? "abaplint.json");
  const { Config, MemoryFile, Registry } = createRequire(settings)("@abaplint/core");
  const { files } = /** @type {{ files: Record<string, string> }} */ (await json(process.stdin));

  const registry = new Registry(new Config(new TextDecoder().decode(readFileSync(settings))));
  Object.entries(files).forEach(([name, text]) => registry.addFile(new MemoryFile(`/src/${name}`, text)));
  /** @type {{ getFilename(): string, getKey(): string, getMessage(): string }[]} */
  const issues = registry.parse().findIssues();
  const findings = issues.map((issue) => ({
    file: issue.getFilename().replace("/src/", ""),
    message: `${issue.getMessage()} (${issue.getKey()})`,
  }));
  console.log(JSON.stringify(findings));
}

main().catch((/** @type {Error} */ error) => {
  console.error(error.message);
  process.exitCode = 1;
});
