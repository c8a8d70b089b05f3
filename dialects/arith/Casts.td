// Conversions between number types.

class Arith_CastOp<string mnemonic, TypeConstraint from, TypeConstraint to, string types,
                   string title, string what, dag flags = (ins), string flagSyntax = "">
    : Arith_Op<mnemonic, !listconcat(Arith_Mappable,
                                     [AlwaysSpeculatable, CastOpInterface,
                                      SameOperandsAndResultShape])>,
      Arith_Docs<title, "`out` is `in` " # what, "%r = arith." # mnemonic # " %a : " # types> {
  let arguments = !con((ins from:$in), flags);
  let results = (outs to:$out);
  let assemblyFormat = "$in " # flagSyntax # " attr-dict `:` type($in) `to` type($out)";
}

def Arith_IndexCastable : AnyTypeOf<
  [SignlessIntegerOrIndexLike, MemRefOf<[AnySignlessIntegerOrIndex]>],
  "signless-integer-like or memref of signless-integer">;
def Arith_Bitcastable : AnyTypeOf<
  [SignlessIntegerLike, FloatLike, MemRefOf<[AnySignlessInteger, AnyFloat]>],
  "signless-integer-or-float-like or memref of signless-integer or float">;

defvar Arith_Int = SignlessIntegerLike;
defvar Arith_CastFastMath = (ins Arg<OptionalAttr<Arith_FastMathAttr>, Arith_FastMathDoc>:$fastmath);

let hasVerifier = 1 in {
  def Arith_ExtSIOp : Arith_CastOp<"extsi", Arith_Int, Arith_Int, "i8 to i32",
    "Widens a signed integer", "with its sign copied into the new bits.">;
  def Arith_ExtUIOp : Arith_CastOp<"extui", Arith_Int, Arith_Int, "i8 to i32",
    "Widens an unsigned integer", "with zeros in the new bits.">;
  def Arith_TruncIOp : Arith_CastOp<"trunci", Arith_Int, Arith_Int, "i32 to i8",
    "Narrows an integer", "without its upper bits.",
    (ins Arith_Overflow:$overflowFlags), "(`overflow` `` $overflowFlags^)?">;
  def Arith_ExtFOp : Arith_CastOp<"extf", FloatLike, FloatLike, "f16 to f32",
    "Widens a float", "in a wider format.",
    Arith_CastFastMath, "(`fastmath` `` $fastmath^)?">;
  def Arith_TruncFOp : Arith_CastOp<"truncf", FloatLike, FloatLike, "f32 to f16",
    "Narrows a float", "rounded to a narrower format: by `roundingmode`, or else to nearest.",
    !con((ins OptionalAttr<Arith_RoundingModeAttr>:$roundingmode), Arith_CastFastMath),
    "($roundingmode^)? (`fastmath` `` $fastmath^)?">;
}

def Arith_SIToFPOp : Arith_CastOp<"sitofp", Arith_Int, FloatLike, "i32 to f32",
  "Converts a signed integer to a float", "read as signed, and rounded to nearest.">;
def Arith_UIToFPOp : Arith_CastOp<"uitofp", Arith_Int, FloatLike, "i32 to f32",
  "Converts an unsigned integer to a float", "read as unsigned, and rounded to nearest.">;
def Arith_FPToSIOp : Arith_CastOp<"fptosi", FloatLike, Arith_Int, "f32 to i32",
  "Converts a float to a signed integer", "rounded toward zero, which must fit as signed.">;
def Arith_FPToUIOp : Arith_CastOp<"fptoui", FloatLike, Arith_Int, "f32 to i32",
  "Converts a float to an unsigned integer", "rounded toward zero, which must fit as unsigned.">;
def Arith_IndexCastOp : Arith_CastOp<"index_cast", Arith_IndexCastable, Arith_IndexCastable,
  "i32 to index", "Converts a signed integer to or from an index",
  "narrowed, or widened with its sign.">;
def Arith_IndexCastUIOp : Arith_CastOp<"index_castui", Arith_IndexCastable, Arith_IndexCastable,
  "i32 to index", "Converts an unsigned integer to or from an index",
  "narrowed, or widened with zeros.">;
def Arith_BitcastOp : Arith_CastOp<"bitcast", Arith_Bitcastable, Arith_Bitcastable, "f32 to i32",
  "Reads the same bits as another type", "bit for bit, so both types have one width.">;
