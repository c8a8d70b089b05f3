func.func @f(%a: !smt.bv<4>, %b: !smt.bv<4>) {
  %0 = smt.eq %a, %b, %a {farm.note} : !smt.bv<4>
  %1 = smt.distinct %a, %b : !smt.bv<4>
  %2 = smt.bv.repeat 3 times %a : !smt.bv<4>
  %bits = smt.bv.constant #smt.bv<5> : !smt.bv<4>
  %same = smt.eq %a, %bits : !smt.bv<4>
  %3 = smt.int.constant 0
  %4 = smt.int.constant 5
  %5 = smt.int.constant -8
  %6 = smt.int.constant 255
  %7 = smt.int.constant 184467440737095516152
  return
}
// -----
func.func @f(%a: !smt.bv<4>) {
  %0 = smt.bv.repeat 3 %a : !smt.bv<4>
  return
}
