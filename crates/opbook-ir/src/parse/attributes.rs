//! The builtin attributes, but for elements and affine structures.

use std::ops::Range;

use num_bigint::BigInt;
use rustc_hash::FxHashSet;

use super::Parser;
use super::lexer::{Kind, unquote};
use crate::quirks::Quirk;
use crate::{
    AttrKind, Attribute, DYNAMIC, Dictionary, Expected, FloatKind, Location, Result, Signedness,
    Topic, Type, TypeKind,
};

const KEYWORDS: [&str; 12] = [
    "true",
    "false",
    "unit",
    "dense",
    "dense_resource",
    "sparse",
    "array",
    "affine_map",
    "affine_set",
    "strided",
    "loc",
    "distinct",
];

/// A number that has been read, but not yet given a type.
#[derive(Clone)]
pub(crate) struct Number {
    pub(super) negative: bool,
    pub(super) is_float: bool,
    /// Without the sign.
    pub(super) digits: Range<usize>,
}

impl Parser<'_> {
    /// Whether an attribute is next. A type counts as one.
    pub fn at_attribute(&self) -> bool {
        match self.token.kind {
            Kind::Integer | Kind::Float | Kind::String | Kind::Symbol | Kind::Hash => true,
            _ => {
                KEYWORDS.contains(&self.peek())
                    || matches!(self.peek(), "[" | "{" | "-")
                    || self.at_type()
            }
        }
    }

    /// An attribute.
    pub fn attribute(&mut self) -> Result<Attribute> {
        self.read_ahead().map_or_else(|| self.attribute_as(None), Ok)
    }

    /// An attribute whose type is implied, and so not followed by `: type`.
    pub fn attribute_of_type(&mut self, ty: &Type) -> Result<Attribute> {
        self.attribute_as(Some(ty))
    }

    /// Adds the entries of `{…}`, if that is next.
    pub fn optional_attr_dict(&mut self, into: &mut Dictionary) -> Result<()> {
        if self.at("{") {
            for (name, value) in self.dictionary()?.iter() {
                into.set(name, value.clone());
            }
        }
        Ok(())
    }

    /// Adds the entries of `attributes {…}`, if that is next.
    pub fn optional_attr_dict_with_keyword(&mut self, into: &mut Dictionary) -> Result<()> {
        if !self.eat("attributes") {
            return Ok(());
        }
        if !self.at("{") {
            return Err(self.expected_token("{"));
        }
        self.optional_attr_dict(into)
    }

    /// A trailing `loc(…)`, if that is next.
    pub fn optional_location(&mut self) -> Result<Option<Attribute>> {
        if !self.eat("loc") {
            return Ok(None);
        }
        self.expect("(")?;
        let is_alias = self.token.kind == Kind::Hash && !self.peek().contains('.');
        let location = if is_alias && self.alias(self.range())?.is_none() {
            self.aliases.deferred.push(self.range());
            // Until the end of the file, the name stands in for the location.
            Some(Attribute::symbol(self.bump()))
        } else {
            Some(self.location()?)
        };
        self.expect(")")?;
        Ok(location)
    }

    pub(crate) fn attribute_as(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        self.any_attribute(ty).map_err(|error| error.about(Topic::Attribute))
    }

    fn any_attribute(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        match self.token.kind {
            Kind::Integer | Kind::Float => self.number_attribute(ty),
            Kind::Hash => self.dialect_attribute(ty),
            Kind::String => {
                let bytes = unquote(self.bump());
                let ty = self.trailing_type(ty)?.filter(|ty| *ty.kind() != TypeKind::None);
                Ok(AttrKind::String { bytes, ty }.into())
            }
            Kind::Symbol => {
                let mut path = vec![self.symbol_name()?];
                while self.at(":") && self.text[self.token.end..].trim_start().starts_with(':') {
                    self.bump();
                    self.bump();
                    path.push(self.symbol_name()?);
                }
                Ok(AttrKind::SymbolRef(path).into())
            }
            _ if self.at("-") => self.number_attribute(ty),
            _ if self.at_type() => Ok(self.ty()?.into()),
            _ => self.nested(|parser| parser.bracketed_attribute(ty)),
        }
    }

    pub(super) fn number(&mut self) -> Result<Number> {
        let negative = self.eat("-");
        let (digits, kind) = (self.range(), self.token.kind);
        if !matches!(kind, Kind::Integer | Kind::Float) {
            return Err(self.missing(Expected::Number));
        }
        self.bump();
        Ok(Number { negative, is_float: kind == Kind::Float, digits })
    }

    pub(super) fn float_bits(&self, number: &Number, kind: FloatKind) -> Result<u128> {
        let text = &self.text[number.digits.clone()];
        let error = |message: String| self.error_at(number.digits.clone(), message);
        if number.negative && kind == FloatKind::F8E5M3FNU {
            return Err(error(format!("'{}' has no negative numbers", kind.name())));
        }
        if number.is_float {
            // MLIR reads every float as a double first, and so rounds twice.
            let value: f64 = text.parse().unwrap_or(f64::NAN);
            return Ok(kind.from_f64(if number.negative { -value } else { value }));
        }
        let name = kind.name();
        if !text.starts_with("0x") {
            let error = error(format!("expected a float for '{name}', found an integer"));
            return Err(error.with_help(format!("write `{text}.0`")));
        }
        if number.negative {
            return Err(error("a float in hex has no minus sign".into()));
        }
        let bits = self.magnitude(number.digits.clone())?;
        let fitting = u128::try_from(&bits).ok().filter(|_| bits.bits() <= kind.width().into());
        fitting.ok_or_else(|| error(format!("these are more bits than '{name}' has")))
    }

    /// The value of a number for an integer or index type, if it is in range.
    pub(super) fn int_value(&self, number: &Number, ty: &Type) -> Result<BigInt> {
        let error = |message: String| self.error_at(number.digits.clone(), message);
        if number.is_float {
            return Err(error(format!("expected an integer for '{ty}', found a float")));
        }
        let (width, signedness) = ty.as_integer().unwrap_or((64, Signedness::Signed));
        let magnitude = self.magnitude(number.digits.clone())?;
        let fits = match signedness {
            _ if magnitude.bits() == 0 => true,
            Signedness::Unsigned if number.negative => false,
            _ if number.negative => (&magnitude - 1u8).bits() < width.into(),
            Signedness::Signed => magnitude.bits() < width.into(),
            _ => magnitude.bits() <= width.into(),
        };
        match fits {
            true => Ok(if number.negative { -magnitude } else { magnitude }),
            false => Err(error(format!("integer constant out of range for '{ty}'"))),
        }
    }

    /// The implied type, or else the one after a colon, if there is a colon.
    fn trailing_type(&mut self, implied: Option<&Type>) -> Result<Option<Type>> {
        match implied {
            None if self.eat(":") => self.ty().map(Some),
            _ => Ok(implied.cloned()),
        }
    }

    fn number_attribute(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        let number = self.number()?;
        let default = || if number.is_float { Type::float(FloatKind::F64) } else { Type::int(64) };
        let ty = self.trailing_type(ty)?.unwrap_or_else(default);
        match *ty.kind() {
            TypeKind::Float(kind) => {
                Ok(AttrKind::Float { bits: self.float_bits(&number, kind)?, ty }.into())
            }
            TypeKind::Integer { .. } | TypeKind::Index => {
                Ok(Attribute::int(self.int_value(&number, &ty)?, ty))
            }
            TypeKind::Unknown => Ok(Attribute::unknown()),
            _ => Err(self.error_at(number.digits, format!("a number cannot have the type '{ty}'"))),
        }
    }

    fn bracketed_attribute(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        let start = self.token.start;
        let word = match self.peek() {
            "[" => return Ok(Attribute::array(self.list("[", "]", Self::attribute)?)),
            "{" => return Ok(AttrKind::Dictionary(self.dictionary()?).into()),
            word if KEYWORDS.contains(&word) => self.bump(),
            "offset" | "opaque" | ":" if self.has_quirk(Quirk::OldBuiltinSyntax) == Some(true) => {
                return Err(self.unreadable("opbook does not read this syntax of LLVM before 16"));
            }
            word => return Err(self.missing(Expected::Attribute).suggesting(word, KEYWORDS)),
        };
        match word {
            "true" | "false" => Ok(Attribute::bool(word == "true")),
            "unit" => Ok(Attribute::unit()),
            "dense" => self.dense(start, ty),
            "dense_resource" => self.dense_resource(ty),
            "sparse" => self.sparse(start, ty),
            "array" => self.dense_array(),
            "affine_map" => self.enclosed("<", ">", Self::affine_map).map(Attribute::from),
            "affine_set" => {
                Ok(AttrKind::IntegerSet(self.enclosed("<", ">", Self::integer_set)?).into())
            }
            "strided" => self.enclosed("<", ">", Self::strided),
            "loc" => self.enclosed("(", ")", Self::location),
            _ => self.distinct(start),
        }
    }

    /// One item between two brackets.
    pub fn enclosed<T>(
        &mut self,
        open: &str,
        close: &str,
        item: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.expect(open)?;
        let item = item(self)?;
        self.expect(close)?;
        Ok(item)
    }

    fn dictionary(&mut self) -> Result<Dictionary> {
        let mut seen = FxHashSet::default();
        let entries = self.list("{", "}", |parser| {
            let range = parser.range();
            if !matches!(parser.token.kind, Kind::Word | Kind::String) {
                return Err(parser
                    .expected("an attribute's name")
                    .expecting([Expected::Keyword, Expected::String])
                    .about(Topic::Attribute));
            }
            let name = parser.keyword_or_string()?;
            if name.is_empty() {
                return Err(parser.error_at(range, "an attribute's name cannot be empty"));
            }
            if !seen.insert(name.clone()) {
                return Err(parser.error_at(range, format!("duplicate key '{name}' in dictionary")));
            }
            Ok((name, if parser.eat("=") { parser.attribute()? } else { Attribute::unit() }))
        })?;
        Ok(entries.into_iter().collect())
    }

    fn strided(&mut self) -> Result<Attribute> {
        let size = |parser: &mut Self| if parser.eat("?") { Ok(DYNAMIC) } else { parser.integer() };
        let strides = self.list("[", "]", size)?;
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = size(self)?;
        }
        Ok(AttrKind::Strided { strides, offset }.into())
    }

    fn distinct(&mut self, start: usize) -> Result<Attribute> {
        let id = self.enclosed("[", "]", Self::integer)?.cast_unsigned();
        let referenced = self.enclosed("<", ">", |parser| {
            if parser.at(">") { Ok(Attribute::unit()) } else { parser.attribute() }
        })?;
        let first = self.aliases.distinct.entry(id).or_insert_with(|| referenced.clone());
        if *first != referenced && first.is_exact() && referenced.is_exact() {
            let message = format!("`distinct[{id}]` already refers to `{first}`");
            return Err(self.error_at(self.since(start), message));
        }
        Ok(AttrKind::Distinct { id, referenced }.into())
    }

    fn location(&mut self) -> Result<Attribute> {
        if self.token.kind == Kind::Hash {
            return self.location_attribute();
        }
        self.nested(|parser| {
            let location = match parser.peek() {
                _ if parser.token.kind == Kind::String => parser.named_location()?,
                _ if parser.eat("unknown") => Location::Unknown,
                _ if parser.eat("fused") => return parser.fused_location(),
                _ if parser.eat("callsite") => parser.enclosed("(", ")", |parser| {
                    let callee = parser.location()?;
                    parser.expect("at")?;
                    Ok(Location::CallSite { callee, caller: parser.location()? })
                })?,
                _ => return Err(parser.expected("a location")),
            };
            Ok(AttrKind::Location(location).into())
        })
    }

    fn location_attribute(&mut self) -> Result<Attribute> {
        let range = self.range();
        let attribute = self.attribute()?;
        match attribute.kind() {
            AttrKind::Location(_) | AttrKind::Dialect(..) => Ok(attribute),
            _ => Err(self.error_at(range, "this is not a location")),
        }
    }

    fn named_location(&mut self) -> Result<Location> {
        let name = unquote(self.bump());
        if !self.eat(":") {
            let mut child =
                self.at("(").then(|| self.enclosed("(", ")", Self::location)).transpose()?;
            child.take_if(|child| *child.kind() == AttrKind::Location(Location::Unknown));
            return Ok(Location::Name { name, child });
        }
        let line = self.integer()?;
        let column = if self.eat(":") { self.integer()? } else { 0 };
        let mut position = format!(":{line}:{column}");
        if self.eat("to") {
            let end_line = if self.at(":") { line } else { self.integer()? };
            self.expect(":")?;
            match self.integer()? {
                end if end_line != line => position += &format!(" to {end_line}:{end}"),
                end if end != column => position += &format!(" to :{end}"),
                _ => {}
            }
        }
        Ok(Location::File { file: name, position })
    }

    /// MLIR flattens fused locations, and drops the unknown and the repeated among them.
    fn fused_location(&mut self) -> Result<Attribute> {
        let metadata =
            self.at("<").then(|| self.enclosed("<", ">", Self::attribute)).transpose()?;
        let mut locations = Vec::new();
        for location in self.list("[", "]", Self::location)? {
            match location.kind() {
                AttrKind::Location(Location::Unknown) => {}
                AttrKind::Location(Location::Fused { metadata: own, locations: inner })
                    if *own == metadata =>
                {
                    locations.extend(inner.iter().cloned());
                }
                _ => locations.push(location),
            }
        }
        let mut seen = FxHashSet::default();
        locations.retain(|location| seen.insert(location.clone()));
        if locations.is_empty() {
            locations.push(AttrKind::Location(Location::Unknown).into());
        }
        Ok(match &locations[..] {
            [only] if metadata.is_none() => only.clone(),
            _ => AttrKind::Location(Location::Fused { metadata, locations }).into(),
        })
    }
}
