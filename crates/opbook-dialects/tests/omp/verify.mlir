// expect: accept: acq_rel on atomic capture
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture memory_order(acq_rel) {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: accept: read followed by update
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: accept: read followed by write
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.write %x = %e : memref<i32>, i32
  }
  return
}
// -----
// expect: accept: release on atomic capture
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture memory_order(release) {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: accept: update followed by read
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: accept: hint bits above 8 are not checked
func.func @main(%x: memref<i32>, %e: i32) {
  "omp.atomic.write"(%x, %e) {hint = 16 : i64} : (memref<i32>, i32) -> ()
  return
}
// -----
// expect: accept: explicit empty hint
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(none) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: one hint from each pair
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(contended, speculative) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: repeated hint word
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(contended, contended) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: acquire on atomic read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(acquire) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: source and destination element types differ
func.func @main(%x: memref<i32>, %f: memref<f32>) {
  omp.atomic.read %f = %x : memref<f32>, memref<i32>, i32
  return
}
// -----
// expect: accept: relaxed on atomic read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(relaxed) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: seq_cst on atomic read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(seq_cst) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: accept: element type is not compared with the pointers
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x : memref<i32>, memref<i32>, f64
  return
}
// -----
// expect: accept: yields the old value
func.func @main(%x: memref<i32>) {
  omp.atomic.update %x : memref<i32> {
  ^bb0(%o: i32):
    omp.yield(%o : i32)
  }
  return
}
// -----
// expect: accept: several ops in the region
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update %x : memref<i32> {
  ^bb0(%o: i32):
    %t = arith.muli %o, %o : i32
    %n = arith.addi %t, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: accept: ignores the old value
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update %x : memref<i32> {
  ^bb0(%o: i32):
    omp.yield(%e : i32)
  }
  return
}
// -----
// expect: accept: relaxed on atomic update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update memory_order(relaxed) %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: accept: release on atomic update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update memory_order(release) %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: accept: seq_cst on atomic update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update memory_order(seq_cst) %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: accept: an opaque pointer has no pointee to check
func.func @main(%p: !llvm.ptr, %e: i32) {
  omp.atomic.write %p = %e : !llvm.ptr, i32
  return
}
// -----
// expect: accept: a memref of any rank counts as a pointer
func.func @main(%a: memref<4xi32>, %e: i32) {
  omp.atomic.write %a = %e : memref<4xi32>, i32
  return
}
// -----
// expect: accept: relaxed on atomic write
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.write %x = %e memory_order(relaxed) : memref<i32>, i32
  return
}
// -----
// expect: reject: needs exactly two atomic ops
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: reject: read followed by read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.capture {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: reject: the two ops use different addresses
func.func @main(%x: memref<i32>, %y: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    omp.atomic.update %y : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: reject: the two ops use different addresses
func.func @main(%x: memref<i32>, %y: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.update %y : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: reject: update followed by update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: reject: write followed by read
func.func @main(%x: memref<i32>, %v: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.write %x = %e : memref<i32>, i32
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
// expect: reject: write followed by update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.write %x = %e : memref<i32>, i32
    omp.atomic.update %x : memref<i32> {
    ^bb0(%o: i32):
      %n = arith.addi %o, %e : i32
      omp.yield(%n : i32)
    }
  }
  return
}
// -----
// expect: reject: write followed by write
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.capture {
    omp.atomic.write %x = %e : memref<i32>, i32
    omp.atomic.write %x = %e : memref<i32>, i32
  }
  return
}
// -----
// expect: reject: speculative and nonspeculative exclude each other
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(speculative, nonspeculative) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: unknown hint word
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(fast) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: a clause may appear once
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(relaxed) memory_order(relaxed) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: acq_rel on atomic read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(acq_rel) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: contended and uncontended exclude each other
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x hint(contended, uncontended) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: release on atomic read
func.func @main(%x: memref<i32>, %v: memref<i32>) {
  omp.atomic.read %v = %x memory_order(release) : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: source and destination are the same SSA value
func.func @main(%x: memref<i32>) {
  omp.atomic.read %x = %x : memref<i32>, memref<i32>, i32
  return
}
// -----
// expect: reject: acq_rel on atomic update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update memory_order(acq_rel) %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: reject: acquire on atomic update
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update memory_order(acquire) %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: reject: the region yields one value
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update %x : memref<i32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield
  }
  return
}
// -----
// expect: reject: the region takes one argument
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.update %x : memref<i32> {
  ^bb0(%o: i32, %o2: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: reject: region argument differs from the pointee
func.func @main(%f: memref<f32>, %e: i32) {
  omp.atomic.update %f : memref<f32> {
  ^bb0(%o: i32):
    %n = arith.addi %o, %e : i32
    omp.yield(%n : i32)
  }
  return
}
// -----
// expect: reject: acq_rel on atomic write
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.write %x = %e memory_order(acq_rel) : memref<i32>, i32
  return
}
// -----
// expect: reject: contended and uncontended exclude each other
func.func @main(%x: memref<i32>, %e: i32) {
  omp.atomic.write %x = %e hint(contended, uncontended) : memref<i32>, i32
  return
}
// -----
// expect: reject: address is not pointer-like
func.func @main(%e: i32) {
  omp.atomic.write %e = %e : i32, i32
  return
}
// -----
// expect: reject: value type differs from the pointee
func.func @main(%f: memref<f32>, %e: i32) {
  omp.atomic.write %f = %e : memref<f32>, i32
  return
}
