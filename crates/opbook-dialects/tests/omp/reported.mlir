// expect: reject under OpenMP 5.0 and in release 22; accept from OpenMP 5.1
// report: https://github.com/llvm/llvm-project/pull/199636
llvm.func @main(%x: !llvm.ptr, %v: !llvm.ptr, %e: i32) {
  omp.atomic.read %v = %x memory_order(acq_rel) : !llvm.ptr, !llvm.ptr, i32
  llvm.return
}
// -----
// expect: accept; x = 3, e = 4 gives x = 19
// report: https://github.com/llvm/llvm-project/issues/61089
llvm.func @main(%x: !llvm.ptr, %v: !llvm.ptr, %e: i32) {
  omp.atomic.update %x : !llvm.ptr {
  ^bb0(%o: i32):
    %t = llvm.mul %e, %e : i32
    %n = llvm.add %o, %t : i32
    omp.yield(%n : i32)
  }
  llvm.return
}
// -----
// expect: accept; x = 3, e = 4 gives x = 12 (release 22 mlir-translate emits invalid LLVM IR)
llvm.func @main(%x: !llvm.ptr, %v: !llvm.ptr, %e: i32) {
  omp.atomic.update memory_order(release) %x : !llvm.ptr {
  ^bb0(%o: i32):
    %n = llvm.mul %o, %e : i32
    omp.yield(%n : i32)
  }
  llvm.return
}
// -----
// expect: accept; x = 3, e = 4 gives x = 4, since the region yields e
llvm.func @main(%x: !llvm.ptr, %v: !llvm.ptr, %e: i32) {
  omp.atomic.update %x : !llvm.ptr {
  ^bb0(%o: i32):
    %n = llvm.add %o, %e : i32
    omp.yield(%e : i32)
  }
  llvm.return
}
// -----
// expect: reject in release 22: write then read is no capture form (the reporter reads OpenMP 6.0 as allowing it: x = v = e)
// report: https://github.com/llvm/llvm-project/issues/198769
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.write %x = %e : memref<i32>, i32
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: accept; x = 1.5, e = 2.0 gives v = 1.5, x = 3.5
// report: https://github.com/llvm/llvm-project/issues/199490
llvm.func @main(%x: !llvm.ptr, %v: !llvm.ptr, %e: f32) {
  omp.atomic.capture memory_order(release) {
  omp.atomic.read %v = %x : !llvm.ptr, !llvm.ptr, f32
  omp.atomic.update %x : !llvm.ptr {
  ^bb0(%o: f32):
    %n = llvm.fadd %o, %e : f32
    omp.yield(%n : f32)
  }
  }
  llvm.return
}
