//! An assembly format in a form that a person can read: as the IR looks, with enum keywords.

mod generic;
mod writer;

use std::borrow::Cow;

use opbook_ods::format::{self, Element, ElementKind};
use opbook_ods::{Op, Pass, TypeOrAttr};
use writer::{Owner, Writer};

use opbook_syntax::highlight::Class;

use super::{Inline, Phrase};

pub(crate) type Line = Vec<(Class, Cow<'static, str>)>;

/// How something is written: a first line, and a line for each `$name` that needs spelling out.
#[derive(Default)]
pub(crate) struct Syntax {
    pub(crate) lines: Vec<Line>,
    /// Why this is not all of the syntax.
    note: Option<&'static str>,
}

impl Syntax {
    /// Whether some of it is known to C++ alone.
    pub(crate) fn has_cpp_part(&self) -> bool {
        let is_custom = |(class, text): &(Class, Cow<'_, str>)| {
            *class == Class::Meta && text.starts_with("custom<")
        };
        self.note.is_some() || self.lines.iter().flatten().any(is_custom)
    }

    pub(crate) fn note(&self) -> Phrase {
        match self.note {
            Some(note) => vec![Inline::text(note)],
            None if self.has_cpp_part() => vec![
                Inline::text("C++ defines how "),
                Inline::Code("custom<…>(…)".into()),
                Inline::text(" is written."),
            ],
            None => Phrase::new(),
        }
    }

    pub(crate) fn of_pass(pass: &Pass) -> Syntax {
        let mut line = vec![(Class::Op, format!("--{}", pass.argument).into())];
        if !pass.options.is_empty() {
            let parts = [
                (Class::Meta, "("),
                (Class::Plain, "=\""),
                (Class::Meta, "option=value …"),
                (Class::Plain, "\""),
                (Class::Meta, ")?"),
            ];
            line.extend(parts.map(|(class, text)| (class, text.into())));
        }
        Syntax { lines: vec![line], note: None }
    }

    pub(crate) fn of_op(op: &Op) -> Syntax {
        let mut writer = Writer::new(Owner::Op(op));
        writer.list(&op.results, |writer, at, slot| writer.values(slot, "result", at));
        if !op.results.is_empty() {
            writer.literal("=");
        }
        let Some(elements) = op.assembly_format.as_ref().and_then(|it| format::parse(it).ok())
        else {
            writer.generic(op);
            return writer.finish(match op.assembly_format {
                Some(_) => {
                    Some("This is the generic form: opbook cannot read the assembly format.")
                }
                None if op.has_cpp_parser => {
                    Some("C++ defines a shorter syntax too; this is the generic form.")
                }
                None => None,
            });
        };
        writer.word(Class::Op, &op.name);
        writer.sequence(&elements);
        writer.dictionary(op, &elements);
        writer.finish(None)
    }

    /// `None` without a mnemonic, when C++ alone knows how it is written.
    pub(crate) fn of_type_or_attribute(it: &TypeOrAttr) -> Option<Syntax> {
        let mnemonic = it.mnemonic.as_deref()?;
        let mut writer = Writer::new(Owner::TypeOrAttr(it));
        let elements = it.assembly_format.as_ref().and_then(|it| format::parse(it).ok());
        // A builtin is written without its dialect, in a way of its own.
        if it.dialect.name == "builtin" && elements.is_none() {
            return None;
        }
        let elements = elements.unwrap_or_default();
        if opens_with_angle(&elements) {
            writer.word(Class::Type, &it.name);
            writer.sequence(&elements);
            if it.has_cpp_parser && !it.parameters.is_empty() {
                writer.literal("<");
                writer.word(Class::Meta, "…");
                writer.literal(">");
            }
        } else {
            writer.word(
                Class::Type,
                &format!("{}{}", if it.is_type { '!' } else { '#' }, it.dialect.name),
            );
            writer.literal("<");
            writer.word(Class::Type, mnemonic);
            writer.sequence(&elements);
            writer.literal(">");
        }
        Some(writer.finish(it.has_cpp_parser.then_some("C++ defines what follows the name.")))
    }
}

/// Only then may the name be written `#dialect.name<…>` rather than `#dialect<name …>`.
fn opens_with_angle(elements: &[Element]) -> bool {
    match elements.first().map(|element| &element.kind) {
        None | Some(ElementKind::Custom { .. }) => true,
        Some(ElementKind::Literal(text)) => text == "<",
        Some(ElementKind::Optional { then, .. }) => opens_with_angle(then),
        Some(ElementKind::NoSpace) => opens_with_angle(&elements[1..]),
        Some(_) => false,
    }
}
