// Constants, arithmetic and conversions.

def LLVM_ConstantOp : LLVM_Op<"mlir.constant", [ConstantLike, Pure]>,
    LLVM_Docs<"Makes a value from an attribute", "`res` is `value`.",
              "%one = llvm.mlir.constant(1 : i32) : i32"> {
  let arguments = (ins AnyAttr:$value);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = "`(` $value `)` attr-dict `:` type($res)";
  let hasVerifier = 1;
}

// A flag of an instruction, with its syntax before and after the operands.
class LLVM_Flag<dag declaration, string prefix = "", string suffix = ""> {
  dag argument = declaration;
  string before = prefix;
  string after = suffix;
}
def LLVM_NoFlag : LLVM_Flag<(ins)>;
def LLVM_Exact : LLVM_Flag<(ins Arg<UnitAttr, "promises that nothing is rounded away">:$isExact),
                           "(`exact` $isExact^)?">;
def LLVM_Disjoint : LLVM_Flag<(ins Arg<UnitAttr, "promises that no bit is in both">:$isDisjoint),
                              "(`disjoint` $isDisjoint^)?">;
def LLVM_NonNegative : LLVM_Flag<(ins Arg<UnitAttr, "promises that the top bit is 0">:$nonNeg),
                                 "(`nneg` $nonNeg^)?">;
def LLVM_Overflow : LLVM_Flag<
  (ins Arg<LLVM_IntegerOverflowFlagsProp, "promises that the exact result fits">:$overflowFlags),
  "", "($overflowFlags^)?">;
def LLVM_Fastmath : LLVM_Flag<(ins Arg<DefaultValuedAttr<LLVM_FastmathFlagsAttr, "{}">,
                                       "liberties that an optimiser may take">:$fastmathFlags)>;

class LLVM_BinaryOp<string mnemonic, string title, string what, LLVM_Flag flag = LLVM_NoFlag,
                    Type type = LLVM_Integers, string example = "i32">
    : LLVM_Op<mnemonic, [NoMemoryEffect, SameOperandsAndResultType]>,
      LLVM_Docs<title, "`res` is " # what, "%r = llvm." # mnemonic # " %a, %b : " # example> {
  let arguments = !con((ins type:$lhs, type:$rhs), flag.argument);
  let results = (outs type:$res);
  let assemblyFormat = flag.before # " $lhs `,` $rhs " # flag.after # " attr-dict `:` type($res)";
}
class LLVM_FloatOp<string mnemonic, string title, string what>
    : LLVM_BinaryOp<mnemonic, title, what, LLVM_Fastmath, LLVM_Floats, "f32">;

def LLVM_AddOp : LLVM_BinaryOp<"add", "Adds two integers", "`lhs` plus `rhs`.", LLVM_Overflow>;
def LLVM_SubOp : LLVM_BinaryOp<"sub", "Subtracts two integers", "`lhs` minus `rhs`.",
                               LLVM_Overflow>;
def LLVM_MulOp : LLVM_BinaryOp<"mul", "Multiplies two integers", "`lhs` times `rhs`.",
                               LLVM_Overflow>;
def LLVM_SDivOp : LLVM_BinaryOp<"sdiv", "Divides signed integers",
                                "`lhs` over `rhs`, rounded toward zero.", LLVM_Exact>;
def LLVM_UDivOp : LLVM_BinaryOp<"udiv", "Divides unsigned integers",
                                "`lhs` over `rhs`, rounded down.", LLVM_Exact>;
def LLVM_SRemOp : LLVM_BinaryOp<"srem", "Takes the remainder of signed integers",
                                "what dividing `lhs` by `rhs` leaves, with the dividend's sign.">;
def LLVM_URemOp : LLVM_BinaryOp<"urem", "Takes the remainder of unsigned integers",
                                "what dividing `lhs` by `rhs` leaves.">;
def LLVM_AndOp : LLVM_BinaryOp<"and", "Takes the bitwise and",
                               "1 in each bit where both `lhs` and `rhs` are.">;
def LLVM_OrOp : LLVM_BinaryOp<"or", "Takes the bitwise or",
                              "1 in each bit where `lhs` or `rhs` is.", LLVM_Disjoint>;
def LLVM_XOrOp : LLVM_BinaryOp<"xor", "Takes the bitwise exclusive or",
                               "1 in each bit where `lhs` and `rhs` differ.">;
def LLVM_ShlOp : LLVM_BinaryOp<"shl", "Shifts left",
                               "`lhs` moved up by `rhs` bits, filled with zeros.", LLVM_Overflow>;
def LLVM_AShrOp : LLVM_BinaryOp<"ashr", "Shifts a signed integer right",
                                "`lhs` moved down by `rhs` bits, filled with its sign.", LLVM_Exact>;
def LLVM_LShrOp : LLVM_BinaryOp<"lshr", "Shifts an unsigned integer right",
                                "`lhs` moved down by `rhs` bits, filled with zeros.", LLVM_Exact>;
def LLVM_FAddOp : LLVM_FloatOp<"fadd", "Adds two floats", "`lhs` plus `rhs`.">;
def LLVM_FSubOp : LLVM_FloatOp<"fsub", "Subtracts two floats", "`lhs` minus `rhs`.">;
def LLVM_FMulOp : LLVM_FloatOp<"fmul", "Multiplies two floats", "`lhs` times `rhs`.">;
def LLVM_FDivOp : LLVM_FloatOp<"fdiv", "Divides two floats", "`lhs` over `rhs`.">;

def LLVM_ICmpOp : LLVM_Op<"icmp", [Pure, SameTypeOperands,
    TypesMatchWith<"the result has an i1 for each element", "lhs", "res",
                   "::getI1SameShape($_self)">]>,
    LLVM_Docs<"Compares two integers",
              "`res` says whether `lhs` and `rhs` stand in the relation `predicate`.",
              "%less = llvm.icmp \"slt\" %a, %b : i32"> {
  let arguments = (ins ICmpPredicate:$predicate, AnyTypeOf<[LLVM_Integers, LLVM_AnyPointer]>:$lhs,
    AnyTypeOf<[LLVM_Integers, LLVM_AnyPointer]>:$rhs);
  let results = (outs LLVM_OrVectorOf<I1>:$res);
  let hasCustomAssemblyFormat = 1;
}

def LLVM_SelectOp : LLVM_Op<"select", [Pure, AllTypesMatch<["trueValue", "falseValue", "res"]>]>,
    LLVM_Docs<"Picks one of two values",
              "`res` is `trueValue` where `condition` holds, and `falseValue` elsewhere.",
              "%r = llvm.select %c, %a, %b : i1, i32"> {
  let arguments = !con((ins LLVM_OrVectorOf<I1>:$condition, LLVM_Type:$trueValue,
                        LLVM_Type:$falseValue), LLVM_Fastmath.argument);
  let results = (outs LLVM_Type:$res);
  let assemblyFormat = "operands attr-dict `:` type($condition) `,` type($res)";
}

class LLVM_CastOp<string mnemonic, Type from, Type to, string types, string title, string what,
                  LLVM_Flag flag = LLVM_NoFlag>
    : LLVM_Op<mnemonic, [Pure]>,
      LLVM_Docs<title, "`res` is `arg` " # what, "%r = llvm." # mnemonic # " %a : " # types> {
  let arguments = !con((ins from:$arg), flag.argument);
  let results = (outs to:$res);
  let assemblyFormat = flag.before # " $arg " # flag.after
                     # " attr-dict `:` type($arg) `to` type($res)";
}
let hasVerifier = 1 in {
  def LLVM_SExtOp : LLVM_CastOp<"sext", LLVM_Integers, LLVM_Integers, "i8 to i32",
    "Widens a signed integer", "with its sign copied into the new bits.">;
  def LLVM_ZExtOp : LLVM_CastOp<"zext", LLVM_Integers, LLVM_Integers, "i8 to i32",
    "Widens an unsigned integer", "with zeros in the new bits.", LLVM_NonNegative>;
  def LLVM_BitcastOp : LLVM_CastOp<"bitcast", LLVM_Type, LLVM_Type, "f32 to i32",
    "Reads the same bits as another type", "bit for bit.">;
}
def LLVM_TruncOp : LLVM_CastOp<"trunc", LLVM_Integers, LLVM_Integers, "i32 to i8",
  "Narrows an integer", "without its upper bits.", LLVM_Overflow>;
def LLVM_IntToPtrOp : LLVM_CastOp<"inttoptr", AnySignlessInteger, LLVM_AnyPointer,
  "i64 to !llvm.ptr", "Makes a pointer from an address", "as a pointer.">;
