// A dialect whose syntax is all in Loom.cpp.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def Loom_Dialect : Dialect {
  let name = "loom";
  let cppNamespace = "::mill::loom";
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type, ::mlir::DialectAsmPrinter &) const override {}
  }];
}

def Loom_Weave : I32EnumAttr<"Weave", "", [
    I32EnumAttrCase<"Plain", 0, "plain">, I32EnumAttrCase<"Twill", 1, "twill">]> {
  let cppNamespace = "::mill::loom";
}

def Loom_Sized : TypeInterface<"Sized"> { let cppNamespace = "::mill::loom"; }

// The dialect's parser reads `!loom.y8`.
def Loom_YarnType : TypeDef<Loom_Dialect, "Yarn"> {
  let typeName = "loom.yarn";
  let parameters = (ins "unsigned":$plies);
}

def Loom_BoltType : TypeDef<Loom_Dialect, "Bolt", [Loom_Sized]> {
  let mnemonic = "bolt";
  let parameters = (ins "int64_t":$length, "::mlir::Type":$element);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$element, CArg<"int", "1">:$dozens), [{
      return $_get(element.getContext(), 12 * dozens, element);
    }]>
  ];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Loom_CardType : TypeDef<Loom_Dialect, "Card"> {
  let mnemonic = "card";
  let parameters = (ins ArrayRefParameter<"::mill::loom::Hole">:$holes);
  let assemblyFormat = "`<` custom<Holes>($holes) `>`";
}

def Loom_Percent : AttrParameter<"unsigned", ""> { let parser = "parsePercent($_parser)"; }

def Loom_DyeAttr : AttrDef<Loom_Dialect, "Dye"> {
  let mnemonic = "dye";
  let parameters = (ins Loom_Percent:$strength);
  let assemblyFormat = "`<` $strength `>`";
}

class Loom_Op<string mnemonic, list<Trait> traits = []> : Op<Loom_Dialect, mnemonic, traits>;

def Loom_TwistOp : Loom_Op<"twist"> {
  let arguments = (ins AnyType:$left, AnyType:$right);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $left `,` $right attr-dict `:` custom<AllTypes>(type($left), type($right), type($result))
  }];
}

def Loom_CutOp : Loom_Op<"cut"> {
  let arguments = (ins Variadic<Index>:$marks, DenseI64ArrayAttr:$lengths, Loom_Weave:$weave,
                       OptionalAttr<StrAttr>:$label);
  let assemblyFormat = [{
    custom<Weave>($weave) custom<Lengths>($marks, $lengths) (custom<Label>($label)^)? attr-dict
  }];
}

def Loom_FoldOp : Loom_Op<"fold", [AttrSizedOperandSegments]> {
  let arguments = (ins AnyType:$cloth, Optional<Index>:$size, Variadic<I1>:$pins, I64Attr:$times);
  let results = (outs Variadic<AnyType>:$pieces);
  let hasCustomAssemblyFormat = 1;
}

def Loom_RollOp : Loom_Op<"roll"> {
  let arguments = (ins AnyType:$element);
  let results = (outs Loom_BoltType:$bolt);
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ::mlir::ParseResult $cppClass::parse(::mlir::OpAsmParser &parser, ::mlir::OperationState &state) {
      return parseRoll(parser, state, /*dozens=*/2);
    }
  }];
}

def Loom_PunchOp : Loom_Op<"punch"> {
  let arguments = (ins Loom_CardType:$card, I32Attr:$position);
  let results = (outs AnySignlessInteger:$value);
  let hasCustomAssemblyFormat = 1;
}

def Loom_EndOp : Loom_Op<"end", [Terminator]> { let assemblyFormat = "attr-dict"; }

def Loom_RepeatOp : Loom_Op<"repeat", [SingleBlockImplicitTerminator<"EndOp">]> {
  let arguments = (ins Variadic<AnyType>:$threads);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
}

def Loom_JumpOp : Loom_Op<"jump", [Terminator]> {
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let assemblyFormat = "custom<Targets>($targets) attr-dict";
}

def Loom_PatternOp : Loom_Op<"pattern", [Symbol]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}

def Loom_GuessOp : Loom_Op<"guess"> {
  let arguments = (ins OptionalAttr<AnyAttr>:$value);
  let hasCustomAssemblyFormat = 1;
}
