// Turning memory into values.

#ifndef OPBOOK_MLIR_INTERFACES_MEMORYSLOTINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_MEMORYSLOTINTERFACES_TD

include "opbook/Definitions.td"

foreach kind = ["PromotableAllocation", "PromotableMem", "Promotable", "DestructurableAllocation",
                "DestructurableAccessor", "SafeMemorySlotAccess"] in
  def kind # "OpInterface" : _OpInterface<kind # "OpInterface",
    "The op takes part in replacing an allocation by values, or by smaller allocations.">;
def DestructurableTypeInterface : _TypeInterface<"DestructurableTypeInterface",
  "A type whose members can each get an allocation of their own.">;

#endif
