//! Reading the `attr-dict` and the `prop-dict` of an op's format.

use super::Spelling;
use super::op_parse::OpReader;
use super::plan::AttributeSlot;
use crate::builtin::MODULE;
use crate::quirks::Quirk;
use crate::{Dictionary, ErrorKind, Parser, Result, Topic};

impl OpReader<'_, '_> {
    pub(super) fn attr_dict(&mut self, has_keyword: bool) -> Result<()> {
        if self.parser.at("<") && self.op.name == MODULE && self.parser.allows(Quirk::StrictModule)
        {
            self.prop_dict()?;
        }
        if !self.parser.at(if has_keyword { "attributes" } else { "{" }) {
            return Ok(());
        }
        let (start, mut written) = (self.parser.token.start, Dictionary::default());
        if has_keyword {
            self.parser.optional_attr_dict_with_keyword(&mut written)?;
        } else {
            self.parser.optional_attr_dict(&mut written)?;
        }
        for (name, value) in written.iter() {
            let mut own = self.op.attributes.iter().chain(&self.op.properties);
            if own.any(|slot| slot.name == name) && self.is_strict() {
                let key = self.parser.key(name, self.parser.since(start));
                let message = format!(
                    "`{name}` cannot stand among the attributes in `{{…}}`, since `{}` has strict properties",
                    self.op.name
                );
                return Err(self.parser.error_at(key, message).about(Topic::Attribute));
            }
            self.state.attributes.set(name, value.clone());
        }
        Ok(())
    }

    /// `<{name = value}>`, or `<name = value, flag>`, if that is next.
    pub(super) fn prop_dict(&mut self) -> Result<()> {
        let start = self.parser.token.start;
        if !self.parser.eat("<") {
            return Ok(());
        }
        let is_keyed = !self.parser.at("{") && !self.parser.peek().starts_with('#');
        if is_keyed && self.parser.allows(Quirk::KeyedProperties) {
            self.keyed_properties()?;
            return self.parser.expect(">");
        }
        let properties = self.parser.attribute()?;
        self.parser.expect(">")?;
        let range = self.parser.since(start);
        let open: Vec<_> = self.plan.unbound().collect();
        let mut names =
            properties.as_dictionary().into_iter().flat_map(|it| it.iter()).map(|it| it.0);
        let is_stray = |name: &&str| {
            !open.iter().any(|slot| slot.name == *name) && !name.ends_with("SegmentSizes")
        };
        if let Some(name) = names.find(is_stray)
            && self.parser.has_quirk(Quirk::CheckedPropertyNames) == Some(true)
        {
            let message = format!("`{}` takes no property `{name}` here", self.op.name);
            let error = self.parser.error_at(self.parser.key(name, range), message);
            return Err(error.suggesting(name, open.iter().map(|slot| slot.name.as_str())));
        }
        self.state.properties = Some(properties.clone());
        self.parser.adopt_properties(self.info, self.state, range)
    }

    fn keyed_properties(&mut self) -> Result<()> {
        let mut open: Vec<_> = self.plan.unbound().collect();
        let mut has_more = !self.parser.at(">");
        while has_more {
            if self.parser.peek().ends_with("SegmentSizes") {
                return Err(self.parser.unreadable("C++ reads the sizes of these groups"));
            }
            let names: Vec<&str> = open.iter().map(|slot| slot.name.as_str()).collect();
            let slot = open.remove(self.parser.one_of(&names)?);
            if slot.plan.is_flag && !self.parser.at("=") {
                self.set_flag(slot);
            } else {
                self.parser.expect("=")?;
                self.keyed_value(slot)?;
            }
            has_more = self.parser.eat(",");
        }
        Ok(())
    }

    /// MLIR reads a value as a format would, or as an attribute if its C++ type has no parser.
    fn keyed_value(&mut self, slot: AttributeSlot<'_>) -> Result<()> {
        let start = self.parser.token.start;
        let error = match self.attribute(slot, Spelling::Stripped) {
            Err(error) if error.kind == ErrorKind::Syntax => error,
            outcome => return outcome,
        };
        self.parser.seek(start);
        let Ok(value) = Parser::attribute(self.parser) else { return Err(error) };
        self.state.attributes.set(&slot.name, value);
        let reason = format!("C++ decides how the property `{}` is written", slot.name);
        self.parser.unchecked(self.parser.since(start), reason);
        Ok(())
    }

    /// Under strict properties, mlir-tblgen refuses a format that leaves an attribute no other
    /// place than `attr-dict`. An op with such a format was thus built without them.
    fn is_strict(&self) -> bool {
        if self.op.name == MODULE {
            return self.parser.has_quirk(Quirk::StrictModule) == Some(true);
        }
        self.op.dialect.has_strict_properties
            && (self.plan.has_prop_dict || self.plan.unbound().next().is_none())
    }
}
