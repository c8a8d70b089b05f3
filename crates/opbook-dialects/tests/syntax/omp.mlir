func.func @f(%x: memref<i32>, %e: i32, %c: i1) {
  omp.parallel allocate(%e : i32 -> %x : memref<i32>) if(%c) num_threads(%e : i32) proc_bind(close) {
    omp.atomic.write %x = %e memory_order(release) hint(speculative, uncontended) : memref<i32>, i32
    omp.barrier
    omp.terminator
  }
  return
}
// -----
omp.private {type = private} @copy : i32
omp.declare_reduction @sum : i32 init {
^bb0(%a: i32):
  omp.yield(%a : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  omp.yield(%a : i32)
}
func.func @f(%p: !llvm.ptr, %q: !llvm.ptr) {
  omp.parallel private(@copy %p -> %a : !llvm.ptr) private_barrier reduction(mod: task, @sum %q -> %b : !llvm.ptr) {
    omp.terminator
  }
  return
}
// -----
func.func @f(%from: index, %to: index, %chunk: i32) {
  omp.wsloop order(reproducible:concurrent) schedule(dynamic = %chunk : i32, monotonic, simd) {
    omp.loop_nest (%i, %j) : index = (%from, %from) to (%to, %to) inclusive step (%to, %to) collapse(2) tiles(4, 8) {
      omp.yield
    }
  }
  omp.wsloop schedule(auto, simd) {
    omp.loop_nest (%i) : index = (%from) to (%to) step (%to) {
      omp.yield
    }
  }
  return
}
