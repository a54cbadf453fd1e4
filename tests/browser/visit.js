// Opens a page in headless Chromium at phone size, clicks a button if one is named, and prints the visible text.
//
//     node visit.js <path of chromium> <url> [<label of a button>]

import { chromium } from "playwright-core";

// Only ends a test that hangs.
const timeout = 120_000;
const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

const [executablePath, url, label] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, timeout, args: [loopbackOnly, "--no-proxy-server"] });
try {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });
  page.setDefaultTimeout(timeout);
  await page.goto(url);
  if (label !== undefined) await click(page, label);
  console.log(await page.locator("body").innerText());
} finally {
  await browser.close();
}

async function click(page, name) {
  const button = page.getByRole("button", { name, exact: true }).first();
  if ((await button.count()) === 0) {
    throw new Error(`The page has no button "${name}". It reads:\n${await page.locator("body").innerText()}`);
  }
  await button.click();
  await page.waitForLoadState();
}
