func.func @arith(%a: i32, %x: vector<4xf32>) -> (i1, vector<4xf32>) {
  %0 = arith.addi %a, %a overflow<nuw, nsw> : i32
  %1 = arith.cmpi sle, %0, %a : i32
  %2 = arith.cmpf "une", %x, %x fastmath<nnan, ninf> : vector<4xf32>
  %3 = math.fma %x, %x, %x fastmath<fast> : vector<4xf32>
  %4 = arith.select %2, %x, %3 : vector<4xi1>, vector<4xf32>
  %sum, %carry = arith.addui_extended %a, %0 : i32, i1
  return %1, %4 : i1, vector<4xf32>
}
// -----
func.func @blocks(%c: i1, %a: i64) -> i64 {
  cf.cond_br %c, ^left(%a : i64), ^right
^left(%b: i64):
  cf.assert %c, "still true"
  return %b : i64
^right:
  %one = arith.constant 1 : i64
  cf.br ^left(%one : i64)
}
// -----
func.func @memory(%n: index, %v: f32) -> index {
  %m = memref.alloc(%n) {alignment = 16} : memref<?x4xf32>
  memref.store %v, %m[%n, %n] {nontemporal = true} : memref<?x4xf32>
  %old = memref.atomic_rmw addf %v, %m[%n, %n] : (f32, memref<?x4xf32>) -> f32
  %u = memref.cast %m : memref<?x4xf32> to memref<*xf32>
  %rank = memref.rank %u : memref<*xf32>
  memref.dealloc %m : memref<?x4xf32>
  return %rank : index
}
// -----
func.func @loops(%n: index, %t: tensor<8xf32>, %zero: f32) -> f32 {
  %r = scf.for %i = %n to %n step %n iter_args(%sum = %zero) -> (f32) {
    %e = tensor.extract %t[%i] : tensor<8xf32>
    %next = arith.addf %sum, %e : f32
    scf.yield %next : f32
  }
  %pair = tensor.from_elements %r, %zero : tensor<2xf32>
  return %r : f32
}
// -----
func.func @vectors(%v: vector<2xf32>, %mask: vector<2xi1>, %m: memref<8xf32>, %i: index) {
  %lanes:2 = vector.to_elements %v : vector<2xf32>
  %back = vector.from_elements %lanes#1, %lanes#0 : vector<2xf32>
  %sum = vector.reduction <add>, %back, %lanes#0 : vector<2xf32> into f32
  %some = vector.maskedload %m[%i], %mask, %v : memref<8xf32>, vector<2xi1>, vector<2xf32> into vector<2xf32>
  return
}
// -----
func.func @low_level(%p: !llvm.ptr<1>, %a: i32) {
  %0 = llvm.mul %a, %a overflow<nsw> : i32
  %1 = llvm.load volatile %p atomic syncscope("one") acquire {alignment = 4 : i64} : !llvm.ptr<1> -> i32
  %2 = llvm.atomicrmw umax %p, %1 monotonic : !llvm.ptr<1>, i32
  %3 = llvm.udiv exact %0, %2 : i32
  %4 = llvm.addrspacecast %p : !llvm.ptr<1> to !llvm.ptr<0>
  %5 = llvm.intr.ctpop(%3) : (i32) -> i32
  return
}
// -----
func.func @misc(%i: index, %z: complex<f32>, %s: !shape.shape) {
  %0 = index.cmp ult(%i, %i)
  %1 = index.casts %i : index to i16
  %2 = gpu.thread_id y upper_bound 64
  %3 = complex.abs %z : complex<f32>
  %4 = complex.create %3, %3 : complex<f32>
  %5 = shape.cstr_eq %s, %s : !shape.shape, !shape.shape
  %6 = ub.poison : vector<2xi8>
  return
}
// -----
func.func @clauses(%m: memref<f32>, %c: i1, %n: i32) {
  acc.init if(%c) device_num(%n : i32)
  acc.shutdown
  omp.barrier
  omp.flush(%m : memref<f32>)
  return
}
// -----
module attributes {farm.space = #gpu.address_space<workgroup>} {
  func.func private @declared(memref<4xf32, #gpu.address_space<private>>, !emitc.ptr<i8>) -> !async.value<f32>
  func.func private @more() attributes {farm.kind = #acc.declare<implicit = true, dataClause = acc_copyin>}
}
// -----
func.func @handles(%root: !transform.any_op) {
  %parent = transform.get_parent_op %root {isolated_from_above} : (!transform.any_op) -> !transform.op<"func.func">
  %both:2 = transform.split_handle %root : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
  %merged = transform.merge_handles deduplicate %both#0, %both#1 : !transform.any_op
  return
}
