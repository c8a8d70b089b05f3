include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/CastInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Arith_Dialect : Dialect {
  let name = "arith";
  let cppNamespace = "::mlir::arith";
  let summary = "Arithmetic on integers and floats";
  let description = [{
    Integers are two's complement and have no sign of their own: an op whose name
    ends in `si` reads them as signed, and one in `ui` as unsigned. Floats follow
    IEEE 754. On vectors and tensors, every op works element by element.
  }];
}

class Arith_Op<string mnemonic, list<Trait> traits = []> : Op<Arith_Dialect, mnemonic, traits>;

include "arith/Attributes.td"

defvar Arith_Mappable = [NoMemoryEffect, ElementwiseMappable];

// The whole description of an op that a sentence and a line of IR explain.
class Arith_Docs<string title, string text, string example> {
  string summary = title;
  string description = text # "\n\n```mlir\n" # example # "\n```\n";
}

include "arith/Integers.td"
include "arith/Floats.td"
include "arith/Casts.td"

def Arith_ConstantOp : Arith_Op<"constant",
    [ConstantLike, Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "Makes a value from an attribute";
  let description = [{
    `result` is `value`: a signless integer, a float, or the elements of a vector
    or a tensor.

    ```mlir
    %n = arith.constant 42 : i32
    %v = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
    ```
  }];
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict $value";
  let hasVerifier = 1;
}

def SelectOp : Arith_Op<"select", !listconcat(Arith_Mappable,
    [AlwaysSpeculatable, AllTypesMatch<["true_value", "false_value", "result"]>])> {
  let summary = "Picks one of two values";
  let description = [{
    `result` is `true_value` where `condition` holds, and `false_value` elsewhere.
    The condition is one `i1`, or has one for each element.

    ```mlir
    %r = arith.select %c, %a, %b : i32
    %v = arith.select %mask, %x, %y : tensor<4xi1>, tensor<4xf32>
    ```
  }];
  let arguments = (ins BoolLike:$condition, AnyType:$true_value, AnyType:$false_value);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

class Arith_CompareOp<string mnemonic> : Arith_Op<mnemonic, !listconcat(Arith_Mappable, [
    AlwaysSpeculatable, SameTypeOperands,
    TypesMatchWith<"the result has an i1 for each element", "lhs", "result",
                   "::getI1SameShape($_self)">])> {
  let results = (outs BoolLike:$result);
}

def Arith_CmpIOp : Arith_CompareOp<"cmpi"> {
  let summary = "Compares two integers";
  let description = [{
    `result` says whether `lhs` and `rhs` stand in the relation `predicate`. The
    orderings that start with an s are signed, and those with a u unsigned.

    ```mlir
    %less = arith.cmpi slt, %a, %b : i32
    ```
  }];
  let arguments = (ins Arith_CmpIPredicateAttr:$predicate, SignlessIntegerOrIndexLike:$lhs,
    SignlessIntegerOrIndexLike:$rhs);
  let assemblyFormat = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)";
}

def Arith_CmpFOp : Arith_CompareOp<"cmpf"> {
  let summary = "Compares two floats";
  let description = [{
    `result` says whether `lhs` and `rhs` stand in the relation `predicate`. If
    either is NaN, the relations that start with an o fail, and those with a u hold.

    ```mlir
    %less = arith.cmpf olt, %a, %b : f32
    ```
  }];
  let arguments = (ins Arith_CmpFPredicateAttr:$predicate, FloatLike:$lhs, FloatLike:$rhs,
    Arith_FastMath:$fastmath);
  let assemblyFormat =
      "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)";
}
