func.func @f(%a: tensor<2x3xi8>, %b: tensor<3x2xi8>, %c: tensor<2x2xi32>, %x: f32, %m: memref<4x2x2xf32>, %o: memref<2x2xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %1 = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
      {cast = #linalg.type_fn<cast_unsigned>} ins(%b, %b : tensor<3x2xi8>, tensor<3x2xi8>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  linalg.batch_matmul ins(%m, %m : memref<4x2x2xf32>, memref<4x2x2xf32>) outs(%m : memref<4x2x2xf32>)
  linalg.batch_reduce_matmul ins(%m, %m : memref<4x2x2xf32>, memref<4x2x2xf32>) outs(%o : memref<2x2xf32>)
  linalg.fill ins(%x : f32) outs(%o : memref<2x2xf32>)
  linalg.copy ins(%o : memref<2x2xf32>) outs(%o : memref<2x2xf32>)
  %3 = linalg.transpose ins(%a : tensor<2x3xi8>) outs(%b : tensor<3x2xi8>) permutation = [1, 0]
  linalg.broadcast ins(%o : memref<2x2xf32>) outs(%m : memref<4x2x2xf32>) dimensions = [0]
  return
}
// -----
func.func @f(%a: memref<2x3xf32>) {
  linalg.matmul ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%a : memref<2x3xf32>)
  return
}
// -----
func.func @f(%m: tensor<2x2xf32>, %v: tensor<2xf32>) {
  %0 = linalg.map { arith.subf } ins(%v, %v : tensor<2xf32>, tensor<2xf32>) outs(%v : tensor<2xf32>)
  %1 = linalg.map ins(%v : tensor<2xf32>) outs(%v : tensor<2xf32>) (%a: f32, %b: f32) { linalg.yield %a : f32 }
  %2 = linalg.reduce { arith.subf } ins(%m : tensor<2x2xf32>) outs(%v : tensor<2xf32>) dimensions = [1]
  %3 = linalg.contract indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
      ins(%m, %v : tensor<2x2xf32>, tensor<2xf32>) outs(%v : tensor<2xf32>) -> tensor<2xf32>
  return
}
// -----
func.func @f(%m: tensor<2x2xf32>, %v: tensor<2xf32>, %c: tensor<2xi1>) {
  %0 = linalg.elementwise kind=#linalg.elementwise_kind<max_signed> ins(%v, %v : tensor<2xf32>, tensor<2xf32>) outs(%v : tensor<2xf32>) -> tensor<2xf32>
  %1 = linalg.elementwise kind=#linalg.elementwise_kind<reciprocal>
      indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]
      ins(%v : tensor<2xf32>) outs(%m : tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}
// -----
func.func @mixed(%m: memref<4xf32>, %t: tensor<4xf32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%m : memref<4xf32>) outs(%t : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  } -> tensor<4xf32>
  return
}
// -----
func.func @past_the_end(%m: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%m : memref<4xf32>) outs(%m : memref<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.yield %a : f32
  }
  return
}
