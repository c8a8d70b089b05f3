// Functions and jumps.

def LLVM_LLVMFuncOp : LLVM_Op<"func",
    [AffineScope, AutomaticAllocationScope, FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "Defines or declares a function";
  let description = [{
    Like `func.func`, with LLVM's types and at most one result. An empty `body`
    declares the function.

    ```mlir
    llvm.func @twice(%n: i32) -> i32 {
      %sum = llvm.add %n, %n : i32
      llvm.return %sum : i32
    }
    ```
  }];
  let arguments = (ins
    Arg<StrAttr, "the function's name">:$sym_name,
    Arg<OptionalAttr<StrAttr>, "its visibility within MLIR">:$sym_visibility,
    Arg<TypeAttrOf<LLVMFunctionType>, "its signature">:$function_type,
    Arg<DefaultValuedAttr<LinkageAttr, "Linkage::external">, "how it is linked">:$linkage,
    Arg<UnitAttr, "promises that it is in the caller's binary">:$dso_local,
    Arg<DefaultValuedAttr<CConvAttr, "CConv::ccc">, "how it is called">:$CConv,
    Arg<OptionalAttr<DictArrayAttr>, "attributes of each argument">:$arg_attrs,
    Arg<OptionalAttr<DictArrayAttr>, "attributes of the result">:$res_attrs,
    Arg<DefaultValuedAttr<Visibility, "Visibility::default">,
        "its visibility to other binaries">:$visibility_,
    Arg<OptionalAttr<UnnamedAddr>, "whether its address matters">:$unnamed_addr);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def LLVM_ReturnOp : LLVM_Op<"return", [Pure, ReturnLike, Terminator]> {
  let summary = "Leaves a function";
  let description = [{
    Hands `arg` to the caller, if the function has a result.

    ```mlir
    llvm.func @identity(%n: i32) -> i32 {
      llvm.return %n : i32
    }
    ```
  }];
  let arguments = (ins Optional<LLVM_Type>:$arg);
  let assemblyFormat = "attr-dict ($arg^ `:` type($arg))?";
  let hasVerifier = 1;
}

def LLVM_CallOp : LLVM_Op<"call", [AttrSizedOperandSegments, SymbolUserOpInterface]> {
  let summary = "Calls a function";
  let description = [{
    Runs the function `callee` on `callee_operands`, and gives its `result`, if it has
    one. Without a name, the first operand points at the function.

    ```mlir
    llvm.func @scale(f32, i32) -> f32
    llvm.func @main(%x: f32, %n: i32) -> f32 {
      %y = llvm.call @scale(%x, %n) : (f32, i32) -> f32
      llvm.return %y : f32
    }
    ```
  }];
  let arguments = (ins
    Arg<OptionalAttr<TypeAttrOf<LLVMFunctionType>>, "a variadic callee's type">:$var_callee_type,
    OptionalAttr<FlatSymbolRefAttr>:$callee,
    Variadic<LLVM_Type>:$callee_operands,
    Arg<DefaultValuedAttr<LLVM_FastmathFlagsAttr, "{}">,
        "liberties that an optimiser may take">:$fastmathFlags,
    Arg<DefaultValuedAttr<CConvAttr, "CConv::ccc">, "how arguments are passed">:$CConv,
    Arg<DefaultValuedAttr<TailCallKindAttr, "TailCallKind::none">,
        "whether it is a tail call">:$TailCallKind,
    Arg<VariadicOfVariadic<LLVM_Type, "op_bundle_sizes">,
        "groups of values for the code generator">:$op_bundle_operands,
    Arg<DenseI32ArrayAttr, "the size of each of those groups">:$op_bundle_sizes,
    Arg<OptionalAttr<DictArrayAttr>, "attributes of each argument">:$arg_attrs,
    Arg<OptionalAttr<DictArrayAttr>, "attributes of the result">:$res_attrs);
  let results = (outs Optional<LLVM_Type>:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def LLVM_BrOp : LLVM_Op<"br", [BranchOpInterface, Pure, Terminator]> {
  let summary = "Jumps to a block";
  let description = [{
    Continues at `dest`, whose arguments become `destOperands`.

    ```mlir
    llvm.func @identity(%a: i32) -> i32 {
      llvm.br ^done(%a : i32)
    ^done(%b: i32):
      llvm.return %b : i32
    }
    ```
  }];
  let arguments = (ins Variadic<LLVM_Type>:$destOperands);
  let successors = (successor AnySuccessor:$dest);
  let assemblyFormat = "$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict";
}

def LLVM_CondBrOp : LLVM_Op<"cond_br",
    [AttrSizedOperandSegments, BranchOpInterface, Pure, Terminator]> {
  let summary = "Jumps to one of two blocks";
  let description = [{
    If `condition` holds, continues at `trueDest` with `trueDestOperands`, and
    otherwise at `falseDest` with `falseDestOperands`. `branch_weights` tells an
    optimiser how often each is taken.

    ```mlir
    llvm.func @choose(%c: i1, %a: i32, %b: i32) -> i32 {
      llvm.cond_br %c, ^done(%a : i32), ^other
    ^other:
      llvm.return %b : i32
    ^done(%r: i32):
      llvm.return %r : i32
    }
    ```
  }];
  let arguments = (ins I1:$condition, Variadic<LLVM_Type>:$trueDestOperands,
    Variadic<LLVM_Type>:$falseDestOperands, OptionalAttr<DenseI32ArrayAttr>:$branch_weights);
  let successors = (successor AnySuccessor:$trueDest, AnySuccessor:$falseDest);
  let assemblyFormat = [{
    $condition (`weights` `(` $branch_weights^ `)`)? `,`
    $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
    $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict
  }];
}
