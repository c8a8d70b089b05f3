// The atomic ops of LLVM 22.

def AtomicReadOp : OpenMP_Op<"atomic.read"> {
  let summary = "Reads a shared location in one step";
  let description = [{
    Loads a value of `element_type` from the address `x`, and leaves it at the address
    `v`, as `v = x;` does under `#pragma omp atomic read`. Only the load is atomic, so
    `v` should belong to this thread alone. The two must be different values.

    The text follows the assignment, with the destination first; the generic form
    lists `x` first.

    ```mlir run
    // %x = dense<42>
    // %v = dense<0>
    omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    // %v == dense<42>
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
    omp.atomic.read %v = %x memory_order(release) : memref<i32>, memref<i32>, i32
    ```

    A thread that acquires a flag sees all that was written before the flag's release.
    Here two threads each publish a number, wait for the other's flag, and add the
    other's number to a total:

    ```mlir run
    // %tickets = dense<0>
    // %total = dense<0>
    // %flag0 = dense<0>
    // %flag1 = dense<0>
    // %data0 = dense<0>
    // %data1 = dense<0>
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %two = arith.constant 2 : i32
    %forty = arith.constant 40 : i32
    omp.parallel num_threads(%two : i32) {
      // A ticket tells the two threads apart.
      %seen = memref.alloca() : memref<i32>
      omp.atomic.capture {
        omp.atomic.read %seen = %tickets : memref<i32>, memref<i32>, i32
        omp.atomic.write %tickets = %one : memref<i32>, i32
      }
      %ticket = memref.load %seen[] : memref<i32>
      %first = arith.cmpi eq, %ticket, %zero : i32
      %number = arith.select %first, %forty, %two : i32
      %my_data = arith.select %first, %data0, %data1 : memref<i32>
      %my_flag = arith.select %first, %flag0, %flag1 : memref<i32>
      %their_data = arith.select %first, %data1, %data0 : memref<i32>
      %their_flag = arith.select %first, %flag1, %flag0 : memref<i32>

      memref.store %number, %my_data[] : memref<i32>
      omp.atomic.write %my_flag = %one memory_order(release) : memref<i32>, i32
      scf.while : () -> () {
        omp.atomic.read %seen = %their_flag memory_order(acquire) : memref<i32>, memref<i32>, i32
        %flag = memref.load %seen[] : memref<i32>
        %waiting = arith.cmpi eq, %flag, %zero : i32
        scf.condition(%waiting)
      } do {
        scf.yield
      }
      %theirs = memref.load %their_data[] : memref<i32>
      omp.atomic.update %total : memref<i32> {
      ^bb0(%old: i32):
        %new = arith.addi %old, %theirs : i32
        omp.yield(%new : i32)
      }
      omp.terminator
    }
    // %total == dense<42>
    ```

    ### Lowering

    An atomic load, then a plain store:

    ```mlir
    omp.atomic.read %v = %x hint(uncontended) memory_order(acquire) : !llvm.ptr, !llvm.ptr, i32
    ```

    ```mlir after=omp-atomics-to-llvm
    %value = llvm.load %x atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %value, %v : i32, !llvm.ptr
    ```
  }];
  let arguments = !con((ins
    Arg<OpenMP_PointerLikeType, "the shared location", [MemRead]>:$x,
    Arg<OpenMP_PointerLikeType, "where its value goes", [MemWrite]>:$v,
    Arg<TypeAttr, "the type of the value, which a pointer does not tell">:$element_type),
    OpenMP_Clauses);
  let assemblyFormat =
      OpenMP_Format<"$v `=` $x", "`:` type($v) `,` type($x) `,` $element_type attr-dict">.text;
  let hasVerifier = 1;
}

def AtomicWriteOp : OpenMP_Op<"atomic.write"> {
  let summary = "Writes a shared location in one step";
  let description = [{
    Stores the value `expr` at the address `x`, as `x = expr;` does under
    `#pragma omp atomic write`. Another thread's atomic load gets the old value or the
    new one, never a mixture.

    ```mlir run
    // %x = dense<0.0>
    %half = arith.constant 0.5 : f32
    omp.atomic.write %x = %half : memref<f32>, f32
    // %x == dense<0.5>
    ```

    The op converts nothing. A memref's elements must have the value's type; an LLVM
    pointer takes any.

    ```mlir invalid
    // expected-error @below {{address must dereference to value type}}
    omp.atomic.write %x = %wide : memref<i32>, i64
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

    ### Hint

    A `hint` may not promise opposite things:

    ```mlir invalid
    // expected-error @below {{cannot be combined}}
    omp.atomic.write %x = %e hint(contended, uncontended) : memref<i32>, i32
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
    Arg<OpenMP_PointerLikeType, "the shared location", [MemWrite]>:$x,
    Arg<AnyType, "its new value">:$expr),
    OpenMP_Clauses);
  let assemblyFormat =
      OpenMP_Format<"$x `=` $expr", "`:` type($x) `,` type($expr) attr-dict">.text;
  let hasVerifier = 1;
}

def AtomicControlAttr : AttrDef<OpenMP_Dialect, "AtomicControl"> {
  let mnemonic = "atomic_control";
  let summary = "What a GPU may assume about an atomic update";
  let description = [{
    `fine_grained_memory` and `remote_memory` say that the location may be shared
    with the host as it runs, or lie on another device. `ignore_denormal_mode` lets
    the hardware treat subnormal floats in its own way. None matters on a CPU.
  }];
  let parameters = (ins DefaultValuedParameter<"bool", "false">:$ignore_denormal_mode,
                        DefaultValuedParameter<"bool", "false">:$fine_grained_memory,
                        DefaultValuedParameter<"bool", "false">:$remote_memory);
  let assemblyFormat = "`<` struct(params) `>`";
}

def AtomicUpdateOp : OpenMP_Op<"atomic.update",
    [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "Replaces a shared value by a function of it, in one step";
  let description = [{
    `region` receives the value at the address `x` and yields the next one, as
    `x = x + 1;` does under `#pragma omp atomic update`. No other thread's change can
    come between the two, so none is lost.

    The region may hold any number of ops, and use values from outside. It runs again
    whenever another thread got there first, so it should have no effects.

    ```mlir run
    // %count = dense<0>
    %threads = arith.constant 8 : i32
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %rounds = arith.constant 100 : i32
    omp.parallel num_threads(%threads : i32) {
      scf.for %i = %c0 to %rounds step %c1 : i32 {
        omp.atomic.update %count : memref<i32> {
        ^bb0(%old: i32):
          %new = arith.addi %old, %c1 : i32
          omp.yield(%new : i32)
        }
      }
      omp.terminator
    }
    // %count == dense<800>
    ```

    The region has one argument and yields one value, both of the type that `x` holds.

    ```mlir invalid
    // expected-error @below {{element type is the same as that of the region argument}}
    omp.atomic.update %x : memref<i32> {
    ^bb0(%old: i64):
      omp.yield(%old : i64)
    }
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

    A region that is a single operation of the hardware becomes that instruction:

    ```mlir
    omp.atomic.update memory_order(seq_cst) %x : !llvm.ptr {
    ^bb0(%old: i32):
      %new = llvm.add %old, %e : i32
      omp.yield(%new : i32)
    }
    ```

    ```mlir after=omp-atomics-to-llvm
    %old = llvm.atomicrmw add %x, %e seq_cst : !llvm.ptr, i32
    ```

    Any other becomes a loop that computes the new value, and stores it only if the
    old one is still there. Its first load is relaxed, whatever the op's order: it
    is a guess, which the exchange confirms.

    ```mlir
    omp.atomic.update memory_order(release) %x : !llvm.ptr {
    ^bb0(%old: i32):
      %new = llvm.mul %old, %e : i32
      omp.yield(%new : i32)
    }
    ```

    ```mlir after=omp-atomics-to-llvm
      %guess = llvm.load %x atomic monotonic {alignment = 4 : i64} : !llvm.ptr -> i32
      llvm.br ^try(%guess : i32)
    ^try(%old: i32):
      %new = llvm.mul %old, %e : i32
      %pair = llvm.cmpxchg %x, %old, %new release monotonic : !llvm.ptr, i32
      %found = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i1)>
      %stored = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>
      llvm.cond_br %stored, ^done, ^try(%found : i32)
    ^done:
    ```
  }];
  let arguments = !con((ins
    Arg<OpenMP_PointerLikeType, "the shared location", [MemRead, MemWrite]>:$x,
    Arg<OptionalAttr<AtomicControlAttr>, "what a GPU may assume about it">:$atomic_control),
    OpenMP_Clauses);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = OpenMP_Format<"", "$x `:` type($x) $region attr-dict">.text;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def YieldOp : OpenMP_Op<"yield", [Pure, ReturnLike, Terminator, HasParent<"AtomicUpdateOp">]> {
  let summary = "Gives an atomic update its new value";
  let description = [{
    Ends the region of `omp.atomic.update`. `results` is the one value to store.

    ```mlir
    omp.atomic.update %x : memref<f32> {
    ^bb0(%old: f32):
      %new = arith.negf %old : f32
      omp.yield(%new : f32)
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$results);
  let assemblyFormat = "(`(` $results^ `:` type($results) `)`)? attr-dict";
}

def AtomicCaptureOp : OpenMP_Op<"atomic.capture",
    [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"TerminatorOp">]> {
  let summary = "Changes a shared location and keeps its value, in one step";
  let description = [{
    `region` holds two atomic ops on the same address, which happen as one, as they do
    under `#pragma omp atomic capture`. Their order decides which value is kept.

    | First | Second | Pair | Keeps |
    |---|---|---|---|
    | `omp.atomic.read` | `omp.atomic.update` | allowed | the old value |
    | `omp.atomic.read` | `omp.atomic.write` | allowed | the old value: a swap |
    | `omp.atomic.update` | `omp.atomic.read` | allowed | the new value |
    | `omp.atomic.write` | `omp.atomic.read` | not allowed | |

    No other pair is valid either. Taking a ticket, `v = x++`:

    ```mlir run
    // %next = dense<7>
    // %ticket = dense<0>
    %one = arith.constant 1 : i32
    omp.atomic.capture {
      omp.atomic.read %ticket = %next : memref<i32>, memref<i32>, i32
      omp.atomic.update %next : memref<i32> {
      ^bb0(%old: i32):
        %new = arith.addi %old, %one : i32
        omp.yield(%new : i32)
      }
    }
    // %ticket == dense<7>
    // %next == dense<8>
    ```

    ```mlir invalid
    omp.atomic.capture {
      // expected-error @below {{invalid sequence of operations in the capture region}}
      omp.atomic.write %x = %e : memref<i32>, i32
      omp.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    }
    ```

    ### Memory order

    The pair both loads and stores, so every order has a meaning.

    | `memory_order` | OpenMP 5.0 | OpenMP 5.1 |
    |---|---|---|
    | `relaxed` | allowed | allowed |
    | `acquire` | allowed | allowed |
    | `release` | allowed | allowed |
    | `acq_rel` | allowed | allowed |
    | `seq_cst` | allowed | allowed |

    Both clauses go on this op, never on the two inside it:

    ```mlir invalid
    // expected-error @below {{must not have memory_order clause}}
    omp.atomic.capture {
      omp.atomic.read %v = %x memory_order(acquire) : memref<i32>, memref<i32>, i32
      omp.atomic.write %x = %e : memref<i32>, i32
    }
    ```

    ### Lowering

    One instruction or one loop, as for `omp.atomic.update`, then a plain store of the
    value that is kept. A swap needs no loop:

    ```mlir
    omp.atomic.capture memory_order(acq_rel) {
      omp.atomic.read %v = %x : !llvm.ptr, !llvm.ptr, i32
      omp.atomic.write %x = %e : !llvm.ptr, i32
    }
    ```

    ```mlir after=omp-atomics-to-llvm
    %old = llvm.atomicrmw xchg %x, %e acq_rel : !llvm.ptr, i32
    llvm.store %old, %v : i32, !llvm.ptr
    ```
  }];
  let arguments = OpenMP_Clauses;
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = OpenMP_Format<"", "$region attr-dict">.text;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}
