//! `spirv`: its types, which ODS does not define, and the syntax of its commonest ops.

mod ops;
mod types;

pub(crate) fn register(r: &mut crate::Registry) {
    types::register(r);
    ops::register(r);
    r.natives.type_function("spirv::getUnaryOpResultType", |ty| {
        ty.as_dialect().is_none().then(|| ty.with_element(opbook_ir::Type::int(1)))
    });
}
