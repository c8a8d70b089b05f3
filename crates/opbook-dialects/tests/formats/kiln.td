// Types and attributes whose formats cover what mlir-tblgen's parsers do with each element.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def Kiln_Dialect : Dialect {
  let name = "kiln";
  let cppNamespace = "::kiln";
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

class Kiln_Attr<string name, dag params, string format> : AttrDef<Kiln_Dialect, name> {
  let mnemonic = !tolower(name);
  let parameters = params;
  let assemblyFormat = format;
}

let cppNamespace = "::kiln", genSpecializedAttr = 0 in {
  def Heat : I32EnumAttr<"Heat", "heat", [I32EnumAttrCase<"low", 0>, I32EnumAttrCase<"high", 1>]>;
  def Coat : I32BitEnumAttr<"Coat", "coat", [I32BitEnumAttrCaseNone<"bare">,
      I32BitEnumAttrCaseBit<"slip", 0>, I32BitEnumAttrCaseBit<"ash", 1>]>;
}
def HeatAttr : EnumAttr<Kiln_Dialect, Heat, "heat"> { let assemblyFormat = "`<` $value `>`"; }
def CoatAttr : EnumAttr<Kiln_Dialect, Coat, "coat"> { let assemblyFormat = "`<` $value `>`"; }

def Pot : TypeDef<Kiln_Dialect, "Pot"> {
  let mnemonic = "pot";
  let parameters = (ins "unsigned":$size, OptionalParameter<"::mlir::Type">:$clay);
  let assemblyFormat = "`<` $size (`,` $clay^)? `>`";
}

def Slot : Kiln_Attr<"Slot",
    (ins "int32_t":$row, OptionalParameter<"::mlir::FlatSymbolRefAttr">:$owner, "::mlir::Type":$content),
    "`<` $row ($owner^)? `:` $content `>`">;
def Cone : Kiln_Attr<"Cone", (ins OptionalParameter<"std::optional<int>">:$number), "`<` ($number^ `c`)? `>`">;
def Rack : Kiln_Attr<"Rack", (ins OptionalParameter<"std::optional<::mlir::StringAttr>">:$label), "`<` $label `>`">;
def Vent : Kiln_Attr<"Vent", (ins DefaultValuedParameter<"int", "3">:$gap), "`<` $gap `>`">;
def Flue : Kiln_Attr<"Flue", (ins DefaultValuedParameter<"int", "3">:$gap), "`<` ($gap^ `mm`):(`shut`)? `>`">;
def Door : Kiln_Attr<"Door", (ins OptionalParameter<"std::optional<Heat>">:$heat), "`<` $heat `>`">;
def Lamp : Kiln_Attr<"Lamp", (ins OptionalParameter<"HeatAttr">:$heat), "`<` $heat `>`">;
def Bed : Kiln_Attr<"Bed", (ins StringRefParameter<>:$crop, "int64_t":$rows), "`` $crop `=` $rows">;
def Plan : Kiln_Attr<"Plan", (ins OptionalArrayRefParameter<"BedAttr">:$beds), "`<` `[` (`]`):($beds^ `]`)? `>`">;
def Row : Kiln_Attr<"Row", (ins OptionalArrayRefParameter<"int64_t">:$sizes), "`<` `[` $sizes `]` `>`">;
def Tail : Kiln_Attr<"Tail", (ins ArrayRefParameter<"int64_t">:$sizes, "int":$last), "`<` $sizes `,` `to` $last `>`">;
def Byte : Kiln_Attr<"Byte", (ins "int8_t":$signed_value, "uint8_t":$unsigned_value, "bool":$flag), "`<` params `>`">;
def Pair : Kiln_Attr<"Pair",
    (ins "int":$first, OptionalParameter<"::mlir::StringAttr">:$second, OptionalParameter<"std::optional<int>">:$third),
    "`<` params `>`">;
def Load : Kiln_Attr<"Load",
    (ins "int":$count, OptionalParameter<"::mlir::StringAttr">:$owner, OptionalParameter<"HeatAttr">:$heat),
    "`<` struct(params) `>`">;
def Size : Kiln_Attr<"Size", (ins "int":$width, "int":$height), "`<` struct(params) `>`">;
def Wish : Kiln_Attr<"Wish",
    (ins DefaultValuedParameter<"int", "1">:$hours, DefaultValuedParameter<"bool", "false">:$slow),
    "`<` struct(params) `>`">;
def Mix : Kiln_Attr<"Mix", (ins ArrayRefParameter<"int64_t">:$parts, "int":$water), "`<` struct(params) `>`">;
def Dip : Kiln_Attr<"Dip", (ins EnumParameter<Coat>:$coat, "Heat":$heat), "`<` $coat `at` $heat `>`">;
def Bath : Kiln_Attr<"Bath", (ins "Coat":$coat), "`<` $coat `>`">;
def Tray : Kiln_Attr<"Tray", (ins "PotType":$pot, "CoatAttr":$coat), "`<` qualified($pot) `,` qualified($coat) `>`">;
def Note : Kiln_Attr<"Note", (ins "int":$page), "`<` $page `>`">;
def Mark : Kiln_Attr<"Mark", (ins "::mlir::IntegerAttr":$value, "::mlir::ArrayAttr":$rest), "`<` $value `,` $rest `>`">;
