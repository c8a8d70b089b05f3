// Arithmetic on floats.

class Arith_FloatOp<string mnemonic, dag inputs, string inputSyntax, list<Trait> traits = []>
    : Arith_Op<mnemonic, !listconcat(traits, Arith_Mappable,
                                     [AlwaysSpeculatable, SameOperandsAndResultType])> {
  let arguments = !con(inputs, (ins Arith_FastMath:$fastmath));
  let results = (outs FloatLike:$result);
  let assemblyFormat = inputSyntax # " (`fastmath` `` $fastmath^)? attr-dict `:` type($result)";
}
class Arith_FloatPairOp<string mnemonic, string title, string what, list<Trait> traits = []>
    : Arith_FloatOp<mnemonic, (ins FloatLike:$lhs, FloatLike:$rhs), "$lhs `,` $rhs", traits>,
      Arith_Docs<title, "`result` is " # what, "%r = arith." # mnemonic # " %a, %b : f32">;

def Arith_NegFOp : Arith_FloatOp<"negf", (ins FloatLike:$operand), "$operand">,
  Arith_Docs<"Negates a float", "`result` is `operand` with its sign bit flipped.",
             "%r = arith.negf %a : f32">;

def Arith_AddFOp : Arith_FloatPairOp<"addf", "Adds two floats",
  "`lhs` plus `rhs`, rounded to nearest.", [Commutative]>;
def Arith_SubFOp : Arith_FloatPairOp<"subf", "Subtracts two floats",
  "`lhs` minus `rhs`, rounded to nearest.">;
def Arith_MulFOp : Arith_FloatPairOp<"mulf", "Multiplies two floats",
  "`lhs` times `rhs`, rounded to nearest.", [Commutative]>;
def Arith_DivFOp : Arith_FloatPairOp<"divf", "Divides two floats",
  "`lhs` over `rhs`, rounded to nearest.">;
def Arith_RemFOp : Arith_FloatPairOp<"remf", "Takes the remainder of two floats",
  "what dividing `lhs` by `rhs` leaves, with the dividend's sign.">;

def Arith_MaximumFOp : Arith_FloatPairOp<"maximumf", "Takes the larger float, keeping NaN",
  "the larger of `lhs` and `rhs`, or NaN if either is. +0 counts as more than -0.", [Commutative]>;
def Arith_MinimumFOp : Arith_FloatPairOp<"minimumf", "Takes the smaller float, keeping NaN",
  "the smaller of `lhs` and `rhs`, or NaN if either is. -0 counts as less than +0.", [Commutative]>;
def Arith_MaxNumFOp : Arith_FloatPairOp<"maxnumf", "Takes the larger float, dropping NaN",
  "the larger of `lhs` and `rhs`. If one is NaN, it is the other.", [Commutative]>;
def Arith_MinNumFOp : Arith_FloatPairOp<"minnumf", "Takes the smaller float, dropping NaN",
  "the smaller of `lhs` and `rhs`. If one is NaN, it is the other.", [Commutative]>;
