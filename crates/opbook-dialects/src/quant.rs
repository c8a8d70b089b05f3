//! The `quant` dialect's types, which run as the integers that they are stored as.

use opbook_exec::Element;
use opbook_ir::{DialectValue, Type};

use crate::Registry;

pub(crate) fn register(registry: &mut Registry) {
    registry.natives.type_test("quant::QuantizedType", |ty| {
        (!ty.is_unknown()).then(|| quantized(ty).is_some())
    });
    registry.semantics.stored_type(storage);
}

fn quantized(ty: &Type) -> Option<&DialectValue> {
    ty.as_dialect().filter(|ty| ty.dialect() == "quant")
}

/// The signless integer that a quantized type is stored as, if tensors can hold that.
pub(crate) fn storage(ty: &Type) -> Option<Type> {
    let rest = quantized(ty)?.body().trim_start_matches(['<', ' ', 's', 'u', 'i']);
    let integer = Type::int(rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?);
    opbook_exec::element_of(&integer).map(|_| integer)
}

/// How a tensor holds elements of the scalar type `ty`, which may be a quantized one.
pub(crate) fn element_of(ty: &Type) -> Option<Element> {
    opbook_exec::element_of(storage(ty).as_ref().unwrap_or(ty))
}
