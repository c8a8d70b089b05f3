//! Interpreting `assemblyFormat`, to parse and to print.

mod attribute;
mod dictionaries;
pub(crate) mod enums;
mod infer;
mod op_parse;
mod op_print;
mod parameter;
mod plan;
mod property;
mod spacing;
mod synopsis;
mod value_parse;
mod value_print;

use opbook_ods::format::{Element, ElementKind};

pub(crate) use self::attribute::{complete, defaults};
pub(crate) use self::op_parse::{Read, parse_op};
pub(crate) use self::op_print::{can_print, print_op};
pub(crate) use self::plan::Plan;
pub(crate) use self::property::{accepts as property_accepts, constant as property_constant};
pub(crate) use self::synopsis::synopsis;
pub(crate) use self::value_parse::parse_value;
pub(crate) use self::value_print::{build_value, define_value};

/// What stands inside any `ref(…)`, `qualified(…)` and `enum(…)`.
fn unwrapped(element: &Element) -> &Element {
    match &element.kind {
        ElementKind::Ref(inner) | ElementKind::Qualified(inner) | ElementKind::Enum(inner) => {
            unwrapped(inner)
        }
        _ => element,
    }
}

/// How an element spells an attribute.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    /// Without `#dialect.name`, where the attribute has a syntax of its own.
    Stripped,
    /// As in `qualified(…)`, or where it may be absent: MLIR can only tell from its full form.
    Full,
    /// As in `enum(…)`.
    Case,
}

fn spelling(element: &Element, may_lack: bool) -> Spelling {
    match element.kind {
        ElementKind::Enum(_) => Spelling::Case,
        _ if may_lack || is_qualified(element) => Spelling::Full,
        _ => Spelling::Stripped,
    }
}

fn is_qualified(element: &Element) -> bool {
    matches!(element.kind, ElementKind::Qualified(_))
}

fn is_whitespace(element: &Element) -> bool {
    matches!(element.kind, ElementKind::Newline | ElementKind::Space | ElementKind::NoSpace)
}

fn is_anchor(element: &Element) -> bool {
    element.is_anchor || unwrapped(element).is_anchor
}
