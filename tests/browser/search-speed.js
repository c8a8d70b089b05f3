// Prints the time from each key to its laid-out results, on the site whose start page is given.

import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const QUERIES = ["tosa.pda", "pad", "spirv.GroupNonUniformBalot", "the memory order of an atomic"];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const page = await browser.newPage();
await page.goto(pathToFileURL(process.argv[2]).href);
await page.keyboard.type("/a");
await page.waitForSelector("[role=option]");
const times = await page.locator(".search input").evaluate((input, queries) => {
  const typed = queries.flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1)));
  return typed.map((text) => {
    const start = performance.now();
    /** @type {HTMLInputElement} */ (input).value = text;
    input.dispatchEvent(new Event("input"));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  });
}, QUERIES);
times.sort((a, b) => a - b);
const [median, slowest] = [times[times.length >> 1], times[times.length - 1]];
console.log(`search, ${times.length} keys: median ${median.toFixed(1)} ms, slowest ${slowest.toFixed(1)} ms`);
await browser.close();
