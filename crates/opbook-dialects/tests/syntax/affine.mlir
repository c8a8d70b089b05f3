#set = affine_set<(i)[n] : (i - n >= 0)>
func.func @f(%n: index, %m: memref<8x8xf32>, %x: f32) {
  %0 = affine.apply affine_map<(i)[s] -> (i + s)>(%n)[%n]
  %1 = affine.min affine_map<(i) -> (i, 4)>(%n)
  %2 = affine.max affine_map<()[s] -> (s, 4)>()[%n]
  affine.for %i = 0 to 8 {
    %v = affine.load %m[%i + 1, symbol(%n)] : memref<8x8xf32>
    affine.store %v, %m[%i, %i floordiv 2] : memref<8x8xf32>
    %w = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
    affine.vector_store %w, %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
    affine.prefetch %m[%i, 0], read, locality<3>, data : memref<8x8xf32>
    affine.if #set(%i)[%n] {} else {}
  }
  affine.for %i = max affine_map<()[s] -> (s, 0)>()[%n] to %n step 2 {} {note}
  %3 = affine.for %i = %n to min affine_map<(d) -> (d, 9)>(%n) iter_args(%a = %x) -> f32 {
    affine.yield %a : f32
  }
  %4 = affine.if #set(%n)[%n] -> f32 { affine.yield %x : f32 } else { affine.yield %x : f32 }
  affine.parallel (%i, %j) = (0, max(symbol(%n), 1)) to (min(8, symbol(%n)), 8) step (2, 1) {}
  %5 = affine.parallel (%i) = (0) to (%n) reduce ("addf") -> f32 { affine.yield %x : f32 }
  %6:2 = affine.delinearize_index %n into (4, %n) : index, index
  %7 = affine.linearize_index disjoint [%n, %n] by (4, %n) : index
  return
}
// -----
func.func @f(%n: index, %a: memref<8xf32>, %b: memref<8xf32, 1>, %tag: memref<1xi32>) {
  affine.dma_start %a[%n + 1], %b[0], %tag[0], %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_start %a[0], %b[0], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}
// -----
func.func @f(%n: index) { %0 = affine.apply affine_map<(i, j) -> (i)>(%n)  return }
// -----
func.func @f(%n: index) { %0 = affine.apply affine_map<(i) -> (i, i)>(%n)  return }
// -----
func.func @f(%n: index) { affine.for %i = affine_map<()[s] -> (s, 0)>()[%n] to 4 {}  return }
// -----
func.func @f() { affine.for %i = 0 to 4 step -1 {}  return }
// -----
func.func @f(%m: memref<8x8xf32>) { %0 = affine.load %m[0] : memref<8x8xf32>  return }
// -----
func.func @f(%x: f32) { affine.for %i = 0 to 4 { affine.yield %x : f32 }  return }
