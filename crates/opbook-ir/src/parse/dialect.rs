//! The types and attributes of dialects: `!dialect.name<…>`, `#dialect<name …>` and aliases.

use std::ops::Range;

use opbook_ods::TypeOrAttr;

use super::Parser;
use super::lexer::{Kind, lex};
use crate::context::guard;
use crate::{AttrKind, Attribute, DialectValue, Error, ErrorKind, Result, Type, TypeKind, format};

impl<'a> Parser<'a> {
    /// The type `dialect.name`, written in full or as just what follows its mnemonic.
    pub fn stripped_type(&mut self, name: &str) -> Result<Type> {
        if self.token.kind == Kind::Bang {
            return self.ty();
        }
        Ok(TypeKind::Dialect(self.nested(|parser| parser.stripped(name, true))?).into())
    }

    /// The attribute `dialect.name`, written in full or as just what follows its mnemonic.
    pub fn stripped_attribute(&mut self, name: &str) -> Result<Attribute> {
        if self.token.kind == Kind::Hash {
            return self.attribute();
        }
        Ok(AttrKind::Dialect(self.nested(|parser| parser.stripped(name, false))?, None).into())
    }

    /// What follows `!` in a type of that dialect, where the prefix is left out: `ptr<1>`.
    pub fn type_of_dialect(&mut self, dialect: &str) -> Result<Type> {
        let name = format!("{dialect}.{}", self.keyword()?);
        Ok(TypeKind::Dialect(self.nested(|parser| parser.stripped(&name, true))?).into())
    }

    pub(super) fn dialect_type(&mut self) -> Result<Type> {
        Ok(match self.aliased()? {
            Some(alias) => alias.as_type().cloned().unwrap_or_else(Type::unknown),
            None => TypeKind::Dialect(self.nested(|parser| parser.qualified(true))?).into(),
        })
    }

    pub(super) fn dialect_attribute(&mut self, implied: Option<&Type>) -> Result<Attribute> {
        if let Some(alias) = self.aliased()? {
            return Ok(alias);
        }
        let start = self.token.start;
        let value = self.nested(|parser| parser.qualified(false))?;
        let written = if self.eat(":") { Some(self.ty()?) } else { None };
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
    fn qualified(&mut self, is_type: bool) -> Result<DialectValue> {
        let head = self.range();
        let end = if self.has_body() { self.closing(head.end)? } else { head.end };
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
        self.seek(body.start);
        let value = match self.value_body(&name, is_type, range.clone()) {
            Err(error) if self.may_skip(&error, &name) => {
                self.unknowns.push(Error { range, ..error });
                self.opaque(&name, body)?
            }
            Ok(value) if value.opaque && value.body().is_empty() => self.keep_text(value, body)?,
            outcome => outcome?,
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

    fn stripped(&mut self, name: &str, is_type: bool) -> Result<DialectValue> {
        let range = self.range();
        match self.value_body(name, is_type, range.clone()) {
            Err(error) if self.may_skip(&error, name) && &self.text[range.clone()] == "<" => {
                self.seek(self.closing(range.start)?);
                self.unknowns.push(error);
                self.opaque(name, self.since(range.start))
            }
            Ok(value) if value.opaque && value.body().is_empty() => {
                self.keep_text(value, self.since(range.start))
            }
            outcome => outcome,
        }
    }

    /// Reads what follows the mnemonic; `range` is where to report a fault of the whole.
    fn value_body(
        &mut self,
        name: &str,
        is_type: bool,
        range: Range<usize>,
    ) -> Result<DialectValue> {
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
            (None, Some(definition)) => value = self.defined_value(definition, name)?,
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

    fn defined_value(&mut self, definition: &'a TypeOrAttr, name: &str) -> Result<DialectValue> {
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
                && (by_ods || !self.at("<")) =>
            {
                Ok(DialectValue::new(name, ""))
            }
            None => Err(self.unreadable(format!("`{}` has a C++ parser", definition.name))),
        };
        // A dialect's own parser may accept more than the formats of its definitions do.
        outcome.map_err(|error| match error.kind {
            ErrorKind::Syntax if !by_ods && definition.enumeration.is_none() => {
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

fn sigiled(name: &str, is_type: bool) -> String {
    format!("{}{name}", if is_type { '!' } else { '#' })
}
