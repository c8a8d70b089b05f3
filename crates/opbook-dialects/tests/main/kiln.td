// The formats of LLVM's main branch. Its includes are stood in for by those of LLVM 22.
include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"

def Kiln_Dialect : Dialect {
  let name = "kiln";
  let cppNamespace = "::kiln";
  let useDefaultAttributePrinterParser = 1;
}

let cppNamespace = "::kiln" in {
  def Heat : I32Enum<"Heat", "heat", [I32EnumCase<"low", 0>, I32EnumCase<"high", 1>]>;
  def Coat : I32BitEnum<"Coat", "coat", [I32BitEnumCaseBit<"slip", 0>, I32BitEnumCaseBit<"ash", 1>]>;
}
let assemblyFormat = "`<` $value `>`" in {
  def HeatAttr : EnumAttr<Kiln_Dialect, Heat, "heat">;
  def CoatAttr : EnumAttr<Kiln_Dialect, Coat, "coat">;
}

class EnumAttrParameter<EnumAttr attribute> : AttrParameter<attribute.cppType, "">;
def LoadAttr : AttrDef<Kiln_Dialect, "Load"> {
  let mnemonic = "load";
  let parameters = (ins ArrayRefParameter<"int64_t">:$rows, EnumAttrParameter<HeatAttr>:$heat);
  let assemblyFormat = "`<` struct(params) `>`";
}

def FireOp : Op<Kiln_Dialect, "fire"> {
  let arguments = (ins HeatAttr:$heat, OptionalAttr<CoatAttr>:$coat, AnyType:$pot);
  let assemblyFormat = "enum($heat) (enum($coat)^)? $pot attr-dict `:` type($pot)";
}

def SoakOp : Op<Kiln_Dialect, "soak"> {
  let arguments = (ins OptionalAttr<I64Attr>:$hours, OptionalAttr<I64Attr>:$degrees, UnitAttr:$slow);
  let assemblyFormat = "oilist<`,`>(`hours` `=` $hours | `degrees` `=` $degrees | `slow` $slow) attr-dict";
}

def CoolOp : Op<Kiln_Dialect, "cool"> {
  let arguments = (ins I64Attr:$fans, OptionalAttr<I64Attr>:$hours, UnitAttr:$slow, OptionalAttr<LoadAttr>:$load);
  let assemblyFormat = "$fans prop-dict attr-dict";
}

// mlir-tblgen would refuse this format under strict properties, so the op was built without them.
def StackOp : Op<Kiln_Dialect, "stack"> {
  let arguments = (ins I64Attr:$rows);
  let assemblyFormat = "attr-dict";
}
