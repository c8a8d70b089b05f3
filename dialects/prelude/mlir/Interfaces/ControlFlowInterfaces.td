// How control and values pass between blocks and regions.

#ifndef OPBOOK_MLIR_INTERFACES_CONTROLFLOWINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_CONTROLFLOWINTERFACES_TD

include "opbook/Definitions.td"

def BranchOpInterface : _OpInterface<"BranchOpInterface",
  "The op jumps to a block, and passes operands to that block's arguments.">;
def WeightedBranchOpInterface : _OpInterface<"WeightedBranchOpInterface",
  "The op says how often each of its successors is taken.">;
def RegionBranchOpInterface : _OpInterface<"RegionBranchOpInterface",
  "The op says in what order its regions may run, and what they hand each other.">;
def RegionBranchTerminatorOpInterface : _OpInterface<"RegionBranchTerminatorOpInterface",
  "The op leaves a region, and passes operands to whatever runs next.">;
def SelectLikeOpInterface : _OpInterface<"SelectLikeOpInterface",
  "The op picks one of two values by a condition.">;
def ReturnLike : TraitList<[DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>,
                            NativeOpTrait<"ReturnLike">]>;

#endif
