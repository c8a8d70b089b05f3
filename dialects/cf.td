include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def ControlFlow_Dialect : Dialect {
  let name = "cf";
  let cppNamespace = "::mlir::cf";
  let summary = "Jumps between blocks";
  let description = [{
    Unstructured control flow. A block receives values through its arguments, which
    each jump supplies.
  }];
}

class ControlFlow_Op<string mnemonic, list<Trait> traits = []> : Op<ControlFlow_Dialect, mnemonic, traits>;

def BranchOp : ControlFlow_Op<"br", [BranchOpInterface, Pure, Terminator]> {
  let summary = "Jumps to a block";
  let description = [{
    Continues at `dest`, whose arguments become `destOperands`.

    ```mlir
    func.func @identity(%a: i32) -> i32 {
      cf.br ^done(%a : i32)
    ^done(%b: i32):
      return %b : i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$destOperands);
  let successors = (successor AnySuccessor:$dest);
  let assemblyFormat = "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict";
}

def CondBranchOp : ControlFlow_Op<"cond_br",
    [AttrSizedOperandSegments, BranchOpInterface, Pure, Terminator]> {
  let summary = "Jumps to one of two blocks";
  let description = [{
    If `condition` holds, continues at `trueDest` with `trueDestOperands`, and
    otherwise at `falseDest` with `falseDestOperands`. `branch_weights` tells an
    optimiser how often each is taken.

    ```mlir
    func.func @choose(%c: i1, %a: i32, %b: i32) -> i32 {
      cf.cond_br %c, ^done(%a : i32), ^done(%b : i32)
    ^done(%r: i32):
      return %r : i32
    }
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<AnyType>:$trueDestOperands,
    Variadic<AnyType>:$falseDestOperands, OptionalAttr<DenseI32ArrayAttr>:$branch_weights);
  let successors = (successor AnySuccessor:$trueDest, AnySuccessor:$falseDest);
  let assemblyFormat = [{
    $condition (`weights` `(` $branch_weights^ `)`)? `,`
    $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
    $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict
  }];
}

def SwitchOp : ControlFlow_Op<"switch",
    [AttrSizedOperandSegments, BranchOpInterface, Pure, Terminator]> {
  let summary = "Jumps to the block that an integer selects";
  let description = [{
    Looks `flag` up in `case_values`, and continues at the matching one of
    `caseDestinations` with its share of `caseOperands`; `case_operand_segments`
    holds the size of each share. Without a match it continues at
    `defaultDestination` with `defaultOperands`.

    ```mlir
    func.func @pick(%n: i32, %a: f32, %b: f32) -> f32 {
      cf.switch %n : i32, [
        default: ^done(%a : f32),
        7: ^done(%b : f32)
      ]
    ^done(%r: f32):
      return %r : f32
    }
    ```
  }];
  let arguments = (ins AnyInteger:$flag, Variadic<AnyType>:$defaultOperands,
    VariadicOfVariadic<AnyType, "case_operand_segments">:$caseOperands,
    OptionalAttr<AnyIntElementsAttr>:$case_values, DenseI32ArrayAttr:$case_operand_segments);
  let successors = (successor AnySuccessor:$defaultDestination,
    VariadicSuccessor<AnySuccessor>:$caseDestinations);
  let assemblyFormat = [{
    $flag `:` type($flag) `,` `[` `\n`
    custom<SwitchOpCases>(ref(type($flag)), $defaultDestination, $defaultOperands,
                          type($defaultOperands), $case_values, $caseDestinations,
                          $caseOperands, type($caseOperands))
    `]` attr-dict
  }];
  let hasVerifier = 1;
}

def AssertOp : ControlFlow_Op<"assert"> {
  let summary = "Stops the program unless a condition holds";
  let description = [{
    If `arg` is false, the run ends with the message `msg`.

    ```mlir
    cf.assert %in_range, "the index is out of range"
    ```
  }];
  let arguments = (ins I1:$arg, StrAttr:$msg);
  let assemblyFormat = "$arg `,` $msg attr-dict";
}
