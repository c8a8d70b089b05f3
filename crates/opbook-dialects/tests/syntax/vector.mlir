func.func @f(%i: index, %m: memref<?x?xf32>, %t: tensor<?x?xf32>, %x: f32, %k: vector<4xi1>, %kk: vector<2x4xi1>) {
  %0 = vector.transfer_read %m[%i, %i], %x, %k : memref<?x?xf32>, vector<4xf32>
  %1 = vector.transfer_read %t[%i, %i], %x, %kk {permutation_map = affine_map<(a, b) -> (b, a)>, in_bounds = [true, false]} : tensor<?x?xf32>, vector<4x2xf32>
  %2 = vector.transfer_write %0, %t[%i, %i] : vector<4xf32>, tensor<?x?xf32>
  vector.mask %k { vector.transfer_write %0, %m[%i, %i] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  %3 = vector.mask %k { vector.reduction <add>, %0 : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %4 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %0, %0, %x : vector<4xf32>, vector<4xf32> into f32
  %5 = vector.extract %1[%i, 1] : f32 from vector<4x2xf32>
  return
}
// -----
func.func @f(%v: vector<[8]xf32>) { %0 = vector.scalable.extract %v[5] : vector<4xf32> from vector<[8]xf32>  return }
// -----
func.func @f(%a: vector<2xf32>, %b: vector<[4]xf32>, %x: f32) {
  %0 = vector.outerproduct %a, %b : vector<2xf32>, vector<[4]xf32>
  %1 = vector.outerproduct %a, %b, %0 {kind = #vector.kind<mul>} : vector<2xf32>, vector<[4]xf32>
  %2 = vector.outerproduct %a, %x : vector<2xf32>, f32
  return
}
