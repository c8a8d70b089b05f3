// What the tests share. `cargo test -p opbook site` runs them, and sets the variables read here.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const folder = process.env.FOLDER ?? assert.fail("FOLDER is not set");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/**
 * Opens a file under `folder`, or an address. The test fails if a script throws, or if the page
 * asks for anything but its own site.
 * @param {import("node:test").TestContext} test
 * @param {string} where
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(test, where, options) {
  const isServed = where.startsWith("http:");
  const home = isServed ? new URL(where).origin : pathToFileURL(folder).href;
  const page = await browser.newPage(options);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  await page.route(
    (url) => !url.href.startsWith(home),
    (route) => (faults.push(route.request().url()), route.abort()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(isServed ? where : pathToFileURL(join(folder, where)).href);
  return page;
}

/**
 * The names that the keyboard finds.
 * @param {Page} page
 * @param {string} query
 */
export async function search(page, query) {
  await page.keyboard.press("Escape");
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await page.getByText("Loading…").first().waitFor({ state: "detached" });
  return page.locator("[role=option] code").allTextContents();
}

/** @param {Page} page */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  /** @type {import("axe-core").AxeResults} */
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${page.url()}: ${id}: ${nodes[0].html}`), []);
}

/** @param {Page} page */
export async function assertFitsWidth(page) {
  const { scrollWidth, clientWidth } = await page.evaluate(() => {
    const root = document.documentElement;
    return { scrollWidth: root.scrollWidth, clientWidth: root.clientWidth };
  });
  assert.ok(scrollWidth <= clientWidth, `${page.url()} is ${scrollWidth} wide`);
}

export const PHONE = { viewport: { width: 360, height: 720 } };
