include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Pass/PassBase.td"

def Farm : Dialect { let name = "farm"; }
class Farm_Op<string name, string text, dag inputs> : Op<Farm, name> {
  let description = text;
  let arguments = inputs;
}
def Season : I32EnumAttr<"Season", "season", [
  I32EnumAttrCase<"Spring", 0, "spring">, I32EnumAttrCase<"Summer", 1, "summer">
  «, I32EnumAttrCase<"Autumn", 2, "autumn">|»]>;

// expect: bias
def Removed : Farm_Op<"removed", "Weighs the crop, and adds the bias.", (ins F32:$crop«, F32:$bias|»)>;
// expect: pad value
def Spelt : Farm_Op<"spelt", "Fills with the pad value.", (ins F32:$«pad_value|fill_const»)>;
// expect: rowCount
def Respelt : Farm_Op<"respelt", "Sows `rowCount` rows.", (ins I32:$«rowCount|row_count»)>;
// expect: note
def Longer : Farm_Op<"longer", "Sows at some depth.", (ins I32:$«depth|depth_cm»)>;
// expect: note
def Everyday : Farm_Op<"everyday", "Dries the input.", (ins F32:$«input|source»)>;
// expect: nothing
def Rewritten : Farm_Op<"rewritten", "«Adds the bias.|It takes no bias now.»", (ins «F32:$bias|»)>;
// expect: note
def Shorter : Farm_Op<"shorter", "Gives the field a new shape.", (ins I32:$«new_shape|shape»)>;
// expect: note
def Clause : Farm_Op<"clause", "Has a `rota` clause.", (ins I32Attr:$«rotas|rota_syms»)>;
// expect: nothing
def Edited : Farm_Op<"edited", "Sends `crop` all the way to a barn in the north«|, `dest`».", (ins F32:$crop, I32:$«barn|dest»)>;
// expect: note
def Result : Farm_Op<"mill", "Turns grain into flour.", (ins F32:$grain)> {
  let results = (outs F32:$«flour|result»);
}
// expect: note
def Formula : Farm_Op<"formula", "Computes `x or y`.", (ins «I1:$x, I1:$y|Variadic<I1>:$inputs»)>;
// expect: autumn
def Case : Farm_Op<"case", "Sows in spring or in autumn.", (ins Season:$when)>;
// expect: nothing
def OtherCase : Farm_Op<"other_case", "Sows in spring.", (ins Season:$when)>;
// expect: 5
def Default : Farm_Op<"default", "The `gap` is in metres. It defaults to 5. The `width` is 5 by default.",
  (ins DefaultValuedAttr<I32Attr, "«5|7»">:$gap, DefaultValuedAttr<I32Attr, "5">:$width)>;
// expect: note
def OtherDefault : Farm_Op<"other_default", "Has a `gap`. The `width` is 5 by default.",
  (ins DefaultValuedAttr<I32Attr, "«5|7»">:$gap, DefaultValuedAttr<I32Attr, "5">:$width)>;
// expect: optional
def Required : Farm_Op<"required", "Takes an optional `sack`.", (ins «Optional<F32>|F32»:$sack)>;
// expect: attribute
def Operand : Farm_Op<"operand", "Scales by the `shift` attribute.", (ins «I32Attr|I32»:$shift)>;
// expect: tensor
def Buffer : Farm_Op<"buffer", "Reads the `field` tensor.", (ins «AnyTensor|AnyMemRef»:$field)>;
// expect: note
def Added : Farm_Op<"added", "Reaps.", (ins «|F32:$blade»)>;
// expect: nothing
def Same : Farm_Op<"same", "Reaps the bias.", (ins F32:$blade)>;

// expect: volume
def Sack : TypeDef<Farm, "Sack"> {
  let mnemonic = "sack";
  let description = "A sack of some volume.";
  let parameters = (ins "int":$«volume|litres»);
}

// expect: max-rows
def Plough : Pass<"plough"> {
  let description = "Stops after `max-rows`.";
  let options = [Option<"limit", "«max-rows|limit»", "int", "1", "When to stop">];
}
