include "omp/Base.td"

def OpenMP_Dialect : Dialect {
  let name = "omp";
  let cppNamespace = "::mlir::omp";
  let summary = "OpenMP's atomic constructs, in their first form";
  let description = !strconcat([{
    An atomic op touches one memory location in a single step: no other thread sees
    it half done. This is the form that the ops had before LLVM 14 was released. A read
    returns its value, and an update names one of 13 operators instead of holding a
    region. There is no capture, which needs a read that stores.

  }], OpenMP_ClauseGuide);
}

include "omp/Clauses.td"
include "omp/Threads.td"

def AtomicReadOp : OpenMP_Op<"atomic.read"> {
  let summary = "Reads a shared location in one step";
  let description = [{
    `result` is the value at `address`, as in `v = x;` under `#pragma omp atomic read`.

    ```mlir run
    // %x = dense<42>
    %v = omp.atomic.read %x : memref<i32> -> i32
    // %v == dense<42>
    ```

    The op converts nothing:

    ```mlir invalid
    // expected-error @below {{address must dereference to value type}}
    %v = omp.atomic.read %x : memref<i32> -> i64
    ```

    ### Memory order

    A load can acquire, but has nothing to release.

    | `memory_order` | OpenMP 5.0 | OpenMP 5.1 |
    |---|---|---|
    | `relaxed` | allowed | allowed |
    | `acquire` | allowed | allowed |
    | `release` | not allowed | not allowed |
    | `acq_rel` | not allowed | allowed, and means acquire |
    | `seq_cst` | allowed | allowed |

    ```mlir invalid
    // expected-error @below {{memory-order must not be}}
    %v = omp.atomic.read %x memory_order(release) : memref<i32> -> i32
    ```

    ### Lowering

    ```mlir
    %v = omp.atomic.read %x memory_order(acquire) : !llvm.ptr -> i32
    ```

    ```mlir after=omp-atomics-to-llvm
    %v = llvm.load %x atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    ```
  }];
  // Not `MemRead`, which would let a read whose result is unused be deleted with its ordering.
  let arguments = !con((ins Arg<OpenMP_PointerLikeType, "the shared location">:$address),
                       OpenMP_Clauses);
  let results = (outs Res<AnyType, "its value">:$result);
  let assemblyFormat =
      OpenMP_Format<"$address", "`:` type($address) `->` type($result) attr-dict">.text;
  let hasVerifier = 1;
}

def AtomicWriteOp : OpenMP_Op<"atomic.write"> {
  let summary = "Writes a shared location in one step";
  let description = [{
    Stores `value` at `address`, as `x = expr;` does under `#pragma omp atomic write`.
    A memref's elements must have the value's type; an LLVM pointer takes any.

    ```mlir run
    // %x = dense<0.0>
    %half = arith.constant 0.5 : f32
    omp.atomic.write %x = %half : memref<f32>, f32
    // %x == dense<0.5>
    ```

    ### Memory order

    A store can release, but has nothing to acquire.

    | `memory_order` | OpenMP 5.0 | OpenMP 5.1 |
    |---|---|---|
    | `relaxed` | allowed | allowed |
    | `acquire` | not allowed | not allowed |
    | `release` | allowed | allowed |
    | `acq_rel` | not allowed | allowed, and means release |
    | `seq_cst` | allowed | allowed |

    ```mlir invalid
    // expected-error @below {{memory-order must not be}}
    omp.atomic.write %x = %e memory_order(acquire) : memref<i32>, i32
    ```

    ### Lowering

    ```mlir
    omp.atomic.write %x = %e memory_order(release) : !llvm.ptr, i64
    ```

    ```mlir after=omp-atomics-to-llvm
    llvm.store %e, %x atomic release {alignment = 8 : i64} : i64, !llvm.ptr
    ```
  }];
  let arguments = !con((ins
    Arg<OpenMP_PointerLikeType, "the shared location", [MemWrite]>:$address,
    Arg<AnyType, "its new value">:$value),
    OpenMP_Clauses);
  let assemblyFormat =
      OpenMP_Format<"$address `=` $value", "`:` type($address) `,` type($value) attr-dict">.text;
  let hasVerifier = 1;
}

defvar OpenMP_Operators = ["ADD", "MUL", "SUB", "DIV", "AND", "OR", "XOR", "SHIFTR", "SHIFTL",
                           "MAX", "MIN", "EQV", "NEQV"];
def AtomicBinOpKindAttr : I64EnumAttr<"AtomicBinOpKind", "The operator of an atomic update",
    !foreach(i, !range(OpenMP_Operators),
             I64EnumAttrCase<OpenMP_Operators[i], i, !tolower(OpenMP_Operators[i])>)> {
  let cppNamespace = "::mlir::omp";
}

def AtomicUpdateOp : OpenMP_Op<"atomic.update"> {
  let summary = "Combines a shared value with another, in one step";
  let description = [{
    Applies the operator `binop` to the value at the address `x` and to `expr`, and
    stores the outcome at `x`. No other thread's change can come between, so none is
    lost.

    ```mlir run
    // %count = dense<0>
    %threads = arith.constant 8 : i32
    %five = arith.constant 5 : i32
    omp.parallel num_threads(%threads : i32) {
      omp.atomic.update %count = %count add %five : memref<i32>, i32
      omp.terminator
    }
    // %count == dense<40>
    ```

    The address stands on either side of the operator. `isXBinopExpr` is set when it
    is on the left.

    ```mlir run
    // %a = dense<10>
    // %b = dense<10>
    %three = arith.constant 3 : i32
    omp.atomic.update %a = %a sub %three : memref<i32>, i32
    omp.atomic.update %b = %three sub %b : memref<i32>, i32
    // %a == dense<7>
    // %b == dense<-7>
    ```

    ### Operators

    Integers count as signed, unless their type is an unsigned one such as `ui32`.

    | `binop` | Computes | 12 with 2 gives | On floats |
    |---|---|---|---|
    | `add` | the sum | 14 | yes |
    | `mul` | the product | 24 | yes |
    | `sub` | the difference | 10 | yes |
    | `div` | the quotient; an integer is rounded toward zero | 6 | yes |
    | `and` | the bits that are set in both | 0 | no |
    | `or` | the bits that are set in either | 14 | no |
    | `xor` | the bits that differ | 14 | no |
    | `shiftr` | a shift to the right that keeps the sign | 3 | no |
    | `shiftl` | a shift to the left | 48 | no |
    | `max` | the larger | 12 | yes |
    | `min` | the smaller | 2 | yes |
    | `eqv` | the bits that agree, as Fortran's `.EQV.` | -15 | no |
    | `neqv` | the bits that differ, as Fortran's `.NEQV.` | 14 | no |

    An operator on bits verifies with a float, as it did in LLVM 14, but neither runs
    nor lowers:

    ```mlir invalid under=omp-atomics-to-llvm
    // expected-error @below {{needs integers}}
    omp.atomic.update %x = %x xor %e : memref<f32>, f32
    ```

    ### Memory order

    OpenMP 5.0 treats this op as a store. From 5.1 on it may acquire too.

    | `memory_order` | OpenMP 5.0 | OpenMP 5.1 |
    |---|---|---|
    | `relaxed` | allowed | allowed |
    | `acquire` | not allowed | allowed |
    | `release` | allowed | allowed |
    | `acq_rel` | not allowed | allowed |
    | `seq_cst` | allowed | allowed |

    ### Lowering

    An operator that the hardware has becomes that instruction, and any other a loop
    around `llvm.cmpxchg`.

    ```mlir
    omp.atomic.update %x = %x max %e memory_order(seq_cst) : !llvm.ptr, i32
    ```

    ```mlir after=omp-atomics-to-llvm
    %old = llvm.atomicrmw max %x, %e seq_cst : !llvm.ptr, i32
    ```
  }];
  let arguments = !con((ins
    Arg<OpenMP_PointerLikeType, "the shared location", [MemRead, MemWrite]>:$x,
    Arg<AnyType, "the operator's other operand">:$expr,
    Arg<UnitAttr, "whether the shared value is the left operand">:$isXBinopExpr,
    Arg<AtomicBinOpKindAttr, "the operator">:$binop),
    OpenMP_Clauses);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
