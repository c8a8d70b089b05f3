func.func private @declared(i32 {a.b}, f32) -> (i1 {c.d = 1 : i8}, i2)
func.func nested @"odd name"() -> ((i32) -> i32) attributes {x = 1, no_inline}
func.func @defined(%a: i32 {a.b}, %b: f32) -> i32 attributes {y} {
  %r:2 = call @declared(%a, %b) : (i32, f32) -> (i1, i2)
  %f = constant @defined : (i32, f32) -> i32
  %s = call_indirect %f(%a, %b) : (i32, f32) -> i32
  return %s : i32
}
func.func @labelled(i32) -> () {
^entry(%a: i32):
  return
}
// -----
func.func @empty_body() {}
// -----
func.func @public_declaration(i32)
// -----
func.func @mixed(%a: i32, f32) { return }
// -----
func.func @variadic(%a: i32, ...) { return }
// -----
func.func @name_twice() attributes {sym_name = "b"} { return }
// -----
func.func @wrong_result(%a: i32) -> f32 { return %a : i32 }
// -----
func.func @missing_result() -> f32 { return }
// -----
func.func @missing_callee() {
  call @nowhere() : () -> ()
  return
}
// -----
func.func @wrong_argument(%a: i32, %b: f32) {
  call @wrong_argument(%b, %a) : (f32, i32) -> ()
  return
}
// -----
func.func @wrong_constant() {
  %f = constant @wrong_constant : () -> i32
  return
}
// -----
func.func @jumps(%c: i1, %n: i32, %a: f32) -> f32 {
  cf.assert %c, "no"
  cf.cond_br %c weights([1, 2]), ^switch, ^done(%a : f32)
^switch:
  cf.switch %n : i32, [
    default: ^other,
    7: ^done(%a : f32),
    -1: ^other
  ]
^other:
  cf.switch %n : i32, [default: ^done(%a : f32)]
^done(%r: f32):
  return %r : f32
}
// -----
func.func @wrong_jump(%a: f32) {
  cf.br ^done(%a : f32)
^done(%r: i32):
  return
}
// -----
func.func @short_jump(%c: i1) {
  cf.cond_br %c, ^done, ^done
^done(%r: i32):
  return
}
