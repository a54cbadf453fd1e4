// Drives headless Chromium. Each line of input is a step as JSON, such as ["click", "Approve"], and is answered by one
// line: {"value": …} or {"error": "…"}. A dialog, a script error or a breach of the page's policy fails the step.
//
//     node drive.js <path of chromium>

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

// Only ends a test that hangs.
const timeout = 120_000;
const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";
const phone = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true, reducedMotion: "reduce" };

const args = [loopbackOnly, "--no-proxy-server"];
const browser = await chromium.launch({ executablePath: process.argv[2], timeout, args });
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
const problems = [];

const text = () => page.locator("body").innerText();

/** @type {Record<string, (...values: any[]) => Promise<unknown>>} */
const steps = {
  text,

  /** @param {string} url @param {object} device Playwright's options, on top of those for a phone. */
  async open(url, device) {
    await page?.close();
    page = await browser.newPage({ ...phone, ...device });
    page.setDefaultTimeout(timeout);
    page.on("dialog", (dialog) => (problems.push(`a dialog says ${dialog.message()}`), dialog.dismiss()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && problems.push(line.text()));
    return steps.goTo(url);
  },

  /** @param {string} url */
  async goTo(url) {
    await page.goto(url);
    return text();
  },

  /** @param {string} name The label of a button or a link, or the heading of a fold. */
  async click(name) {
    const named = (/** @type {"button" | "link"} */ role) => page.getByRole(role, { name, exact: true });
    const fold = page.locator("summary").getByText(name, { exact: true });
    const link = page.getByRole("link").filter({ has: page.getByText(name, { exact: true }) });
    const target = named("button").or(named("link")).or(link).or(fold).first();
    if ((await target.count()) === 0) throw new Error(`The page has nothing to click that says "${name}".`);
    await target.click();
    await page.waitForLoadState();
    return text();
  },

  /** @param {string} label @param {string} value */
  fill: (label, value) => page.getByLabel(label).filter({ visible: true }).first().fill(value),

  /** @param {string} key */
  press: (key) => page.keyboard.press(key),

  /** @param {string} words */
  async wait(words) {
    await page.getByText(words).filter({ visible: true }).first().waitFor();
    return text();
  },

  /** @param {string} expression */
  evaluate: (expression) => page.evaluate(expression),

  /** @param {string} path @param {boolean} fullPage */
  screenshot: async (path, fullPage) => void (await page.screenshot({ path, fullPage })),
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...values] = JSON.parse(line);
    try {
      const value = (await steps[name](...values)) ?? null;
      if (problems.length > 0) throw new Error(problems.splice(0).join("\n"));
      console.log(JSON.stringify({ value }));
    } catch (error) {
      console.log(JSON.stringify({ error: `${error}\nThe page reads:\n${await text().catch(() => "")}` }));
    }
  }
} finally {
  await browser.close();
}
