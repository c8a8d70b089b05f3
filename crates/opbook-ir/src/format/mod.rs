//! Interpreting `assemblyFormat`, to parse and to print.

mod attribute;
mod dictionaries;
pub(crate) mod enums;
mod infer;
mod op_parse;
mod op_print;
mod parameter;
mod property;
mod spacing;
mod synopsis;
mod value_parse;
mod value_print;

use opbook_ods::format::{Element, ElementKind};
use opbook_ods::{self as ods, Slot};

pub(crate) use self::attribute::{complete, defaults};
pub(crate) use self::op_parse::parse_op;
pub(crate) use self::op_print::{can_print, print_op};
pub(crate) use self::property::{accepts as property_accepts, constant as property_constant};
pub(crate) use self::synopsis::synopsis;
pub(crate) use self::value_parse::parse_value;
pub(crate) use self::value_print::{build_value, define_value};
use crate::{Context, NativeDirective, SlotId, SlotKind};

/// The part of an op that an element of its format stands for.
#[derive(Clone, Copy)]
enum Part<'a> {
    Operands(Group),
    Results(Group),
    Regions(Group),
    Successors(Group),
    /// An attribute or a property.
    Attribute(&'a Slot),
}

/// One ODS slot by its position, or all of them at once.
type Group = Option<usize>;

/// What a variable, or a directive such as `operands`, stands for.
fn part<'a>(op: &'a ods::Op, element: &Element) -> Option<Part<'a>> {
    let name = match &unwrapped(element).kind {
        ElementKind::Operands => return Some(Part::Operands(None)),
        ElementKind::Results => return Some(Part::Results(None)),
        ElementKind::Regions => return Some(Part::Regions(None)),
        ElementKind::Successors => return Some(Part::Successors(None)),
        ElementKind::Variable(name) => name,
        _ => return None,
    };
    let find = |slots: &[Slot]| slots.iter().position(|slot| slot.name == *name).map(Some);
    let attribute = op.attributes.iter().chain(&op.properties).find(|slot| slot.name == *name);
    (attribute.map(Part::Attribute))
        .or_else(|| find(&op.operands).map(Part::Operands))
        .or_else(|| find(&op.results).map(Part::Results))
        .or_else(|| find(&op.regions).map(Part::Regions))
        .or_else(|| find(&op.successors).map(Part::Successors))
}

/// The slot that an element reads, or whose types it reads.
fn slot_id(op: &ods::Op, element: &Element) -> Option<SlotId> {
    if let ElementKind::Type(inner) = &unwrapped(element).kind {
        return slot_id(op, inner);
    }
    Some(match part(op, element)? {
        Part::Operands(group) => SlotKind::Operand.at(group?),
        Part::Results(group) => SlotKind::Result.at(group?),
        Part::Regions(group) => SlotKind::Region.at(group?),
        Part::Successors(group) => SlotKind::Successor.at(group?),
        Part::Attribute(slot) => match op.find_argument(&slot.name)? {
            ods::Argument::Operand(index) => SlotKind::Operand.at(index),
            ods::Argument::Attribute(index) => SlotKind::Attribute.at(index),
            ods::Argument::Property(index) => SlotKind::Property.at(index),
        },
    })
}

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

/// The flag that an element stands for, if it is one: it has no text, only a presence.
fn flag<'a>(op: &'a ods::Op, element: &Element) -> Option<&'a Slot> {
    let Part::Attribute(slot) = part(op, element)? else { return None };
    is_flag(slot).then_some(slot)
}

fn is_flag(slot: &Slot) -> bool {
    ["UnitAttr", "UnitProp", "UnitProperty"].iter().any(|name| slot.constraint.is(name))
}

/// The native code for `custom<name>(arguments)` in an op's format.
fn directive(
    context: &Context,
    op: &ods::Op,
    name: &str,
    arguments: &[Element],
) -> Option<&'static NativeDirective> {
    let letter = |argument: &Element| match (&unwrapped(argument).kind, part(op, argument)) {
        (ElementKind::Type(_), _) => 'T',
        (ElementKind::AttrDict | ElementKind::PropDict, _) => 'D',
        (_, Some(Part::Operands(_))) => 'O',
        (_, Some(Part::Regions(_))) => 'R',
        (_, Some(Part::Successors(_))) => 'S',
        (_, Some(Part::Attribute(_))) => 'A',
        _ => 'C',
    };
    context.directive(&op.dialect.name, name, &arguments.iter().map(letter).collect::<String>())
}
