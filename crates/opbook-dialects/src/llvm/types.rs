//! LLVM's types, within which other LLVM types need no `!llvm.`.

use opbook_ir::{
    Arg, DialectValue, FloatKind, NativeDirective, NativeValue, Param, Parser, Printer, Result,
    Signedness, Type, TypeKind,
};

use crate::{RECENT, Registry};

/// The types that have no definition in ODS, and their C++ classes.
const PLAIN: [(&str, &[&str]); 4] = [
    ("!llvm.void", &["LLVM::LLVMVoidType"]),
    ("!llvm.token", &["LLVM::LLVMTokenType"]),
    ("!llvm.label", &["LLVM::LLVMLabelType"]),
    ("!llvm.metadata", &["LLVM::LLVMMetadataType"]),
];

pub(super) fn register(r: &mut Registry) {
    for (name, classes) in PLAIN {
        r.natives.value(
            NativeValue::new(name, "").classes(classes).parse(|_, _| Ok(())).releases(RECENT),
        );
    }
    let structure = NativeValue::new("!llvm.struct", "").parse(parse_struct).releases(RECENT);
    r.natives.value(structure.classes(&["LLVM::LLVMStructType"]));
    r.natives.value(
        NativeValue::new("!llvm.func", "returnType params varArg")
            .parse(parse_function)
            .releases(RECENT),
    );
    let pretty = NativeDirective::new("PrettyLLVMType", "P", |p, arguments| {
        arguments[0].param = Some(Param::Type(parse_nested(p)?));
        Ok(())
    });
    r.natives.directive(pretty.print(print_nested).dialects(&["llvm"]).releases(RECENT));

    let n = &mut r.natives;
    n.type_test("LLVM::isCompatibleType", is_compatible);
    n.type_test("LLVM::isCompatibleOuterType", is_compatible);
    n.type_test("LLVM::isCompatibleVectorType", |ty| match ty.kind() {
        TypeKind::Vector { .. } => is_compatible(ty),
        TypeKind::Unknown => None,
        TypeKind::Dialect(value) if value.name() == "llvm.vec" => None,
        _ => Some(false),
    });
    n.type_test("LLVM::isCompatibleFloatingPointType", |ty| match ty.kind() {
        TypeKind::Float(_) => is_compatible(ty),
        TypeKind::Unknown => None,
        _ => Some(is_named(ty, "llvm.ppc_fp128")),
    });
    n.type_test("LLVM::isLoadableType", |ty| match ty.as_dialect().map(DialectValue::name) {
        Some("llvm.void" | "llvm.func" | "llvm.token" | "llvm.label" | "llvm.metadata") => {
            Some(false)
        }
        Some("llvm.struct") if members(ty).is_none() => None,
        Some("llvm.target") => None,
        _ => is_compatible(ty),
    });
    n.type_function("getValAndBoolStructType", |ty| Some(struct_type(&[ty.clone(), Type::int(1)])));
    r.semantics.pointer_type("llvm.ptr");
}

pub(super) fn is_named(ty: &Type, name: &str) -> bool {
    ty.as_dialect().is_some_and(|value| value.name() == name)
}

pub(crate) fn is_pointer(ty: &Type) -> bool {
    is_named(ty, "llvm.ptr")
}

pub(crate) fn pointer_type() -> Type {
    Type::dialect("llvm.ptr", "")
}

pub(crate) fn struct_type(members: &[Type]) -> Type {
    let mut value = DialectValue::new("llvm.struct", "<");
    push_members(&mut value, members);
    value.push_text(">");
    TypeKind::Dialect(value).into()
}

pub(super) fn function_type(result: &Type, inputs: &[Type], is_variadic: bool) -> Type {
    let mut value = DialectValue::new("llvm.func", "");
    push_function(&mut value, result, inputs, is_variadic);
    TypeKind::Dialect(value).into()
}

/// The inputs and results of `!llvm.func<…>`, and whether it is variadic.
pub(crate) fn signature(ty: &Type) -> Option<(Vec<Type>, Vec<Type>, bool)> {
    let value = ty.as_dialect()?;
    let result = value.param("returnType")?.as_type()?;
    let results = if is_named(result, "llvm.void") { Vec::new() } else { vec![result.clone()] };
    Some((type_list(value, "params")?, results, value.param("varArg")?.as_i64()? != 0))
}

fn type_list(value: &DialectValue, name: &str) -> Option<Vec<Type>> {
    value.param(name)?.as_list()?.iter().map(|item| item.as_type().cloned()).collect()
}

fn members(ty: &Type) -> Option<Vec<Type>> {
    type_list(ty.as_dialect()?, "body")
}

/// The type at `position` within structs and arrays; `None` if there is none.
pub(super) fn member_type(container: &Type, position: &[i64]) -> Option<Type> {
    position.iter().try_fold(container.clone(), |outer, &index| {
        let Some(value) = outer.as_dialect() else { return Some(outer).filter(Type::is_unknown) };
        match (members(&outer), value.param("numElements"), value.param("elementType")) {
            (Some(members), ..) => members.get(index as usize).cloned(),
            (_, Some(length), Some(element)) => element
                .as_type()
                .cloned()
                .filter(|_| (0..length.as_i64().unwrap_or(0)).contains(&index)),
            _ => (!is_pointer(&outer)).then(Type::unknown),
        }
    })
}

pub(super) fn is_compatible(ty: &Type) -> Option<bool> {
    use FloatKind::{BF16, F16, F32, F64, F80, F128};
    match ty.kind() {
        TypeKind::Integer { signedness, .. } => Some(*signedness == Signedness::Signless),
        TypeKind::Float(kind) => Some(matches!(kind, BF16 | F16 | F32 | F64 | F80 | F128)),
        TypeKind::Vector { shape, element, .. } if shape.len() == 1 => {
            is_compatible(element).filter(|&fits| fits)
        }
        TypeKind::Dialect(value) => (value.dialect() == "llvm").then_some(true),
        TypeKind::Unknown => None,
        _ => Some(false),
    }
}

fn parse_nested(p: &mut Parser<'_>) -> Result<Type> {
    if p.at_type() { p.ty() } else { p.type_of_dialect("llvm") }
}

fn short_name(ty: &Type) -> Option<(&str, &DialectValue)> {
    ty.as_dialect().and_then(|value| Some((value.name().strip_prefix("llvm.")?, value)))
}

fn print_nested(p: &mut Printer<'_>, arguments: &[Arg]) {
    let Some(ty) = arguments[0].param.as_ref().and_then(Param::as_type) else { return };
    match short_name(ty) {
        Some((name, value)) => p.text(format_args!("{name}{}", value.body())),
        None => p.ty(ty),
    }
}

fn push_nested(value: &mut DialectValue, types: &[Type]) -> Param {
    for (at, ty) in types.iter().enumerate() {
        value.push_text(if at == 0 { "" } else { ", " });
        match short_name(ty) {
            Some((name, nested)) => {
                value.push_text(name);
                value.push_stripped(nested);
            }
            None => value.push_type(ty),
        }
    }
    Param::List(types.iter().cloned().map(Param::Type).collect())
}

fn push_members(value: &mut DialectValue, members: &[Type]) {
    value.push_text("(");
    let body = push_nested(value, members);
    value.set_param("body", body);
    value.push_text(")");
}

fn push_function(value: &mut DialectValue, result: &Type, inputs: &[Type], is_variadic: bool) {
    value.push_text("<");
    push_nested(value, std::slice::from_ref(result));
    value.push_text(" (");
    let params = push_nested(value, inputs);
    if is_variadic {
        value.push_text(if inputs.is_empty() { "..." } else { ", ..." });
    }
    value.push_text(")>");
    value.set_param("returnType", Param::Type(result.clone()));
    value.set_param("params", params);
    value.set_param("varArg", Param::Bool(is_variadic));
}

/// `<"name", packed (i32, ptr)>`, `<"name", opaque>`, or `<"name">` within itself.
fn parse_struct(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    p.expect("<")?;
    value.push_text("<");
    let mut has_body = true;
    if let Some(name) = p.optional_string() {
        value.push_attribute(&opbook_ir::Attribute::string(&name));
        has_body = p.eat(",");
        value.push_text(if has_body { ", " } else { "" });
        if has_body && p.eat("opaque") {
            value.push_text("opaque");
            has_body = false;
        }
    }
    if has_body {
        value.push_text(if p.eat("packed") { "packed " } else { "" });
        push_members(value, &p.list("(", ")", parse_nested)?);
    }
    value.push_text(">");
    p.expect(">")
}

fn parse_function(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    p.expect("<")?;
    let result = parse_nested(p)?;
    let written =
        p.list("(", ")", |p| if p.eat("...") { Ok(None) } else { parse_nested(p).map(Some) })?;
    let inputs: Vec<Type> = written.iter().flatten().cloned().collect();
    push_function(value, &result, &inputs, inputs.len() < written.len());
    p.expect(">")
}
