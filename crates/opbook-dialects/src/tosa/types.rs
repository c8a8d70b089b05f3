//! The element types that TOSA allows an op.

use opbook_ir::{OpRef, Result, Signedness, Type};

/// A table of element types. Within a cell of either part, blanks separate the entries.
#[derive(Clone, Copy)]
pub(super) struct Types {
    /// Each column names operands, results or a type attribute, which all have the same type.
    pub(super) columns: &'static [&'static str],
    /// Each row allows every combination of its cells' types.
    pub(super) rows: &'static [&'static [&'static str]],
}

/// `types!("input output" => FLOATS)`, or `types!(["input", "output"] => ["i8", "i32"], …)`.
macro_rules! types {
    ([$($column:expr),*] => $([$($cell:expr),*]),* $(,)?) => {
        $crate::tosa::types::Types { columns: &[$($column),*], rows: &[$(&[$($cell),*]),*] }
    };
    ($column:expr => $cell:expr) => {
        types!([$column] => [$cell])
    };
}
pub(super) use types;

pub(super) const INTEGERS: &str = "i8 i16 i32";
pub(super) const FLOATS: &str = "f16 bf16 f32";
pub(super) const I32_AND_FLOATS: &str = "i32 f16 bf16 f32";
pub(super) const INTEGERS_AND_FLOATS: &str = "i8 i16 i32 f16 bf16 f32";
/// What can be compared, in windows and by `argmax`.
pub(super) const ORDERED: &str = "i8 i16 f8E4M3FN f8E5M2 f16 bf16 f32";
/// What can be moved about.
pub(super) const MOVABLE: &str = "i1 i8 i16 i32 f8E4M3FN f8E5M2 f16 bf16 f32";
pub(super) const EVERY: &str = "i1 i4 i8 i16 i32 i48 f8E4M3FN f8E5M2 f16 bf16 f32";
/// For an op that does not look at elements.
pub(super) const UNCONSTRAINED: Types = Types { columns: &[], rows: &[&[]] };

/// The elements of `ty`, with a quantized type replaced by the integer that it is stored as.
pub(super) fn stored(ty: &Type) -> Type {
    let element = ty.element_or_self();
    crate::quant::storage(element).unwrap_or_else(|| element.clone())
}

pub(super) fn is_unsigned(ty: &Type) -> bool {
    ty.element_or_self().as_integer().is_some_and(|(_, sign)| sign == Signedness::Unsigned)
}

/// The types under the operands, results and attributes that `names` lists.
fn column<'a>(op: OpRef<'a>, names: &'a str) -> impl Iterator<Item = (&'a str, Type)> + 'a {
    names.split(' ').flat_map(move |name| {
        let values = op.values(name).iter().map(move |&value| op.ir.ty(value));
        let attribute = op.attr(name).and_then(|attribute| attribute.as_type());
        values.chain(attribute).map(move |ty| (name, stored(ty)))
    })
}

impl Types {
    /// The element type of each column that `op` has.
    pub(super) fn of<'a>(&'a self, op: OpRef<'a>) -> impl Iterator<Item = Type> + 'a {
        self.columns.iter().filter_map(move |names| Some(column(op, names).next()?.1))
    }

    /// `more` are rows beyond those of TOSA 1.0.
    pub(super) fn check(&self, op: OpRef<'_>, more: &[&'static [&'static str]]) -> Result<()> {
        let mut rows = [self.rows, more].concat();
        let mut given = Vec::new();
        for (position, names) in self.columns.iter().enumerate() {
            let mut types = column(op, names);
            let Some((name, ty)) = types.next() else { continue };
            if let Some((other, different)) = types.find(|(_, other)| *other != ty) {
                return Err(op.error(format_args!(
                    "needs one element type for `{name}` and `{other}`, but has {ty} and {different}"
                )));
            }
            let ty = ty.to_string();
            let allows = |row: &&[&str]| row[position].split(' ').any(|cell| cell == ty);
            if !rows.iter().any(allows) {
                let mut allowed = Vec::new();
                for cell in rows.iter().flat_map(|row| row[position].split(' ')) {
                    if !allowed.contains(&cell) {
                        allowed.push(cell);
                    }
                }
                let when = if given.is_empty() { "" } else { " when " };
                let given: Vec<_> =
                    given.iter().map(|(name, ty)| format!("`{name}` is {ty}")).collect();
                let (given, allowed) = (given.join(" and "), allowed.join(", "));
                let message =
                    format!("has {ty} for `{name}`, which TOSA 1.0 does not allow{when}{given}");
                return Err(op.error(message).with_help(format!("use one of: {allowed}")));
            }
            rows.retain(allows);
            given.push((name, ty));
        }
        Ok(())
    }
}
