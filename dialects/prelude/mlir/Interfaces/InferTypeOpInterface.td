// Result types that follow from the operands.

#ifndef OPBOOK_MLIR_INTERFACES_INFERTYPEOPINTERFACE_TD
#define OPBOOK_MLIR_INTERFACES_INFERTYPEOPINTERFACE_TD

include "opbook/Definitions.td"

def InferTypeOpInterface : _OpInterface<"InferTypeOpInterface",
  "The op computes its result types from its operands and attributes.">;
def InferShapedTypeOpInterface : _OpInterface<"InferShapedTypeOpInterface",
  "The op computes as much of its results' shapes as its inputs decide.">;
def ReifyRankedShapedTypeOpInterface : _OpInterface<"ReifyRankedShapedTypeOpInterface",
  "The op can emit IR that computes its results' extents.">;

def SameOperandsAndResultType : NativeOpTrait<"SameOperandsAndResultType">;
def SameOperandsAndResultRank : NativeOpTrait<"SameOperandsAndResultRank">;

defvar _infersTypes = DeclareOpInterfaceMethods<InferTypeOpInterface>;
defvar _infersShapes =
    DeclareOpInterfaceMethods<InferShapedTypeOpInterface, ["inferReturnTypeComponents"]>;
foreach suffix = ["", "WithIsCompatible"] in
  def "InferTypeOpAdaptor" # suffix
      : TraitList<[_infersTypes, NativeOpTrait<"InferTypeOpAdaptor">]>;
foreach suffix = ["", "WithReify"] in {
  def "InferShapedTypeOpAdaptor" # suffix
      : TraitList<[_infersShapes, NativeOpTrait<"InferShapedTypeOpAdaptor">]>;
  foreach name = ["InferTensorType", "InferTensorTypeAdaptor"] in
    def name # suffix : TraitList<[_infersTypes, _infersShapes, NativeOpTrait<"InferTensorType">]>;
}

#endif
