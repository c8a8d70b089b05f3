//! `APInt`.

use std::rc::Rc;

use opbook_ir::BigInt;

use crate::machine::{Known, Machine, Place, Run, Stop, Ty, Val};

/// Wider integers are unknown.
const WIDEST: usize = 1 << 16;

/// An integer with a width, and no sign of its own.
pub(crate) struct ApInt {
    bits: BigInt,
    width: usize,
}

impl ApInt {
    /// `value`, wrapped to `width` bits.
    pub(crate) fn new(value: BigInt, width: usize) -> Option<ApInt> {
        (width <= WIDEST).then(|| ApInt { bits: BigInt::ZERO, width }.with(value))
    }

    /// What MLIR's parser makes of a literal, which is written as `text`.
    pub(crate) fn parsed(value: BigInt, text: &str) -> Option<ApInt> {
        let text = text.trim_start_matches(['-', ' ']);
        let digits = text.strip_prefix("0x").unwrap_or(text).trim_start_matches('0');
        let width = if digits.is_empty() { 64 } else { 4 * digits.len() };
        // The top bit is kept for the sign.
        let needs_sign = value.bits() == width as u64;
        ApInt::new(value, width + usize::from(needs_sign))
    }

    /// Another value of the same width.
    pub(crate) fn with(&self, value: BigInt) -> ApInt {
        ApInt { bits: value & ((BigInt::from(1) << self.width) - 1), width: self.width }
    }

    pub(crate) fn unsigned(&self) -> &BigInt {
        &self.bits
    }

    pub(crate) fn signed(&self) -> BigInt {
        if self.is_negative() {
            &self.bits - (BigInt::from(1) << self.width)
        } else {
            self.bits.clone()
        }
    }

    fn is_negative(&self) -> bool {
        self.width > 0 && self.bits.bit(self.width as u64 - 1)
    }

    fn active_bits(&self) -> usize {
        self.bits.bits() as usize
    }

    fn significant_bits(&self) -> usize {
        let magnitude = if self.is_negative() { -self.signed() - 1 } else { self.signed() };
        magnitude.bits() as usize + 1
    }
}

impl From<ApInt> for Val<'_> {
    fn from(value: ApInt) -> Self {
        Val::ApInt(Rc::new(value))
    }
}

impl<'p> Machine<'p, '_> {
    /// The value of an integer, or the bits of an `APInt`.
    pub(crate) fn wide(&self, place: Place) -> Run<'p, BigInt> {
        match self.get(place) {
            Val::ApInt(value) => Ok(value.bits.clone()),
            _ => self.int(place).map(BigInt::from),
        }
    }

    pub(super) fn integer_method(
        &mut self,
        value: &ApInt,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        self.spend(value.width / 256)?;
        let count = || self.index(*arguments.first().known()?);
        let unsigned = Ty::Int { bits: 32, is_signed: false };
        let (ty, result): (Ty, Val) = match name {
            "getBitWidth" => (unsigned, Val::Int(value.width as i128)),
            "getActiveBits" => (unsigned, Val::Int(value.active_bits() as i128)),
            "getSignificantBits" | "getMinSignedBits" => {
                (unsigned, Val::Int(value.significant_bits() as i128))
            }
            "getSExtValue" => {
                (Ty::I64, Val::Int(i64::try_from(value.signed()).ok().known()?.into()))
            }
            "getZExtValue" | "getLimitedValue" if arguments.is_empty() => {
                (Ty::SIZE, Val::Int(u64::try_from(&value.bits).ok().known()?.into()))
            }
            "zext" | "trunc" | "zextOrTrunc" => {
                (Ty::ApInt, ApInt::new(value.bits.clone(), count()?).known()?.into())
            }
            "sext" | "sextOrTrunc" => {
                (Ty::ApInt, ApInt::new(value.signed(), count()?).known()?.into())
            }
            _ => {
                let truth = match name {
                    "isNegative" => value.is_negative(),
                    "isNonNegative" => !value.is_negative(),
                    "isZero" => value.bits == BigInt::ZERO,
                    "isOne" => value.bits == 1.into(),
                    "isMaxValue" | "isAllOnes" => value.width == 0 || value.signed() == (-1).into(),
                    "isIntN" => value.active_bits() <= count()?,
                    "isSignedIntN" => value.significant_bits() <= count()?,
                    _ => return Err(Stop::Unknown),
                };
                (Ty::Bool, truth.into())
            }
        };
        Ok(self.place(ty, result))
    }
}
