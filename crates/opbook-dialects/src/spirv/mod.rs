//! `spirv`: its types, which ODS does not define, and the syntax of its commonest ops.

mod ops;
mod types;

pub(crate) fn register(r: &mut crate::Registry) {
    types::register(r);
    ops::register(r);
}
