//! Values and records as TableGen text, the way that LLVM prints them.

use std::fmt::{self, Debug, Display, Formatter};

use crate::types::Type;
use crate::value::descend;
use crate::{Record, Str, Value};

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        descend(self.extent(), || match *self {
            Value::Unset => f.write_str("?"),
            Value::Bit(bit) => Display::fmt(&bit, f),
            Value::Int(value) => Display::fmt(&value, f),
            Value::Str(Str { text, code: true, .. }) => write!(f, "[{{{text}}}]"),
            Value::Str(Str { text, .. }) => write!(f, "\"{text}\""),
            Value::Bits(bits) => write!(f, "{{ {} }}", Commas(bits.items.iter().rev())),
            Value::List(list) => write!(f, "[{}]", Commas(list.items.iter())),
            Value::Dag(dag) => {
                let named = |f: &mut Formatter<'_>, before, value, name: Option<&Str<'_>>| {
                    write!(f, "{before}{value}")?;
                    name.map_or(Ok(()), |name| write!(f, ":${}", name.text))
                };
                named(f, "(", dag.operator, dag.name)?;
                for (index, arg) in dag.args.iter().enumerate() {
                    named(f, if index == 0 { " " } else { ", " }, arg.value, arg.name)?;
                }
                f.write_str(")")
            }
            Value::Record(record) => f.write_str(record.name()),
            Value::Unresolved(unresolved) => f.write_str(unresolved.printed),
        })
    }
}

impl Debug for Value<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The whole definition, as `!repr` gives it.
impl Display for Record<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {{", self.name())?;
        for (index, class) in self.classes().enumerate() {
            write!(f, "{} {class}", if index == 0 { "\t//" } else { "" })?;
        }
        writeln!(f)?;
        for (loose, prefix) in [(true, "field "), (false, "")] {
            for (slot, field) in
                self.layout.fields.iter().enumerate().filter(|(_, field)| field.loose == loose)
            {
                match (field.ty, self.value(slot)) {
                    (Type::String, Value::Str(Str { code: true, .. })) => {
                        write!(f, "  {prefix}code")?
                    }
                    (ty, _) => write!(f, "  {prefix}{ty}")?,
                }
                writeln!(f, " {} = {};", field.name, self.value(slot))?;
            }
        }
        writeln!(f, "}}")
    }
}

/// Prints items with `, ` between them.
pub(crate) struct Commas<I>(pub(crate) I);

impl<I: Iterator<Item: Display> + Clone> Display for Commas<I> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.clone().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)?;
        }
        Ok(())
    }
}
