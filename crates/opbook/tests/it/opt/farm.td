// A dialect that uses every directive of `assemblyFormat`.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Farm : Dialect {
  let name = "farm";
  let cppNamespace = "::farm";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

let cppNamespace = "::farm" in {
  def Crop : I32EnumAttr<"Crop", "a crop", [
    I32EnumAttrCase<"Rye", 0, "rye">, I32EnumAttrCase<"Barley", 1, "barley">,
    I32EnumAttrCase<"Oats", 2, "wild oats">]>;
  def Care : I32BitEnumAttr<"Care", "kinds of care", [
    I32BitEnumAttrCaseNone<"none">, I32BitEnumAttrCaseBit<"water", 0>,
    I32BitEnumAttrCaseBit<"weed", 1>]> { let genSpecializedAttr = 0; }
}
def CareAttr : EnumAttr<Farm, Care, "care"> { let assemblyFormat = "`<` $value `>`"; }

def SoilAttr : AttrDef<Farm, "Soil"> {
  let mnemonic = "soil";
  let parameters = (ins "unsigned":$depth, DefaultValuedParameter<"bool", "false">:$wet,
                        OptionalParameter<"::mlir::StringAttr">:$note);
  let assemblyFormat = "`<` struct(params) `>`";
}

def Seed : TypeDef<Farm, "Seed"> { let mnemonic = "seed"; }
def Field : TypeDef<Farm, "Field"> {
  let mnemonic = "field";
  let parameters = (ins "::mlir::Type":$elementType, OptionalArrayRefParameter<"int64_t">:$rows);
  let assemblyFormat = "`<` $elementType (`,` $rows^)? `>`";
}
def Spell : TypeDef<Farm, "Spell"> {
  let mnemonic = "spell";
  let parameters = (ins "int":$power);
  let hasCustomAssemblyFormat = 1;
}

class FarmOp<string mnemonic, list<Trait> traits = []> : Op<Farm, mnemonic, traits>;

def SowOp : FarmOp<"sow"> {
  let arguments = (ins Crop:$crop, DefaultValuedAttr<CareAttr, "Care::none">:$care,
                       OptionalAttr<ConfinedAttr<I64Attr, [IntMinValue<1>]>>:$rows, UnitAttr:$early);
  let results = (outs Seed:$seed);
  let assemblyFormat = "$crop oilist(`care` `` $care | `rows` $rows | `early` $early) attr-dict";
}
def MixOp : FarmOp<"mix", [AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let arguments = (ins AnyTypeOf<[I32, F32]>:$lhs, AnyType:$rhs);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}
def PickOp : FarmOp<"pick", [AttrSizedOperandSegments,
    TypesMatchWith<"the result is an element of the field", "field", "result",
                   "::llvm::cast<::farm::FieldType>($_self).getElementType()">]> {
  let arguments = (ins Field:$field, Variadic<Index>:$at, Optional<I1>:$gently);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$field `[` $at `]` (`if` $gently^)? attr-dict `:` type($field)";
}
def TradeOp : FarmOp<"trade"> {
  let arguments = (ins Variadic<AnyType>:$given, UnitAttr:$fair, FlatSymbolRefAttr:$partner);
  let results = (outs Variadic<AnyType>:$taken);
  let assemblyFormat = [{
    (`fairly` $fair^):(`slyly`)? $partner `(` operands `)` attr-dict `:`
    functional-type(operands, results)
  }];
}
def StackOp : FarmOp<"stack"> {
  let arguments = (ins VariadicOfVariadic<AnyType, "heights">:$bales, DenseI32ArrayAttr:$heights,
                       DenseI64ArrayAttr:$order);
  let assemblyFormat = "$order $bales attr-dict `:` type($bales)";
}
def TagOp : FarmOp<"tag"> {
  let arguments = (ins OptionalAttr<SoilAttr>:$soil);
  let assemblyFormat = "attr-dict";
}
def WeighOp : FarmOp<"weigh"> {
  let arguments = (ins I32Attr:$limit);
  let assemblyFormat = "prop-dict attr-dict";
}
def SeasonOp : FarmOp<"season", [SingleBlockImplicitTerminator<"RestOp">]> {
  let arguments = (ins SymbolNameAttr:$title);
  let regions = (region SizedRegion<1>:$body, AnyRegion:$drought);
  let assemblyFormat = "$title attr-dict-with-keyword $body (`else` $drought^)?";
}
def RestOp : FarmOp<"rest", [Terminator, HasParent<"SeasonOp">]> {
  let assemblyFormat = "attr-dict";
}
def YardOp : FarmOp<"yard"> {
  let regions = (region VariadicRegion<AnyRegion>:$pens);
  let assemblyFormat = "regions attr-dict";
}
def RoamOp : FarmOp<"roam", [Terminator]> {
  let successors = (successor AnySuccessor:$first, VariadicSuccessor<AnySuccessor>:$others);
  let assemblyFormat = "$first (`or` $others^)? attr-dict";
}
def PlainOp : FarmOp<"plain">;
def MagicOp : FarmOp<"magic"> {
  let results = (outs Type<CPred<"isEnchanted($_self)">, "enchanted">:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
