//! Interpreting `assemblyFormat`, to parse and to print.
use crate::{context::OpInfo, *};
use opbook_ods::{self as ods, format::Element};
pub(crate) fn complete(_: &Context, _: &OpInfo, _: &mut OpState) {}
pub(crate) fn synopsis(op: &ods::Op, _: &[Element]) -> String {
    op.name.clone()
}
pub(crate) fn parse_op(
    parser: &mut Parser<'_>,
    _: &OpInfo,
    _: &ods::Op,
    _: &[Element],
    _: &mut OpState,
) -> Result<()> {
    Err(parser.unreadable("assembly formats are not read yet"))
}
pub(crate) fn parse_value(
    parser: &mut Parser<'_>,
    _: &ods::TypeOrAttr,
    _: &[Element],
) -> Result<DialectValue> {
    Err(parser.unreadable("assembly formats are not read yet"))
}
pub(crate) fn can_print(_: OpRef<'_>, info: &OpInfo) -> bool {
    info.print.is_some()
}
pub(crate) fn print_op(_: &mut Printer<'_>, _: OpRef<'_>, _: &ods::Op, _: &[Element]) {}
