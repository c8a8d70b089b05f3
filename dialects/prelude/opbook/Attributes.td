// Attribute constraints.

#ifndef OPBOOK_ATTRIBUTES_TD
#define OPBOOK_ATTRIBUTES_TD

include "opbook/ShapedTypes.td"

class Attr<Pred test, string words = ""> : AttrConstraint<test, words> {
  string description = "";
  // If set, a format leaves the attribute's type out.
  Type valueType = ?;
  string defaultValue = ?;
  bit isOptional = 0;
  Attr baseAttr = ?;
  // The C++ class of the attribute, which decides how a format reads it.
  code storageType = ?;
  code returnType = ?;
  code convertFromStorage = "$_self.getValue()";
  string constBuilderCall = ?;
  string cppNamespace = "";
}
class DialectAttr<Dialect owner, Pred test, string words = ""> : Attr<test, words> {
  Dialect dialect = owner;
  let cppNamespace = owner.cppNamespace;
}

// Wrappers.
class _Wraps<Attr inner, Pred test = inner.predicate, string words = inner.summary>
    : Attr<test, words> {
  let baseAttr = inner;
  let valueType = inner.valueType;
  let storageType = inner.storageType;
  let returnType = inner.returnType;
  let convertFromStorage = inner.convertFromStorage;
  let constBuilderCall = inner.constBuilderCall;
}
class OptionalAttr<Attr inner> : _Wraps<inner> { let isOptional = 1; }
class DefaultValuedAttr<Attr inner, string cpp> : _Wraps<inner> { let defaultValue = cpp; }
class DefaultValuedOptionalAttr<Attr inner, string cpp> : _Wraps<inner> {
  let defaultValue = cpp;
  let isOptional = 1;
}
class DefaultValuedStrAttr<Attr inner, string text>
    : DefaultValuedAttr<inner, "\"" # text # "\"">;
class DefaultValuedOptionalStrAttr<Attr inner, string text>
    : DefaultValuedOptionalAttr<inner, "\"" # text # "\"">;
class ConfinedAttr<Attr inner, list<AttrConstraint> limits>
    : _Wraps<inner, And<[inner.predicate] # _Joined<limits, " ", "">.tests>,
             inner.summary # " " # _Joined<limits, " ", "">.words> {
  list<AttrConstraint> attrConstraints = limits;
  let defaultValue = inner.defaultValue;
  let isOptional = inner.isOptional;
}
class AnyAttrOf<list<Attr> choices, string summary = "", string cppType = "::mlir::Attribute",
                string fromStorage = "$_self">
    : Attr<Or<_Joined<choices, " or ", summary>.tests>,
           _Joined<choices, " or ", summary>.words> {
  list<Attr> allowedAttributes = choices;
  let returnType = cppType;
  let convertFromStorage = fromStorage;
}
class AllAttrOf<list<AttrConstraint> parts>
    : AttrConstraint<And<_Joined<parts, " and ", "">.tests>, _Joined<parts, " and ", "">.words>;
class DerivedAttr<code cpp, code getter, code convert = "">
    : Attr<CPred<"true">, "derived attribute"> {
  code body = getter;
  let returnType = cpp;
  let convertFromStorage = convert;
}
class DerivedTypeAttr<code getter> : DerivedAttr<"::mlir::Type", getter>;

// An attribute of one of MLIR's own classes.
class _Stored<string mlirClass, string words, Pred test = _Is<mlirClass>> : Attr<test, words> {
  let storageType = "::mlir::" # mlirClass;
  let returnType = "::mlir::" # mlirClass;
  let constBuilderCall = "$_builder.get" # mlirClass # "($0)";
}
class _Untyped<string mlirClass, string words, Pred test = _Is<mlirClass>>
    : _Stored<mlirClass, words, test> {
  let valueType = NoneType;
}

def AnyAttr : _Stored<"Attribute", "any attribute", CPred<"true">>;
def LocationAttr : _Stored<"LocationAttr", "location attribute">;
def BoolAttr : _Stored<"BoolAttr", "bool attribute"> { let valueType = I1; }
def AffineMapAttr : _Stored<"AffineMapAttr", "AffineMap attribute"> { let valueType = Index; }
def IntegerSetAttr : _Untyped<"IntegerSetAttr", "IntegerSet attribute">;
def SymbolRefAttr : _Untyped<"SymbolRefAttr", "symbol reference attribute">;
def FlatSymbolRefAttr : _Untyped<"FlatSymbolRefAttr", "flat symbol reference attribute">;
def UnitAttr : _Untyped<"UnitAttr", "unit attribute"> {
  let defaultValue = "false";
  let isOptional = 1;
}
class DictionaryAttrBase<Pred test, string words> : _Untyped<"DictionaryAttr", words, test>;
def DictionaryAttr
    : DictionaryAttrBase<_Is<"DictionaryAttr">, "dictionary of named attribute values">;
class StringBasedAttr<Pred test, string words> : _Untyped<"StringAttr", words, test>;
def StrAttr : StringBasedAttr<_Is<"StringAttr">, "string attribute">;
def SymbolNameAttr : StringBasedAttr<_Is<"StringAttr">, "string attribute">;

defvar _heldType = "::llvm::cast<::mlir::TypeAttr>($_self).getValue()";
class TypeAttrBase<string cpp, string words, Pred test = CPred<"true">>
    : _Untyped<"TypeAttr", words,
               And<[_Is<"TypeAttr">, _Of<_heldType, _IsCpp<cpp>>, _Of<_heldType, test>]>> {
  let returnType = cpp;
}
def TypeAttr : TypeAttrBase<"::mlir::Type", "any type attribute">;
class TypeAttrOf<Type held>
    : TypeAttrBase<held.cppType, "type attribute of " # held.summary, held.predicate>;

// Numbers.
class TypedAttrBase<Type type, string mlirClass, Pred test, string words>
    : _Stored<mlirClass, words, test> {
  let valueType = type;
  let constBuilderCall = "$_builder.get" # mlirClass # "(" # type.builderCall # ", $0)";
}
class _Number<Type type, string mlirClass, string typeTest, string words>
    : TypedAttrBase<type, mlirClass,
                    And<[_Is<mlirClass>, _As<mlirClass, "getType()." # typeTest>]>, words>;
class AnyIntegerAttrBase<AnyI type, string words>
    : _Number<type, "IntegerAttr", "isInteger(" # type.bitwidth # ")", words>;
class SignlessIntegerAttrBase<I type, string words>
    : _Number<type, "IntegerAttr", "isSignlessInteger(" # type.bitwidth # ")", words>;
class SignedIntegerAttrBase<SI type, string words>
    : _Number<type, "IntegerAttr", "isSignedInteger(" # type.bitwidth # ")", words>;
class UnsignedIntegerAttrBase<UI type, string words>
    : _Number<type, "IntegerAttr", "isUnsignedInteger(" # type.bitwidth # ")", words>;
class FloatAttrBase<F type, string words>
    : _Number<type, "FloatAttr", "isF" # type.bitwidth # "()", words>;

foreach width = [1, 8, 16, 32, 64] in {
  def "AnyI" # width # "Attr"
      : AnyIntegerAttrBase<!cast<AnyI>("AnyI" # width), width # "-bit integer attribute">;
  def "I" # width # "Attr"
      : SignlessIntegerAttrBase<!cast<I>("I" # width), width # "-bit signless integer attribute">;
  def "SI" # width # "Attr"
      : SignedIntegerAttrBase<!cast<SI>("SI" # width), width # "-bit signed integer attribute">;
  def "UI" # width # "Attr"
      : UnsignedIntegerAttrBase<!cast<UI>("UI" # width), width # "-bit unsigned integer attribute">;
}
def F32Attr : FloatAttrBase<F32, "32-bit float attribute">;
def F64Attr : FloatAttrBase<F64, "64-bit float attribute">;
def APIntAttr : _Stored<"IntegerAttr", "arbitrary integer attribute">;
def IndexAttr
    : TypedAttrBase<Index, "IntegerAttr",
                    And<[_Is<"IntegerAttr">,
                         _Of<"::llvm::cast<::mlir::IntegerAttr>($_self).getType()",
                             Index.predicate>]>,
                    "index attribute">;

// Arrays.
class ArrayAttrBase<Pred test, string words> : _Untyped<"ArrayAttr", words, test>;
def ArrayAttr : ArrayAttrBase<_Is<"ArrayAttr">, "array attribute">;
class TypedArrayAttrBase<Attr each, string words>
    : ArrayAttrBase<And<[_Is<"ArrayAttr">,
                         Concat<"::llvm::all_of(::llvm::cast<::mlir::ArrayAttr>($_self), "
                                "[&](::mlir::Attribute attr) { return attr && (",
                                _Of<"attr", each.predicate>, "); })">]>, words> {
  Attr elementAttr = each;
}
foreach width = [32, 64] in {
  def "I" # width # "ArrayAttr" : TypedArrayAttrBase<!cast<Attr>("I" # width # "Attr"),
                                                     width # "-bit integer array attribute">;
  def "F" # width # "ArrayAttr" : TypedArrayAttrBase<!cast<Attr>("F" # width # "Attr"),
                                                     width # "-bit float array attribute">;
}
def AffineMapArrayAttr : TypedArrayAttrBase<AffineMapAttr, "AffineMap array attribute">;
def BoolArrayAttr : TypedArrayAttrBase<BoolAttr, "1-bit boolean array attribute">;
def DictArrayAttr : TypedArrayAttrBase<DictionaryAttr, "Array of dictionary attributes">;
def FlatSymbolRefArrayAttr
    : TypedArrayAttrBase<FlatSymbolRefAttr, "flat symbol ref array attribute">;
def IndexListArrayAttr
    : TypedArrayAttrBase<I64ArrayAttr, "Array of 64-bit integer array attributes">;
def LocationArrayAttr : TypedArrayAttrBase<LocationAttr, "location array attribute">;
def StrArrayAttr : TypedArrayAttrBase<StrAttr, "string array attribute">;
def SymbolRefArrayAttr : TypedArrayAttrBase<SymbolRefAttr, "symbol ref array attribute">;
def TypeArrayAttr : TypedArrayAttrBase<TypeAttr, "type array attribute">;

// Elements.
class ElementsAttrBase<Pred test, string words> : _Stored<"ElementsAttr", words, test>;
def ElementsAttr : ElementsAttrBase<_Is<"ElementsAttr">, "constant vector/tensor attribute">;
class DenseArrayAttrBase<string mlirClass, string cpp, string element>
    : ElementsAttrBase<_Is<mlirClass>, element # " dense array attribute"> {
  let storageType = "::mlir::" # mlirClass;
  let returnType = "::llvm::ArrayRef<" # cpp # ">";
  let constBuilderCall = "$_builder.get" # mlirClass # "($0)";
}
foreach width = [8, 16, 32, 64] in
  def "DenseI" # width # "ArrayAttr"
      : DenseArrayAttrBase<"DenseI" # width # "ArrayAttr", "int" # width # "_t", "i" # width>;
def DenseBoolArrayAttr : DenseArrayAttrBase<"DenseBoolArrayAttr", "bool", "i1">;
def DenseF32ArrayAttr : DenseArrayAttrBase<"DenseF32ArrayAttr", "float", "f32">;
def DenseF64ArrayAttr : DenseArrayAttrBase<"DenseF64ArrayAttr", "double", "f64">;

class IntElementsAttrBase<Pred test, string words>
    : ElementsAttrBase<And<[_Is<"DenseIntElementsAttr">, test]>, words> {
  let storageType = "::mlir::DenseIntElementsAttr";
}
class _IntElements<string elementTest, string words>
    : IntElementsAttrBase<_As<"DenseIntElementsAttr", "getType().getElementType()." # elementTest>,
                          words # " elements attribute">;
class SignlessIntElementsAttr<int width>
    : _IntElements<"isSignlessInteger(" # width # ")", width # "-bit signless integer">;
class FloatElementsAttr<int width>
    : ElementsAttrBase<And<[_Is<"DenseFPElementsAttr">,
                            _As<"DenseElementsAttr",
                                "getType().getElementType().isF" # width # "()">]>,
                       width # "-bit float elements attribute"> {
  let storageType = "::mlir::DenseElementsAttr";
}
def AnyIntElementsAttr : IntElementsAttrBase<CPred<"true">, "integer elements attribute">;
def IndexElementsAttr : _IntElements<"isIndex()", "index">;
def I32ElementsAttr : SignlessIntElementsAttr<32>;
def I64ElementsAttr : SignlessIntElementsAttr<64>;
def F64ElementsAttr : FloatElementsAttr<64>;

// Exact values.
class ConstantAttr<Attr kind, string cpp>
    : AttrConstraint<CPred<"$_self == " # !subst("$0", cpp, kind.constBuilderCall)>,
                     "constant attribute " # cpp> {
  Attr attr = kind;
  string value = cpp;
}
def ConstBoolAttrFalse : ConstantAttr<BoolAttr, "false">;
def ConstBoolAttrTrue : ConstantAttr<BoolAttr, "true">;

// Limits for `ConfinedAttr`.
class _IntLimit<string test, string words>
    : AttrConstraint<_As<"IntegerAttr", test>, "whose " # words>;
class IntMinValue<int n> : _IntLimit<"getInt() >= " # n, "minimum value is " # n>;
class IntMaxValue<int n> : _IntLimit<"getInt() <= " # n, "maximum value is " # n>;
class IntNEQValue<int n> : _IntLimit<"getInt() != " # n, "value is not " # n>;
class IntIsOneOf<list<int> values>
    : AttrConstraint<_OneOf<"IntegerAttr", "getInt", values>,
                     "whose value is one of {" # !interleave(values, ", ") # "}">;
def IntPositive : _IntLimit<"getValue().isStrictlyPositive()", "value is positive">;
def IntPowerOf2 : _IntLimit<"getValue().isPowerOf2()", "value is a power of two > 0">;
def IntNonNegative : AttrConstraint<Neg<_As<"IntegerAttr", "getValue().isNegative()">>,
                                    "whose value is non-negative">;
def IntPositivePowerOf2 : AllAttrOf<[IntPositive, IntPowerOf2]>;
class IntValidAlignment<Attr inner> : ConfinedAttr<inner, [IntPositivePowerOf2]>;

class _Count<string mlirClass, string relation, string words, int n>
    : AttrConstraint<_As<mlirClass, "size() " # relation # " " # n>,
                     "with " # words # " " # n # " elements">;
class ArrayCount<int n> : _Count<"ArrayAttr", "==", "exactly", n>;
class ArrayMinCount<int n> : _Count<"ArrayAttr", ">=", "at least", n>;
class ArrayMaxCount<int n> : _Count<"ArrayAttr", "<=", "at most", n>;
class DenseArrayCount<int n> : _Count<"DenseArrayAttr", "==", "exactly", n>;
class DenseArrayMinCt<int n> : _Count<"DenseArrayAttr", ">=", "at least", n>;
class DenseArrayMaxCt<int n> : _Count<"DenseArrayAttr", "<=", "at most", n>;

class _EachElement<DenseArrayAttrBase array, string test, string words>
    : AttrConstraint<CPred<"::llvm::all_of(::llvm::cast<" # array # ">($_self).asArrayRef(), "
                           "[&](auto v) { return v " # test # "; })">, "whose value is " # words>;
class DenseArrayNonNegative<DenseArrayAttrBase array>
    : _EachElement<array, ">= 0", "non-negative">;
class DenseArrayStrictlyPositive<DenseArrayAttrBase array>
    : _EachElement<array, "> 0", "positive">;

#endif
