// Regions in which order does not matter.

#ifndef OPBOOK_MLIR_IR_REGIONKINDINTERFACE_TD
#define OPBOOK_MLIR_IR_REGIONKINDINTERFACE_TD

include "opbook/Definitions.td"

def RegionKindInterface : _OpInterface<"RegionKindInterface",
  "The op says which of its regions are graphs, where a use may precede its definition.">;
def HasOnlyGraphRegion : NativeOpTrait<"HasOnlyGraphRegion">;
def GraphRegionNoTerminator
    : TraitList<[NoTerminator, SingleBlock, RegionKindInterface, HasOnlyGraphRegion]>;

#endif
