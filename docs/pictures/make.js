// Plays docs/tour.md against a lab, writes what each command printed back into that page, and takes its pictures.
//
//     node docs/pictures/make.js [path of watcher] [path of chromium]

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = fileURLToPath(new URL(".", import.meta.url));
const tour = join(here, "../tour.md");
const watcher = resolve(process.argv[2] ?? join(here, "../../target/debug/watcher"));
const executablePath = process.argv[3] ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

/**
 * How much of the page each picture shows, and from which heading.
 * @type {Record<string, {height: number, from?: string}>}
 */
const pictures = { proposal: { height: 740 }, diff: { height: 740, from: "The fix in" }, fixed: { height: 304 } };
const phone = { deviceScaleFactor: 1.25, isMobile: true };

const cwd = mkdtempSync(join(tmpdir(), "tour-"));
const { PATH, HOME, XDG_CACHE_HOME, DUMP_WATCHER_CACHE } = process.env;
const options = { cwd, env: { PATH, HOME, XDG_CACHE_HOME, DUMP_WATCHER_CACHE } };
/** @type {import("node:child_process").ChildProcess[]} */
const servers = [];

/** @param {string[]} words */
const run = (words) => execFileSync(watcher, words, { ...options, encoding: "utf8" });

/** Starts the lab or the service, and waits until it is ready. @param {string[]} words */
function serve(words) {
  const server = spawn(watcher, words, options);
  servers.unshift(server);
  return new Promise((ready, fail) => {
    let log = "";
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (text) => /"url"|watching /.test((log += text)) && ready(null));
    }
    server.on("exit", () => fail(new Error(log)));
  });
}

/** The tour's one case, once the watcher has nothing more to do for it. @returns {Promise<{id: string, url: string}>} */
async function settled() {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(200)) {
    const [found] = JSON.parse(run(["cases", "--json"]));
    if (found && !["queued", "analyzing", "applying"].includes(found.state)) return found;
  }
  throw new Error("The case does not settle.");
}

/** @param {import("playwright-core").Browser} browser @param {string} name */
async function photograph(browser, name) {
  const { height, from } = pictures[name];
  const page = await browser.newPage({ ...phone, viewport: { width: 390, height }, reducedMotion: "reduce" });
  await page.goto((await settled()).url);
  if (from) {
    const card = page.locator("section", { has: page.getByRole("heading", { name: from }) });
    await card.first().evaluate((element) => element.scrollIntoView());
  }
  // The buttons take no tap in the page's first moment, and look like it.
  await sleep(1500);
  await page.screenshot({ path: join(here, `${name}.png`) });
  await page.close();
}

const browser = await chromium.launch({ executablePath, args: ["--no-proxy-server"] });
try {
  let page = "";
  let id = "";
  for (const part of readFileSync(tour, "utf8").split(/(```\w+\n.*?```)/s)) {
    const [, language, line] = /^```(sh|console)\n(?:\$ )?watcher (.*)/.exec(part) ?? [];
    if (language === "console") {
      const words = line.replace(/\b[0-9a-f]{8}\b/, id).split(" ");
      page += `\`\`\`console\n$ watcher ${words.join(" ")}\n${run(words).trim()}\n\`\`\``;
      ({ id } = await settled());
      continue;
    }
    if (language === "sh") await serve(line.split(" "));
    for (const [, name] of part.matchAll(/src="pictures\/(\w+)\.png"/g)) await photograph(browser, name);
    page += part;
  }
  writeFileSync(tour, page);
} finally {
  await browser.close();
  for (const server of servers) if (server.kill()) await once(server, "exit");
  rmSync(cwd, { recursive: true });
}
