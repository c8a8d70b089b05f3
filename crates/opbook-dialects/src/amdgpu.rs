//! The directive with which `amdgpu`'s matrix ops state their sizes.

use opbook_ir::{Arg, Attribute, DYNAMIC, NativeDirective, Parser, Result, Type};

pub(crate) fn register(r: &mut crate::Registry) {
    r.natives.directive(
        NativeDirective::new("MNKDimensionList", "AAA", parse_sizes).dialects(&["amdgpu"]),
    );
}

fn parse_sizes(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let sizes = p.dimensions(false)?;
    if sizes.len() != 3 || sizes.contains(&DYNAMIC) {
        return Err(p.expected("three sizes, such as `16x16x4`"));
    }
    for (argument, size) in arguments.iter_mut().zip(sizes) {
        argument.set(Attribute::int(size, Type::int(32)));
    }
    Ok(())
}
