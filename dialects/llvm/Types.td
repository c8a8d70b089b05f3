// The types and attributes of `llvm`.

class LLVMType<string name, string keyword> : TypeDef<LLVM_Dialect, "LLVM" # name> {
  let mnemonic = keyword;
}

def LLVMPointerType : LLVMType<"Pointer", "ptr"> {
  let summary = "An address";
  let description = [{
    A pointer does not say what it points at; each access does. `addressSpace` tells
    kinds of memory apart, and is 0 for ordinary memory.
  }];
  let parameters = (ins DefaultValuedParameter<"unsigned", "0">:$addressSpace);
  let assemblyFormat = "(`<` $addressSpace^ `>`)?";
}

def LLVMStructType : LLVMType<"Struct", "struct"> {
  let summary = "A fixed sequence of values";
  let description = [{
    `body` lists the members' types, as in `!llvm.struct<(i32, i1)>`. With a `name`,
    the type differs from others that have the same members.
  }];
  let parameters = (ins StringRefParameter<"", "\"\"">:$name,
                        OptionalArrayRefParameter<"mlir::Type">:$body);
  let hasCustomAssemblyFormat = 1;
}

def LLVMFunctionType : LLVMType<"Function", "func"> {
  let summary = "A function's signature";
  let description = [{
    `returnType`, then `params`, as in `!llvm.func<void (ptr, i32)>`. `varArg` is set
    by a closing `...`.
  }];
  let parameters = (ins "Type":$returnType, ArrayRefParameter<"Type">:$params, "bool":$varArg);
  let assemblyFormat = [{
    `<` custom<PrettyLLVMType>($returnType) ` ` `(` custom<FunctionTypes>($params, $varArg) `>`
  }];
}

// With no C++ class in the constraint, a format spells the type out in full.
def LLVM_AnyPointer : Type<LLVMPointerType.predicate, "LLVM pointer type">;
def LLVM_AnyStruct : Type<LLVMStructType.predicate, "LLVM structure type">;
def LLVM_Type : AnyTypeOf<[AnySignlessInteger, AnyFloat, AnyVectorOfNonZeroRank, LLVMPointerType,
                           LLVMStructType], "LLVM dialect-compatible type">;
class LLVM_OrVectorOf<Type scalar> : AnyTypeOf<[scalar, VectorOfRankAndType<[1], [scalar]>]>;
def LLVM_Integers : LLVM_OrVectorOf<AnySignlessInteger>;
def LLVM_Floats : LLVM_OrVectorOf<AnyFloat>;

// Numbers `words` from 0, skipping the empty ones.
class LLVM_Enum<string name, string title, list<string> words>
    : I64EnumAttr<name, title,
                  !foreach(i, !filter(j, !range(words), !ne(words[j], "")),
                           I64EnumAttrCase<words[i], i>)> {
  let cppNamespace = "::mlir::LLVM";
}
class LLVM_Flags<string name, string title, list<string> words, list<string> all = []>
    : I32BitEnumAttr<name, title, !listconcat(
        [I32BitEnumAttrCaseNone<"none">],
        !foreach(i, !range(words), I32BitEnumAttrCaseBit<words[i], i>),
        !foreach(word, all, I32BitEnumAttrCaseGroup<word,
                   !foreach(i, !range(words), I32BitEnumAttrCaseBit<words[i], i>)>))> {
  let cppNamespace = "::mlir::LLVM";
  let separator = ", ";
  let genSpecializedAttr = 0;
  let printBitEnumPrimaryGroups = 1;
}

def AtomicOrdering : LLVM_Enum<"AtomicOrdering", "A memory order",
  ["not_atomic", "unordered", "monotonic", "", "acquire", "release", "acq_rel", "seq_cst"]>;
def AtomicBinOp : LLVM_Enum<"AtomicBinOp", "The operator of an atomic update",
  ["xchg", "add", "sub", "_and", "nand", "_or", "_xor", "max", "min", "umax", "umin", "fadd",
   "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum",
   "fminimum"]>;
def ICmpPredicate : LLVM_Enum<"ICmpPredicate", "A relation between integers",
  ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]>;
def Visibility : LLVM_Enum<"Visibility", "Who sees a symbol", ["default", "hidden", "protected"]>;
def UnnamedAddr : LLVM_Enum<"UnnamedAddr", "Whether a symbol's address matters",
  ["none", "local_unnamed_addr", "unnamed_addr"]>;
def FastmathFlags : LLVM_Flags<"FastmathFlags", "Liberties with IEEE 754",
  ["nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"], ["fast"]>;
def IntegerOverflowFlags : LLVM_Flags<"IntegerOverflowFlags",
  "Promises that an integer does not wrap", ["nsw", "nuw"]>;
let genSpecializedAttr = 0 in {
  def LinkageEnum : LLVM_Enum<"Linkage", "How the linker treats a symbol",
    ["external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
     "appending", "internal", "private", "extern_weak", "common"]>;
  def TailCallKindEnum : LLVM_Enum<"TailCallKind", "Whether a call may reuse its caller's frame",
    ["none", "tail", "musttail", "notail"]>;
  def CConvEnum : LLVM_Enum<"CConv", "A calling convention",
    ["ccc", "", "", "", "", "", "", "", "fastcc", "coldcc"]>;
}

class LLVM_EnumAttr<EnumInfo info, string keyword, string meaning>
    : EnumAttr<LLVM_Dialect, info, keyword> {
  let description = "`value` " # meaning # " It does not change what opbook computes.";
  let assemblyFormat = "`<` $value `>`";
}
def LLVM_FastmathFlagsAttr
    : LLVM_EnumAttr<FastmathFlags, "fastmath", "lists what an optimiser may assume or change.">;
def LLVM_IntegerOverflowFlagsAttr
    : LLVM_EnumAttr<IntegerOverflowFlags, "overflow", "promises that an exact result fits.">;
def LinkageAttr
    : LLVM_EnumAttr<LinkageEnum, "linkage", "says how definitions of one name are merged.">;
def TailCallKindAttr
    : LLVM_EnumAttr<TailCallKindEnum, "tailcallkind", "asks for a tail call, or forbids one.">;
def CConvAttr : LLVM_EnumAttr<CConvEnum, "cconv", "says how arguments are passed.">;

def LLVM_IntegerOverflowFlagsProp
    : NamedEnumPropWithAttrForm<IntegerOverflowFlags, "overflow", LLVM_IntegerOverflowFlagsAttr> {
  let defaultValue = "::mlir::LLVM::IntegerOverflowFlags::none";
}
