//! What an SSA value holds while a program runs.

use std::sync::Arc;

use opbook_ir::{AttrKind, Attribute, OpId, Type};

use crate::{Budget, Fault, Memory, Poison, Result, Scalar, Tensor};

/// The contents of an SSA value. Its type is in the IR. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Not computed yet, or no longer needed.
    #[default]
    Unset,
    /// Not computed yet, but an earlier op has done the work: see [`Frame::mark_done_early`].
    ///
    /// [`Frame::mark_done_early`]: crate::Frame::mark_done_early
    DoneEarly,
    /// The bits of an integer, an index or a float, with zeros above its width.
    Scalar(u64),
    /// In place of a scalar.
    Poison(Poison),
    /// A tensor or a vector.
    Tensor(Tensor),
    /// A memref, or a pointer to the first element.
    Memory(Arc<Memory>),
    /// The members of a struct.
    Aggregate(Arc<[Value]>),
    /// A function.
    Function(OpId),
}

/// The bits in a scalar of type `ty`, which may be at most 64. An index has 64.
pub fn scalar_width(ty: &Type) -> Result<u32> {
    let width = if ty.is_index() { Some(64) } else { ty.bit_width() };
    width
        .filter(|width| (1..=64).contains(width))
        .ok_or_else(|| Fault::unsupported(format_args!("the type {ty}")))
}

impl Value {
    /// The value of a number or of `dense<…>`.
    pub fn constant(attribute: &Attribute, budget: &Budget) -> Result<Value> {
        Ok(match attribute.kind() {
            AttrKind::Integer { ty, .. } => {
                let unused = 64 - scalar_width(ty)?;
                Value::Scalar((attribute.as_i64().unwrap_or(0) as u64) << unused >> unused)
            }
            AttrKind::Float { bits, ty } => {
                scalar_width(ty).map(|_| Value::Scalar(*bits as u64))?
            }
            _ => Value::Tensor(Tensor::from_attribute(attribute, budget)?),
        })
    }

    /// As a number or `dense<…>`, given the value's type. Memory gives its present contents.
    /// `None` if any part of it is poison.
    pub fn to_attribute(&self, ty: &Type) -> Option<Attribute> {
        match self {
            _ if self.poison().is_some() => None,
            Value::Scalar(bits) if ty.as_float().is_some() => {
                Some(AttrKind::Float { bits: (*bits).into(), ty: ty.clone() }.into())
            }
            Value::Scalar(bits) => Some(Attribute::int(*bits, ty.clone())),
            Value::Tensor(tensor) => tensor.to_attribute(ty.element().unwrap_or(&Type::index())),
            Value::Memory(memory) => memory.to_attribute(),
            _ => None,
        }
    }

    /// The first poison within this value.
    pub(crate) fn poison(&self) -> Option<Poison> {
        match self {
            Value::Poison(poison) => Some(*poison),
            Value::Tensor(tensor) => tensor.poison(),
            Value::Memory(memory) => memory.poison(),
            Value::Aggregate(members) => members.iter().find_map(Value::poison),
            Value::Unset | Value::DoneEarly | Value::Scalar(_) | Value::Function(_) => None,
        }
    }

    /// The bits of a scalar. Poison is a fault.
    #[inline]
    pub fn scalar(&self) -> Result<u64> {
        Ok(self.scalar_or_poison()??)
    }

    /// A scalar, for an op that passes poison on.
    #[inline]
    pub fn scalar_or_poison(&self) -> Result<Scalar> {
        match *self {
            Value::Scalar(bits) => Ok(Ok(bits)),
            Value::Poison(poison) => Ok(Err(poison)),
            _ => Err(self.is_not("a scalar")),
        }
    }

    /// The tensor that this is. Poison in any element is a fault.
    pub fn tensor(&self) -> Result<&Tensor> {
        let tensor = self.tensor_with_poison()?;
        tensor.poison().map_or(Ok(tensor), |poison| Err(poison.into()))
    }

    /// As [`tensor`](Self::tensor), to keep or to overwrite.
    pub fn into_tensor(self) -> Result<Tensor> {
        self.tensor()?;
        self.into_tensor_with_poison()
    }

    /// The tensor that this is, for an op that passes poison on.
    pub fn tensor_with_poison(&self) -> Result<&Tensor> {
        if let Value::Tensor(tensor) = self { Ok(tensor) } else { Err(self.is_not("a tensor")) }
    }

    /// As [`tensor_with_poison`](Self::tensor_with_poison), to keep or to overwrite.
    pub fn into_tensor_with_poison(self) -> Result<Tensor> {
        if let Value::Tensor(tensor) = self { Ok(tensor) } else { Err(self.is_not("a tensor")) }
    }

    /// The memory that this refers to.
    #[inline]
    pub fn memory(&self) -> Result<&Arc<Memory>> {
        if let Value::Memory(memory) = self { Ok(memory) } else { Err(self.is_not("memory")) }
    }

    #[cold]
    fn is_not(&self, wanted: &str) -> Fault {
        match self {
            Value::Unset => "uses a value that has no contents".into(),
            Value::Poison(poison) => (*poison).into(),
            _ => Fault::unsupported(format_args!("an operand other than {wanted}")),
        }
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Value {
        Value::Tensor(tensor)
    }
}

impl From<u64> for Value {
    fn from(bits: u64) -> Value {
        Value::Scalar(bits)
    }
}

impl From<Scalar> for Value {
    #[inline]
    fn from(scalar: Scalar) -> Value {
        scalar.map_or_else(Value::Poison, Value::Scalar)
    }
}
