//! The types and attributes of dialects: `!dialect.name<…>`, `#dialect<name …>` and aliases.

use std::ops::Range;

use opbook_ods::TypeOrAttr;

use super::Parser;
use super::lexer::{Kind, lex};
use crate::context::guard;
use crate::dialect_value::Spelling;
use crate::{
    AttrKind, Attribute, DialectValue, Error, ErrorKind, Param, Result, Type, TypeKind,
    ValueParser, format,
};

/// A type or attribute that is about to be read.
#[derive(Clone, Copy)]
struct Wanted<'w> {
    /// `dialect.mnemonic`
    name: &'w str,
    is_type: bool,
    /// The type that an attribute is to have.
    ty: Option<&'w Type>,
    /// Whether it is known that the dialect's C++ leaves it to the parser of its definition.
    is_direct: bool,
}

impl<'a> Parser<'a> {
    /// The type `dialect.name`, written in full or as just what follows its mnemonic.
    pub(crate) fn stripped_type(&mut self, name: &str) -> Result<Type> {
        if self.token.kind == Kind::Bang {
            return self.ty();
        }
        Ok(type_of(self.stripped_by_name(name, true)?))
    }

    /// The attribute `dialect.name`, written in full or as just what follows its mnemonic.
    pub(crate) fn stripped_attribute(&mut self, name: &str) -> Result<Attribute> {
        if self.token.kind == Kind::Hash {
            return self.attribute();
        }
        let value = self.stripped_by_name(name, false)?;
        Ok(self.attribute_of(value, None))
    }

    /// What follows `!` in a type of that dialect, where the prefix is left out: `ptr<1>`.
    pub fn type_of_dialect(&mut self, dialect: &str) -> Result<Type> {
        let name = format!("{dialect}.{}", self.keyword()?);
        Ok(type_of(self.stripped_by_name(&name, true)?))
    }

    /// What the `parse` of a definition that has a mnemonic reads, given the type `ty`.
    pub fn after_mnemonic(&mut self, definition: &TypeOrAttr, ty: Option<&Type>) -> Result<Param> {
        let name = definition.name.trim_start_matches(['!', '#']);
        let wanted = Wanted { name, is_type: definition.is_type, ty, is_direct: true };
        let value = self.nested(|parser| parser.stripped(wanted))?;
        Ok(match definition.is_type {
            true => Param::Type(type_of(value)),
            false => Param::Attr(self.attribute_of(value, ty.cloned())),
        })
    }

    fn stripped_by_name(&mut self, name: &str, is_type: bool) -> Result<DialectValue> {
        let definition = self.context.value_definition(name, is_type);
        let is_direct = definition.is_some_and(|it| it.has_cpp_parser);
        self.nested(|parser| parser.stripped(Wanted { name, is_type, ty: None, is_direct }))
    }

    /// An attribute, with its type if it has a place for one. `given` is the type from outside.
    pub fn attribute_of(&self, value: DialectValue, given: Option<Type>) -> Attribute {
        let definition = self.context.value_definition(value.name(), false);
        let own_type = definition.and_then(|it| it.parameters.iter().find(|it| it.is_self_type));
        let ty = own_type.and_then(|own| value.param(&own.name)?.as_type().cloned());
        let ty = ty.or(given).filter(|ty| own_type.is_some() && *ty.kind() != TypeKind::None);
        AttrKind::Dialect(value, ty).into()
    }

    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        Ok(match self.aliased()? {
            Some(alias) => alias.as_type().cloned().unwrap_or_else(Type::unknown),
            None => type_of(self.nested(Self::qualified_type)?),
        })
    }

    /// A program spells the same few types again and again, and interpreting C++ is slow.
    fn qualified_type(&mut self) -> Result<DialectValue> {
        let end = self.qualified_end()?;
        let text = &self.text[self.token.start..end];
        if let Some(value) = self.interpreted_types.get(text).cloned() {
            self.seek(end);
            return Ok(value);
        }
        let steps = self.steps;
        let value = self.qualified(end, true, None)?;
        // What was left unchecked has been noted once, but an alias has to be counted each time.
        if self.steps > steps && !text[1..].contains(['!', '#']) {
            self.interpreted_types.insert(text, value.clone());
        }
        Ok(value)
    }

    pub(super) fn dialect_attribute(&mut self, implied: Option<&Type>) -> Result<Attribute> {
        if let Some(alias) = self.aliased()? {
            return Ok(alias);
        }
        let start = self.token.start;
        let (head, end) = (self.token, self.qualified_end()?);
        // The dialect's parser is handed the type, so that is read first.
        self.seek(end);
        let written = if self.eat(":") { Some(self.nested(Self::ty)?) } else { None };
        let after = self.previous_end;
        self.token = head;
        let value =
            self.nested(|parser| parser.qualified(end, false, written.as_ref().or(implied)))?;
        self.seek(after);
        if value.by_params {
            return Ok(self.attribute_of(value, written.or(implied.cloned())));
        }
        // MLIR reads a type after any such attribute, but only some have a place to keep it.
        let definition = self.context.value_definition(value.name(), false);
        let own_type = definition.and_then(|it| it.parameters.iter().find(|it| it.is_self_type));
        if own_type.is_some_and(|it| crate::context::bare_class(&it.cpp_type) != "Type") {
            self.unchecked(
                self.since(start),
                format!("C++ checks the type of `#{}`", value.name()),
            );
        }
        let keeps = own_type.is_some() || value.opaque && written.is_some() || definition.is_none();
        let ty = written.or(implied.cloned()).filter(|ty| keeps && *ty.kind() != TypeKind::None);
        Ok(AttrKind::Dialect(value, ty).into())
    }

    fn has_body(&self) -> bool {
        self.text[self.token.end..].starts_with('<')
    }

    fn aliased(&mut self) -> Result<Option<Attribute>> {
        if self.peek().contains('.') || self.has_body() {
            return Ok(None);
        }
        let alias = self.alias(self.range())?.ok_or_else(|| self.undefined_alias(self.range()))?;
        self.bump();
        Ok(Some(alias))
    }

    /// As in MLIR, brackets alone decide where the text ends, whatever the dialect reads of it.
    fn qualified_end(&self) -> Result<usize> {
        if self.has_body() { self.closing(self.token.end) } else { Ok(self.token.end) }
    }

    fn qualified(&mut self, end: usize, is_type: bool, ty: Option<&Type>) -> Result<DialectValue> {
        let head = self.range();
        let written = &self.peek()[1..];
        let (name, body) = if written.contains('.') {
            (written.to_owned(), head.end..end)
        } else {
            // The closing bracket may stand in what looks like a comment.
            let mnemonic = lex(&self.text[..end - 1], head.end + 1);
            match mnemonic.kind {
                Kind::Word => (
                    format!("{written}.{}", &self.text[mnemonic.start..mnemonic.end]),
                    mnemonic.end..end - 1,
                ),
                _ => (written.to_owned(), head.end + 1..end - 1),
            }
        };
        let range = head.start..body.start;
        let whole = written.find('.').map_or(head.end + 1, |dot| head.start + dot + 2)..body.end;
        let wanted = Wanted { name: &name, is_type, ty, is_direct: false };
        let outer = self.dialect_text.replace(whole.clone());
        self.seek(whole.start);
        let outcome = self.by_dialect(wanted, range.clone()).unwrap_or_else(|| {
            self.seek(body.start);
            self.value_body(wanted, range.clone())
        });
        self.dialect_text = outer;
        let value = match outcome {
            Err(error) if self.may_skip(&error, &name) => {
                self.unknowns.push(Error { range, ..error });
                self.opaque(&name, body)?
            }
            outcome => self.spelt(outcome?, &name, body)?,
        };
        self.seek(end);
        Ok(value)
    }

    fn may_skip(&self, error: &Error, name: &str) -> bool {
        match error.kind {
            ErrorKind::UnknownDialect => self.options.allow_unregistered,
            ErrorKind::UnknownName if !error.certain => {
                let dialect = name.split('.').next().and_then(|name| self.context.dialect(name));
                self.options.allow_unregistered || dialect.is_some_and(|found| !found.bundled)
            }
            kind => kind == ErrorKind::Unreadable,
        }
    }

    /// Has the dialect's own C++ read from the mnemonic on. `None` if the definition is to do so.
    fn by_dialect(
        &mut self,
        wanted: Wanted<'_>,
        range: Range<usize>,
    ) -> Option<Result<DialectValue>> {
        let Wanted { name, is_type, ty, .. } = wanted;
        let prefix = name.split('.').next()?;
        let dialect = self.context.dialect(prefix)?.model.dialect(prefix)?;
        let (is_generated, function) = match is_type {
            true => (dialect.has_default_type_parser, ValueParser::DialectType),
            false => (dialect.has_default_attribute_parser, ValueParser::DialectAttribute),
        };
        if is_generated || self.context.native_value(name, is_type).is_some() {
            return None;
        }
        let definition = self.context.value_definition(name, is_type);
        match self.interpret(dialect, function, ty)? {
            Ok(param) => Some(Ok(interpreted(&param, name))),
            Err(error) if error.kind == ErrorKind::Unreadable => {
                definition.is_none_or(|it| it.has_cpp_parser).then_some(Err(error))
            }
            Err(error) if definition.is_none() && error.range.start < range.end => {
                Some(Err(match self.unknown_value(name, is_type, range).details.suggestion {
                    Some(near) => error.with_suggestion(near),
                    None => error,
                }))
            }
            Err(error) => Some(Err(error)),
        }
    }

    /// Gives the text that was written, `name` and then `body`, to a value that has none.
    fn spelt(
        &mut self,
        mut value: DialectValue,
        name: &str,
        body: Range<usize>,
    ) -> Result<DialectValue> {
        if value.spelling != Spelling::Lacking && !(value.opaque && value.body().is_empty()) {
            return Ok(value);
        }
        value.clear_text();
        let is_joined = self.text[..body.start].ends_with(|last: char| !last.is_whitespace());
        if value.by_params && !is_joined {
            value.push_text(if self.text[body.clone()].starts_with('<') { "" } else { " " });
        }
        let mut value = self.keep_text(value, body)?;
        if value.name() != name && value.spelling == Spelling::Own {
            value.spelling = Spelling::Renamed(name.into());
        }
        Ok(value)
    }

    fn stripped(&mut self, wanted: Wanted<'_>) -> Result<DialectValue> {
        let (name, range) = (wanted.name, self.range());
        match self.value_body(wanted, range.clone()) {
            Err(error) if self.may_skip(&error, name) && &self.text[range.clone()] == "<" => {
                self.seek(self.closing(range.start)?);
                self.unknowns.push(error);
                self.opaque(name, self.since(range.start))
            }
            outcome => self.spelt(outcome?, name, self.since(range.start)),
        }
    }

    /// Reads what follows the mnemonic; `range` is where to report a fault of the whole.
    fn value_body(&mut self, wanted: Wanted<'_>, range: Range<usize>) -> Result<DialectValue> {
        let Wanted { name, is_type, .. } = wanted;
        let prefix = name.split('.').next().unwrap_or(name);
        let Some(dialect) = self.context.dialect(prefix) else {
            return Err(self.unknown_dialect(prefix, range));
        };
        let definition = self.context.value_definition(name, is_type).map(|it| &**it);
        let native = self.context.native_value(name, is_type);
        let tested = native.is_some_and(|native| dialect.tested(native.releases));
        let mut value = DialectValue::new(name, "");
        let native_parser = native.and_then(|native| native.parse);
        match (native_parser, definition) {
            (Some(parse), _) => {
                let start = self.token.start;
                parse(self, &mut value).map_err(|error| guard(error, tested))?;
                value.opaque |= value.body().is_empty() && self.token.start > start;
            }
            (None, Some(definition)) => value = self.defined_value(definition, wanted)?,
            (None, None) => return Err(self.unknown_value(name, is_type, range)),
        }
        match native.and_then(|native| native.verify) {
            Some(verify) => verify(&value).map_err(|message| {
                guard(Error::new(ErrorKind::Native, self.since(range.start), message), tested)
            })?,
            None if native_parser.is_none() && definition.is_some_and(|it| it.has_cpp_verifier) => {
                self.unchecked(range, format!("`{}` has a C++ verifier", sigiled(name, is_type)));
            }
            None => {}
        }
        Ok(value)
    }

    fn defined_value(
        &mut self,
        definition: &'a TypeOrAttr,
        wanted: Wanted<'_>,
    ) -> Result<DialectValue> {
        let name = wanted.name;
        let dialect = &definition.dialect;
        let by_ods = if definition.is_type {
            dialect.has_default_type_parser
        } else {
            dialect.has_default_attribute_parser
        };
        let outcome = match self.context.value_format(definition) {
            Some(elements) => format::parse_value(self, definition, elements),
            None if definition.parameters.iter().all(|it| it.is_self_type)
                && !definition.has_cpp_parser
                && (by_ods || wanted.is_direct || !self.at("<")) =>
            {
                Ok(DialectValue::new(name, ""))
            }
            None => {
                match self.interpret(dialect, ValueParser::Class(&definition.cpp_type), wanted.ty) {
                    Some(outcome) => outcome.map(|param| interpreted(&param, name)),
                    None => Err(self.unreadable(format!("`{}` has a C++ parser", definition.name))),
                }
            }
        };
        // A dialect's own parser may accept more than the formats of its definitions do.
        outcome.map_err(|error| match error.kind {
            ErrorKind::Syntax
                if !by_ods && !wanted.is_direct && definition.enumeration.is_none() =>
            {
                error.doubted("the dialect has a C++ parser of its own, which may accept this")
            }
            _ => error,
        })
    }

    fn unknown_value(&self, name: &str, is_type: bool, range: Range<usize>) -> Error {
        let (written, noun) = (sigiled(name, is_type), if is_type { "type" } else { "attribute" });
        let prefix = name.split('.').next().unwrap_or(name);
        let error =
            Error::new(ErrorKind::UnknownName, range, format!("there is no {noun} `{written}`"));
        let Some(found) = self.context.dialect(prefix) else { return error };
        let siblings = if is_type { &found.model.types } else { &found.model.attributes };
        let own = siblings.iter().filter(|it| it.dialect.name == prefix);
        let mnemonic = name.get(prefix.len() + 1..).unwrap_or_default();
        let error = match opbook_source::nearest(
            mnemonic,
            own.clone().filter_map(|it| it.mnemonic.as_deref()),
        ) {
            Some(near) => error.with_suggestion(format!("{}.{near}", sigiled(prefix, is_type))),
            None => error,
        };
        let by_ods = found.model.dialect(prefix).is_some_and(|dialect| {
            if is_type {
                dialect.has_default_type_parser
            } else {
                dialect.has_default_attribute_parser
            }
        });
        if found.is_partial {
            error.doubted("opbook bundles only part of this dialect; give its `.td` files")
        } else if by_ods && own.count() > 0 {
            error
        } else {
            let message = format!("ODS does not define `{written}`, but the dialect's C++ may");
            Error { certain: false, message, ..error }
        }
    }

    fn opaque(&mut self, name: &str, body: Range<usize>) -> Result<DialectValue> {
        self.keep_text(DialectValue::new(name, ""), body)
    }

    /// Gives `value` the text as it was written, with its aliases expanded.
    fn keep_text(&mut self, mut value: DialectValue, body: Range<usize>) -> Result<DialectValue> {
        value.opaque = true;
        let text = &self.text[..body.end];
        let (mut copied, mut token) = (body.start, lex(text, body.start));
        while token.kind != Kind::End {
            if matches!(token.kind, Kind::Hash | Kind::Bang)
                && !text[token.end..].starts_with('<')
                && let Some(alias) = self.alias(token.start..token.end)?
            {
                value.push_text(&text[copied..token.start]);
                value.push_attribute(&alias);
                copied = token.end;
            }
            token = lex(text, token.end);
        }
        value.push_text(&text[copied..]);
        Ok(value)
    }

    /// The offset just past the bracket that closes the one at `start`.
    fn closing(&self, start: usize) -> Result<usize> {
        let bytes = self.text.as_bytes();
        let (mut open, mut position) = (Vec::new(), start);
        loop {
            let innermost = open.last().copied().unwrap_or(start);
            let unclosed = || {
                let message = format!("this `{}` is never closed", char::from(bytes[innermost]));
                self.error_at(innermost..innermost + 1, message)
            };
            position += match bytes[position..] {
                [] => return Err(unclosed()),
                [b'-', b'>', ..] => 2,
                [b'>', b'=', ..] if bytes[innermost] != b'<' => 2,
                [b'"', ..] => lex(self.text, position).end - position,
                [b'<' | b'(' | b'[' | b'{', ..] => {
                    open.push(position);
                    1
                }
                [close @ (b'>' | b')' | b']' | b'}'), ..] => {
                    if !matches!(&[bytes[innermost], close], b"<>" | b"()" | b"[]" | b"{}") {
                        return Err(unclosed());
                    }
                    open.pop();
                    if open.is_empty() {
                        return Ok(position + 1);
                    }
                    1
                }
                _ => 1,
            };
        }
    }
}

/// The value that interpreted C++ made of the text of `name`.
fn interpreted(param: &Param, name: &str) -> DialectValue {
    let value = match param {
        Param::Type(ty) => ty.as_dialect(),
        Param::Attr(attribute) => attribute.as_dialect(),
        _ => None,
    };
    value.cloned().unwrap_or_else(|| {
        let mut value = DialectValue::new(name, "");
        value.opaque = true;
        value.builtin = param.as_type().filter(|ty| !ty.is_unknown()).cloned();
        value
    })
}

fn type_of(mut value: DialectValue) -> Type {
    value.builtin.take().unwrap_or_else(|| TypeKind::Dialect(value).into())
}

fn sigiled(name: &str, is_type: bool) -> String {
    format!("{}{name}", if is_type { '!' } else { '#' })
}
