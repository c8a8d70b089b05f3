include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def LLVM_Dialect : Dialect {
  let name = "llvm";
  let cppNamespace = "::mlir::LLVM";
  let summary = "LLVM IR's instructions";
  let description = [{
    Each op is one instruction of LLVM IR. This is the part of LLVM's dialect that
    `omp-atomics-to-llvm` emits, with enough around it to write a program, and without
    the attributes that only carry metadata.
  }];
}

class LLVM_Op<string mnemonic, list<Trait> traits = []> : Op<LLVM_Dialect, mnemonic, traits>;

// The whole description of an op that a sentence and a line of IR explain.
class LLVM_Docs<string title, string text, string example> {
  string summary = title;
  string description = text # "\n\n```mlir\n" # example # "\n```\n";
}

include "llvm/Types.td"
include "llvm/Control.td"
include "llvm/Memory.td"
include "llvm/Numbers.td"
