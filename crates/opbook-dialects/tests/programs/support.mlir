// Each function named `case…` sums up what it computed in one i64.

func.func @fibonacci(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %small = arith.cmpi sle, %n, %one : i64
  cf.cond_br %small, ^done(%n : i64), ^recurse
^recurse:
  %m = arith.subi %n, %one : i64
  %k = arith.subi %m, %one : i64
  %a = call @fibonacci(%m) : (i64) -> i64
  %b = call @fibonacci(%k) : (i64) -> i64
  %sum = arith.addi %a, %b : i64
  cf.br ^done(%sum : i64)
^done(%r: i64):
  return %r : i64
}

func.func @digest(%t: tensor<?x?xi32>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %prime = arith.constant 1000003 : i64
  %rows = tensor.dim %t, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xi32>
  %seed = arith.index_cast %columns : index to i64
  %all = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %seed) -> i64 {
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%h = %outer) -> i64 {
      %x = tensor.extract %t[%i, %j] : tensor<?x?xi32>
      %wide = arith.extsi %x : i32 to i64
      %moved = arith.muli %h, %prime : i64
      %next = arith.addi %moved, %wide : i64
      scf.yield %next : i64
    }
    scf.yield %row : i64
  }
  return %all : i64
}

func.func @case_calls() -> i64 {
  %n = arith.constant 15 : i64
  %r = call @fibonacci(%n) : (i64) -> i64
  return %r : i64
}

// The arguments of a block are assigned at once, so these two swap.
func.func @case_jumps() -> i64 {
  %c1 = arith.constant 1 : i8
  %start = arith.constant 2 : i8
  %x = arith.constant 7 : i64
  %y = arith.constant 100 : i64
  cf.br ^loop(%start, %x, %y : i8, i64, i64)
^loop(%n: i8, %a: i64, %b: i64):
  %m = arith.subi %n, %c1 : i8
  cf.switch %n : i8, [
    default: ^loop(%m, %b, %a : i8, i64, i64),
    9: ^done(%x : i64),
    -1: ^done(%a : i64)
  ]
^done(%r: i64):
  return %r : i64
}

func.func @case_collatz() -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %start = arith.constant 27 : i64
  %r:2 = scf.while (%n = %start, %steps = %c0) : (i64, i64) -> (i64, i64) {
    %go = arith.cmpi ne, %n, %c1 : i64
    scf.condition(%go) %n, %steps : i64, i64
  } do {
  ^bb0(%n: i64, %steps: i64):
    %bit = arith.andi %n, %c1 : i64
    %odd = arith.index_cast %bit : i64 to index
    %next = scf.index_switch %odd -> i64
    case 1 {
      %triple = arith.muli %n, %c3 : i64
      %up = arith.addi %triple, %c1 : i64
      scf.yield %up : i64
    }
    default {
      %down = arith.shrui %n, %c1 : i64
      scf.yield %down : i64
    }
    %more = arith.addi %steps, %c1 : i64
    scf.yield %next, %more : i64, i64
  }
  return %r#1 : i64
}

func.func @case_pad() -> i64 {
  %t = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %two = arith.constant 2 : index
  %nine = arith.constant -9 : i32
  %once = tensor.pad %t low[%two, 0] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %nine : i32
  } : tensor<2x2xi32> to tensor<?x3xi32>
  %twice = tensor.pad %once low[0, %two] high[1, 1] {
  ^bb0(%i: index, %j: index):
    %k = arith.subi %i, %j : index
    %x = arith.index_cast %k : index to i32
    tensor.yield %x : i32
  } : tensor<?x3xi32> to tensor<?x?xi32>
  %r = call @digest(%twice) : (tensor<?x?xi32>) -> i64
  return %r : i64
}

// `%grid` is used again after the insertions, so they must not overwrite it.
func.func @case_slices() -> i64 {
  %c1 = arith.constant 1 : index
  %n = arith.constant 12 : index
  %seven = arith.constant 7 : i32
  %line = tensor.generate %n {
  ^bb0(%i: index):
    %x = arith.index_cast %i : index to i32
    tensor.yield %x : i32
  } : tensor<?xi32>
  %fixed = tensor.cast %line : tensor<?xi32> to tensor<12xi32>
  %grid = tensor.expand_shape %fixed [[0, 1]] output_shape [3, 4] : tensor<12xi32> into tensor<3x4xi32>
  %odd = tensor.extract_slice %grid[2, %c1] [1, 2] [1, 2] : tensor<3x4xi32> to tensor<2xi32>
  %moved = tensor.insert_slice %odd into %grid[0, 0] [2, 1] [2, 1] : tensor<2xi32> into tensor<3x4xi32>
  %marked = tensor.insert %seven into %moved[%c1, %c1] : tensor<3x4xi32>
  %product = arith.muli %marked, %grid : tensor<3x4xi32>
  %any = tensor.cast %product : tensor<3x4xi32> to tensor<?x?xi32>
  %r = call @digest(%any) : (tensor<?x?xi32>) -> i64
  return %r : i64
}

func.func @case_matrix_product() -> i64 {
  %a = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : tensor<2x3xi32>
  %one = arith.constant 1 : i32
  %ones = tensor.splat %one : tensor<2x2xi32>
  %c = linalg.generic {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, 2 - k)>,
                       affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %a : tensor<2x3xi32>, tensor<2x3xi32>) outs(%ones : tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %j = linalg.index 1 : index
    %bias = arith.index_cast %j : index to i32
    %product = arith.muli %x, %y : i32
    %biased = arith.addi %product, %bias : i32
    %next = arith.addi %sum, %biased : i32
    linalg.yield %next : i32
  } -> tensor<2x2xi32>
  %any = tensor.cast %c : tensor<2x2xi32> to tensor<?x?xi32>
  %r = call @digest(%any) : (tensor<?x?xi32>) -> i64
  return %r : i64
}

func.func @case_buffers() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %a = memref.alloc(%c3) : memref<?xi64>
  %b = memref.alloca() : memref<3xi64>
  scf.for %i = %c0 to %c3 step %c1 {
    %x = arith.index_cast %i : index to i64
    memref.store %x, %a[%i] : memref<?xi64>
  }
  memref.copy %a, %b : memref<?xi64> to memref<3xi64>
  memref.dealloc %a : memref<?xi64>
  %r = memref.load %b[%c1] : memref<3xi64>
  return %r : i64
}
