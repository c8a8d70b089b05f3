// Allocation, and plain and atomic access.

defvar LLVM_Alignment = Arg<OptionalAttr<I64Attr>, "a divisor of the address, in bytes">;
defvar LLVM_Volatile = Arg<UnitAttr, "forbids an optimiser to drop or merge the access">;
defvar LLVM_Nontemporal = Arg<UnitAttr, "a hint that caching will not pay">;
defvar LLVM_InvariantGroup = Arg<UnitAttr, "promises one value for all accesses so marked">;
defvar LLVM_Scope = Arg<OptionalAttr<StrAttr>, "the threads that the order concerns">;
defvar LLVM_ScopeFormat = " (`syncscope` `(` $syncscope^ `)`)? ";
defvar LLVM_MaybeAtomic = DefaultValuedAttr<AtomicOrdering, "AtomicOrdering::not_atomic">;

let hasVerifier = 1 in {

def LLVM_AllocaOp : LLVM_Op<"alloca">, LLVM_Docs<"Allocates on the stack",
    "`res` points at room for `arraySize` values of `elem_type`, until the function returns.",
    "%p = llvm.alloca %n x i32 : (i64) -> !llvm.ptr"> {
  let arguments = (ins AnySignlessInteger:$arraySize, LLVM_Alignment:$alignment,
    TypeAttr:$elem_type, Arg<UnitAttr, "marks room for a call's arguments">:$inalloca);
  let results = (outs LLVM_AnyPointer:$res);
  let hasCustomAssemblyFormat = 1;
}

def LLVM_LoadOp : LLVM_Op<"load">, LLVM_Docs<"Reads memory",
    "`res` is the value at `addr`. With an `ordering` the access is atomic, and must state "
    "its alignment.",
    "%v = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32"> {
  let arguments = (ins LLVM_AnyPointer:$addr, LLVM_Alignment:$alignment,
    LLVM_Volatile:$volatile_, LLVM_Nontemporal:$nontemporal,
    Arg<UnitAttr, "promises that the value never changes">:$invariant,
    LLVM_InvariantGroup:$invariantGroup, LLVM_MaybeAtomic:$ordering, LLVM_Scope:$syncscope);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = "(`volatile` $volatile_^)? $addr (`atomic`" # !cast<string>(LLVM_ScopeFormat) # [{
    $ordering^)? (`invariant` $invariant^)? (`invariant_group` $invariantGroup^)?
    attr-dict `:` qualified(type($addr)) `->` type($res)
  }];
}

def LLVM_StoreOp : LLVM_Op<"store">, LLVM_Docs<"Writes memory",
    "Puts `value` at `addr`. With an `ordering` the access is atomic, and must state its "
    "alignment.",
    "llvm.store %v, %p atomic release {alignment = 4 : i64} : i32, !llvm.ptr"> {
  let arguments = (ins LLVM_Type:$value, LLVM_AnyPointer:$addr, LLVM_Alignment:$alignment,
    LLVM_Volatile:$volatile_, LLVM_Nontemporal:$nontemporal,
    LLVM_InvariantGroup:$invariantGroup, LLVM_MaybeAtomic:$ordering, LLVM_Scope:$syncscope);
  let assemblyFormat = "(`volatile` $volatile_^)? $value `,` $addr (`atomic`"
                     # !cast<string>(LLVM_ScopeFormat) # [{
    $ordering^)? (`invariant_group` $invariantGroup^)?
    attr-dict `:` type($value) `,` qualified(type($addr))
  }];
}

def LLVM_AtomicRMWOp : LLVM_Op<"atomicrmw", [AllTypesMatch<["val", "res"]>]>,
    LLVM_Docs<"Combines a value in memory with another, in one step",
    "Applies `bin_op` to the value at `ptr` and to `val`, and stores the outcome there, in "
    "the memory order `ordering`. `res` is the old value.",
    "%old = llvm.atomicrmw add %p, %v monotonic : !llvm.ptr, i32"> {
  let arguments = (ins AtomicBinOp:$bin_op, LLVM_AnyPointer:$ptr, LLVM_Type:$val,
    AtomicOrdering:$ordering, LLVM_Scope:$syncscope, LLVM_Alignment:$alignment,
    LLVM_Volatile:$volatile_);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = "(`volatile` $volatile_^)? $bin_op $ptr `,` $val" # !cast<string>(LLVM_ScopeFormat)
                     # "$ordering attr-dict `:` qualified(type($ptr)) `,` type($val)";
}

def LLVM_AtomicCmpXchgOp : LLVM_Op<"cmpxchg", [AllTypesMatch<["val", "cmp"]>,
    TypesMatchWith<"the result pairs the value with an i1", "val", "res",
                   "getValAndBoolStructType($_self)">]>,
    LLVM_Docs<"Stores a value if memory holds an expected one, in one step",
    "If the value at `ptr` equals `cmp`, stores `val` there, in the memory order "
    "`success_ordering`; otherwise only loads, in `failure_ordering`. `res` pairs the value "
    "found with whether the store happened. A `weak` exchange may fail for no reason.",
    "%pair = llvm.cmpxchg %p, %old, %new acq_rel acquire : !llvm.ptr, i32"> {
  let arguments = (ins LLVM_AnyPointer:$ptr, AnyTypeOf<[AnySignlessInteger, LLVM_AnyPointer]>:$cmp,
    AnyTypeOf<[AnySignlessInteger, LLVM_AnyPointer]>:$val, AtomicOrdering:$success_ordering,
    AtomicOrdering:$failure_ordering, LLVM_Scope:$syncscope, LLVM_Alignment:$alignment,
    UnitAttr:$weak, LLVM_Volatile:$volatile_);
  let results = (outs LLVM_AnyStruct:$res);
  let assemblyFormat = "(`weak` $weak^)? (`volatile` $volatile_^)? $ptr `,` $cmp `,` $val"
                     # !cast<string>(LLVM_ScopeFormat) # [{
    $success_ordering $failure_ordering attr-dict `:` qualified(type($ptr)) `,` type($val)
  }];
}

def LLVM_ExtractValueOp : LLVM_Op<"extractvalue", [Pure]>, LLVM_Docs<"Gives a struct's member",
    "`res` is the member of `container` at `position`, which has an index for each level.",
    "%stored = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i1)>"> {
  let arguments = (ins LLVM_AnyStruct:$container, DenseI64ArrayAttr:$position);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = [{
    $container `` $position attr-dict `:` type($container)
    custom<InsertExtractValueElementType>(type($res), ref(type($container)), ref($position))
  }];
}

}
