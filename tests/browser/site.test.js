// The site of `farm.td`, of the bundled dialects, and `opbook serve`.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PHONE, assertAccessible, assertFitsWidth, folder, open, search } from "./browser.js";

const opbook = process.env.OPBOOK ?? assert.fail("OPBOOK is not set");
const farm = readFileSync("farm.td", "utf8");
writeFileSync(join(folder, "farm.td"), farm);
execFileSync(opbook, ["doc", "farm.td", "-o", "sub/path"], { cwd: folder, stdio: "pipe" });
execFileSync(opbook, ["doc", "--bundled", "-o", "bundled"], { cwd: folder, stdio: "pipe" });

const HOME = "sub/path/index.html";
const SOW = "sub/path/farm/op.sow.html";
const HEALTH = "sub/path/farm/health.html";
const PAD = "bundled/tosa/op.pad.html";

test("search ranks names, then near misses, summaries and descriptions", async (t) => {
  const page = await open(t, HOME);
  assert.deepEqual(await search(page, "sow"), ["farm.sow", "farm.sow_late"]);
  assert.deepEqual(await search(page, "reap"), ["farm.reap", "farm.sow_late", "farm.sow"]);
  assert.deepEqual(await search(page, "farm.raep"), ["farm.reap"]);
  assert.deepEqual(await search(page, "enough drizz"), ["farm.sow"]);
  assert.deepEqual(await search(page, "zzz"), []);
  await assertAccessible(page);
});

test("search takes pasted IR, C++ and record names, traits, methods and options", async (t) => {
  const page = await open(t, HOME);
  for (const [query, expected] of [
    ["!farm.field<1>", "!farm.field"],
    ["%0 = farm.sow %a, %b : i32", "farm.sow"],
    ['"farm.reap"(%0)', "farm.reap"],
    ["::mlir::farm::SowLateOp", "farm.sow_late"],
    ["ReapOp", "farm.reap"],
    ["Pure", "Pure"],
    ["isRipe()", "isRipe"],
    ["--max-depth=2", "max-depth"],
  ]) {
    assert.equal((await search(page, query))[0], expected, query);
  }
  await page.keyboard.press("Enter");
  assert.match(await page.locator(":target").innerText(), /^max-depth/);
});

test("search recovers from a failed load, and Escape leaves its results", async (t) => {
  const page = await open(t, HOME);
  await page.route("**/search-index.js", (route) => route.abort());
  await page.keyboard.press("/");
  await page.keyboard.type("so");
  await page.locator(".found").getByText("did not load").waitFor();
  await page.unroute("**/search-index.js");
  await page.keyboard.type("w");
  await page.getByRole("option").first().waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  assert.ok(await page.locator(".found").isHidden());
});

test("a phone has a wide search field, and all of the health tables in sight", async (t) => {
  const page = await open(t, HEALTH, PHONE);
  assert.ok(((await page.getByRole("combobox").boundingBox())?.width ?? 0) > 300);
  const hidden = await page.locator(".wide").evaluateAll((all) => all.map((it) => it.scrollWidth - it.clientWidth));
  assert.deepEqual(hidden, [0, 0]);
});

test("ODS's sentence is a click away from a constraint", async (t) => {
  const page = await open(t, "sub/path/farm/op.reap.html");
  const sentence = page.getByText("32-bit signless integer");
  assert.ok(await sentence.isHidden());
  await page.getByText("in words").click();
  assert.ok(await sentence.isVisible());
});

test("the keyboard alone leads to a result", async (t) => {
  const page = await open(t, SOW);
  await search(page, "sow");
  await assertAccessible(page);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/op\.sow_late\.html$/);
});

test("links lead from the start to an op, to its type and back, and to the source", async (t) => {
  const page = await open(t, HOME);
  for (const name of ["farm", "farm.sow", "!farm.field", "farm.sow", "Source"]) {
    await page.locator("main").getByRole("link", { name, exact: true }).first().click();
  }
  assert.match(await page.locator(":target").innerText(), /^def SowOp/);
  await page.goBack();
  await page.locator(".example").getByRole("link", { name: "farm.reap" }).click();
  assert.equal(await page.locator("nav [aria-current]").innerText(), "reap");
});

test("formulas render, and names after a dollar stay text", async (t) => {
  const page = await open(t, SOW);
  assert.equal(await page.locator("math").count(), 1);
  assert.equal(await page.locator("math mfrac msub").count(), 2);
  assert.match(await page.locator(".prose p").first().innerText(), /of \$lhs-\$rhs\./);
});

test("the theme follows the system until it is chosen, and then stays", async (t) => {
  const page = await open(t, SOW, { colorScheme: "dark" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await paper();
  await page.getByRole("button", { name: "Switch to the light theme" }).click();
  const light = await paper();
  assert.notEqual(light, dark);
  await page.locator(".brand").click();
  await page.getByRole("button", { name: "Switch to the dark theme" }).waitFor();
  assert.equal(await paper(), light);
});

for (const path of [HOME, SOW, HEALTH, PAD]) {
  test(`${path} is accessible in both themes, and fits a phone`, async (t) => {
    await assertAccessible(await open(t, path, { colorScheme: "dark" }));
    const page = await open(t, path, PHONE);
    await assertFitsWidth(page);
    await assertAccessible(page);
  });
}

test("pages can be read and left without JavaScript", async (t) => {
  const page = await open(t, SOW, { javaScriptEnabled: false });
  assert.equal(await page.locator("button, input").count(), 0);
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByRole("link", { name: "farm.reap" }).click();
  assert.equal(await page.locator("h1").innerText(), "farm.reap");
});

test("an example is copied without its caption", async (t) => {
  const page = await open(t, SOW, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^%crop = farm\.sow .*\nfarm\.reap %crop$/);
});

test("a lowering stands beside its source, whose result is a grid", async (t) => {
  const page = await open(t, PAD, { viewport: { width: 1400, height: 900 } });
  const examples = page.locator(".lowering").first().locator(".example");
  const [source, lowering] = [await examples.nth(0).boundingBox(), await examples.nth(1).boundingBox()];
  assert.ok(source && lowering && lowering.x >= source.x + source.width);
  assert.ok((await examples.first().locator(".grid .kept").count()) > 0);
});

test("the health table sorts both ways", async (t) => {
  const page = await open(t, HEALTH);
  const table = page.locator("table", { hasText: "Description" }).last();
  await table.getByRole("button", { name: "Summary" }).click();
  assert.equal(await table.locator("tbody th").first().innerText(), "farm.reap");
  await table.getByRole("button", { name: "Summary" }).click();
  assert.equal(await table.locator("tbody th").last().innerText(), "farm.reap");
});

test("hostile text stays text, in lists, in search and on its page", async (t) => {
  const page = await open(t, "sub/path/farm/index.html");
  const assertHarmless = async () => {
    const active = "body :is(script, img, svg, iframe, style, [onerror], [onmouseover], [href*='script:'])";
    assert.equal(await page.locator(active).count(), 0);
    assert.equal(await page.evaluate("typeof ran"), "undefined");
  };
  const name = "farm.weed</script><img src=x onerror=ran=1>";
  assert.deepEqual(await search(page, "weed"), [name]);
  await assertHarmless();
  await page.keyboard.press("Enter");
  await page.waitForURL(/op\.weed/);
  assert.equal(await page.locator("h1").innerText(), name);
  assert.equal(await page.locator("sub").innerText(), "2");
  await assertHarmless();
  for (const link of ["Source", "Health"]) {
    await page.getByRole("link", { name: link }).first().click();
    await assertHarmless();
    await page.goBack();
  }
});

test("serve reloads the page after an edit, and shows an error in it", async (t) => {
  const file = join(folder, "served.td");
  writeFileSync(file, farm);
  const server = spawn(opbook, ["serve", file, "--port=0"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  const page = await open(t, `${/http:\S+/.exec(line)?.[0]}farm/op.sow.html`);

  writeFileSync(file, farm.replace("Scatters seed", "Drills seed"));
  await page.locator(".summary", { hasText: "Drills seed" }).waitFor();
  writeFileSync(file, `${farm}def Bad : Unheard<"<b>">;\n`);
  await page.getByRole("alert").getByText('Unheard<"<b>">').waitFor();
  assert.equal(await page.locator(".summary").innerText(), "Drills seed");
  await page.waitForFunction(() => {
    scrollTo(0, document.body.scrollHeight);
    const [main, panel] = ["main", ".build-errors"].map((it) => document.querySelector(it)?.getBoundingClientRect());
    return main && panel && main.bottom <= panel.top + 1;
  });
  writeFileSync(file, farm);
  await page.locator(".summary", { hasText: "Scatters seed" }).waitFor();
  assert.equal(await page.getByText("The build failed").count(), 0);
});
