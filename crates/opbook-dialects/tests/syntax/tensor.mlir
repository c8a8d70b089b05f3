func.func @f(%n: index, %t: tensor<4x8xf32>, %d: tensor<?x8xf32>, %x: f32) {
  %0 = tensor.pad %t nofold low[1, %n] high[2, 4] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<4x8xf32> to tensor<7x13xf32>
  %1 = tensor.extract_slice %t[2, %n] [1, 4] [1, 2] : tensor<4x8xf32> to tensor<4xf32>
  %2 = tensor.insert_slice %1 into %t[2, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<4x8xf32>
  %3 = tensor.collapse_shape %d [[0, 1]] : tensor<?x8xf32> into tensor<?xf32>
  %4 = tensor.expand_shape %3 [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
  %5 = tensor.from_elements %x, %x : tensor<2xf32>
  %6 = tensor.concat dim(0) %t, %d : (tensor<4x8xf32>, tensor<?x8xf32>) -> tensor<?x8xf32>
  %7 = tensor.cast %t : tensor<4x8xf32> to tensor<*xf32>
  %8 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"], doc = "sum"}
      ins(%t, %x : tensor<4x8xf32>, f32) outs(%1 : tensor<4xf32>) attrs = {note} {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %i = linalg.index 1 : index
    linalg.yield %a : f32
  } -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<1x2xf32>, %x: f32) {
  %0 = tensor.pad %t low[-1, 3] high[2, 4] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<1x2xf32> to tensor<?x9xf32>
  return
}
// -----
func.func @f(%t: tensor<2xf32>, %x: f32) {
  %0 = tensor.pad %t low[1] high[2] { tensor.yield %x : f32 } : tensor<2xf32> to tensor<5xf32>
  return
}
// -----
func.func @f(%t: tensor<4x8xf32>) {
  %0 = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<4x8xf32> to tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4xf32>) {
  %0 = tensor.extract_slice %t[2] [2] [2] : tensor<4xf32> to tensor<2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x8xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x8xf32> into tensor<30xf32>
  return
}
// -----
func.func @f(%t: tensor<4xf32>) { %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>  return }
// -----
func.func @f() { %0 = tensor.empty() : tensor<?xf32>  return }
// -----
func.func @f(%a: tensor<4xf32>, %b: tensor<5xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<4xf32>) outs(%b : tensor<5xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  } -> tensor<5xf32>
  return
}
// -----
func.func @f(%b: memref<5xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%b : memref<5xf32>) {
  ^bb0(%y: f32):
    linalg.yield
  }
  return
}
// -----
func.func @f(%n: index, %t: tensor<?xf32>) {
  %0 = bufferization.alloc_tensor(%n) : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  return
}
