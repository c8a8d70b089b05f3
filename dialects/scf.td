include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SCF_Dialect : Dialect {
  let name = "scf";
  let cppNamespace = "::mlir::scf";
  let summary = "Loops and conditionals";
  let description = [{
    Structured control flow: a body is a region, and values leave it through its
    terminator. This is the sequential part of LLVM's dialect.
  }];
}

class SCF_Op<string mnemonic, list<Trait> traits = []> : Op<SCF_Dialect, mnemonic, traits>;

defvar SCF_Structured = [RecursiveMemoryEffects, RegionBranchOpInterface];
defvar SCF_Yields = SingleBlockImplicitTerminator<"scf::YieldOp">;

def ForOp : SCF_Op<"for", !listconcat(SCF_Structured, [
    AutomaticAllocationScope, LoopLikeOpInterface, SCF_Yields,
    AllTypesMatch<["lowerBound", "upperBound", "step"]>])> {
  let summary = "Counts through a range";
  let description = [{
    Runs `region` for each value from `lowerBound` up to, but not including,
    `upperBound`, in strides of `step`, which must be positive. The bounds are
    signed unless `unsignedCmp` is set.

    The first round receives `initArgs`, each later one what the round before it
    yielded, and `results` are what the last one yielded.

    ```mlir
    %total = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> (f32) {
      %x = tensor.extract %xs[%i] : tensor<?xf32>
      %next = arith.addf %sum, %x : f32
      scf.yield %next : f32
    }
    ```
  }];
  let arguments = (ins AnySignlessIntegerOrIndex:$lowerBound,
    AnySignlessIntegerOrIndex:$upperBound, AnySignlessIntegerOrIndex:$step,
    Variadic<AnyType>:$initArgs, UnitAttr:$unsignedCmp);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
}

def IfOp : SCF_Op<"if", !listconcat(SCF_Structured, [SCF_Yields, NoRegionArguments])> {
  let summary = "Runs one of two regions";
  let description = [{
    Runs `thenRegion` if `condition` holds, and otherwise `elseRegion`. `results`
    are what that region yields; an op without any may leave `else` out.

    ```mlir
    %r = scf.if %c -> (i32) {
      scf.yield %a : i32
    } else {
      scf.yield %b : i32
    }
    ```
  }];
  let arguments = (ins I1:$condition);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$thenRegion, MaxSizedRegion<1>:$elseRegion);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def WhileOp : SCF_Op<"while", !listconcat(SCF_Structured, [LoopLikeOpInterface, SingleBlock])> {
  let summary = "Repeats while a condition holds";
  let description = [{
    `before` starts from `inits` and ends in `scf.condition`. While that holds,
    `after` runs and yields the next arguments of `before`. Once it fails, the
    values that it carries are the `results`.

    ```mlir
    %power = scf.while (%p = %one) : (i32) -> i32 {
      %small = arith.cmpi slt, %p, %limit : i32
      scf.condition(%small) %p : i32
    } do {
    ^bb0(%p: i32):
      %twice = arith.addi %p, %p : i32
      scf.yield %twice : i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$before, SizedRegion<1>:$after);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def ConditionOp : SCF_Op<"condition",
    [HasParent<"WhileOp">, Pure, RegionBranchTerminatorOpInterface, Terminator]> {
  let summary = "Decides whether a loop goes on";
  let description = [{
    Ends the first region of `scf.while`. `args` go to the loop's body if
    `condition` holds, and otherwise become its results.

    ```mlir
    scf.while : () -> () {
      %busy = memref.load %flag[] : memref<i1>
      scf.condition(%busy)
    } do {
      scf.yield
    }
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<AnyType>:$args);
  let assemblyFormat = "`(` $condition `)` attr-dict ($args^ `:` type($args))?";
}

def ExecuteRegionOp : SCF_Op<"execute_region", SCF_Structured> {
  let summary = "Runs a region once";
  let description = [{
    `region` may have several blocks, so this op brings jumps to a place that
    allows only one. `no_inline` stops canonicalization from dissolving it.

    ```mlir
    %r = scf.execute_region -> i32 {
      cf.br ^done
    ^done:
      scf.yield %a : i32
    }
    ```
  }];
  let arguments = (ins UnitAttr:$no_inline);
  let results = (outs Variadic<AnyType>);
  let regions = (region AnyRegion:$region);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def IndexSwitchOp : SCF_Op<"index_switch", !listconcat(SCF_Structured, [SCF_Yields])> {
  let summary = "Runs the region that an index selects";
  let description = [{
    Looks `arg` up in `cases`, and runs the matching one of `caseRegions`, or else
    `defaultRegion`. `results` are what that region yields.

    ```mlir
    %r = scf.index_switch %n -> i32
    case 2 {
      scf.yield %a : i32
    }
    default {
      scf.yield %b : i32
    }
    ```
  }];
  let arguments = (ins Index:$arg, DenseI64ArrayAttr:$cases);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$defaultRegion,
    VariadicRegion<SizedRegion<1>>:$caseRegions);
  let assemblyFormat = [{
    $arg attr-dict (`->` type($results)^)? custom<SwitchCases>($cases, $caseRegions) `\n`
    `` `default` $defaultRegion
  }];
  let hasVerifier = 1;
}

def YieldOp : SCF_Op<"yield", [Pure, ReturnLike, Terminator,
    ParentOneOf<["ExecuteRegionOp", "ForOp", "IfOp", "IndexSwitchOp", "WhileOp"]>]> {
  let summary = "Ends a region";
  let description = [{
    Hands `results` to the enclosing op. With nothing to hand over, `scf.for` and
    `scf.if` supply it themselves.

    ```mlir
    %r = scf.execute_region -> i32 {
      scf.yield %a : i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$results);
  let assemblyFormat = "attr-dict ($results^ `:` type($results))?";
}
