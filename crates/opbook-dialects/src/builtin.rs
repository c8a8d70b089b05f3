//! Executing `builtin`. Its syntax and verifiers are in `opbook-ir`.

use opbook_exec::{Fault, Frame, Result};
use opbook_ir::{OpRef, Type};

pub(crate) fn register(r: &mut crate::Registry) {
    r.semantics.op("builtin.unrealized_conversion_cast", "O*T*", cast);
}

/// Lowerings bridge signed and unsigned integers to signless ones with this, which keeps the bits.
fn cast(frame: &mut Frame<'_>, op: OpRef<'_>) -> Result<()> {
    let signless = |ty: Type| match ty.element_or_self().as_integer() {
        Some((width, _)) => ty.with_element(Type::int(width)),
        None => ty,
    };
    let types = |values| op.ir.types(values).into_iter().map(signless);
    if !types(&op.operands).eq(types(&op.results)) {
        return Err(Fault::unsupported("a cast that changes more than signedness"));
    }
    let values = frame.take_all(op, &op.operands);
    frame.set_all(&op.results, values);
    Ok(())
}
