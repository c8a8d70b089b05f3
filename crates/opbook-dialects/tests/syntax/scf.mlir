func.func @f(%n: index, %k: i32, %c: i1, %x: f32, %t: tensor<8xf32>) {
  scf.for %i = %n to %n step %n {}
  %0:2 = scf.for unsigned %i = %k to %k step %k iter_args(%a = %x, %b = %k) -> (f32, i32) : i32 {
    scf.yield %a, %i : f32, i32
  } {note}
  scf.if %c {}
  scf.if %c {} else {} {note}
  %1 = scf.if %c -> f32 { scf.yield %x : f32 } else { scf.yield %x : f32 }
  %2 = scf.while (%a = %k) : (i32) -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^bb0(%b: f32):
    scf.yield %k : i32
  } attributes {note}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  %3 = scf.execute_region -> f32 no_inline { scf.yield %x : f32 }
  %4 = scf.index_switch %n -> f32
  case 2 { scf.yield %x : f32 }
  case -5 { scf.yield %x : f32 }
  default { scf.yield %x : f32 }
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {}
  %5 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  scf.forall (%i, %j) in (4, %n) {}
  %6 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [8] [1] : tensor<8xf32> into tensor<8xf32>
    }
  }
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 { scf.yield %n : index }
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {}
  return
}
// -----
func.func @f(%n: index, %x: f32) {
  %0:2 = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {}
  return
}
// -----
func.func @f(%c: i1, %x: f32) { %0 = scf.if %c -> f32 { scf.yield %x : f32 }  return }
// -----
func.func @f(%c: i1, %x: f32) {
  scf.while : () -> () { scf.condition(%c) %x : f32 } do { scf.yield }
  return
}
// -----
func.func @f(%n: index) {
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default { scf.yield }
  return
}
// -----
func.func @f(%n: index) { scf.parallel (%i, %j) = (%n) to (%n) step (%n) {}  return }
