//! The directives with which `acc`'s data ops name their variables.

use opbook_ir::{Arg, NativeDirective, Parser, Result, TypeKind};

use crate::Registry;

pub(crate) fn register(r: &mut Registry) {
    for directive in [
        NativeDirective::new("Var", "O", |p, arguments| {
            parse_variable(p, arguments, ["varPtr", "var"])
        }),
        NativeDirective::new("VarPtrType", "TA", parse_types),
        NativeDirective::new("AccVar", "OT", |p, arguments| {
            parse_variable(p, arguments, ["accPtr", "accVar"])?;
            arguments[1].types.push(p.colon_type()?);
            p.expect(")")
        }),
    ] {
        r.natives.directive(directive.dialects(&["acc"]));
    }
}

/// `varPtr(%x`; whatever reads the type closes the bracket.
fn parse_variable(p: &mut Parser<'_>, arguments: &mut [Arg], words: [&str; 2]) -> Result<()> {
    p.one_of(&words)?;
    p.expect("(")?;
    arguments[0].operands.push(p.operand()?);
    Ok(())
}

/// `type) varType(type)`. Left out, the second is what the first points at.
fn parse_types(p: &mut Parser<'_>, arguments: &mut [Arg]) -> Result<()> {
    let (ty, ()) = (p.ty()?, p.expect(")")?);
    let held = match ty.kind() {
        _ if p.eat("varType") => p.enclosed("(", ")", Parser::ty)?,
        TypeKind::MemRef { element, .. } => element.clone(),
        TypeKind::Dialect(_) => return Err(p.unreadable(format!("C++ knows what {ty} points at"))),
        _ => ty.clone(),
    };
    arguments[0].types.push(ty);
    arguments[1].set(held);
    Ok(())
}
