// Enums and sets of flags.

#ifndef OPBOOK_MLIR_IR_ENUMATTR_TD
#define OPBOOK_MLIR_IR_ENUMATTR_TD

include "opbook/Definitions.td"

// Cases. `symbol` is the C++ enumerator, and `str` the keyword in IR.
class EnumCase<string sym, int number, string keyword, int size> {
  string symbol = sym;
  int value = number;
  string str = keyword;
  int width = size;
}
class IntEnumAttrCaseBase<I type, string sym, string keyword, int number>
    : EnumCase<sym, number, keyword, type.bitwidth>,
      SignlessIntegerAttrBase<type, "case " # keyword> {
  let predicate = _As<"IntegerAttr", "getInt() == " # number>;
}
class BitEnumCaseBase<string sym, int mask, string keyword, int size>
    : EnumCase<sym, mask, keyword, size>;
class BitEnumAttrCaseBase<I type, string sym, int mask, string str = sym>
    : BitEnumCaseBase<sym, mask, str, type.bitwidth>;
class _Mask<list<EnumCase> cases> {
  int union = !foldl(0, cases, sofar, case, !or(sofar, case.value));
}
class BitEnumCaseGroup<string sym, list<BitEnumCaseBase> cases, string str = sym>
    : BitEnumCaseBase<sym, _Mask<cases>.union, str, !head(cases).width>;

// Enums.
class EnumInfo<string name, string words, list<EnumCase> cases, int size> {
  string className = name;
  string summary = words;
  string description = "";
  list<EnumCase> enumerants = cases;
  int bitwidth = size;
  string cppNamespace = "";
  string cppType = cppNamespace # "::" # className;

  // The rest only steers generated C++.
  string underlyingType = "uint" # size # "_t";
  string stringToSymbolFnName = "symbolize" # name;
  string symbolToStringFnName = "stringify" # name;
  string underlyingToSymbolFnName = "symbolize" # name;
}
class IntEnum<string name, string words, list<EnumCase> cases, int size>
    : EnumInfo<name, words, cases, size>;
class BitEnumBase<list<BitEnumCaseBase> cases> {
  int validBits = _Mask<cases>.union;
  string separator = "|";
  bit printBitEnumPrimaryGroups = 0;
  bit printBitEnumQuoted = 0;
}
class BitEnum<string name, string words, list<BitEnumCaseBase> cases, int size>
    : EnumInfo<name, words, cases, size>, BitEnumBase<cases>;

// Enums that are stored as an integer attribute.
class EnumAttrInfo<string name, list<EnumCase> cases, SignlessIntegerAttrBase storage>
    : EnumInfo<name, storage.summary, cases, !cast<I>(storage.valueType).bitwidth>,
      Attr<?, storage.summary> {
  Attr baseAttrClass = storage;
  bit genSpecializedAttr = 1;
  string specializedAttrClassName = name # "Attr";
  let valueType = storage.valueType;
  let storageType = !if(genSpecializedAttr, cppNamespace # "::" # specializedAttrClassName,
                        storage.storageType);
  let returnType = cppType;
  let predicate = !if(genSpecializedAttr, _IsCpp<storageType>, storage.predicate);
  let constBuilderCall = storage.constBuilderCall;
}
class _IntegerThat<I type, string words, Pred test> : SignlessIntegerAttrBase<type, words> {
  let predicate = And<[SignlessIntegerAttrBase<type, words>.predicate, test]>;
}
class IntEnumAttr<I type, string name, string words, list<IntEnumAttrCaseBase> cases>
    : EnumAttrInfo<name, cases, _IntegerThat<type, words, Or<!foreach(c, cases, c.predicate)>>>;
class BitEnumAttr<I type, string name, string words, list<BitEnumCaseBase> cases>
    : EnumAttrInfo<name, cases,
                   _IntegerThat<type, words,
                                Neg<_As<"IntegerAttr", "getValue().getZExtValue() & (~("
                                                       # _Mask<cases>.union # "u))">>>>,
      BitEnumBase<cases> {
  let printBitEnumQuoted = 1;
}
class DefaultValuedEnumAttr<EnumAttrInfo inner, EnumCase case>
    : DefaultValuedAttr<inner, inner.cppType # "::" # case.symbol>;

// Enums that are wrapped in a dialect's attribute, or held in a property.
class EnumParameter<EnumInfo info>
    : AttrParameter<info.cppType, "an enum of type " # info.className> {
  // The older kind of enum prints a set of flags without quotes.
  let printer = !if(!isa<EnumAttrInfo>(info),
                    "$_printer << " # info.symbolToStringFnName # "($_self)", ?);
}
class EnumAttr<Dialect owner, EnumInfo info, string keyword = "", list<Trait> given = []>
    : AttrDef<owner, info.className, given> {
  EnumInfo enum = info;
  let mnemonic = keyword;
  let summary = info.summary;
  let description = info.description;
  let parameters = (ins EnumParameter<info>:$value);
  let assemblyFormat = "$value";
  let cppNamespace = info.cppNamespace;
  let returnType = info.cppType;
  let constBuilderCall = cppType # "::get($_builder.getContext(), $0)";
}
class EnumProp<EnumInfo info> : Property<info.cppType, info.summary> {
  EnumInfo enum = info;
}
class EnumPropWithAttrForm<EnumInfo info, Attr form> : EnumProp<info> {
  Attr attrForm = form;
  bit storeInCustomAttribute = 0;
}
class NamedEnumProp<EnumInfo info, string keyword> : EnumProp<info> {
  string mnemonic = keyword;
}
class NamedEnumPropWithAttrForm<EnumInfo info, string keyword, Attr form>
    : EnumPropWithAttrForm<info, form> {
  string mnemonic = keyword;
}

// Plain enums of 32 bits.
class I32EnumCase<string sym, int val, string str = sym> : EnumCase<sym, val, str, 32>;
class I32EnumAttrCase<string sym, int val, string str = sym>
    : IntEnumAttrCaseBase<I32, sym, str, val>;
class I32Enum<string name, string words, list<EnumCase> cases> : IntEnum<name, words, cases, 32>;
class I32EnumAttr<string name, string words, list<I32EnumAttrCase> cases>
    : IntEnumAttr<I32, name, words, cases>;

// Plain enums of 64 bits.
class I64EnumCase<string sym, int val, string str = sym> : EnumCase<sym, val, str, 64>;
class I64EnumAttrCase<string sym, int val, string str = sym>
    : IntEnumAttrCaseBase<I64, sym, str, val>;
class I64Enum<string name, string words, list<EnumCase> cases> : IntEnum<name, words, cases, 64>;
class I64EnumAttr<string name, string words, list<I64EnumAttrCase> cases>
    : IntEnumAttr<I64, name, words, cases>;

// Flags in 8 bits.
class I8BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseBase<sym, 0, str, 8>;
class I8BitEnumCaseBit<string sym, int pos, string str = sym>
    : BitEnumCaseBase<sym, !shl(1, pos), str, 8>;
class I8BitEnumAttrCaseNone<string sym, string str = sym> : BitEnumAttrCaseBase<I8, sym, 0, str>;
class I8BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBase<I8, sym, !shl(1, pos), str>;
class I8BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseBase<I8, sym, _Mask<cases>.union, str>;
class I8BitEnum<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnum<name, words, cases, 8>;
class I8BitEnumAttr<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnumAttr<I8, name, words, cases>;

// Flags in 16 bits.
class I16BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseBase<sym, 0, str, 16>;
class I16BitEnumCaseBit<string sym, int pos, string str = sym>
    : BitEnumCaseBase<sym, !shl(1, pos), str, 16>;
class I16BitEnumAttrCaseNone<string sym, string str = sym> : BitEnumAttrCaseBase<I16, sym, 0, str>;
class I16BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBase<I16, sym, !shl(1, pos), str>;
class I16BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseBase<I16, sym, _Mask<cases>.union, str>;
class I16BitEnum<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnum<name, words, cases, 16>;
class I16BitEnumAttr<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnumAttr<I16, name, words, cases>;

// Flags in 32 bits.
class I32BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseBase<sym, 0, str, 32>;
class I32BitEnumCaseBit<string sym, int pos, string str = sym>
    : BitEnumCaseBase<sym, !shl(1, pos), str, 32>;
class I32BitEnumAttrCaseNone<string sym, string str = sym> : BitEnumAttrCaseBase<I32, sym, 0, str>;
class I32BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBase<I32, sym, !shl(1, pos), str>;
class I32BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseBase<I32, sym, _Mask<cases>.union, str>;
class I32BitEnum<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnum<name, words, cases, 32>;
class I32BitEnumAttr<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnumAttr<I32, name, words, cases>;

// Flags in 64 bits.
class I64BitEnumCaseNone<string sym, string str = sym> : BitEnumCaseBase<sym, 0, str, 64>;
class I64BitEnumCaseBit<string sym, int pos, string str = sym>
    : BitEnumCaseBase<sym, !shl(1, pos), str, 64>;
class I64BitEnumAttrCaseNone<string sym, string str = sym> : BitEnumAttrCaseBase<I64, sym, 0, str>;
class I64BitEnumAttrCaseBit<string sym, int pos, string str = sym>
    : BitEnumAttrCaseBase<I64, sym, !shl(1, pos), str>;
class I64BitEnumAttrCaseGroup<string sym, list<BitEnumAttrCaseBase> cases, string str = sym>
    : BitEnumAttrCaseBase<I64, sym, _Mask<cases>.union, str>;
class I64BitEnum<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnum<name, words, cases, 64>;
class I64BitEnumAttr<string name, string words, list<BitEnumCaseBase> cases>
    : BitEnumAttr<I64, name, words, cases>;

#endif
