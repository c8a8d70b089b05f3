"t.scalars"() : () -> (i0, i1, si7, ui128, i16777215, index, none, bf16, f16, tf32, f32, f64, f80, f128)
"t.small"() : () -> (f4E2M1FN, f6E2M3FN, f6E3M2FN, f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f8E8M0FNU)
"t.tensors"() : () -> (tensor<f32>, tensor<0xf32>, tensor<0x0x4xi1>, tensor<? x 4 x complex<f32>>, tensor<*xvector<2xi8>>, tensor<4xi8, "sparse">, tensor<1xi1, 7>)
"t.vectors"() : () -> (vector<f32>, vector<2x[4]x8xindex>)
"t.memrefs"() : () -> (memref<4xf32, 0>, memref<4xf32, 3 : i32>, memref<*xf32, 1>, memref<2xmemref<i8>, "gpu">, memref<2xi8, affine_map<(i) -> (i)>>)
"t.layouts"() : () -> (memref<2x?xi8, strided<[?, -1], offset: ?>, 2>, memref<i8, strided<[], offset: 0>>, memref<2xi8, affine_map<(i)[n] -> (i + n)>>)
"t.functions"() : () -> (() -> (), (i1) -> ((i2) -> i3), tuple<>, tuple<i1, tuple<f32>>)
"t.function"() : () -> ((i1) -> i1)
"t.long"() : () -> tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
"t.opaque"() : () -> (!farm.field, !farm.field<"a>b", (i1) -> [2]>, !farm<"quoted">, !farm<field<1>>)
// -----
"t.numbers"() {a = 1, b = -128 : i8, c = 255 : i8, d = 255 : ui8, e = 0x10 : index, f = 1 : i1, g = -1 : si1,
               h = 340282366920938463463374607431768211455 : i128, i = [1, 1 : i32, 1.0, 1.0 : f32, 0x7FF0000000000000 : f64]} : () -> ()
"t.floats"() {a = 0.1, b = 0.1 : f32, c = -0.0 : f16, d = 1.e10, e = 123456789.0 : f32, f = 0x7FC00000 : f32, g = 3.14159265358979 : f80,
              h = 1.0e-320, i = 1.0e400, j = 1000.0 : f8E4M3FN, k = 0.001234567891 : f128, l = 1234567.0} : () -> ()
"t.strings"() {a = "tab\t \"é\" \\ \00", "odd name" = "typed" : i32, b, c = unit, d = [unit], e = {}, i32 = i32} : () -> ()
"t.symbols"() {a = @a, b = @"a b"::@c, c = #farm.crop<rye> : i8, d = #farm<"x">} : () -> ()
"t.arrays"() {a = array<i1: true, false>, b = array<i64>, c = array<f32: 1.5, -2.0>, d = array<i8: -1, 255>} : () -> ()
"t.distinct"() {a = distinct[7]<1 : i8>, b = distinct[3]<>, c = distinct[7]<1 : i8>} : () -> ()
"t.properties"() <{a = 1}> {b = 2} : () -> ()
"t.properties"() <[1, 2]> : () -> ()
// -----
"t.dense"() {a = dense<1> : tensor<99999999999x99999xi8>, b = dense<[[1, 2], [3, -4]]> : tensor<2x2xi4>, c = dense<[7, 7]> : vector<2xui8>,
             d = dense<> : tensor<0xf32>, e = dense<[[], []]> : tensor<2x0xi1>, f = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>,
             g = dense<(1.0, -0.5)> : tensor<2xcomplex<f32>>, h = dense<[true, false, 1]> : tensor<3xi1>, i = dense<[0x7C00, 1.5]> : tensor<2xf16>,
             j = dense<["a", "b"]> : tensor<2x!farm.name>, k = dense<"a"> : tensor<2x!farm.name>, l = dense<[-1, 2]> : tensor<2xindex>,
             m = dense<[1, -170141183460469231731687303715884105728]> : tensor<2xi129>, n = dense<5> : tensor<i48>} : () -> ()
"t.hex"() {a = dense<"0x0100FFFF"> : tensor<2xi16>, b = dense<"0x0000803F"> : tensor<5xf32>, c = dense<"0x0501"> : tensor<9xi1>,
           d = dense<"0xAAAAAAAAAAAAAAAAAAAAAAAAAA"> : tensor<104xi1>} : () -> ()
"t.sparse"() {a = sparse<[[0, 1], [1, 2]], [1.5, 2.5]> : tensor<2x3xf32>, b = sparse<> : tensor<4xi8>, c = sparse<[1, 3], 7> : tensor<4xi8>,
              d = sparse<0, 1> : tensor<1x1xi8>} : () -> ()
// -----
"t.resource"() {a = dense_resource<weights> : tensor<2xi8>, b = dense_resource<absent> : tensor<1xi8>} : () -> ()
{-# dialect_resources: { builtin: { weights: "0x010000000a0B", unused: "0x0100000000" } } #-}
// -----
#tile = affine_map<(i, j)[n] -> (j floordiv 4, 2 + i - n, i mod 3, -i, (i + j) * n, i - (j + 1), i ceildiv 2)>
#pair = [#tile, affine_map<() -> ()>]
!buffer = memref<4x4xf32, affine_map<(i, j) -> (j, i)>>
"t.sets"() ({
  "t.inner"() {a = affine_set<(i)[n] : (i >= 0, n - 1 >= i, i * 2 == n, i <= 8)>, b = affine_set<(i) : ()>} : () -> !buffer
}) {a = #pair} : () -> ()
// -----
#early = loc("farm.mlir":1:2)
"t.located"() ({
^entry(%a: i1 loc(#late)):
  "t.end"() : () -> () loc(callsite("f"("a.py":1:1) at #early))
}) {a = loc(unknown), b = loc("name"(#early)), c = loc(fused<"why">["a":1:2 to 3:4, "a":1:2 to :9, unknown]), d = loc(fused["x", "x"])} : () -> () loc(#late)
#late = loc("late")
// -----
%pair:2, %single = "t.results"() : () -> (i1, i2, i3)
"t.regions"(%pair#1, %single, %later) ({}, {
^empty:
}, {
^entry(%a: i32):
  "t.branch"(%a)[^loop, ^exit] : (i32) -> ()
^exit:
  "t.end"(%a) : (i32) -> ()
^loop(%b: f32, %c: f32):
  %d = "t.nested"() ({
  ^inner(%e: i8):
    %f = "t.use"(%b, %e, %pair) : (f32, i8, i1) -> i1
  }) : () -> f32
  "t.branch"(%d)[^loop, ^exit, ^exit] : (f32) -> ()
^unreached:
  "t.end"(%d) : (f32) -> ()
}) : (i2, i3, f16) -> ()
%later = "t.graph"() : () -> f16
// -----
module @outer attributes {farm.season = 1} {
  module @"inner one" {}
  %0 = unrealized_conversion_cast to i32
  %1:2 = builtin.unrealized_conversion_cast %0 : i32 to i8, i8 {note}
}
// -----
// Nothing at all is an empty module.
