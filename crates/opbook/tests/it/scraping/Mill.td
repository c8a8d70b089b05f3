include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Mill : Dialect { let name = "mill"; let useDefaultTypePrinterParser = 1; }
class Mill_Op<string name, list<Trait> traits = []> : Op<Mill, name, traits>;

def Sack : TypeDef<Mill, "Sack"> {
  let mnemonic = "sack";
  let parameters = (ins "unsigned":$kilograms, "::mlir::Type":$grain);
  let assemblyFormat = "`<` `holding` $kilograms `kilograms` `of` $grain `>`";
}

def MixOp : Mill_Op<"mix", [SameOperandsAndResultType]> {
  let arguments = (ins Variadic<Sack>:$sacks, UnitAttr:$gently);
  let results = (outs Sack:$blend);
  let assemblyFormat = "(`gently` $gently^)? $sacks attr-dict `:` qualified(type($blend))";
  let hasVerifier = 1;
}

class Sieve<string name> : Mill_Op<name> {
  let arguments = (ins AnyType:$flour, I64Attr:$mesh);
  let results = (outs AnyType:$fine);
  let assemblyFormat = "$flour `at` $mesh attr-dict `:` type($flour) `to` type($fine)";
}
def SiftOp : Sieve<"sift">;
def BoltOp : Sieve<"bolt">;

def StoneOp : Mill_Op<"stone", [Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name);
  let assemblyFormat = "$sym_name attr-dict";
}

def GrindOp : Mill_Op<"grind"> {
  let arguments = (ins FlatSymbolRefAttr:$stone, AnyType:$grain);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$grain `on` $stone `:` type($grain) $body attr-dict";
}

def DoneOp : Mill_Op<"done", [Terminator, HasParent<"GrindOp">]> {
  let arguments = (ins Variadic<AnyType>:$flours);
  let assemblyFormat = "($flours^ `:` type($flours))? attr-dict";
}

def WheelOp : Mill_Op<"wheel"> { let hasCustomAssemblyFormat = 1; }
def RestOp : Mill_Op<"rest"> { let assemblyFormat = "attr-dict"; }
def JamOp : Mill_Op<"jam"> { let assemblyFormat = "attr-dict"; let hasVerifier = 1; }
