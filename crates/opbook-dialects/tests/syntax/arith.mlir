func.func @f(%c: i1, %m: vector<4xi1>, %v: vector<4xf32>, %a: i32, %x: f32, %i: index) {
  %0 = arith.constant 0 : index
  %1 = arith.constant -42 : i32
  %2 = arith.constant true
  %3 = arith.constant 1.5 : f32
  %4 = arith.constant dense<[1, 2]> : tensor<2xi8>
  %5 = arith.select %c, %v, %v {note} : vector<4xf32>
  %6 = arith.select %m, %v, %v : vector<4xi1>, vector<4xf32>
  %7 = arith.cmpi ult, %a, %a : i32
  %8 = arith.cmpf une, %v, %v fastmath<nnan,ninf> : vector<4xf32>
  %9 = arith.addi %a, %a overflow<nsw, nuw> : i32
  %10 = arith.divsi %a, %a exact : i32
  %11 = arith.truncf %x downward : f32 to bf16
  %12 = arith.index_cast %i : index to i8
  %13 = arith.bitcast %x : f32 to i32
  %14 = arith.extui %m : vector<4xi1> to vector<4xi8>
  return
}
// -----
%0 = arith.constant 1 : ui8
// -----
%0 = arith.constant "text" : i32
// -----
func.func @f(%a: i32) { %0 = arith.extsi %a : i32 to i32  return }
// -----
func.func @f(%a: i32) { %0 = arith.trunci %a : i32 to i64  return }
// -----
func.func @f(%a: f16) { %0 = arith.extf %a : f16 to bf16  return }
// -----
func.func @f(%a: i32) { %0 = arith.index_cast %a : i32 to i64  return }
// -----
func.func @f(%a: i32) { %0 = arith.bitcast %a : i32 to f64  return }
// -----
func.func @f(%c: vector<2xi1>, %v: vector<4xf32>) {
  %0 = arith.select %c, %v, %v : vector<2xi1>, vector<4xf32>
  return
}
