// expected a type, found `tensr`
"t.op"() : () -> ▶tensr<4xf32>
// -----
// expected `x` after the size, found `>`
"t.op"() : () -> tensor<4▶>
// -----
// invalid tensor element type 'tensor<f32>'
"t.op"() : () -> tensor<4x▶tensor<f32>>
// -----
// invalid complex element type 'index'
"t.op"() : () -> complex<▶index>
// -----
// a vector's sizes must be positive
"t.op"() : () -> vector<▶0xf32>
// -----
// a vector's sizes must be static
"t.op"() : () -> vector<▶?xf32>
// -----
// an unranked tensor cannot have an encoding
"t.op"() : () -> tensor<*xf32, ▶1>
// -----
// this layout is for rank 2, but the memref has rank 1
"t.op"() : () -> memref<4xf32, ▶strided<[1, 1]>>
// -----
// an unranked memref cannot have a layout
"t.op"() : () -> memref<*xf32, ▶strided<[1]>>
// -----
// the memory space must come last in a memref
"t.op"() : () -> memref<4xf32, 1, ▶2>
// -----
// this is neither a layout nor a memory space
"t.op"() : () -> memref<4xf32, ▶1.0>
// -----
// an integer has at most 16777215 bits
"t.op"() : () -> ▶i16777216
// -----
// this `(` is never closed
"t.op"() : () -> !farm.field<▶(>
// -----
// the alias `!field` is not defined
"t.op"() : () -> ▶!field
// -----
// redefinition of the alias `#a`
#a = 1
▶#a = 2
// -----
// integer constant out of range for 'i8'
"t.op"() {a = ▶256 : i8} : () -> ()
// -----
// integer constant out of range for 'si8'
"t.op"() {a = ▶128 : si8} : () -> ()
// -----
// integer constant out of range for 'ui8'
"t.op"() {a = -▶1 : ui8} : () -> ()
// -----
// expected a float for 'f32', found an integer
"t.op"() {a = ▶1 : f32} : () -> ()
// -----
// expected an integer for 'i32', found a float
"t.op"() {a = ▶1.0 : i32} : () -> ()
// -----
// these are more bits than 'f16' has
"t.op"() {a = ▶0x10000 : f16} : () -> ()
// -----
// a float in hex has no minus sign
"t.op"() {a = -▶0x1 : f16} : () -> ()
// -----
// a number cannot have the type 'none'
"t.op"() {a = ▶1 : none} : () -> ()
// -----
// duplicate key 'a' in dictionary
"t.op"() {a = 1, ▶a = 2} : () -> ()
// -----
// this string has an unknown escape
"t.op"() {a = ▶"\q"} : () -> ()
// -----
// this string is not closed on its line
"t.op"() {a = ▶"open} : () -> ()
// -----
// these elements have the shape [2], but 'tensor<3xi8>' has [3]
"t.op"() {a = dense<▶[1, 2]> : tensor<3xi8>} : () -> ()
// -----
// this has another shape than the elements before it
"t.op"() {a = dense<[[1], ▶2]> : tensor<2x1xi8>} : () -> ()
// -----
// elements need a tensor or vector of static shape, not 'tensor<?xi8>'
"t.op"() {a = dense<1> ▶: tensor<?xi8>} : () -> ()
// -----
// 'tensor<1xi8>' needs elements
"t.op"() {a = ▶dense<> : tensor<1xi8>} : () -> ()
// -----
// expected a value of the type 'i8'
"t.op"() {a = dense<▶true> : tensor<i8>} : () -> ()
// -----
// these are not the elements of a 'tensor<2xi16>'
"t.op"() {a = dense<▶"0x010203"> : tensor<2xi16>} : () -> ()
// -----
// an index lies outside 'tensor<2xi8>'
"t.op"() {a = sparse<▶[[2]], [1]> : tensor<2xi8>} : () -> ()
// -----
// an array holds `i1`, or integers or floats of whole bytes
"t.op"() {a = array<▶i4: 1>} : () -> ()
// -----
// non-affine expression: one side of `*` must be free of dimensions
"t.op"() {a = affine_map<(i, j) -> (i ▶* j)>} : () -> ()
// -----
// use of undeclared identifier `j`
"t.op"() {a = affine_map<(i) -> (▶j)>} : () -> ()
// -----
// redefinition of identifier 'i'
"t.op"() {a = affine_map<(i)[▶i] -> ()>} : () -> ()
// -----
// `distinct[0]` already refers to `1 : i64`
"t.op"() {a = [distinct[0]<1>, ▶distinct[0]<2>]} : () -> ()
// -----
// expected a function type
"t.op"() : ▶i32
// -----
// expected `:` after this
"t.op"(▶)
"t.op"() : () -> ()
// -----
// expected a value such as `%x`, found `$`
"t.op"(▶$x) : (i1) -> ()
// -----
// found 1 operand, but 0 types
"t.op"(▶%x) : () -> ()
// -----
// `t.op` has 1 result here, but 2 are named
▶%a, %b = "t.op"() : () -> i1
// -----
// use of undeclared SSA value name `%x`
"t.op"(▶%x) : (i1) -> ()
// -----
// redefinition of SSA value '%x'
%x = "t.op"() : () -> i1
▶%x = "t.op"() : () -> i1
// -----
// `%x` has the type 'i2' here, but 'i1' before
%x = "t.op"() : () -> i1
"t.op"(▶%x) : (i2) -> ()
// -----
// `%x` has no result #1
%x = "t.op"() : () -> i1
"t.op"(▶%x#1) : (i1) -> ()
// -----
// reference to an undefined block `^b`
"t.op"() ({ "t.br"()[▶^b] : () -> () }) : () -> ()
// -----
// redefinition of block '^b'
"t.op"() ({ ^b: ▶^b: }) : () -> ()
// -----
// 't.br' op branches to the entry block of its region, which may not have predecessors
"t.op"() ({ ^b: ▶"t.br"()[^b] : () -> () }) : () -> ()
// -----
// 't.use' op operand #0 does not dominate this use
"t.op"() ({
  "t.br"()[^a, ^b] : () -> ()
^a:
  %x = "t.br"()[^b] : () -> i1
^b:
  ▶"t.use"(%x) : (i1) -> ()
}) : () -> ()
// -----
// 't.use' op is using value defined outside the region, as operand #0
%x = "t.op"() : () -> i1
module { ▶"t.use"(%x) : (i1) -> () }
// -----
// redefinition of symbol named 'a'
module @a {}
▶module @a {}
// -----
// 'builtin.module' op can only contain attributes with dialect-prefixed names, found: 'a'
▶module attributes {a} {}
// -----
// there is no op `builtin.modul`
▶builtin.modul {}
