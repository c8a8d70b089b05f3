//! The two ops of the `builtin` dialect, which need no `.td` file.

use std::sync::{Arc, LazyLock};

use opbook_ods::{
    self as ods, Argument, Arity, Constraint, ConstraintKind, Model, Predicate, Slot,
};
use opbook_source::Text;

use crate::{FoundDialect, NativeOp, OpRef, Result};

pub(crate) const NAME: &str = "builtin";
pub(crate) const MODULE: &str = "builtin.module";

pub(crate) fn dialect() -> FoundDialect {
    static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Arc::new(model()));
    FoundDialect { model: MODEL.clone(), release: None, bundled: true, is_partial: false }
}

pub(crate) fn native(name: &str) -> &'static [NativeOp] {
    static MODULE_CODE: [NativeOp; 1] =
        [NativeOp::new(MODULE, "bodyRegion").verify(verify_module).handles_opaque()];
    if name == MODULE { &MODULE_CODE } else { &[] }
}

fn verify_module(op: OpRef<'_>) -> Result<()> {
    let own = |name: &str| name.contains('.') || name == "sym_name" || name == "sym_visibility";
    match op.attributes.iter().find(|(name, _)| !own(name)) {
        Some((name, _)) => Err(op.error(format_args!(
            "can only contain attributes with dialect-prefixed names, found: '{name}'"
        ))),
        None => Ok(()),
    }
}

fn model() -> Model {
    let dialect = Arc::new(ods::Dialect {
        name: "builtin".into(),
        cpp_namespace: "::mlir".into(),
        uses_properties: true,
        ..Default::default()
    });
    let op = |name: &str, class: &str, format: &str| {
        let mut text = Text::default();
        text.push_str(format);
        ods::Op {
            dialect: dialect.clone(),
            name: name.into(),
            cpp_class: class.into(),
            cpp_namespace: "::mlir".into(),
            assembly_format: Some(text),
            ..Default::default()
        }
    };
    let slot = |name: &str, arity, constraint| Slot {
        name: name.into(),
        arity,
        constraint: Arc::new(constraint),
        ..Default::default()
    };
    let constraint = |kind, summary: &str, predicate: &str| Constraint {
        kind,
        summary: summary.into(),
        predicate: Some(Arc::new(Predicate::Cpp(predicate.into()))),
        ..Default::default()
    };
    let string = |record: &str| Constraint {
        origin: ods::Origin { name: record.into(), ..Default::default() },
        cpp_type: "::mlir::StringAttr".into(),
        is_optional: true,
        ..constraint(ConstraintKind::Attribute, "string attribute", "isa<StringAttr>($_self)")
    };
    let one_block =
        constraint(ConstraintKind::Region, "region with 1 blocks", "llvm::hasNItems($_self, 1)");
    let any = || constraint(ConstraintKind::Type, "any type", "true");
    let traits = [
        "AffineScope",
        "IsIsolatedFromAbove",
        "NoRegionArguments",
        "SymbolTable",
        "SymbolOpInterface",
        "NoTerminator",
        "SingleBlock",
        "HasOnlyGraphRegion",
    ];
    let named = |name: &str| Arc::new(ods::Trait { name: name.into(), ..Default::default() });
    let module = ods::Op {
        attributes: vec![
            slot("sym_name", Arity::Optional, string("SymbolNameAttr")),
            slot("sym_visibility", Arity::Optional, string("StrAttr")),
        ],
        arguments: vec![Argument::Attribute(0), Argument::Attribute(1)],
        regions: vec![slot("bodyRegion", Arity::Single, one_block)],
        traits: traits.map(named).to_vec(),
        default_dialect: Some("builtin".into()),
        ..op(MODULE, "ModuleOp", "($sym_name^)? attr-dict-with-keyword $bodyRegion")
    };
    let cast = ods::Op {
        operands: vec![slot("inputs", Arity::Variadic, any())],
        arguments: vec![Argument::Operand(0)],
        results: vec![slot("outputs", Arity::Variadic, any())],
        ..op(
            "builtin.unrealized_conversion_cast",
            "UnrealizedConversionCastOp",
            "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
        )
    };
    let mut model = Model::default();
    model.dialects.push(dialect.clone());
    model.ops.extend([module, cast].map(Arc::new));
    model
}
