// The site of all of LLVM 22, which is in the folder.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, assertAccessible, assertFitsWidth, open, search } from "./browser.js";

test("an op is found by its name, its last part and a slip", async (t) => {
  const page = await open(t, "index.html");
  for (const query of ["pad", "tosa.pad", "tosa.pda"]) {
    const found = await search(page, query);
    assert.ok(found.slice(0, 5).includes("tosa.pad"), `${query}: ${found}`);
  }
});

test("builtin types and attributes are found as the IR spells them", async (t) => {
  const page = await open(t, "index.html");
  for (const [query, expected] of [
    ["tensor", "RankedTensorType"],
    ["memref<4xf32>", "MemRefType"],
    ["vector", "VectorType"],
    ["index", "IndexType"],
    ["f32", "Float32Type"],
    ["i48", "IntegerType"],
    ["affine_map", "AffineMapAttr"],
    ["!llvm.ptr<1>", "!llvm.ptr"],
    ["AddIOp", "arith.addi"],
    ["Tosa_RescaleOp", "tosa.rescale"],
  ]) {
    const found = await search(page, query);
    assert.ok(found.slice(0, 3).includes(expected), `${query}: ${found}`);
  }
});

for (const path of ["tosa/op.rescale.html", "omp/op.wsloop.html", "spirv/op.Load.html", "tosa/health.html"]) {
  test(`${path} is accessible, and fits a phone`, async (t) => {
    const page = await open(t, path, PHONE);
    await assertFitsWidth(page);
    await assertAccessible(page);
  });
}
