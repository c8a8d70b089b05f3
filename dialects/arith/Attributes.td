// The enums of `arith`.

// Numbers `names` from 0.
class Arith_Cases<list<string> names> {
  list<I64EnumAttrCase> list64 = !foreach(i, !range(names), I64EnumAttrCase<names[i], i>);
  list<I32EnumAttrCase> list32 = !foreach(i, !range(names), I32EnumAttrCase<names[i], i>);
}

defvar Arith_Licences = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"];
defvar Arith_LicenceBits =
    !foreach(i, !range(Arith_Licences), I32BitEnumAttrCaseBit<Arith_Licences[i], i>);

let cppNamespace = "::mlir::arith" in {
  def Arith_CmpIPredicateAttr : I64EnumAttr<"CmpIPredicate", "A relation between integers",
    Arith_Cases<["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]>.list64>;

  def Arith_CmpFPredicateAttr : I64EnumAttr<"CmpFPredicate", "A relation between floats",
    Arith_Cases<["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                 "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]>.list64>;

  def Arith_RoundingModeAttr : I32EnumAttr<"RoundingMode", "Which way to round",
    Arith_Cases<["to_nearest_even", "downward", "upward", "toward_zero",
                 "to_nearest_away"]>.list32>;

  let genSpecializedAttr = 0, printBitEnumPrimaryGroups = 1 in {
    def FastMathFlags : I32BitEnumAttr<"FastMathFlags", "Liberties with IEEE 754",
      !listconcat([I32BitEnumAttrCaseNone<"none">], Arith_LicenceBits,
                  [I32BitEnumAttrCaseGroup<"fast", Arith_LicenceBits>])> {
      let separator = ",";
    }
    def Arith_IntegerOverflowFlags : I32BitEnumAttr<"IntegerOverflowFlags",
      "Promises that an integer does not wrap",
      [I32BitEnumAttrCaseNone<"none">, I32BitEnumAttrCaseBit<"nsw", 0>,
       I32BitEnumAttrCaseBit<"nuw", 1>]> {
      let separator = ", ";
    }
  }
}

let assemblyFormat = "`<` $value `>`" in {
  def Arith_FastMathAttr : EnumAttr<Arith_Dialect, FastMathFlags, "fastmath"> {
    let description = [{
      `value` lists what an optimiser may assume or change. Under `nnan` or `ninf`,
      such a number makes the result poison. Otherwise opbook computes the exact result.
    }];
  }
  def Arith_IntegerOverflowAttr : EnumAttr<Arith_Dialect, Arith_IntegerOverflowFlags, "overflow"> {
    let description = [{
      `value` promises that the exact result fits, read as signed (`nsw`) or as
      unsigned (`nuw`). If it does not, the result is poison.
    }];
  }
}

defvar Arith_FastMathDoc = "liberties that an optimiser may take";
defvar Arith_FastMath = Arg<
  DefaultValuedAttr<Arith_FastMathAttr, "::mlir::arith::FastMathFlags::none">, Arith_FastMathDoc>;
defvar Arith_Overflow = Arg<
  DefaultValuedAttr<Arith_IntegerOverflowAttr, "::mlir::arith::IntegerOverflowFlags::none">,
  "promises that the exact result fits">;
