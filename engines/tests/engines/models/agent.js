// An agent without a model: it makes the MCP tool calls that CALLS lists, and leaves a report in the file REPORT.
import { spawn } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";

const { WATCHER_MCP_URL, WATCHER_MCP_TOKEN, CALLS, REPORT, LINGER_PORT } = process.env;

function post(token, method, params) {
  return fetch(WATCHER_MCP_URL, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
}

const ask = async (method, params) => (await (await post(WATCHER_MCP_TOKEN, method, params)).json()).result;

if (LINGER_PORT) {
  // A child that ignores SIGTERM and holds a connection, which closes when it dies.
  const linger = `process.on("SIGTERM", () => {});
    const socket = require("net").connect(${LINGER_PORT}, "127.0.0.1", () => console.log("connected"));`;
  const child = spawn(process.execPath, ["-e", linger], { stdio: ["ignore", "pipe", "inherit"] });
  await new Promise((resolve) => child.stdout.once("data", resolve));
}

const clientInfo = { name: "test", version: "1" };
await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
const report = {
  env: process.env,
  input: readFileSync(0, "utf8"),
  files: readdirSync("."),
  tools: (await ask("tools/list", {})).tools.map((tool) => tool.name),
  wrongToken: (await post("wrong", "tools/list", {})).status,
  results: [],
};
for (const [name, args] of JSON.parse(CALLS)) {
  if (name === "hang") await new Promise(() => setInterval(() => {}, 1000));
  report.results.push(await ask("tools/call", { name, arguments: args }));
}
writeFileSync(REPORT, JSON.stringify(report));
process.exit(0);
