// What ops do to memory, and whether they may be moved.

#ifndef OPBOOK_MLIR_INTERFACES_SIDEEFFECTINTERFACES_TD
#define OPBOOK_MLIR_INTERFACES_SIDEEFFECTINTERFACES_TD

include "opbook/Definitions.td"

class Resource<string cpp> { string name = cpp; }
foreach name = ["DefaultResource", "AutomaticAllocationScopeResource"] in
  def "" # name : Resource<"::mlir::SideEffects::" # name>;

class EffectRange<bits<1> whole> { bits<1> Value = whole; }
def PartialEffect : EffectRange<0>;
def FullEffect : EffectRange<1>;

class EffectOpInterfaceBase<string cpp, string cppEffect> : OpInterface<cpp> {
  string baseEffectName = cppEffect;
}
class SideEffect<EffectOpInterfaceBase family, string cpp, Resource on, int step,
                 EffectRange range> : OpVariableDecorator {
  string effect = cpp;
  string resource = on.name;
  int stage = step;
  bit effectOnFullRegion = range.Value;
  string baseEffectName = family.baseEffectName;
  string cppNamespace = family.cppNamespace;
  string interfaceTrait = family.trait;
}
class SideEffectsTraitBase<EffectOpInterfaceBase family, list<SideEffect> given>
    : OpInterfaceTrait<family.cppInterfaceName> {
  list<SideEffect> effects = given;
  string baseEffectName = family.baseEffectName;
  let cppNamespace = family.cppNamespace;
}

def MemoryEffectsOpInterface
    : EffectOpInterfaceBase<"MemoryEffectOpInterface", "::mlir::MemoryEffects::Effect">,
      _InMlir<"The op lists all that it does to memory.">;
class MemoryEffect<string cpp, Resource on, int step, EffectRange range>
    : SideEffect<MemoryEffectsOpInterface, cpp, on, step, range>;
class MemoryEffects<list<MemoryEffect> given = []>
    : SideEffectsTraitBase<MemoryEffectsOpInterface, given>;

class MemAlloc<Resource on, int step = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Allocate", on, step, range>;
class MemAllocAt<int step, EffectRange range = PartialEffect>
    : MemAlloc<DefaultResource, step, range>;
def MemAlloc : MemAlloc<DefaultResource>;

class MemFree<Resource on, int step = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Free", on, step, range>;
class MemFreeAt<int step, EffectRange range = PartialEffect>
    : MemFree<DefaultResource, step, range>;
def MemFree : MemFree<DefaultResource>;

class MemRead<Resource on, int step = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Read", on, step, range>;
class MemReadAt<int step, EffectRange range = PartialEffect>
    : MemRead<DefaultResource, step, range>;
def MemRead : MemRead<DefaultResource>;

class MemWrite<Resource on, int step = 0, EffectRange range = PartialEffect>
    : MemoryEffect<"::mlir::MemoryEffects::Write", on, step, range>;
class MemWriteAt<int step, EffectRange range = PartialEffect>
    : MemWrite<DefaultResource, step, range>;
def MemWrite : MemWrite<DefaultResource>;

def NoMemoryEffect : MemoryEffects<[]>;
def RecursiveMemoryEffects : NativeOpTrait<"HasRecursiveMemoryEffects">;

def ConditionallySpeculatable : _OpInterface<"ConditionallySpeculatable",
  "The op can say whether it is safe to run where the program would have skipped it.">;
foreach when = ["Always", "Recursively"] in {
  defvar impl = when # "SpeculatableImplTrait";
  def "" # impl : NativeOpTrait<impl>;
  def when # "Speculatable" : TraitList<[ConditionallySpeculatable, !cast<Trait>(impl)]>;
}
def Pure : TraitList<[AlwaysSpeculatable, NoMemoryEffect]>;

#endif
