// Arithmetic on integers.

class Arith_IntegerOp<string mnemonic, string title, string what, list<Trait> traits = [],
                      dag flags = (ins), string flagSyntax = "">
    : Arith_Op<mnemonic, !listconcat(traits, Arith_Mappable, [SameOperandsAndResultType])>,
      Arith_Docs<title, "`result` is " # what, "%r = arith." # mnemonic # " %a, %b : i32"> {
  let arguments = !con((ins SignlessIntegerOrIndexLike:$lhs, SignlessIntegerOrIndexLike:$rhs),
                       flags);
  let results = (outs SignlessIntegerOrIndexLike:$result);
  let assemblyFormat = "$lhs `,` $rhs " # flagSyntax # " attr-dict `:` type($result)";
}
class Arith_WrappingOp<string mnemonic, string title, string what, list<Trait> traits>
    : Arith_IntegerOp<mnemonic, title, what, traits, (ins Arith_Overflow:$overflowFlags),
                      "(`overflow` `` $overflowFlags^)?">;
class Arith_TruncatingOp<string mnemonic, string title, string what, list<Trait> traits = []>
    : Arith_IntegerOp<mnemonic, title, what, traits,
                      (ins Arg<UnitAttr, "promises that nothing is rounded away">:$isExact),
                      "(`exact` $isExact^)?">;

defvar Arith_Total = [AlwaysSpeculatable];
defvar Arith_Symmetric = [AlwaysSpeculatable, Commutative];
defvar Arith_NotByZero = " Dividing by zero is an error.";
defvar Arith_NotTooFar = " From a distance of the width on, it is poison.";

def Arith_AddIOp : Arith_WrappingOp<"addi", "Adds two integers",
  "`lhs` plus `rhs`, wrapped to their width.", Arith_Symmetric>;
def Arith_SubIOp : Arith_WrappingOp<"subi", "Subtracts two integers",
  "`lhs` minus `rhs`, wrapped to their width.", Arith_Total>;
def Arith_MulIOp : Arith_WrappingOp<"muli", "Multiplies two integers",
  "`lhs` times `rhs`, wrapped to their width.", Arith_Symmetric>;

def Arith_DivSIOp : Arith_TruncatingOp<"divsi", "Divides signed integers",
  !strconcat("`lhs` over `rhs`, rounded toward zero.", Arith_NotByZero)>;
def Arith_DivUIOp : Arith_TruncatingOp<"divui", "Divides unsigned integers",
  !strconcat("`lhs` over `rhs`, rounded down.", Arith_NotByZero)>;
def Arith_CeilDivSIOp : Arith_IntegerOp<"ceildivsi", "Divides signed integers, rounding up",
  !strconcat("`lhs` over `rhs`, rounded toward plus infinity.", Arith_NotByZero)>;
def Arith_CeilDivUIOp : Arith_IntegerOp<"ceildivui", "Divides unsigned integers, rounding up",
  !strconcat("`lhs` over `rhs`, rounded up.", Arith_NotByZero)>;
def Arith_FloorDivSIOp : Arith_IntegerOp<"floordivsi", "Divides signed integers, rounding down",
  !strconcat("`lhs` over `rhs`, rounded toward minus infinity.", Arith_NotByZero)>;
def Arith_RemSIOp : Arith_IntegerOp<"remsi", "Takes the remainder of signed integers",
  !strconcat("what dividing `lhs` by `rhs` leaves, with the dividend's sign.", Arith_NotByZero)>;
def Arith_RemUIOp : Arith_IntegerOp<"remui", "Takes the remainder of unsigned integers",
  !strconcat("what dividing `lhs` by `rhs` leaves.", Arith_NotByZero)>;

def Arith_AndIOp : Arith_IntegerOp<"andi", "Takes the bitwise and",
  "1 in each bit where both `lhs` and `rhs` are.", Arith_Symmetric>;
def Arith_OrIOp : Arith_IntegerOp<"ori", "Takes the bitwise or",
  "1 in each bit where `lhs` or `rhs` is.", Arith_Symmetric>;
def Arith_XOrIOp : Arith_IntegerOp<"xori", "Takes the bitwise exclusive or",
  "1 in each bit where `lhs` and `rhs` differ.", Arith_Symmetric>;

def Arith_ShLIOp : Arith_WrappingOp<"shli", "Shifts left",
  !strconcat("`lhs` moved up by `rhs` bits, filled with zeros.", Arith_NotTooFar), Arith_Total>;
def Arith_ShRSIOp : Arith_TruncatingOp<"shrsi", "Shifts a signed integer right",
  !strconcat("`lhs` moved down by `rhs` bits, filled with its sign.", Arith_NotTooFar), Arith_Total>;
def Arith_ShRUIOp : Arith_TruncatingOp<"shrui", "Shifts an unsigned integer right",
  !strconcat("`lhs` moved down by `rhs` bits, filled with zeros.", Arith_NotTooFar), Arith_Total>;

def Arith_MaxSIOp : Arith_IntegerOp<"maxsi", "Takes the larger signed integer",
  "the larger of `lhs` and `rhs`, read as signed.", Arith_Symmetric>;
def Arith_MaxUIOp : Arith_IntegerOp<"maxui", "Takes the larger unsigned integer",
  "the larger of `lhs` and `rhs`, read as unsigned.", Arith_Symmetric>;
def Arith_MinSIOp : Arith_IntegerOp<"minsi", "Takes the smaller signed integer",
  "the smaller of `lhs` and `rhs`, read as signed.", Arith_Symmetric>;
def Arith_MinUIOp : Arith_IntegerOp<"minui", "Takes the smaller unsigned integer",
  "the smaller of `lhs` and `rhs`, read as unsigned.", Arith_Symmetric>;

class Arith_ExtendedOp<string mnemonic, list<string> sameType>
    : Arith_Op<mnemonic, !listconcat(Arith_Symmetric, Arith_Mappable, [AllTypesMatch<sameType>])> {
  let arguments = (ins SignlessIntegerOrIndexLike:$lhs, SignlessIntegerOrIndexLike:$rhs);
}

def Arith_AddUIExtendedOp : Arith_ExtendedOp<"addui_extended", ["lhs", "rhs", "sum"]>,
    Arith_Docs<"Adds unsigned integers, keeping the carry",
               "`sum` is `lhs` plus `rhs`, wrapped, and `overflow` says whether it wrapped.",
               "%sum, %carry = arith.addui_extended %a, %b : i32, i1"> {
  let results = (outs SignlessIntegerOrIndexLike:$sum, BoolLike:$overflow);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)";
}

class Arith_WideProductOp<string mnemonic, string sign>
    : Arith_ExtendedOp<mnemonic, ["lhs", "rhs", "low", "high"]>,
      Arith_Docs<"Multiplies " # sign # " integers to twice their width",
                 "`low` and `high` are the halves of the exact product of `lhs` and `rhs`.",
                 "%low, %high = arith." # mnemonic # " %a, %b : i32"> {
  let results = (outs SignlessIntegerOrIndexLike:$low, SignlessIntegerOrIndexLike:$high);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($lhs)";
}
def Arith_MulSIExtendedOp : Arith_WideProductOp<"mulsi_extended", "signed">;
def Arith_MulUIExtendedOp : Arith_WideProductOp<"mului_extended", "unsigned">;
