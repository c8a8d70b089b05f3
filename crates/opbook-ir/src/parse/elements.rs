//! `dense`, `dense_resource`, `sparse` and `array` attributes.

use std::ops::Range;

use opbook_source::Limit;

use super::Parser;
use super::attributes::Number;
use super::lexer::{Kind, unquote};
use crate::dense::push_int;
use crate::quirks::Quirk;
use crate::{AttrKind, Attribute, DenseElements, Expected, Result, Type, TypeKind};

/// Elements as written, before their type is known.
#[derive(Default)]
struct Literal {
    /// As the brackets show it; empty for a splat.
    shape: Vec<i64>,
    /// The parts of a complex number count as two.
    scalars: Vec<Scalar>,
    range: Range<usize>,
}

enum Scalar {
    Number(Number),
    /// `true`, `false` or a string.
    Token(Range<usize>),
}

impl Parser<'_> {
    /// `[1, 2]`, as the `array<…>` attribute with that element type.
    pub fn bracketed_dense_array(&mut self, element: &Type) -> Result<Attribute> {
        let scalars = self.list("[", "]", Self::scalar)?;
        self.array_of(&scalars, element)
    }

    pub(super) fn dense_array(&mut self) -> Result<Attribute> {
        self.enclosed("<", ">", |parser| {
            let range = parser.range();
            let element = parser.ty()?;
            if !element.bit_width().is_some_and(|width| width == 1 || width.is_multiple_of(8)) {
                let message = "an array holds `i1`, or integers or floats of whole bytes";
                return Err(parser.error_at(range, message));
            }
            let scalars =
                if parser.eat(":") { parser.separated(Self::scalar)? } else { Vec::new() };
            parser.array_of(&scalars, &element)
        })
    }

    pub(super) fn dense(&mut self, start: usize, ty: Option<&Type>) -> Result<Attribute> {
        self.expect("<")?;
        if !self.at("(") && self.at_type() && self.allows(Quirk::TypeFirstElements) {
            let elements = self.type_first_elements()?;
            return self.expect(">").map(|()| elements);
        }
        let literal = match self.at(">") {
            true => Literal { range: start..self.token.end, ..Literal::default() },
            false => self.literal()?,
        };
        self.expect(">")?;
        match self.elements_type(ty, true)? {
            Some(ty) => self.elements(&literal, ty),
            None => Ok(Attribute::unknown()),
        }
    }

    /// `tensor<2xi32> : [1 : i32, 2 : i32]`, or with one element for a splat.
    fn type_first_elements(&mut self) -> Result<Attribute> {
        let (start, written) = (self.token.start, self.ty()?);
        let ty = self.elements_type(Some(&written), true)?;
        self.expect(":")?;
        let values = self.attribute()?;
        let range = self.since(start);
        let Some(ty) = ty else { return Ok(Attribute::unknown()) };
        let (shape, element) = (ty.shape().unwrap_or_default(), ty.element_or_self());
        if element.as_dialect().is_some() {
            self.unchecked(range, format!("C++ decides how a '{element}' is stored"));
            return Ok(Attribute::unknown());
        }
        let mut items = vec![values.clone()];
        if values.as_array().is_some() {
            let parts = matches!(element.kind(), TypeKind::Complex(_)).then_some(&2);
            for &extent in shape.iter().chain(parts) {
                let row = |item: &Attribute| {
                    item.as_array().filter(|row| row.len() as i64 == extent).map(<[_]>::to_vec)
                };
                let Some(rows) = items.iter().map(row).collect::<Option<Vec<_>>>() else {
                    return Err(
                        self.error_at(range, format!("these elements lack the shape of '{ty}'"))
                    );
                };
                items = rows.concat();
            }
        }
        let part = if let TypeKind::Complex(part) = element.kind() { part } else { element };
        let size = DenseElements::element_size(part).unwrap_or(0);
        let mut data = Vec::new();
        for item in &items {
            match item.kind() {
                AttrKind::Integer { value, ty } if ty == part => {
                    push_int(&mut data, value.clone(), ty)
                }
                AttrKind::Float { bits, ty } if ty == part => {
                    data.extend(&bits.to_le_bytes()[..size])
                }
                _ => return Err(self.error_at(range, format!("`{item}` is no element of '{ty}'"))),
            }
        }
        let elements = DenseElements::from_bytes(ty.clone(), data);
        let mismatch = || self.error_at(range, format!("these are not the elements of a '{ty}'"));
        Ok(elements.ok_or_else(mismatch)?.into())
    }

    pub(super) fn dense_resource(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        let name = self.enclosed("<", ">", Self::keyword_or_string)?;
        let ty = self.elements_type(ty, false)?;
        Ok(ty.map_or_else(Attribute::unknown, |ty| AttrKind::DenseResource { name, ty }.into()))
    }

    pub(super) fn sparse(&mut self, start: usize, ty: Option<&Type>) -> Result<Attribute> {
        let (indices, values) = self.enclosed("<", ">", |parser| {
            if parser.at(">") {
                return Ok(Default::default());
            }
            let indices = parser.literal()?;
            parser.expect(",")?;
            Ok((indices, parser.literal()?))
        })?;
        let Some(ty) = self.elements_type(ty, true)? else { return Ok(Attribute::unknown()) };
        let shape = ty.shape().unwrap_or_default();
        let rank = shape.len() as i64;
        let index_shape = match indices.shape[..] {
            [] => vec![indices.scalars.len() as i64, rank],
            _ => indices.shape.clone(),
        };
        let count = index_shape[0];
        let listed = values.shape.is_empty() || values.shape == [count];
        if !listed || index_shape != [count, rank] && !(rank == 1 && index_shape == [count]) {
            let message = format!("expected one index of rank {rank} for each value");
            return Err(self.error_at(self.since(start), message));
        }
        let positions = self.elements(&indices, Type::tensor(index_shape, Type::int(64)))?;
        let values = self.elements(&values, Type::tensor([count], ty.element_or_self().clone()))?;
        let inside = |dense: &&DenseElements| {
            let coordinates = dense.ints().into_iter().flatten();
            coordinates.zip(shape.iter().cycle()).all(|(at, &size)| (0..size).contains(&at))
        };
        match positions.as_dense().filter(inside) {
            Some(indices) => Ok(AttrKind::Sparse { indices: indices.clone(), values, ty }.into()),
            None => Err(self.error_at(indices.range, format!("an index lies outside '{ty}'"))),
        }
    }

    /// The type after the elements; `None` if it is a dialect's, whose shape only C++ knows.
    fn elements_type(&mut self, implied: Option<&Type>, is_static: bool) -> Result<Option<Type>> {
        let start = self.token.start;
        let ty = match implied {
            Some(ty) => ty.clone(),
            None if self.eat(":") => self.ty()?,
            None => return Err(self.missing(Expected::ElementsType)),
        };
        if matches!(ty.kind(), TypeKind::Dialect(_) | TypeKind::Unknown) {
            self.unchecked(self.since(start), format!("C++ decides what elements '{ty}' has"));
            return Ok(None);
        }
        let known = ty.shape().is_some_and(|shape| shape.iter().all(|&size| size >= 0));
        if ty.element().is_none() || is_static && !known {
            let message = format!("elements need a tensor or vector of static shape, not '{ty}'");
            return Err(self.error_at(self.since(start), message).with_types([ty]));
        }
        Ok(Some(ty))
    }

    fn literal(&mut self) -> Result<Literal> {
        let (start, mut scalars) = (self.token.start, Vec::new());
        let shape = self.rows(&mut scalars)?;
        Ok(Literal { shape, scalars, range: self.since(start) })
    }

    /// Reads an element or nested lists of them, and returns the shape.
    fn rows(&mut self, scalars: &mut Vec<Scalar>) -> Result<Vec<i64>> {
        if self.eat("(") {
            scalars.push(self.scalar()?);
            self.expect(",")?;
            scalars.push(self.scalar()?);
            return self.expect(")").map(|()| Vec::new());
        }
        if !self.at("[") {
            scalars.push(self.scalar()?);
            return Ok(Vec::new());
        }
        if let Some(count) = self.plain_row(scalars) {
            return self.reach(1).map(|()| vec![count]);
        }
        let mut inner = None;
        let rows = self.nested(|parser| {
            parser.list("[", "]", |parser| {
                let start = parser.token.start;
                let shape = parser.rows(scalars)?;
                // Not `==`: on two empty vectors, some `memcmp`s take longer than the rest of this.
                let first: &Vec<i64> = inner.get_or_insert_with(|| shape.clone());
                match first.iter().eq(&shape) {
                    true => Ok(()),
                    false => Err(parser.error_at(
                        parser.since(start),
                        "this has another shape than the elements before it",
                    )),
                }
            })
        })?;
        Ok([rows.len() as i64].into_iter().chain(inner.unwrap_or_default()).collect())
    }

    /// Reads `[1, -2, 3]`, spelt just so, without making tokens. Returns the length.
    fn plain_row(&mut self, scalars: &mut Vec<Scalar>) -> Option<i64> {
        let (bytes, before, mut at) = (self.text.as_bytes(), scalars.len(), self.token.end);
        loop {
            let negative = bytes.get(at) == Some(&b'-');
            let start = at + usize::from(negative);
            let end = start + bytes[start..].iter().take_while(|c| c.is_ascii_digit()).count();
            scalars.push(Scalar::Number(Number { negative, is_float: false, digits: start..end }));
            match bytes[end..] {
                [b',', b' ', ..] if start < end => at = end + 2,
                [b']', ..] if start < end => {
                    self.seek(end + 1);
                    return Some((scalars.len() - before) as i64);
                }
                _ => {
                    scalars.truncate(before);
                    return None;
                }
            }
        }
    }

    fn scalar(&mut self) -> Result<Scalar> {
        if self.token.kind == Kind::String || self.at("true") || self.at("false") {
            let range = self.range();
            self.bump();
            return Ok(Scalar::Token(range));
        }
        self.number().map(Scalar::Number)
    }

    fn array_of(&self, scalars: &[Scalar], element: &Type) -> Result<Attribute> {
        let ty = Type::tensor([scalars.len() as i64], element.clone());
        let elements = DenseElements::from_bytes(ty, self.bytes(scalars, element)?);
        Ok(AttrKind::DenseArray(elements.ok_or_else(|| self.error("expected numbers"))?).into())
    }

    fn elements(&self, literal: &Literal, ty: Type) -> Result<Attribute> {
        let error = |message: String| self.error_at(literal.range.clone(), message);
        let (shape, element) = (ty.shape().unwrap_or_default(), ty.element_or_self());
        if !literal.shape.is_empty() && literal.shape != shape {
            return Err(error(format!(
                "these elements have the shape {:?}, but '{ty}' has {shape:?}",
                literal.shape
            )));
        }
        if literal.scalars.is_empty() && ty.element_count() != Some(0) {
            return Err(error(format!("'{ty}' needs elements")));
        }
        let quoted = |scalar: &Scalar| match scalar {
            Scalar::Token(range) => {
                Some(&self.text[range.clone()]).filter(|text| text.starts_with('"'))
            }
            Scalar::Number(_) => None,
        };
        if DenseElements::element_size(element).is_none() {
            let strings: Option<Vec<_>> =
                literal.scalars.iter().map(|it| quoted(it).map(unquote)).collect();
            let mut strings = strings
                .ok_or_else(|| error(format!("elements of the type '{element}' are strings")))?;
            if strings.iter().all(|string| *string == strings[0]) {
                strings.truncate(1);
            }
            return Ok(AttrKind::DenseStrings { strings, ty }.into());
        }
        let data = match (literal.scalars.first().and_then(quoted), element.kind()) {
            (Some(text), _) if literal.shape.is_empty() => {
                let bytes = crate::hex::decode(text)
                    .ok_or_else(|| error("expected `0x` and pairs of hex digits".into()))?;
                if element.bit_width() == Some(1) { unpack(&bytes, &ty) } else { bytes }
            }
            (_, TypeKind::Complex(part)) => self.bytes(&literal.scalars, part)?,
            _ => self.bytes(&literal.scalars, element)?,
        };
        let mismatch = || error(format!("these are not the elements of a '{ty}'"));
        Ok(DenseElements::from_bytes(ty.clone(), data).ok_or_else(mismatch)?.into())
    }

    fn bytes(&self, scalars: &[Scalar], element: &Type) -> Result<Vec<u8>> {
        let size = DenseElements::element_size(element).unwrap_or(1);
        self.within(
            Limit::TensorMemory,
            size as u64 * scalars.len() as u64,
            self.since(self.previous_end - 1),
        )?;
        let mut data = Vec::with_capacity(size * scalars.len() + 8);
        // Up to this, a number without a sign is in range whatever the type's signedness.
        let small = element.as_integer().filter(|_| size <= 8).map(|it| 1 << (it.0.max(1) - 1));
        for scalar in scalars {
            if let Scalar::Number(Number { negative: false, is_float: false, digits }) = scalar
                && let Ok(value) = self.text[digits.clone()].parse::<u64>()
                && small.is_some_and(|bound| value < bound)
            {
                let end = data.len() + size;
                data.extend_from_slice(&value.to_le_bytes());
                data.truncate(end);
                continue;
            }
            match (scalar, element.as_float()) {
                (Scalar::Number(number), Some(kind)) => {
                    data.extend_from_slice(&self.float_bits(number, kind)?.to_le_bytes()[..size]);
                }
                (Scalar::Number(number), None) => {
                    push_int(&mut data, self.int_value(number, element)?, element)
                }
                (Scalar::Token(range), _) => match &self.text[range.clone()] {
                    word @ ("true" | "false") if element.bit_width() == Some(1) => {
                        data.push((word == "true").into())
                    }
                    _ => {
                        return Err(self.error_at(
                            range.clone(),
                            format!("expected a value of the type '{element}'"),
                        ));
                    }
                },
            }
        }
        Ok(data)
    }
}

/// In hex, booleans are packed eight to a byte. Returns no bytes if the length is wrong.
fn unpack(packed: &[u8], ty: &Type) -> Vec<u8> {
    let count = ty.element_count().unwrap_or(u64::MAX);
    match packed {
        [only @ (0 | 0xff)] => vec![only & 1],
        // After LLVM 22, each element has a byte of its own.
        _ if count > 1 && count == packed.len() as u64 => {
            packed.iter().map(|&byte| (byte != 0).into()).collect()
        }
        _ if count.div_ceil(8) != packed.len() as u64 => Vec::new(),
        _ => (0..count as usize).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect(),
    }
}
