// Drives headless Chromium. Each line of input is a step as JSON, such as ["click", "Approve"], and is answered by one
// line: {"value": …} or {"error": "…"}. A dialog, a script error or a breach of the page's policy fails the step.
//
//     node drive.js <path of chromium>

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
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
/** Spares a test the moment in which a new button takes no tap. */
const endGuards = "document.getAnimations().forEach((running) => running.animationName === 'pulse' || running.finish())";

/** @param {string} name */
async function control(name) {
  const named = (/** @type {"button" | "link"} */ role) => page.getByRole(role, { name, exact: true });
  const fold = page.locator("summary").getByText(name, { exact: true });
  const link = page.getByRole("link").filter({ has: page.getByText(name, { exact: true }) });
  const target = named("button").or(named("link")).or(link).or(fold).first();
  if ((await target.count()) === 0) throw new Error(`The page has nothing to click that says "${name}".`);
  return target;
}

/** @type {Record<string, (...values: any[]) => Promise<unknown>>} */
const steps = {
  text,

  /**
   * @param {string} url
   * @param {{latency?: number, textSize?: number, stoppedClock?: boolean}} device With Playwright's options, on top of
   *   those for a phone. The latency is in milliseconds, and the browser's text size in pixels.
   */
  async open(url, { latency = 0, textSize, stoppedClock, ...device }) {
    await page?.close();
    page = await browser.newPage({ ...phone, ...device });
    page.setDefaultTimeout(timeout);
    page.on("dialog", (dialog) => (problems.push(`a dialog says ${dialog.message()}`), dialog.dismiss()));
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && problems.push(line.text()));
    const session = await page.context().newCDPSession(page);
    if (textSize) await session.send("Page.setFontSizes", { fontSizes: { standard: textSize } });
    if (latency) {
      await session.send("Network.enable");
      await session.send("Network.emulateNetworkConditions", { offline: false, latency, downloadThroughput: -1, uploadThroughput: -1 });
    }
    if (stoppedClock) await page.addInitScript({ path: `${import.meta.dirname}/clock.js` });
    return steps.goTo(url);
  },

  /** @param {string} url */
  async goTo(url) {
    await page.goto(url);
    return text();
  },

  async reload() {
    await page.reload();
    return text();
  },

  /** @param {string} name The label of a button or a link, or the heading of a fold. */
  async click(name) {
    const target = await control(name);
    await page.evaluate(endGuards);
    await target.click();
    await page.waitForLoadState();
    return text();
  },

  /**
   * Scrolls a control to where the bar with the buttons is, and taps that one spot at each of these times.
   * @param {string} name @param {number[]} times
   * @returns how long the taps really took, and the labels of the buttons that lie there in the end
   */
  async tapRepeatedly(name, times) {
    const target = await control(name);
    await page.evaluate(endGuards);
    const [x, y] = await target.evaluate((element) => {
      const view = /** @type {Window} */ (element.ownerDocument.defaultView);
      view.scrollBy(0, element.getBoundingClientRect().bottom - view.innerHeight + 38);
      const box = element.getBoundingClientRect();
      return [box.left + box.width * 0.75, box.top + box.height / 2];
    });
    const start = performance.now();
    await Promise.all(times.map((time) => sleep(time).then(() => page.touchscreen.tap(x, y))));
    const took = performance.now() - start;
    await sleep(300);
    await page.waitForLoadState("networkidle");
    const below = [];
    for (const button of await page.getByRole("button").all()) {
      const box = await button.boundingBox();
      if (box && box.x < x && x < box.x + box.width && box.y < y && y < box.y + box.height) below.push(await button.innerText());
    }
    return { took, below };
  },

  /** @param {number} x @param {number} y */
  tapAt: (x, y) => page.touchscreen.tap(x, y),

  /** On a stopped clock: lets that many milliseconds pass, and the page refresh itself once. @param {number} time */
  async pass(time) {
    await page.evaluate(endGuards);
    await page.evaluate(`pass(${time})`);
    return text();
  },

  /** @param {string} label @param {string} option */
  choose: (label, option) => page.getByRole("combobox", { name: label }).selectOption({ label: option }),

  /** Whether these words can be read without scrolling, with nothing on top of them. @param {string} words */
  isInView: (words) =>
    page
      .getByText(words)
      .filter({ visible: true })
      .first()
      .evaluate((element) => {
        const { left, top, bottom } = element.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => element.contains(element.ownerDocument.elementFromPoint(left + 12, y)));
      }),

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
  screenshot: async (path, fullPage) => void (await page.screenshot({ path, fullPage, animations: "disabled" })),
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
