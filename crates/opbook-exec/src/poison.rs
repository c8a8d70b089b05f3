//! Values that a program may compute and pass on, but never look at.

use std::num::NonZeroU64;

use opbook_ir::{OpId, OpRef};

/// The bits of a number, with zeros above its width, or the reason why it has none.
pub type Scalar = Result<u64, Poison>;

/// What stands in for a number that MLIR leaves undefined: the op that made it, and why.
///
/// It spreads to whatever is computed from it, and is a fault where it decides a branch, an
/// address or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Poison(NonZeroU64);

/// Why an op gave [`Poison`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PoisonCause {
    /// It made a buffer or a tensor, and nothing has written this element.
    Uninitialised = 1,
    /// It shifted by the width of its type or more.
    Shift,
    /// It converted a float that the integer type cannot hold.
    Conversion,
    /// It has a flag such as `nsw`, `exact` or `nnan`, whose promise did not hold.
    Flag,
}

impl Poison {
    pub fn new(op: OpId, cause: PoisonCause) -> Poison {
        let code = (op.index() as u64) << 8 | cause as u64;
        Poison(NonZeroU64::new(code).expect("no cause is 0"))
    }

    /// A word that is 0 for a number, to be kept beside the number's bits.
    pub(crate) fn mark_of(scalar: Scalar) -> u64 {
        scalar.map_or_else(|poison| poison.0.get(), |_| 0)
    }

    /// The reverse of [`mark_of`](Self::mark_of).
    #[inline]
    pub(crate) fn scalar(bits: u64, mark: u64) -> Scalar {
        NonZeroU64::new(mark).map_or(Ok(bits), |mark| Err(Poison(mark)))
    }

    /// The op within `root` that made it.
    pub(crate) fn origin(self, root: OpRef<'_>) -> OpRef<'_> {
        let index = (self.0.get() >> 8) as usize;
        let found = root.ir.walk(root.id).into_iter().find(|op| op.index() == index);
        root.at(found.unwrap_or(root.id))
    }

    /// A noun phrase, such as "poison: 'arith.shli' shifted by its width or more".
    pub(crate) fn describe(self, root: OpRef<'_>) -> String {
        let name = &self.origin(root).name;
        match self.0.get() as u8 {
            code if code == PoisonCause::Uninitialised as u8 => {
                format!("an uninitialised element: nothing wrote it since '{name}'")
            }
            code if code == PoisonCause::Shift as u8 => {
                format!("poison: '{name}' shifted by its width or more")
            }
            code if code == PoisonCause::Conversion as u8 => {
                format!("poison: '{name}' converted a number that its result cannot hold")
            }
            _ => format!("poison: '{name}' has a flag whose promise did not hold"),
        }
    }
}
