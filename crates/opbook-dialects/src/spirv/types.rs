//! SPIR-V's types.

use opbook_ir::{
    DYNAMIC, DialectValue, NativeValue, Param, ParseValue, Parser, Result, Type, TypeKind,
};

use crate::Registry;
use crate::syntax::enum_value;

/// A type's name, its own C++ classes, and what reads the text between its angle brackets.
macro_rules! types {
    ($($name:literal [$($class:literal),*] $inside:expr;)*) => {
        [$((concat!("!spirv.", $name), &["spirv::SPIRVType", $($class),*], |p, value| {
            punctuation(p, value, "<")?;
            $inside(p, value)?;
            punctuation(p, value, ">")
        })),*]
    };
}

const TYPES: [(&str, &[&str], ParseValue); 9] = types! {
    "array" ["spirv::ArrayType", "spirv::CompositeType"] array;
    "rtarray" ["spirv::RuntimeArrayType", "spirv::CompositeType"] strided_element;
    "matrix" ["spirv::MatrixType", "spirv::CompositeType"] matrix;
    "coopmatrix" ["spirv::CooperativeMatrixType", "spirv::CompositeType", "ShapedType"] cooperative_matrix;
    "struct" ["spirv::StructType", "spirv::CompositeType"] structure;
    "arm.tensor" ["spirv::TensorArmType", "spirv::CompositeType", "ShapedType"] tensor;
    "ptr" ["spirv::PointerType", "VectorElementTypeInterface"] pointer;
    "image" ["spirv::ImageType"] image;
    "sampled_image" ["spirv::SampledImageType"] element;
};

pub(super) fn register(r: &mut Registry) {
    for (name, classes, parse) in TYPES {
        r.natives.value(NativeValue::new(name, "").classes(classes).parse(parse));
    }
    r.natives.value(NativeValue::new("!spirv.*", "").parse(|p, value| {
        let names = TYPES.map(|(name, ..)| &name[1..]);
        Err(p
            .error(format!("there is no type `!{}`", value.name()))
            .suggesting(value.name(), names))
    }));
}

pub(super) fn pointer_type(pointee: &Type, class: &str) -> Type {
    let mut value = DialectValue::new("spirv.ptr", "<");
    push_element(&mut value, pointee.clone());
    value.push_text(&format!(", {class}>"));
    value.set_param("class", Param::String(class.into()));
    TypeKind::Dialect(value).into()
}

/// The storage class of a pointer type.
pub(super) fn storage_class(ty: &Type) -> Option<&str> {
    if let Param::String(class) = ty.as_dialect()?.param("class")? { Some(class) } else { None }
}

/// The type of a composite's member, as far as it is known; `None` if there is no such member.
pub(super) fn member(composite: &Type, index: i64) -> Option<Type> {
    if let Some(&[length]) = composite.shape() {
        return composite.element().filter(|_| (0..length).contains(&index)).cloned();
    }
    let Some(value) = composite.as_dialect() else {
        return composite.is_unknown().then(Type::unknown);
    };
    match (value.param("members").and_then(Param::as_list), value.param("element")) {
        (Some(members), _) => members.get(index as usize)?.as_type().cloned(),
        (_, Some(element)) => element.as_type().cloned(),
        _ => Some(Type::unknown()),
    }
}

/// The two members of a struct that pairs a result with its carry or upper half.
pub(super) fn pair(ty: &Type) -> Option<&Type> {
    match ty.as_dialect()?.param("members")?.as_list()? {
        [first, _] => first.as_type(),
        _ => None,
    }
}

fn punctuation(p: &mut Parser<'_>, value: &mut DialectValue, token: &str) -> Result<()> {
    value.push_text(if token == "," { ", " } else { token });
    p.expect(token)
}

fn component(p: &mut Parser<'_>) -> Result<Type> {
    let (start, ty) = (p.range().start, p.ty()?);
    let fits = match ty.kind() {
        TypeKind::Integer { width, .. } => matches!(width, 1 | 8 | 16 | 32 | 64),
        TypeKind::Vector { shape, .. } => matches!(shape[..], [..=4]),
        TypeKind::Dialect(value) => value.dialect() == "spirv",
        TypeKind::Float(_) | TypeKind::Unknown => true,
        _ => false,
    };
    if fits {
        Ok(ty)
    } else {
        Err(p.error_at(p.since(start), format!("a SPIR-V type cannot hold {ty}")))
    }
}

fn push_element(value: &mut DialectValue, ty: Type) {
    value.push_type(&ty);
    value.set_param("element", Param::Type(ty));
}

fn element(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    push_element(value, component(p)?);
    Ok(())
}

/// `, Case`, of the enum in the attribute `#spirv.NAME`.
fn case<'a>(p: &mut Parser<'a>, value: &mut DialectValue, name: &str) -> Result<&'a str> {
    punctuation(p, value, ",")?;
    let (range, word) = (p.range(), p.keyword()?);
    if enum_value(p, &format!("spirv.{name}"), word).is_none() {
        return Err(p.error_at(range, format!("`{word}` is no {}", name.replace('_', " "))));
    }
    value.push_text(word);
    Ok(word)
}

/// Exactly `N` positive sizes, each with its `x`.
fn sizes<const N: usize>(p: &mut Parser<'_>) -> Result<[i64; N]> {
    let start = p.range().start;
    let sizes =
        <[i64; N]>::try_from(p.dimensions(true)?).ok().filter(|all| all.iter().all(|&n| n > 0));
    sizes.ok_or_else(|| {
        p.error_at(
            start..p.range().end,
            format!("expected {N} positive size(s), each followed by `x`"),
        )
    })
}

fn strided_element(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    element(p, value)?;
    if p.eat(",") {
        p.expect("stride")?;
        p.expect("=")?;
        let (range, stride) = (p.range(), p.integer()?);
        if stride <= 0 {
            return Err(p.error_at(range, "a stride must be positive"));
        }
        value.push_text(&format!(", stride={stride}"));
    }
    Ok(())
}

fn array(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    value.push_text(&format!("{} x ", sizes::<1>(p)?[0]));
    strided_element(p, value)
}

fn matrix(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    let (start, [columns], column) = (p.range().start, sizes(p)?, p.ty()?);
    let is_column =
        matches!(column.shape(), Some([2..=4])) && column.element_or_self().as_float().is_some();
    if !(2..=4).contains(&columns) || !(is_column || column.is_unknown()) {
        return Err(p.error_at(
            p.since(start),
            "a matrix has 2 to 4 columns, each a vector of 2 to 4 floats",
        ));
    }
    value.push_text(&format!("{columns} x "));
    push_element(value, column);
    Ok(())
}

fn cooperative_matrix(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    let [rows, columns] = sizes(p)?;
    value.push_text(&format!("{rows}x{columns}x"));
    element(p, value)?;
    case(p, value, "scope")?;
    case(p, value, "coop_matrix_use_khr").map(drop)
}

fn tensor(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    if p.eat("*") {
        p.times()?;
        value.push_text("*x");
    } else {
        let (range, shape) = (p.range(), p.dimensions(true)?);
        if shape.iter().any(|&extent| extent == 0 || (extent == DYNAMIC) != (shape[0] == DYNAMIC)) {
            return Err(p.error_at(range, "the extents must all be positive, or all be `?`"));
        }
        for extent in shape {
            value.push_text(&if extent == DYNAMIC { "?x".into() } else { format!("{extent}x") });
        }
    }
    push_element(value, p.ty()?);
    Ok(())
}

fn pointer(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    element(p, value)?;
    let class = case(p, value, "storage_class")?;
    value.set_param("class", Param::String(class.into()));
    Ok(())
}

fn image(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    let (range, ty) = (p.range(), p.ty()?);
    if ty.bit_width().is_none() {
        p.unchecked(range, "C++ decides what an image may hold");
    }
    push_element(value, ty);
    let parts = [
        "dim",
        "image_depth_info",
        "image_arrayed_info",
        "image_sampling_info",
        "image_sampler_use_info",
        "image_format",
    ];
    parts.into_iter().try_for_each(|name| case(p, value, name).map(drop))
}

/// An offset, or `Name`, or `Name=value`.
fn decoration(p: &mut Parser<'_>) -> Result<String> {
    if p.at_integer() {
        return Ok(p.integer()?.to_string());
    }
    let name = p.keyword()?;
    if !p.eat("=") {
        return Ok(name.into());
    }
    let setting =
        if p.at_integer() { p.integer()?.to_string() } else { p.attribute()?.to_string() };
    Ok(format!("{name}={setting}"))
}

/// `name, (f32 [0], i32 [4, NonWritable]), Block`, or only the name within itself.
fn structure(p: &mut Parser<'_>, value: &mut DialectValue) -> Result<()> {
    if let Some(name) = p.optional_keyword() {
        value.push_text(name);
        if p.at(">") {
            return Ok(());
        }
        punctuation(p, value, ",")?;
    }
    let mut members = Vec::new();
    value.push_text("(");
    p.list("(", ")", |p| {
        let ty = p.ty()?;
        value.push_text(if members.is_empty() { "" } else { ", " });
        value.push_type(&ty);
        members.push(Param::Type(ty));
        if p.at("[") {
            value.push_text(&format!(" [{}]", p.list("[", "]", decoration)?.join(", ")));
        }
        Ok(())
    })?;
    value.push_text(")");
    value.set_param("members", Param::List(members));
    while p.eat(",") {
        value.push_text(&format!(", {}", decoration(p)?));
    }
    Ok(())
}
