// Traits and interfaces.

#ifndef OPBOOK_TRAITS_TD
#define OPBOOK_TRAITS_TD

include "opbook/Attributes.td"

class Trait;
class TraitList<list<Trait> members> : Trait { list<Trait> traits = members; }
class StructuralOpTrait;

// A trait whose meaning is a C++ class. opbook knows the standard ones by name.
class NativeTrait<string cpp, string entity, code declarations = "", code definitions = "">
    : Trait {
  string trait = cpp;
  string cppNamespace = "::mlir::" # entity # "Trait";
  code extraConcreteClassDeclaration = declarations;
  code extraConcreteClassDefinition = definitions;
}
class ParamNativeTrait<string cpp, string arguments, string entity>
    : NativeTrait<cpp # "<" # arguments # ">::Impl", entity>;
class GenInternalTrait<string cpp, string entity> : Trait {
  string trait = "::mlir::" # entity # "Trait::" # cpp;
}
class PredTrait<string words, Pred test> : Trait {
  string summary = words;
  Pred predicate = test;
}

class _Needs<list<Trait> others> { list<Trait> dependentTraits = others; }
class NativeOpTrait<string cpp, list<Trait> traits = [], code extraOpDeclaration = "",
                    code extraOpDefinition = "">
    : NativeTrait<cpp, "Op", extraOpDeclaration, extraOpDefinition>, _Needs<traits>;
class ParamNativeOpTrait<string cpp, string arguments, list<Trait> traits = []>
    : ParamNativeTrait<cpp, arguments, "Op">, _Needs<traits>;
class GenInternalOpTrait<string cpp, list<Trait> traits = []>
    : GenInternalTrait<cpp, "Op">, _Needs<traits>;
class PredOpTrait<string words, Pred test, list<Trait> traits = []>
    : PredTrait<words, test>, _Needs<traits>;
class NativeTypeTrait<string cpp> : NativeTrait<cpp, "Type">;
class NativeAttrTrait<string cpp> : NativeTrait<cpp, "Attribute">;
def MutableType : NativeTypeTrait<"IsMutable">;

// The standard op traits.
foreach name = ["AffineScope", "AutomaticAllocationScope", "ConstantLike", "Elementwise",
                "MemRefsNormalizable", "ResultsAreFloatLike", "ResultsBroadcastableShape",
                "SameOperandsAndResultElementType", "SameOperandsAndResultShape",
                "SameOperandsElementType", "SameOperandsShape", "SameTypeOperands",
                "TokenConsumerTrait", "TokenProducerTrait"] in
  def "" # name : NativeOpTrait<name>;
foreach name = ["Commutative", "Idempotent", "Involution", "IsolatedFromAbove", "Terminator"] in
  def "" # name : NativeOpTrait<"Is" # name>;
foreach name = ["AttrSizedOperandSegments", "AttrSizedResultSegments", "NoRegionArguments",
                "NoTerminator", "SingleBlock"] in
  def "" # name : NativeOpTrait<name>, StructuralOpTrait;
foreach name = ["FirstAttrDerivedResultType", "SameVariadicOperandSize",
                "SameVariadicResultSize"] in
  def "" # name : GenInternalOpTrait<name>;
foreach name = ["Scalarizable", "Tensorizable", "Vectorizable"] in
  def "" # name : NativeOpTrait<name, [Elementwise]>;
def ElementwiseMappable : TraitList<[Elementwise, Scalarizable, Vectorizable, Tensorizable]>;

class ParentOneOf<list<string> cppOps>
    : ParamNativeOpTrait<"HasParent", !interleave(cppOps, ", ")>, StructuralOpTrait;
class HasParent<string cppOp> : ParamNativeOpTrait<"HasParent", cppOp>, StructuralOpTrait;
class SingleBlockImplicitTerminatorImpl<string cppOp>
    : ParamNativeOpTrait<"SingleBlockImplicitTerminator", cppOp, [SingleBlock]>,
      StructuralOpTrait;
class SingleBlockImplicitTerminator<string cppOp>
    : TraitList<[SingleBlock, SingleBlockImplicitTerminatorImpl<cppOp>]>;

// Relations between an op's named operands, attributes and results.
class AllMatchPred<list<string> terms>
    : And<!foreach(term, !tail(terms), CPred<"(" # !head(terms) # ") == (" # term # ")">)>;
class AllMatch<list<string> terms, string words> : PredOpTrait<words, AllMatchPred<terms>>;
class AllMatchSameOperatorTrait<list<string> names, string term, string noun>
    : PredOpTrait<"all of {" # !interleave(names, ", ") # "} have same " # noun,
                  AllMatchPred<!foreach(name, names, !subst("$_self", "$" # name, term))>> {
  list<string> values = names;
}
defvar _asShaped = "::llvm::cast<::mlir::ShapedType>($_self.getType())";
class AllTypesMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, "$_self.getType()", "type">;
class AllElementTypesMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, "getElementTypeOrSelf($_self)", "element type">;
class AllRanksMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, _asShaped # ".getRank()", "rank">;
class AllShapesMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, _asShaped # ".getShape()", "shape">;
class AllElementCountsMatch<list<string> names>
    : AllMatchSameOperatorTrait<names, _asShaped # ".getNumElements()", "element count">;

class TypesMatchWith<string words, string known, string derived, string transform,
                     string comparator = "std::equal_to<>()">
    : PredOpTrait<words,
                  CPred<comparator # "(" # !subst("$_self", "$" # known # ".getType()", transform)
                        # ", $" # derived # ".getType())">> {
  string lhs = known;
  string rhs = derived;
  string transformer = transform;
}
class RangedTypesMatchWith<string words, string known, string derived, string transform>
    : TypesMatchWith<words, known, derived, transform, "llvm::equal">;
// The C++ names the getter of each operand, so `my_mask` must become `MyMask`.
class _CamelCase<string name> {
  string text = !interleave(
      !foreach(at, !range(!size(name)),
               !cond(!eq(!substr(name, at, 1), "_"): "",
                     !eq(!substr("_" # name, at, 1), "_"): !toupper(!substr(name, at, 1)),
                     true: !substr(name, at, 1))), "");
}
class OptionalTypesMatchWith<string words, string known, string derived, string transform,
                             string comparator = "std::equal_to<>()">
    : TypesMatchWith<words, known, derived, transform,
                     "!get" # _CamelCase<known>.text # "() || !get" # _CamelCase<derived>.text
                     # "() || " # comparator>;
class TCresIsSameAsOpBase<int result, int operand>
    : CPred<"$_op.getResult(" # result # ").getType() == $_op.getOperand(" # operand
            # ").getType()">;
class _SameElements<string first, string second>
    : CPred<"getElementTypeOrSelf($_op." # first # ") == getElementTypeOrSelf($_op." # second # ")">;
class TCresVTEtIsSameAsOpBase<int result, int operand>
    : _SameElements<"getResult(" # result # ")", "getOperand(" # operand # ")">;
class TCresVTEtIsSameAsOp<int result, int operand> : TCresVTEtIsSameAsOpBase<result, operand>;
class TCopVTEtIsSameAs<int first, int second>
    : _SameElements<"getOperand(" # first # ")", "getOperand(" # second # ")">;
class TypeIsPred<string name, Type type> : _Of<"$" # name # ".getType()", type.predicate>;
class TypeIs<string name, Type type>
    : PredOpTrait<"'" # name # "' is " # type.summary, TypeIsPred<name, type>>;
class ElementTypeIsPred<string name, Type type>
    : And<[_Of<"$" # name # ".getType()", IsShapedTypePred>,
           _Of<"getElementTypeOrSelf($" # name # ")", type.predicate>]>;
class ElementTypeIs<string name, Type type>
    : PredOpTrait<"'" # name # "' is " # type.summary, ElementTypeIsPred<name, type>>;

// Interfaces.
class InterfaceMethod<string doc, string returns, string methodName, dag args = (ins),
                      code methodBody = "", code defaultImplementation = ""> {
  string name = methodName;
  string description = doc;
  dag arguments = args;
  string returnType = returns;
  code body = methodBody;
  code defaultBody = defaultImplementation;
}
class StaticInterfaceMethod<string doc, string returns, string methodName, dag args = (ins),
                            code methodBody = "", code defaultImplementation = "">
    : InterfaceMethod<doc, returns, methodName, args, methodBody, defaultImplementation>;

class Interface<string cpp, list<Interface> bases = []> {
  string cppInterfaceName = cpp;
  string cppNamespace = "";
  string description = "";
  list<Interface> baseInterfaces = bases;
  list<InterfaceMethod> methods = [];
  code extraClassDeclaration = "";
  code extraClassOf = "";
  code extraSharedClassDeclaration = "";
}
class InterfaceTrait<string cpp> : NativeTrait<cpp # "::Trait", ""> {
  let cppNamespace = "";
  code extraTraitClassDeclaration = "";
}
class OpInterfaceTrait<string cpp, code verifier = "", list<Trait> traits = []>
    : InterfaceTrait<cpp>, _Needs<traits> {
  code verify = verifier;
  bit verifyWithRegions = 0;
}
class _Qualified<string namespace, string cpp> {
  string name = !if(!empty(namespace), cpp, namespace # "::" # cpp);
}
class OpInterface<string cpp, list<Interface> bases = []>
    : Interface<cpp, bases>, OpInterfaceTrait<cpp>;
class TypeInterface<string cpp, list<Interface> bases = []>
    : Interface<cpp, bases>, InterfaceTrait<cpp>, Type<?, cpp # " instance"> {
  let cppType = _Qualified<cppNamespace, cpp>.name;
  let predicate = _IsCpp<cppType>;
}
class AttrInterface<string cpp, list<Interface> bases = []>
    : Interface<cpp, bases>, InterfaceTrait<cpp>, Attr<?, cpp # " instance"> {
  let storageType = _Qualified<cppNamespace, cpp>.name;
  let returnType = storageType;
  let predicate = _IsCpp<storageType>;
}

class DeclareInterfaceMethods<list<string> overridden = []> {
  list<string> alwaysOverriddenMethods = overridden;
}
// Listed last among the parents, so that its fields win.
class _CopyOf<Interface original> {
  string cppNamespace = original.cppNamespace;
  string description = original.description;
  list<InterfaceMethod> methods = original.methods;
}
class DeclareOpInterfaceMethods<OpInterface original, list<string> overridden = []>
    : DeclareInterfaceMethods<overridden>,
      OpInterface<original.cppInterfaceName, original.baseInterfaces>, _CopyOf<original>;
class DeclareTypeInterfaceMethods<TypeInterface original, list<string> overridden = []>
    : DeclareInterfaceMethods<overridden>,
      TypeInterface<original.cppInterfaceName, original.baseInterfaces>, _CopyOf<original>;
class DeclareAttrInterfaceMethods<AttrInterface original, list<string> overridden = []>
    : DeclareInterfaceMethods<overridden>,
      AttrInterface<original.cppInterfaceName, original.baseInterfaces>, _CopyOf<original>;

class _InMlir<string doc> {
  string cppNamespace = "::mlir";
  string description = doc;
}
class _OpInterface<string cpp, string doc, list<Interface> bases = []>
    : OpInterface<cpp, bases>, _InMlir<doc>;
class _TypeInterface<string cpp, string doc> : TypeInterface<cpp>, _InMlir<doc>;
class _AttrInterface<string cpp, string doc, list<Interface> bases = []>
    : AttrInterface<cpp, bases>, _InMlir<doc>;

#endif
