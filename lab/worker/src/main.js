// The lab's worker: one JSON request per line on stdin, one JSON answer per line on stdout.
// Its arguments are the folder for compiled code and the release. Each request carries the files that have changed.

import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { Catalog } from "./catalog/catalog.js";
import { Runner } from "./runner.js";
import { Units } from "./units.js";

/** @import { Request } from "./protocol.js" */

// The server holds the other end of stdin. However it ends, the pipe closes, and the worker goes with it.
process.stdin.on("close", () => process.exit(0));
process.stdout.on("error", () => process.exit(0));

// To optimise SQLite's WebAssembly costs more than a lab's small tables ever give back.
setFlagsFromString("--no-wasm-tier-up");
setFlagsFromString("--no-wasm-dynamic-tiering");

const catalog = new Catalog(process.argv[3]);
const units = new Units(catalog, process.argv[2], process.argv[3]);
const runner = new Runner((question) => units.answer(question));

for await (const line of createInterface({ input: process.stdin })) {
  const answer = await serve(JSON.parse(line)).then(
    (value) => ({ Ok: value }),
    (error) => ({ Err: String(error?.stack ?? error) }),
  );
  process.stdout.write(`${JSON.stringify(answer)}\n`);
}

/** @param {Request} request */
async function serve(request) {
  if (request.start) catalog.start(request.start.library, request.start.imported);
  catalog.update(request.changes);
  switch (request.kind) {
    case "check":
      return units.findings(request.objects);
    case "atc":
      return units.atc(request.name);
    case "usages":
      return catalog.usages(request.name);
    case "run":
      return runner.run({ job: request.job, session: request.session });
  }
}
