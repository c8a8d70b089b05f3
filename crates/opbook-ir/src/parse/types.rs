//! The builtin types.

use std::ops::Range;

use super::Parser;
use super::lexer::Kind;
use crate::quirks::Quirk;
use crate::{
    AttrKind, Attribute, DYNAMIC, Expected, FloatKind, Result, Signedness, Topic, Type, TypeKind,
};

/// MLIR keeps an integer's width in 24 bits.
const WIDEST_INTEGER: u32 = (1 << 24) - 1;

const KEYWORDS: [&str; 7] = ["tensor", "memref", "vector", "complex", "tuple", "index", "none"];

impl Parser<'_> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        let next = self.peek();
        match self.token.kind {
            Kind::Word if let Some(quirk) = later_type(next) => self.allows(quirk),
            Kind::Word => {
                KEYWORDS.contains(&next)
                    || integer(next).is_some()
                    || FloatKind::from_name(next).is_some()
            }
            kind => kind == Kind::Bang || next == "(",
        }
    }

    /// A type.
    pub fn ty(&mut self) -> Result<Type> {
        if !self.at("(") {
            return self.plain_type();
        }
        self.nested(|parser| {
            let inputs = parser.list("(", ")", Self::ty)?;
            Ok(Type::function(inputs, parser.arrow_types()?))
        })
    }

    /// One or more types, separated by commas.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        self.separated(Self::ty)
    }

    /// `: type`.
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// `: type, type`.
    pub fn colon_types(&mut self) -> Result<Vec<Type>> {
        self.expect(":")?;
        self.types()
    }

    /// `-> type` or `-> (type, type)`.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        self.expect("->")?;
        if self.at("(") { self.list("(", ")", Self::ty) } else { Ok(vec![self.plain_type()?]) }
    }

    /// As [`Parser::arrow_types`], or no types if there is no arrow.
    pub fn optional_arrow_types(&mut self) -> Result<Vec<Type>> {
        if self.at("->") { self.arrow_types() } else { Ok(Vec::new()) }
    }

    /// A function type, as its inputs and results.
    pub fn function_type(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        if !self.at("(") {
            return Err(self.missing(Expected::FunctionType));
        }
        Ok((self.list("(", ")", Self::ty)?, self.arrow_types()?))
    }

    /// `2x?x3`, which may be empty. With `trailing_x`, the last size is followed by `x` too.
    pub fn dimensions(&mut self, trailing_x: bool) -> Result<Vec<i64>> {
        let mut sizes = Vec::new();
        while self.token.kind == Kind::Integer || self.at("?") {
            sizes.push(if self.eat("?") { DYNAMIC } else { self.dimension()? });
            if !trailing_x && !self.peek().starts_with('x') {
                break;
            }
            self.times()?;
        }
        Ok(sizes)
    }

    /// The `x` after a size, though it lexes as the start of a word.
    pub fn times(&mut self) -> Result<()> {
        if !self.peek().starts_with('x') {
            return Err(self.expected("`x` after the size").expecting_tokens(["x"]));
        }
        self.seek(self.token.start + 1);
        Ok(())
    }

    fn dimension(&mut self) -> Result<i64> {
        // `0xf32` is a size and a type, not a number in hex.
        if self.peek().starts_with("0x") {
            self.seek(self.token.start + 1);
            return Ok(0);
        }
        let size = self.peek().parse().ok().filter(|_| self.token.kind == Kind::Integer);
        let size = size.ok_or_else(|| self.expected("a size that fits in 63 bits"))?;
        self.bump();
        Ok(size)
    }

    /// A type other than a function's.
    fn plain_type(&mut self) -> Result<Type> {
        self.recall_type(|parser| parser.named_type().map_err(|error| error.about(Topic::Type)))
    }

    fn named_type(&mut self) -> Result<Type> {
        if self.token.kind == Kind::Bang {
            return self.dialect_type();
        }
        if !self.at_type() || self.at("(") {
            let error = self.missing(Expected::Type);
            return Err(match self.peek() {
                _ if self.token.kind != Kind::Word => error,
                name if let Some(quirk) = later_type(name) => error.with_help(format!(
                    "`{name}` is a type since LLVM {}",
                    quirk.releases().start()
                )),
                name if name.contains('.') => match self.context.value_definition(name, true) {
                    Some(_) => error.with_suggestion(format!("!{name}")),
                    None => error,
                },
                name => error.suggesting(name, KEYWORDS),
            });
        }
        let range = self.range();
        let name = self.bump();
        if let Some((digits, signedness)) = integer(name) {
            let width = digits.parse().ok().filter(|&width| width <= WIDEST_INTEGER);
            let too_wide = || format!("an integer has at most {WIDEST_INTEGER} bits");
            let width = width.ok_or_else(|| self.error_at(range, too_wide()))?;
            return Ok(if signedness == Signedness::Signless {
                Type::int(width)
            } else {
                Type::integer(width, signedness)
            });
        }
        match (name, FloatKind::from_name(name)) {
            (_, Some(kind)) => Ok(Type::float(kind)),
            ("index", _) => Ok(Type::index()),
            ("token", _) => Ok(TypeKind::Token.into()),
            ("none", _) => Ok(TypeKind::None.into()),
            ("tuple", _) => {
                Ok(TypeKind::Tuple(self.nested(|parser| parser.list("<", ">", Self::ty))?).into())
            }
            _ => self.nested(|parser| {
                parser.expect("<")?;
                let kind = match name {
                    "tensor" => parser.tensor()?,
                    "memref" => parser.memref()?,
                    "vector" => parser.vector()?,
                    _ => TypeKind::Complex(parser.element_type("complex")?),
                };
                parser.expect(">")?;
                Ok(kind.into())
            }),
        }
    }

    fn shape(&mut self) -> Result<Option<Vec<i64>>> {
        if self.eat("*") { self.times().map(|()| None) } else { self.dimensions(true).map(Some) }
    }

    fn element_type(&mut self, container: &str) -> Result<Type> {
        let start = self.token.start;
        let element = self.ty()?;
        let allowed = match (element.kind(), container) {
            (TypeKind::Integer { .. } | TypeKind::Float(_), _) => true,
            (_, "complex") => false,
            (TypeKind::Index, _) | (TypeKind::Dialect(_), "tensor") => true,
            (TypeKind::Dialect(value), _) => {
                let interface = match container {
                    "vector" => "VectorElementTypeInterface",
                    _ => "MemRefElementTypeInterface",
                };
                let definition = self.context.value_definition(value.name(), true);
                if !definition.is_some_and(|definition| definition.has_trait(interface)) {
                    let reason = format!("C++ decides whether a {container} can hold '{element}'");
                    self.unchecked(self.since(start), reason);
                }
                true
            }
            (TypeKind::Complex(_) | TypeKind::Vector { .. }, _) => container != "vector",
            (TypeKind::MemRef { .. }, _) => container == "memref",
            _ => false,
        };
        if !allowed {
            let message = format!("invalid {container} element type '{element}'");
            return Err(self.error_at(self.since(start), message).with_types([element]));
        }
        Ok(element)
    }

    fn tensor(&mut self) -> Result<TypeKind> {
        let (shape, element) = (self.shape()?, self.element_type("tensor")?);
        let mut encoding = None;
        if self.eat(",") && !self.at(">") {
            if shape.is_none() {
                return Err(self.error("an unranked tensor cannot have an encoding"));
            }
            let start = self.token.start;
            let attribute = encoding.insert(self.attribute()?);
            let name = attribute.as_dialect().map(|value| value.name());
            let definition = name.and_then(|name| self.context.value_definition(name, false));
            if definition.is_some_and(|it| it.has_trait("VerifiableTensorEncoding")) {
                self.unchecked(self.since(start), "C++ checks this encoding against its tensor");
            }
        }
        Ok(TypeKind::Tensor { shape, element, encoding })
    }

    fn vector(&mut self) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while self.token.kind == Kind::Integer || self.at("[") {
            let (range, bracketed) = (self.range(), self.eat("["));
            match self.dimension()? {
                0 => return Err(self.error_at(range, "a vector's sizes must be positive")),
                size => shape.push(size),
            }
            scalable.push(bracketed);
            if bracketed {
                self.expect("]")?;
            }
            self.times()?;
        }
        if self.at("?") || self.at("*") {
            return Err(self.error("a vector's sizes must be static"));
        }
        Ok(TypeKind::Vector { shape, scalable, element: self.element_type("vector")? })
    }

    fn memref(&mut self) -> Result<TypeKind> {
        let (shape, element) = (self.shape()?, self.element_type("memref")?);
        let (mut layout, mut memory_space) = (None, None);
        while self.eat(",") {
            let start = self.token.start;
            let attribute = self.attribute()?;
            let range = self.since(start);
            if memory_space.is_some() {
                return Err(self.error_at(range, "the memory space must come last in a memref"));
            }
            if self.is_layout(&attribute, shape.as_deref(), range.clone())? {
                layout = Some(attribute);
                continue;
            }
            use AttrKind::{Dialect, Dictionary, Integer, String};
            if !matches!(
                attribute.kind(),
                Integer { .. } | String { .. } | Dictionary(_) | Dialect(..)
            ) {
                return Err(self.error_at(range, "this is neither a layout nor a memory space"));
            }
            memory_space = Some(attribute);
        }
        layout.take_if(|layout| layout.as_affine_map().is_some_and(|map| map.is_identity()));
        memory_space.take_if(|space| space.as_i64() == Some(0));
        Ok(TypeKind::MemRef { shape, element, layout, memory_space })
    }

    fn is_layout(
        &self,
        attribute: &Attribute,
        shape: Option<&[i64]>,
        range: Range<usize>,
    ) -> Result<bool> {
        let rank = match attribute.kind() {
            AttrKind::AffineMap(map) => map.dims as usize,
            AttrKind::Strided { strides, .. } => strides.len(),
            AttrKind::Dialect(value, _) => {
                let definition = self.context.value_definition(value.name(), false);
                return Ok(self.at(",")
                    || definition.is_some_and(|it| it.has_trait("MemRefLayoutAttrInterface")));
            }
            _ => return Ok(false),
        };
        match shape.map(<[i64]>::len) {
            Some(own) if own == rank => Ok(true),
            Some(own) => Err(self.error_at(
                range,
                format!("this layout is for rank {rank}, but the memref has rank {own}"),
            )),
            None => Err(self.error_at(range, "an unranked memref cannot have a layout")),
        }
    }
}

/// The quirk of the releases that have the type with that name, unless all do.
fn later_type(name: &str) -> Option<Quirk> {
    match name {
        "token" => Some(Quirk::TokenType),
        "f8E5M3FNU" => Some(Quirk::ScaleFloat),
        _ => None,
    }
}

/// The digits and signedness of `i32`, `si8` or `ui16`.
fn integer(name: &str) -> Option<(&str, Signedness)> {
    let (prefix, digits) = name.split_once('i')?;
    let signedness = match prefix {
        "" => Signedness::Signless,
        "s" => Signedness::Signed,
        "u" => Signedness::Unsigned,
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((digits, signedness))
}
