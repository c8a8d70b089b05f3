memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {farm.note}
memref.global @later : memref<f32> = uninitialized
memref.global "private" @elsewhere : memref<4xf32>
func.func @f(%n: index, %m: memref<8x4xf32>, %x: f32, %tag: memref<1xi32>) {
  %0 = memref.get_global @table : memref<2xi32>
  %1 = memref.alloc(%n) : memref<?x4xf32>
  %2 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %3 = memref.cast %m : memref<8x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  %4 = memref.subview %m[%n, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %5 = memref.transpose %m (i, j) -> (j, i) : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
  %6 = memref.generic_atomic_rmw %m[%n, %n] : memref<8x4xf32> {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  }
  %7 = memref.alloca_scope -> f32 { memref.alloca_scope.return %x : f32 }
  memref.alloca_scope {}
  memref.prefetch %m[%n, %n], write, locality<1>, instr : memref<8x4xf32>
  memref.dma_start %m[%n, %n], %1[%n, %n], %n, %tag[%n], %n, %n : memref<8x4xf32>, memref<?x4xf32>, memref<1xi32>
  memref.dma_wait %tag[%n], %n : memref<1xi32>
  %8 = memref.collapse_shape %m [[0, 1]] : memref<8x4xf32> into memref<32xf32>
  %9:2 = memref.distinct_objects %m, %1 : memref<8x4xf32>, memref<?x4xf32>
  %10 = memref.reinterpret_cast %m to offset: [0], sizes: [32], strides: [1] : memref<8x4xf32> to memref<32xf32>
  return
}
// -----
func.func @f() { %0 = memref.alloc() : memref<?xf32>  return }
// -----
func.func @f() { %0 = memref.alloc() : memref<4xf32, strided<[?]>>  return }
// -----
func.func @f(%m: memref<4xf32>) { %0 = memref.load %m[] : memref<4xf32>  return }
// -----
func.func @f(%m: memref<4xf32>) { %0 = memref.cast %m : memref<4xf32> to memref<4xi32>  return }
// -----
func.func @f(%m: memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}
// -----
func.func @f(%m: memref<8x4xf32>) {
  %0 = memref.subview %m[1, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32>
  return
}
// -----
func.func @f(%m: memref<8x4xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [2], sizes: [30], strides: [1] : memref<8x4xf32> to memref<30xf32>
  return
}
// -----
func.func @f() { %0 = memref.get_global @nowhere : memref<2xi32>  return }
