// Type constraints: combinators and scalars.

#ifndef OPBOOK_SCALARTYPES_TD
#define OPBOOK_SCALARTYPES_TD

include "opbook/Predicates.td"

class Type<Pred test, string words = "", string cpp = "::mlir::Type">
    : TypeConstraint<test, words, cpp> {
  string description = "";
  // Not empty if exactly one type fits, which a format may then leave out.
  string builderCall = "";
}
class BuildableType<code call> { code builderCall = call; }
class SameBuildabilityAs<Type part, code call>
    : BuildableType<!if(!empty(part.builderCall), "", call)>;
class DialectType<Dialect owner, Pred test, string words = "",
                  string cpp = "::mlir::Type"> : Type<test, words, cpp> {
  Dialect dialect = owner;
}
class TypeAlias<Type target, string words = target.summary>
    : Type<target.predicate, words, target.cppType> {
  let builderCall = target.builderCall;
  let description = target.description;
}

// How many values an operand or a result stands for.
class _Group<Type each, string words>
    : TypeConstraint<each.predicate, words, each.cppType> {
  Type baseType = each;
}
class Optional<Type each> : _Group<each, each.summary>;
class Variadic<Type each> : _Group<each, "variadic of " # each.summary> {
  int minSize = 0;
}
class VariadicOfVariadic<Type each, string sizes> : Variadic<each> {
  string segmentAttrName = sizes;
}

class _Joined<list<Constraint> parts, string word, string given> {
  list<Pred> tests = !foreach(part, parts, part.predicate);
  string words = !if(!empty(given),
                     !interleave(!foreach(part, parts, part.summary), word), given);
}
class AnyTypeOf<list<Type> choices, string summary = "", string cppType = "::mlir::Type">
    : Type<Or<_Joined<choices, " or ", summary>.tests>,
           _Joined<choices, " or ", summary>.words, cppType> {
  list<Type> allowedTypes = choices;
}
class AllOfType<list<Type> parts, string summary = "", string cppType = "::mlir::Type">
    : Type<And<_Joined<parts, " and ", summary>.tests>,
           _Joined<parts, " and ", summary>.words, cppType> {
  list<Type> allowedTypes = parts;
}
class ConfinedType<Type base, list<Pred> tests, string summary = "",
                   string cppType = base.cppType>
    : Type<And<[base.predicate] # tests>, summary, cppType> {
  Type baseType = base;
  list<Pred> predicateList = tests;
}

class _ClassType<string mlirClass, string words>
    : Type<_Is<mlirClass>, words, "::mlir::" # mlirClass>;

def AnyType : Type<CPred<"true">, "any type">;
def FunctionType : _ClassType<"FunctionType", "function type">;
def NoneType : _ClassType<"NoneType", "none type">,
               BuildableType<"$_builder.getType<::mlir::NoneType>()">;
def Token : _ClassType<"TokenType", "token">,
            BuildableType<"$_builder.getType<::mlir::TokenType>()">;
def Index : _ClassType<"IndexType", "index">, BuildableType<"$_builder.getIndexType()">;

// Integers.
def AnyInteger : _ClassType<"IntegerType", "integer">;
def AnySignlessInteger
    : Type<CPred<"$_self.isSignlessInteger()">, "signless integer", "::mlir::IntegerType">;
def AnySignedInteger : Type<CPred<"$_self.isSignedInteger()">, "signed integer">;
def AnyUnsignedInteger : Type<CPred<"$_self.isUnsignedInteger()">, "unsigned integer">;
def AnySignlessIntegerOrIndex
    : Type<CPred<"$_self.isSignlessIntOrIndex()">, "signless integer or index">;

class _Integer<int width, string sign, string builderTail>
    : Type<CPred<"$_self.is" # sign # "Integer(" # width # ")">,
           width # "-bit " # !tolower(sign) # " integer", "::mlir::IntegerType">,
      BuildableType<"$_builder.getIntegerType(" # width # builderTail # ")"> {
  int bitwidth = width;
}
class I<int width> : _Integer<width, "Signless", "">;
class SI<int width> : _Integer<width, "Signed", ", /*isSigned=*/true">;
class UI<int width> : _Integer<width, "Unsigned", ", /*isSigned=*/false">;
class AnyI<int width>
    : Type<CPred<"$_self.isInteger(" # width # ")">, width # "-bit integer"> {
  int bitwidth = width;
}
foreach width = [1, 8, 16, 32, 64] in {
  def "I" # width : I<width>;
  def "SI" # width : SI<width>;
  def "UI" # width : UI<width>;
  def "AnyI" # width : AnyI<width>;
}
def I128 : I<128>;

class _Widths<list<Type> choices, list<int> widths, string noun>
    : AnyTypeOf<choices, !interleave(widths, "/") # "-bit " # noun>;
class AnyIntOfWidths<list<int> ws> : _Widths<!foreach(w, ws, AnyI<w>), ws, "integer">;
class SignlessIntOfWidths<list<int> ws> : _Widths<!foreach(w, ws, I<w>), ws, "signless integer">;
class SignedIntOfWidths<list<int> ws> : _Widths<!foreach(w, ws, SI<w>), ws, "signed integer">;
class UnsignedIntOfWidths<list<int> ws> : _Widths<!foreach(w, ws, UI<w>), ws, "unsigned integer">;

// Floats.
def AnyFloat : _ClassType<"FloatType", "floating-point">;
class F<int width>
    : Type<CPred<"$_self.isF" # width # "()">, width # "-bit float", "::mlir::FloatType">,
      BuildableType<"$_builder.getF" # width # "Type()"> {
  int bitwidth = width;
}
foreach width = [16, 32, 64, 80, 128] in
  def "F" # width : F<width>;
class FloatOfWidths<list<int> ws> : _Widths<!foreach(w, ws, F<w>), ws, "float">;

class _NamedFloat<string mlirClass, string spelling>
    : Type<_Is<mlirClass>, spelling # " type">,
      BuildableType<"$_builder.getType<" # mlirClass # ">()">;
def BF16 : _NamedFloat<"BFloat16Type", "bfloat16">;
def TF32 : _NamedFloat<"FloatTF32Type", "tf32">;
foreach format = ["4E2M1FN", "6E2M3FN", "6E3M2FN", "8E3M4", "8E4M3", "8E4M3B11FNUZ",
                  "8E4M3FN", "8E4M3FNUZ", "8E5M2", "8E5M2FNUZ", "8E5M3FNU", "8E8M0FNU"] in
  def "F" # format : _NamedFloat<"Float" # format # "Type", "f" # format>;

def AnyComplex : _ClassType<"ComplexType", "complex-type">;
class Complex<Type part>
    : ConfinedType<AnyComplex,
                   [_Of<"::llvm::cast<::mlir::ComplexType>($_self).getElementType()",
                        part.predicate>],
                   "complex type with " # part.summary # " elements">,
      SameBuildabilityAs<part, "::mlir::ComplexType::get($_builder.get" # part # "Type())"> {
  Type elementType = part;
}

#endif
