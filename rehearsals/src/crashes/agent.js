// An agent without a model. It reads the case, tries the answer in ANSWER as a draft, and hands it in.

const { WATCHER_MCP_URL = "", WATCHER_MCP_TOKEN, ANSWER = "" } = process.env;

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<{ content?: { text: string }[], isError?: boolean }>}
 */
async function ask(method, params) {
  const response = await fetch(WATCHER_MCP_URL, {
    method: "POST",
    headers: {
      authorization: `Bearer ${WATCHER_MCP_TOKEN}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const { result, error } = JSON.parse(await response.text());
  if (error || result.isError) throw new Error(`${method} failed: ${JSON.stringify(error ?? result)}`);
  return result;
}

/**
 * @param {string} name
 * @param {object} given
 * @returns {Promise<string>}
 */
async function call(name, given) {
  const { content = [] } = await ask("tools/call", { name, arguments: given });
  return content.map((part) => part.text).join("\n");
}

const clientInfo = { name: "rehearsal", version: "1" };
await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
const testClass = (await call("read_case", {})).match(/ltc_dump_\w+/i)?.[0] ?? "";
const { target, edits, test, ...conclusion } = JSON.parse(ANSWER.replaceAll("TEST_CLASS", testClass));
await call("try_repair", { target, edits, test });
await call("conclude", conclusion);
process.exit(0);
