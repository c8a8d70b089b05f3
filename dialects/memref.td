include "mlir/IR/OpBase.td"
include "mlir/Interfaces/CastInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def MemRef_Dialect : Dialect {
  let name = "memref";
  let cppNamespace = "::mlir::memref";
  let summary = "Buffers in memory";
  let description = [{
    A memref refers to memory that ops read and write, and that threads can share.
    This is the part of LLVM's dialect that the OpenMP examples use.
  }];
}

class MemRef_Op<string mnemonic, list<Trait> traits = []> : Op<MemRef_Dialect, mnemonic, traits>;

class MemRef_ElementIs<string element>
    : TypesMatchWith<element # " has the memref's element type", "memref", element,
                     "::llvm::cast<MemRefType>($_self).getElementType()">;
defvar MemRef_Alignment =
    Arg<OptionalAttr<IntValidAlignment<I64Attr>>, "a divisor of the address, in bytes">;
defvar MemRef_Nontemporal =
    Arg<DefaultValuedOptionalAttr<BoolAttr, "false">, "a hint that caching will not pay">;

class MemRef_AllocationOp<string mnemonic, Resource place>
    : MemRef_Op<mnemonic, [AttrSizedOperandSegments]> {
  let arguments = (ins
    Arg<Variadic<Index>, "an extent for each `?` in the shape">:$dynamicSizes,
    Arg<Variadic<Index>, "a value for each symbol of the layout">:$symbolOperands,
    MemRef_Alignment:$alignment);
  let results = (outs Res<AnyMemRef, "the new buffer", [MemAlloc<place>]>:$memref);
  let assemblyFormat =
      "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)";
  let hasVerifier = 1;
}

def MemRef_AllocOp : MemRef_AllocationOp<"alloc", DefaultResource> {
  let summary = "Allocates a buffer on the heap";
  let description = [{
    The buffer lasts until `memref.dealloc`. Its contents start unspecified.

    ```mlir
    %m = memref.alloc(%rows) : memref<?x8xf32>
    ```
  }];
}

def MemRef_AllocaOp : MemRef_AllocationOp<"alloca", AutomaticAllocationScopeResource> {
  let summary = "Allocates a buffer on the stack";
  let description = [{
    The buffer lasts until the enclosing function returns. Its contents start
    unspecified.

    ```mlir
    %counter = memref.alloca() : memref<i32>
    ```
  }];
}

def MemRef_DeallocOp : MemRef_Op<"dealloc"> {
  let summary = "Frees a buffer";
  let description = [{
    Ends the life of `memref`, which came from `memref.alloc`.

    ```mlir
    memref.dealloc %m : memref<8xf32>
    ```
  }];
  let arguments = (ins Arg<AnyRankedOrUnrankedMemRef, "the buffer", [MemFree]>:$memref);
  let assemblyFormat = "$memref attr-dict `:` type($memref)";
}

def LoadOp : MemRef_Op<"load", [MemRef_ElementIs<"result">]> {
  let summary = "Reads one element";
  let description = [{
    `result` is the element of `memref` at `indices`, one for each dimension. The
    access is not atomic.

    ```mlir
    %x = memref.load %m[%i] : memref<8xf32>
    ```
  }];
  let arguments = (ins Arg<AnyMemRef, "the buffer", [MemRead]>:$memref,
    Variadic<Index>:$indices, MemRef_Nontemporal:$nontemporal, MemRef_Alignment:$alignment);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$memref `[` $indices `]` attr-dict `:` type($memref)";
  let hasVerifier = 1;
}

def MemRef_StoreOp : MemRef_Op<"store", [MemRef_ElementIs<"value">]> {
  let summary = "Writes one element";
  let description = [{
    Puts `value` into `memref` at `indices`, one for each dimension. The access is
    not atomic.

    ```mlir
    memref.store %x, %m[%i] : memref<8xf32>
    ```
  }];
  let arguments = (ins AnyType:$value, Arg<AnyMemRef, "the buffer", [MemWrite]>:$memref,
    Variadic<Index>:$indices, MemRef_Nontemporal:$nontemporal, MemRef_Alignment:$alignment);
  let assemblyFormat = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)";
  let hasVerifier = 1;
}

def CopyOp : MemRef_Op<"copy", [SameOperandsElementType, SameOperandsShape]> {
  let summary = "Copies one buffer to another";
  let description = [{
    Gives each element of `target` its value in `source`. Their shapes are equal.

    ```mlir
    memref.copy %a, %b : memref<8xf32> to memref<8xf32>
    ```
  }];
  let arguments = (ins Arg<AnyRankedOrUnrankedMemRef, "the original", [MemRead]>:$source,
    Arg<AnyRankedOrUnrankedMemRef, "the copy", [MemWrite]>:$target);
  let assemblyFormat = "$source `,` $target attr-dict `:` type($source) `to` type($target)";
}

def MemRef_CastOp : MemRef_Op<"cast", [CastOpInterface, Pure, SameOperandsAndResultShape]> {
  let summary = "Changes what a type says about a buffer";
  let description = [{
    `dest` is `source` under a type that knows more or less of its shape and layout.

    ```mlir
    %r = memref.cast %m : memref<8xf32> to memref<?xf32>
    ```
  }];
  let arguments = (ins AnyRankedOrUnrankedMemRef:$source);
  let results = (outs AnyRankedOrUnrankedMemRef:$dest);
  let assemblyFormat = "$source attr-dict `:` type($source) `to` type($dest)";
}

def MemRef_DimOp : MemRef_Op<"dim", [NoMemoryEffect]> {
  let summary = "Gives one extent of a buffer";
  let description = [{
    `result` is the extent of `source` in the dimension `index`, counted from 0.

    ```mlir
    %rows = memref.dim %m, %c0 : memref<?x8xf32>
    ```
  }];
  let arguments = (ins AnyNon0RankedOrUnrankedMemRef:$source, Index:$index);
  let results = (outs Index:$result);
  let assemblyFormat = "attr-dict $source `,` $index `:` type($source)";
}

def MemRef_ExtractAlignedPointerAsIndexOp : MemRef_Op<"extract_aligned_pointer_as_index", [Pure]> {
  let summary = "Gives a buffer's address";
  let description = [{
    `aligned_pointer` is where the memory of `source` starts, before the offset of
    its layout. Lowerings use it to reach a memref with the ops of `llvm`.

    ```mlir
    %address = memref.extract_aligned_pointer_as_index %m : memref<i32> -> index
    ```
  }];
  let arguments = (ins AnyRankedOrUnrankedMemRef:$source);
  let results = (outs Index:$aligned_pointer);
  let assemblyFormat = "$source `:` type($source) `->` type(results) attr-dict";
}
