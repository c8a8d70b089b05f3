// The types and attributes of the ops' clauses.

class OpenMP_Op<string mnemonic, list<Trait> traits = []> : Op<OpenMP_Dialect, mnemonic, traits>;

def OpenMP_PointerLikeType : Type<CPred<"::llvm::isa<::mlir::omp::PointerLikeType>($_self)">,
                                  "memref or LLVM pointer", "::mlir::omp::PointerLikeType">;

class OpenMP_Enum<string name, string title, list<string> words>
    : I32EnumAttr<name, title, !foreach(i, !range(words), I32EnumAttrCase<words[i], i>)> {
  let cppNamespace = "::mlir::omp";
  let genSpecializedAttr = 0;
}

def MemoryOrderKind : OpenMP_Enum<"ClauseMemoryOrderKind", "A memory order",
                                  ["seq_cst", "acq_rel", "acquire", "release", "relaxed"]>;
def MemoryOrderKindAttr : EnumAttr<OpenMP_Dialect, MemoryOrderKind, "memoryorderkind"> {
  let description = [{
    `value` is the word in a `memory_order` clause, which says how an atomic op is
    ordered with the thread's other accesses.
  }];
}

def ProcBindKind : OpenMP_Enum<"ClauseProcBindKind", "Where threads run",
                               ["primary", "master", "close", "spread"]>;
def ProcBindKindAttr : EnumAttr<OpenMP_Dialect, ProcBindKind, "procbindkind"> {
  let description = [{
    `value` is the word in a `proc_bind` clause: new threads run with their parent,
    near it, or far apart.
  }];
}

def ReductionModifier : OpenMP_Enum<"ReductionModifier", "A kind of reduction",
                                    ["defaultmod", "inscan", "task"]>;
def ReductionModifierAttr : EnumAttr<OpenMP_Dialect, ReductionModifier, "reduction_modifier"> {
  let description = [{
    `value` says whether a reduction is a plain one, a scan, or open to tasks.
  }];
  let assemblyFormat = "`(` $value `)`";
}

defvar OpenMP_Clauses = (ins
  Arg<DefaultValuedOptionalAttr<I64Attr, "0">,
      "how much contention to expect; it never changes a result">:$hint,
  Arg<OptionalAttr<MemoryOrderKindAttr>,
      "how the op is ordered with the thread's other accesses">:$memory_order);

// A format in which the two clauses stand, in either order, between `before` and `after`.
class OpenMP_Format<string before, string after> {
  string text = before # [{
    oilist(`hint` `(` custom<SynchronizationHint>($hint) `)`
         | `memory_order` `(` custom<ClauseAttr>($memory_order) `)`)
  }] # after;
}
