//! Dense elements, held as raw bytes.

use num_bigint::BigInt;

use crate::attribute::wrap;
use crate::{AttrKind, Attribute, Signedness, Type, TypeKind};

/// The numbers of a `dense<…>` or `array<…>` attribute.
///
/// Elements are little-endian and in row-major order. Each takes a whole number of bytes, with the
/// spare bits zero: `i1` and `i4` take one, `i48` six, `index` eight, and a complex number twice its
/// part. A splat holds one element, however large its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseElements {
    ty: Type,
    data: Vec<u8>,
}

impl DenseElements {
    /// Elements from their bytes: all of them, or one for a splat.
    ///
    /// `None` if the type has no static shape or no numeric elements, or the length fits neither.
    pub fn from_bytes(ty: Type, data: Vec<u8>) -> Option<Self> {
        let size = Self::element_size(ty.element()?)?;
        let total = ty.element_count().and_then(|count| count.checked_mul(size as u64));
        let is_static = ty.shape()?.iter().all(|&size| size >= 0);
        (is_static && (data.len() == size || total == Some(data.len() as u64)))
            .then_some(Self { ty, data })
    }

    /// Integer elements, wrapped to their width: all of them, or one for a splat.
    pub fn from_ints(ty: Type, values: impl IntoIterator<Item = i64>) -> Self {
        let mut data = Vec::new();
        for value in values {
            push_int(&mut data, value.into(), ty.element_or_self());
        }
        Self { ty, data }
    }

    /// The bytes that one element of that type takes; `None` unless it is a number.
    pub fn element_size(element: &Type) -> Option<usize> {
        match element.kind() {
            TypeKind::Index => Some(8),
            TypeKind::Complex(part) => Some(2 * Self::element_size(part)?),
            _ => Some(element.bit_width()?.div_ceil(8).max(1) as usize),
        }
    }

    /// The tensor, vector or memref type.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// The stored bytes: only one element if this [is a splat](Self::is_splat).
    pub fn bytes(&self) -> &[u8] {
        &self.data
    }

    /// The number of elements, saturated.
    pub fn len(&self) -> u64 {
        self.ty.element_count().unwrap_or(u64::MAX)
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self) -> bool {
        self.data.len() == self.size()
    }

    /// The bytes of the element at a row-major position, which must be in range.
    pub fn element_bytes(&self, index: u64) -> &[u8] {
        if self.is_splat() {
            return &self.data;
        }
        &self.data[index as usize * self.size()..][..self.size()]
    }

    /// The element at a row-major position as an attribute; a complex number is an array of two.
    pub fn element(&self, index: u64) -> Attribute {
        scalar(self.element_bytes(index), self.ty.element_or_self())
    }

    /// Every element, if they are integers of at most 64 bits. A splat is repeated lazily.
    pub fn ints(&self) -> Option<impl Iterator<Item = i64> + '_> {
        let element = self.ty.element_or_self();
        let (width, signedness) =
            if element.is_index() { (64, Signedness::Signed) } else { element.as_integer()? };
        let spare = 64u32.checked_sub(width.max(1))?;
        let unsigned = signedness == Signedness::Unsigned || width == 1;
        Some((0..self.len()).map(move |index| {
            let bits = little_endian(self.element_bytes(index)) as i64;
            if unsigned { bits } else { bits << spare >> spare }
        }))
    }

    /// Makes equal elements a splat, so that `==` compares values.
    pub(crate) fn compacted(mut self) -> Self {
        let size = self.size();
        if self.data.len() > size && self.data.chunks(size).all(|item| *item == self.data[..size]) {
            self.data = self.data[..size].to_vec();
        }
        self
    }

    fn size(&self) -> usize {
        Self::element_size(self.ty.element_or_self()).unwrap_or(1)
    }
}

/// Appends `value` as an element of the integer or index type `ty`.
pub(crate) fn push_int(data: &mut Vec<u8>, value: BigInt, ty: &Type) {
    let width = ty.bit_width().unwrap_or(64);
    let size = width.div_ceil(8).max(1) as usize;
    let end = data.len() + size;
    match i128::try_from(&value) {
        Ok(small) => data.extend_from_slice(&small.to_le_bytes()),
        Err(_) => data.extend_from_slice(&value.to_signed_bytes_le()),
    }
    data.resize(end, if value < BigInt::ZERO { 0xff } else { 0 });
    data[end - 1] &= (0xffu16 >> (size as u32 * 8 - width)) as u8;
}

fn scalar(bytes: &[u8], ty: &Type) -> Attribute {
    match ty.kind() {
        TypeKind::Complex(part) => {
            Attribute::array(bytes.chunks(bytes.len() / 2).map(|half| scalar(half, part)))
        }
        TypeKind::Float(_) => AttrKind::Float { bits: little_endian(bytes), ty: ty.clone() }.into(),
        _ => {
            let value = wrap(BigInt::from_bytes_le(num_bigint::Sign::Plus, bytes), ty);
            AttrKind::Integer { value, ty: ty.clone() }.into()
        }
    }
}

fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
