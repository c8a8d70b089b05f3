include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Func_Dialect : Dialect {
  let name = "func";
  let cppNamespace = "::mlir::func";
  let summary = "Functions and calls";
  let description = [{
    Named functions, and the ops that call them and return from them. `opbook run`
    starts at the function called `main`.
  }];
}

class Func_Op<string mnemonic, list<Trait> traits = []> : Op<Func_Dialect, mnemonic, traits>;

defvar Func_ArgAttrs = Arg<OptionalAttr<DictArrayAttr>, "attributes of each argument">;
defvar Func_ResAttrs = Arg<OptionalAttr<DictArrayAttr>, "attributes of each result">;

def FuncOp : Func_Op<"func", [AffineScope, AutomaticAllocationScope, FunctionOpInterface,
                              IsolatedFromAbove, OpAsmOpInterface]> {
  let summary = "Defines or declares a function";
  let description = [{
    The `body` sees only its own arguments, never a value from outside. Without a
    body the op declares a function that is defined elsewhere, and must be private.

    ```mlir
    func.func @twice(%n: i32) -> i32 {
      %sum = arith.addi %n, %n : i32
      return %sum : i32
    }
    func.func private @elsewhere(f32) -> f32
    ```
  }];
  let arguments = (ins
    Arg<SymbolNameAttr, "the name that calls use">:$sym_name,
    Arg<TypeAttrOf<FunctionType>, "the argument and result types">:$function_type,
    Arg<OptionalAttr<StrAttr>, "`public` (the default), `private` or `nested`">:$sym_visibility,
    Func_ArgAttrs:$arg_attrs,
    Func_ResAttrs:$res_attrs,
    Arg<UnitAttr, "keeps the inliner away from every call">:$no_inline);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "func"; }
  }];
}

def ReturnOp : Func_Op<"return", [Pure, HasParent<"FuncOp">, ReturnLike, Terminator]> {
  let summary = "Leaves a function";
  let description = [{
    Hands `operands` to the caller. Their types are the function's result types.

    ```mlir
    func.func @swap(%a: i32, %b: f32) -> (f32, i32) {
      func.return %b, %a : f32, i32
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$operands);
  let assemblyFormat = "attr-dict ($operands^ `:` type($operands))?";
  let hasVerifier = 1;
}

def CallOp : Func_Op<"call", [CallOpInterface, SymbolUserOpInterface]> {
  let summary = "Calls a function by name";
  let description = [{
    Runs the function `callee` on `operands`. The types must be exactly those of
    its signature.

    ```mlir
    func.func private @scale(f32, i32) -> f32
    func.func @main(%x: f32, %n: i32) -> f32 {
      %y = func.call @scale(%x, %n) : (f32, i32) -> f32
      return %y : f32
    }
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$operands,
    Func_ArgAttrs:$arg_attrs, Func_ResAttrs:$res_attrs,
    Arg<UnitAttr, "keeps the inliner away from this call">:$no_inline);
  let results = (outs Variadic<AnyType>);
  let assemblyFormat =
      "$callee `(` $operands `)` attr-dict `:` functional-type($operands, results)";
}

def ConstantOp : Func_Op<"constant", [ConstantLike, Pure, SymbolUserOpInterface]> {
  let summary = "Turns a function into a value";
  let description = [{
    The result stands for the function that `value` names, and has its type.

    ```mlir
    func.func private @negate(i32) -> i32
    func.func @pick() -> ((i32) -> i32) {
      %f = func.constant @negate : (i32) -> i32
      return %f : (i32) -> i32
    }
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$value);
  let results = (outs AnyType);
  let assemblyFormat = "attr-dict $value `:` type(results)";
}

def CallIndirectOp : Func_Op<"call_indirect", [
    CallOpInterface,
    TypesMatchWith<"the operands fit the callee", "callee", "callee_operands",
                   "::llvm::cast<FunctionType>($_self).getInputs()">,
    TypesMatchWith<"the results fit the callee", "callee", "results",
                   "::llvm::cast<FunctionType>($_self).getResults()">]> {
  let summary = "Calls a function that is held in a value";
  let description = [{
    Runs `callee` on `callee_operands`, and gives its `results`.

    ```mlir
    %y = func.call_indirect %f(%x) : (i32) -> i32
    ```
  }];
  let arguments = (ins FunctionType:$callee, Variadic<AnyType>:$callee_operands,
    Func_ArgAttrs:$arg_attrs, Func_ResAttrs:$res_attrs);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$callee `(` $callee_operands `)` attr-dict `:` type($callee)";
}
