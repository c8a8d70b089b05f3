//! The text of dense elements.

use super::writer::{Elide, Writer};
use crate::{AttrKind, Attribute, DenseElements, Type};

/// Dense elements beyond this many are printed as a hex string.
const LARGEST_LISTED: u64 = 100;

impl Writer {
    /// What stands between the brackets of `dense<…>`.
    pub(super) fn elements(&mut self, attribute: &Attribute) {
        match attribute.kind() {
            AttrKind::Dense(elements)
                if elements.is_splat() || elements.len() <= LARGEST_LISTED =>
            {
                self.listed(elements);
            }
            AttrKind::Dense(elements) => {
                self.text("\"0x");
                if elements.ty().element_or_self().bit_width() == Some(1) {
                    let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
                    self.hex(elements.bytes().chunks(8).map(pack));
                } else {
                    self.hex(elements.bytes().iter().copied());
                }
                self.text("\"");
            }
            AttrKind::DenseStrings { strings, .. } if strings.len() == 1 => {
                self.quoted(&strings[0])
            }
            AttrKind::DenseStrings { strings, ty } => {
                self.nested(ty, strings.len(), |this, index| this.quoted(&strings[index]));
            }
            _ => self.attribute(attribute, Elide::Always),
        }
    }

    pub(super) fn hex(&mut self, bytes: impl Iterator<Item = u8>) {
        let digit = |nibble: u8| char::from(b"0123456789ABCDEF"[usize::from(nibble)]);
        self.out.extend(bytes.flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
    }

    pub(super) fn listed(&mut self, elements: &DenseElements) {
        let one = |this: &mut Self, index: usize| {
            let element = elements.element(index as u64);
            let Some([real, imaginary]) = element.as_array() else {
                return this.attribute(&element, Elide::Always);
            };
            for (before, part) in [("(", real), (",", imaginary)] {
                this.text(before);
                this.attribute(part, Elide::Always);
            }
            this.text(")");
        };
        if elements.is_splat() {
            return one(self, 0);
        }
        self.nested(elements.ty(), elements.len() as usize, one);
    }

    /// Prints `count` elements in brackets nested as the shape of `ty`.
    fn nested(&mut self, ty: &Type, count: usize, each: impl Fn(&mut Self, usize)) {
        let shape = ty.shape().unwrap_or_default();
        let boundaries = |index: usize| {
            let strides = shape.iter().rev().scan(1, |stride, &size| {
                *stride *= size as usize;
                Some(*stride)
            });
            strides.take_while(|&stride| index.is_multiple_of(stride)).count()
        };
        self.commas(0..count, |this, index| {
            this.out.extend(std::iter::repeat_n('[', boundaries(index)));
            each(this, index);
            this.out.extend(std::iter::repeat_n(']', boundaries(index + 1)));
        });
    }
}
