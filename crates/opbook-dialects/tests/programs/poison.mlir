// Bodies of a function that has %true, %c0, %c1 and %c9. Which results are poison follows from
// the reference manuals of MLIR's `arith` and of LLVM.

// -----
// 'scf.if' op depends on poison: 'arith.shli' shifted by its width or more
%a = arith.constant 1 : i8
%b = arith.constant 8 : i8
%p = arith.shli %a, %b : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%a = arith.constant 1 : i8
%b = arith.constant 7 : i8
%p = arith.shli %a, %b : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.shrsi' shifted by its width or more
%a = arith.constant 1 : i8
%b = arith.constant -1 : i8
%p = arith.shrsi %a, %b : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.addi' has a flag whose promise did not hold
%a = arith.constant 127 : i8
%b = arith.constant 1 : i8
%p = arith.addi %a, %b overflow<nsw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%a = arith.constant 127 : i8
%b = arith.constant 1 : i8
%p = arith.addi %a, %b overflow<nuw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.subi' has a flag whose promise did not hold
%a = arith.constant 0 : i8
%b = arith.constant 1 : i8
%p = arith.subi %a, %b overflow<nsw, nuw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%a = arith.constant -64 : i8
%b = arith.constant 2 : i8
%p = arith.muli %a, %b overflow<nsw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.shli' has a flag whose promise did not hold
%a = arith.constant 64 : i8
%b = arith.constant 1 : i8
%p = arith.shli %a, %b overflow<nsw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.divsi' has a flag whose promise did not hold
%a = arith.constant 7 : i8
%b = arith.constant 2 : i8
%p = arith.divsi %a, %b exact : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%a = arith.constant 8 : i8
%b = arith.constant 3 : i8
%p = arith.shrui %a, %b exact : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'llvm.add' has a flag whose promise did not hold
%a = arith.constant -1 : i8
%b = arith.constant 1 : i8
%p = llvm.add %a, %b overflow<nuw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%a = arith.constant -1 : i8
%b = arith.constant 1 : i8
%p = llvm.add %a, %b overflow<nsw> : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'llvm.or' has a flag whose promise did not hold
%a = arith.constant 3 : i8
%b = arith.constant 1 : i8
%p = llvm.or disjoint %a, %b : i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.fptosi' converted a number that its result cannot hold
%f = arith.constant 128.0 : f32
%p = arith.fptosi %f : f32 to i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%f = arith.constant -128.9 : f32
%p = arith.fptosi %f : f32 to i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.fptoui' converted a number that its result cannot hold
%f = arith.constant -1.0 : f32
%p = arith.fptoui %f : f32 to i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// runs
%f = arith.constant -0.5 : f32
%p = arith.fptoui %f : f32 to i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.fptoui' converted a number that its result cannot hold
%f = arith.constant 0x7FC00000 : f32
%p = arith.fptoui %f : f32 to i8
%z = arith.constant 0 : i8
%holds = arith.cmpi eq, %p, %z : i8
scf.if %holds {}

// -----
// 'scf.if' op depends on poison: 'arith.divf' has a flag whose promise did not hold
%f = arith.constant 0.0 : f32
%q = arith.divf %f, %f fastmath<nnan> : f32
%holds = arith.cmpf oeq, %q, %f : f32
scf.if %holds {}

// -----
// runs
%far = arith.constant 64 : index
%bad = arith.shli %c1, %far : index
%p = arith.select %true, %c1, %bad : index
%z = arith.constant 0 : index
%holds = arith.cmpi eq, %p, %z : index
scf.if %holds {}

// -----
// 'arith.divui' op depends on poison: 'arith.shli' shifted by its width or more
%far = arith.constant 64 : index
%bad = arith.shli %c1, %far : index
%q = arith.divui %c1, %bad : index

// -----
// 'scf.if' op depends on poison: 'arith.shli' shifted by its width or more
%far = arith.constant 64 : index
%bad = arith.shli %c1, %far : index
%m = memref.alloc() : memref<index>
memref.store %bad, %m[] : memref<index>
%p = memref.load %m[] : memref<index>
%z = arith.constant 0 : index
%holds = arith.cmpi eq, %p, %z : index
scf.if %holds {}

// -----
// 'scf.if' op depends on an uninitialised element: nothing wrote it since 'memref.alloca'
%m = memref.alloca() : memref<2xindex>
memref.store %c1, %m[%c0] : memref<2xindex>
%p = memref.load %m[%c1] : memref<2xindex>
%z = arith.constant 0 : index
%holds = arith.cmpi eq, %p, %z : index
scf.if %holds {}

// -----
// runs
%e = tensor.empty() : tensor<2xindex>
%t = tensor.insert %c9 into %e[%c0] : tensor<2xindex>
%wide = tensor.pad %t low[1] high[0] {
^bb0(%i: index):
  tensor.yield %c1 : index
} : tensor<2xindex> to tensor<3xindex>
%p = tensor.extract %wide[%c1] : tensor<3xindex>
%z = arith.constant 0 : index
%holds = arith.cmpi eq, %p, %z : index
scf.if %holds {}

// -----
// 'scf.if' op depends on an uninitialised element: nothing wrote it since 'tensor.empty'
%e = tensor.empty() : tensor<2xindex>
%t = tensor.insert %c9 into %e[%c0] : tensor<2xindex>
%wide = tensor.pad %t low[1] high[0] {
^bb0(%i: index):
  tensor.yield %c1 : index
} : tensor<2xindex> to tensor<3xindex>
%c2 = arith.constant 2 : index
%p = tensor.extract %wide[%c2] : tensor<3xindex>
%z = arith.constant 0 : index
%holds = arith.cmpi eq, %p, %z : index
scf.if %holds {}

// -----
// 'tosa.abs' op depends on an uninitialised element: nothing wrote it since 'tensor.empty'
%e = tensor.empty() : tensor<2xi32>
%p = tosa.abs %e : (tensor<2xi32>) -> tensor<2xi32>
