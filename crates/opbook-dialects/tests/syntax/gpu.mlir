module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @k(%x: f32) workgroup(%w: memref<4xf32, 3>) private(%p: memref<1xf32, 5>) kernel {
      %sum = gpu.all_reduce add %x {} : (f32) -> f32
      gpu.return
    }
  }
  func.func @f(%n: index, %x: f32, %bytes: i32) {
    %t = gpu.wait async
    %m, %u = gpu.alloc async [%t] (%n) : memref<?xf32>
    gpu.wait [%t, %u]
    gpu.launch_func @kernels::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : f32)
    %v = gpu.launch async [%u] blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
        threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) dynamic_shared_memory_size %bytes
        workgroup(%w: memref<4xf32, 3>) {
      %s = arith.addi %b, %h : index
      %r = arith.addi %e, %k : index
      gpu.terminator
    }
    return
  }
}
// -----
func.func @f() { gpu.wait async  return }
