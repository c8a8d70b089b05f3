// Teams of threads.

def ParallelOp : OpenMP_Op<"parallel",
    [AttrSizedOperandSegments, AutomaticAllocationScope, RecursiveMemoryEffects]> {
  let summary = "Runs a region on a team of threads";
  let description = [{
    Every thread of the team runs all of `region`, and the op ends when the last one
    has. The threads share the values and the memory that the region takes from
    outside.

    `opbook run` starts `num_threads` real threads, or else as many as `--threads`
    says. A team inside a team has one thread unless it asks for more. Running an op
    that privatises or reduces variables is refused.

    ```mlir
    omp.parallel num_threads(%n : i32) {
      memref.store %one, %started[] : memref<i32>
      omp.terminator
    }
    ```
  }];
  let arguments = (ins
    Arg<Variadic<AnyType>, "variables whose private copies need an allocator">:$allocate_vars,
    Arg<Variadic<AnyType>, "the allocator for each of those">:$allocator_vars,
    Arg<Optional<I1>, "if false, the team is one thread">:$if_expr,
    Arg<Optional<AnyTypeOf<[AnyInteger, Index]>>, "the size of the team">:$num_threads,
    Arg<Variadic<AnyType>, "variables of which each thread gets a copy">:$private_vars,
    Arg<OptionalAttr<SymbolRefArrayAttr>, "the recipe for each of those copies">:$private_syms,
    Arg<UnitAttr, "makes the threads wait until all copies exist">:$private_needs_barrier,
    Arg<OptionalAttr<ProcBindKindAttr>, "where the threads run">:$proc_bind_kind,
    Arg<OptionalAttr<ReductionModifierAttr>, "the kind of the reductions">:$reduction_mod,
    Arg<Variadic<OpenMP_PointerLikeType>, "variables that the team accumulates">:$reduction_vars,
    Arg<OptionalAttr<DenseBoolArrayAttr>, "which of those go by reference">:$reduction_byref,
    Arg<OptionalAttr<SymbolRefArrayAttr>, "the recipe for each reduction">:$reduction_syms);
  let regions = (region AnyRegion:$region);
  let assemblyFormat = [{
    oilist(`allocate` `(` custom<AllocateAndAllocator>($allocate_vars, type($allocate_vars),
                                                       $allocator_vars, type($allocator_vars)) `)`
         | `if` `(` $if_expr `)`
         | `num_threads` `(` $num_threads `:` type($num_threads) `)`
         | `proc_bind` `(` custom<ClauseAttr>($proc_bind_kind) `)`)
    custom<PrivateReductionRegion>($region, $private_vars, type($private_vars), $private_syms,
                                   $private_needs_barrier, $reduction_mod, $reduction_vars,
                                   type($reduction_vars), $reduction_byref, $reduction_syms)
    attr-dict
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def TerminatorOp : OpenMP_Op<"terminator", [Pure, Terminator]> {
  let summary = "Ends an OpenMP region";
  let description = [{
    A thread that reaches it is done with the region.

    ```mlir
    omp.parallel {
      omp.terminator
    }
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def BarrierOp : OpenMP_Op<"barrier"> {
  let summary = "Waits for the whole team";
  let description = [{
    No thread of the team passes until all have arrived. After it, each sees what the
    others wrote before it.

    ```mlir
    omp.parallel {
      omp.barrier
      omp.terminator
    }
    ```
  }];
  let assemblyFormat = "attr-dict";
}
