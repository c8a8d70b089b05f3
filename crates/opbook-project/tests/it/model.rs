//! What the model makes of definitions.

use opbook_ods::{Argument, Arity, Model, TypeSource};

use crate::fixture::{FARM, Fixture, messages};

fn read(definitions: &str) -> (Model, Vec<String>) {
    let includes =
        "include \"mlir/IR/EnumAttr.td\"\ninclude \"mlir/Interfaces/SideEffectInterfaces.td\"";
    let fixture = Fixture::new(&[("Farm.td", &format!("{FARM}{includes}\n{definitions}"))]);
    let project = fixture.open(&["Farm.td"]);
    (project.load().own.clone(), messages(&project).into_iter().map(String::from).collect())
}

#[test]
fn arguments_keep_their_order_defaults_enums_and_effects() {
    let (model, errors) = read(
        r#"def Crop : I32EnumAttr<"Crop", "", [I32EnumAttrCase<"Rye", 3, "rye">]>;
        def CropAttr : EnumAttr<Farm_Dialect, Crop, "crop">;
        def Farm_SowOp : Farm_Op<"sow", [AllTypesMatch<["field", "sown"]>, HasParent<"Barn">]> {
          let arguments = (ins DefaultValuedAttr<CropAttr, "Crop::Rye">:$crop,
                               Arg<AnyMemRef, "where to sow", [MemWrite]>:$field,
                               Variadic<I32>:$rows);
          let results = (outs AnyMemRef:$sown, I1);
          let extraClassDeclaration = [{ static StringRef getDefaultDialect() { return "farm"; } }];
        }"#,
    );
    assert_eq!(errors, [""; 0]);
    let op = model.op("farm.sow").unwrap();
    assert_eq!(op.qualified_cpp_class(), "::farm::SowOp");
    assert_eq!(op.arguments, [Argument::Attribute(0), Argument::Operand(0), Argument::Operand(1)]);
    let crop = &op.attributes[0].constraint;
    assert_eq!(op.attributes[0].arity, Arity::Optional);
    assert_eq!(crop.default_value.as_deref(), Some("Crop::Rye"));
    assert_eq!(crop.enumeration.as_ref().unwrap().case("rye").unwrap().value, 3);
    assert_eq!(crop.definition.as_ref().unwrap().name, "#farm.crop");
    assert_eq!(op.operands[0].description.as_str(), "where to sow");
    assert!(op.operands[0].effects[0].effect.ends_with("Write"));
    assert_eq!(op.operands[1].arity, Arity::Variadic);
    assert_eq!(op.find_trait("HasParent").unwrap().parameters, ["Barn"]);
    assert_eq!(op.default_dialect.as_deref(), Some("farm"));
    let field =
        TypeSource::Argument { argument: Argument::Operand(0), transformer: "$_self".into() };
    assert_eq!(op.inferred_results, Some(vec![field, TypeSource::Buildable]));
}

#[test]
fn what_is_no_constraint_is_an_error() {
    let (_, errors) = read(r#"def Sow : Farm_Op<"sow"> { let arguments = (ins "int":$n); }"#);
    assert_eq!(errors, ["`$n` of `Sow` is `\"int\"`, which is no constraint"]);
}

#[test]
fn cycles_and_predicates_that_double_or_nest_are_cut_off() {
    let (model, errors) = read(
        r#"def Loop : TypeDef<Farm_Dialect, "Loop"> {
          let mnemonic = "loop";
          let parameters = (ins Loop:$next);
        }
        def Wide : Type<!foldl(I1.predicate, !range(80), p, i, And<[p, p]>)>;
        def Deep : Type<!foldl(I1.predicate, !range(20000), p, i, Neg<p>)>;
        def Sow : Farm_Op<"sow"> { let arguments = (ins Wide:$a, Deep:$b, Loop:$c); }"#,
    );
    assert_eq!(errors, [""; 0]);
    let operands = &model.op("farm.sow").unwrap().operands;
    for operand in &operands[..2] {
        assert!(operand.constraint.predicate.as_ref().unwrap().to_cpp().contains("cannot_be_read"));
    }
    assert_eq!(operands[2].constraint.definition.as_ref().unwrap().parameters[0].name, "next");
}
