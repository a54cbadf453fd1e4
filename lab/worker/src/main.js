// The lab's worker: one JSON request per line on stdin, one JSON answer per line on stdout.
// Every request carries all sources, so the worker holds nothing but caches and can be restarted at any time.

import { createInterface } from "node:readline";
import { Runner } from "./runner.js";

/** @import { Request } from "./protocol.js" */

// The server holds the other end of stdin. However it ends, the pipe closes, and the worker goes with it.
process.stdin.on("close", () => process.exit(0));
process.stdout.on("error", () => process.exit(0));

const runner = new Runner();
const { Compiler } = await import("./compile/compiler.js");
const compiler = new Compiler();

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await serve(JSON.parse(line)).then(
    (value) => ({ Ok: value }),
    (error) => ({ Err: String(error?.stack ?? error) }),
  );
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}

/** @param {Request} request */
async function serve(request) {
  compiler.update(request.files);
  switch (request.kind) {
    case "check":
      return compiler.findings(request.objects);
    case "atc":
      return compiler.atc(request.name);
    case "usages":
      return compiler.usages(request.name);
    case "run":
      return runner.run({ program: compiler.program(), job: request.job, session: request.session });
  }
}
