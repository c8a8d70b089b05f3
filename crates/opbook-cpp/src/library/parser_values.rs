//! The methods of `AsmParser` that read types and attributes.

use opbook_ir::{self as ir, Attribute, Builtins, Expected, Param, Type};

use super::parser::{Halt, Step};
use crate::machine::{Handle, Known, Machine, Place, Run, Stop, Ty, Val};
use crate::program::ClassKind;

impl<'p> Machine<'p, '_> {
    pub(super) fn parse_types(
        &mut self,
        what: &str,
        is_optional: bool,
        arguments: &[Place],
    ) -> Step<'p> {
        let &[result, ref custom @ ..] = arguments else { return Err(Stop::Unknown.into()) };
        match (what, is_optional) {
            ("ColonTypeList", true) if !self.eat(":") => return Ok(()),
            ("ArrowTypeList", true) if !self.parser.at("->") => return Ok(()),
            ("ColonType" | "ColonTypeList", false) => self.expect(":")?,
            ("Type", true) => self.require(self.parser.at_type(), Expected::Type, true)?,
            _ => {}
        }
        let start = self.parser.range().start;
        let types = match what {
            "CustomTypeWithFallback" if !self.parser.peek().starts_with('!') => {
                if let &[function] = custom {
                    let outcome = self.call_value(function, &[result])?;
                    return self.check(outcome);
                }
                return self.parse_stripped(result, None);
            }
            "Type" | "ColonType" | "CustomTypeWithFallback" => {
                let ty = self.read(ir::Parser::ty)?;
                return self.store(result, ty.into(), start);
            }
            "TypeList" | "ColonTypeList" => self.read(ir::Parser::types)?,
            "ArrowTypeList" => self.read(ir::Parser::arrow_types)?,
            _ => return Err(Stop::Unknown.into()),
        };
        Ok(types.into_iter().try_for_each(|ty| self.push(result, ty))?)
    }

    pub(super) fn parse_attribute(
        &mut self,
        may_be_stripped: bool,
        is_optional: bool,
        arguments: &[Place],
    ) -> Step<'p> {
        let (result, ty, named) = match *arguments {
            [result] => (result, None, None),
            [result, ty] => (result, Some(ty), None),
            [result, ty, function] if may_be_stripped => {
                if !self.parser.peek().starts_with('#') {
                    let outcome = self.call_value(function, &[result, ty])?;
                    return self.check(outcome);
                }
                (result, Some(ty), None)
            }
            [result, name, list] => (result, None, Some((name, list))),
            [result, ty, name, list] => (result, Some(ty), Some((name, list))),
            _ => return Err(Stop::Unknown.into()),
        };
        let ty = ty.map(|ty| self.nullable_type(ty)).transpose()?.flatten();
        let next = self.parser.peek();
        if is_optional {
            let is_next = match self.ty(result).name() {
                Some("ArrayAttr") => next == "[",
                Some("StringAttr") => next.starts_with('"'),
                Some("SymbolRefAttr" | "FlatSymbolRefAttr") => next.starts_with('@'),
                _ => self.parser.at_attribute(),
            };
            self.require(is_next, Expected::Attribute, true)?;
        }
        if may_be_stripped && !next.starts_with('#') {
            self.parse_stripped(result, ty.as_ref())?;
        } else {
            self.parse_whole_attribute(result, ty.as_ref(), is_optional)?;
        }
        Ok(named.map_or(Ok(()), |(name, list)| {
            self.add_attribute(list, name, self.attribute(result))
        })?)
    }

    fn parse_whole_attribute(
        &mut self,
        result: Place,
        ty: Option<&Type>,
        is_optional: bool,
    ) -> Step<'p> {
        let start = self.parser.range().start;
        let attribute = match ty {
            Some(ty) if ty.is_unknown() => match self.parser.attribute_of_type(ty) {
                Ok(_) => Attribute::unknown(),
                Err(_) => return Err(self.lost("the type of an attribute").into()),
            },
            Some(ty) => self.read(|parser| parser.attribute_of_type(ty))?,
            None => self.read(ir::Parser::attribute)?,
        };
        if !is_optional {
            return self.store(result, attribute.into(), start);
        }
        // `parseOptionalAttribute` does not look at the class.
        self.set(result, attribute);
        Ok(())
    }

    /// A type or attribute without its `!…` or `#…`, if its class has a `parse`.
    fn parse_stripped(&mut self, result: Place, ty: Option<&Type>) -> Step<'p> {
        let (class, start) = (self.ty(result), self.parser.range().start);
        let is_type = matches!(class, Ty::Type(_));
        let has_parser = match class.handle().known()? {
            Handle::Builtin(name) => Builtins::array_element(name).is_some(),
            Handle::Enum(_) => false,
            Handle::Unknown(name) => {
                return Err(self.lost(format!("how a `{name}` is written")).into());
            }
            Handle::Project(own) => {
                matches!(&own.kind, ClassKind::Value(it) if it.has_cpp_parser || it.assembly_format.is_some())
                    || !self.member_functions(&class, "parse").is_empty()
            }
        };
        if !has_parser {
            return if is_type {
                self.parse("Type", false, &[result])
            } else {
                self.parse_whole_attribute(result, ty, false)
            };
        }
        let value = match self.generated_parse(&class, ty) {
            Err(Stop::Unknown) => self.call_parse(&class, ty)?,
            value => value?,
        };
        match self.get(value).clone() {
            Val::Null => Err(Halt::Failed),
            Val::Unknown if is_type => self.store(result, Type::unknown().into(), start),
            Val::Unknown => self.store(result, Attribute::unknown().into(), start),
            value => self.store(result, value, start),
        }
    }

    /// Calls the `parse` that the project's C++ gives a class of types or attributes.
    pub(crate) fn call_parse(&mut self, class: &Ty<'p>, ty: Option<&Type>) -> Run<'p, Place> {
        let mut arguments = vec![self.temporary(Val::Parser)];
        if matches!(class, Ty::Attribute(_)) {
            arguments.push(self.place(Ty::TYPE, ty.cloned().map_or(Val::Null, Val::from)));
        }
        let functions = self.member_functions(class, "parse");
        self.call_overloaded(&functions, None, &[], &arguments)
    }

    /// `class::parse(parser, ty)`, for a class with a mnemonic or a dense array. Null on failure.
    pub(super) fn generated_parse(&mut self, class: &Ty<'p>, ty: Option<&Type>) -> Run<'p, Place> {
        let read = match (class.handle().known()?, class.class().map(|it| &it.kind)) {
            (Handle::Builtin(name), _) => {
                let element = Builtins::array_element(name).known()?;
                self.read(|parser| parser.bracketed_dense_array(&element).map(Param::Attr))
            }
            (_, Some(ClassKind::Value(definition))) if definition.mnemonic.is_some() => {
                self.read(|parser| parser.after_mnemonic(definition, ty))
            }
            _ => return Err(Stop::Unknown),
        };
        match read {
            Ok(param) => self.place_of_param(&param, class),
            Err(Halt::Stop(stop)) => Err(stop),
            Err(_) => Ok(self.place(class.clone(), Val::Null)),
        }
    }
}
