//! Tensors at run time.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;
use opbook_ir::{AttrKind, Attribute, DenseElements, Type};
use opbook_kernels::layout::{self, View};
use opbook_kernels::{Buffer, Element};
use opbook_source::Limit;

use crate::{Budget, Poison, Reservation, Scalar};

/// Dense elements in row-major order. Clones share them until one is written to.
///
/// Integers have no sign of their own: `ui8` and `i8` are both [`Element::I8`].
#[derive(Clone, Debug)]
pub struct Tensor {
    element: Element,
    shape: Vec<usize>,
    storage: Arc<Storage>,
    /// If any element may be poison, a word for each element that says whether it is.
    marks: Option<Box<Tensor>>,
}

#[derive(Debug)]
enum Storage {
    Owned {
        buffer: Buffer,
        _reservation: Reservation,
    },
    /// Dense elements whose bytes are already as kernels want them, such as a network's weights.
    Constant(Attribute),
}

/// Why a tensor could not be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TensorError {
    /// It would go past [`Limit::TensorMemory`].
    OverBudget { limit: u64 },
    /// The system has no room for it.
    OutOfMemory { bytes: usize },
    /// Tensors cannot hold this; the text says what it is.
    Unsupported(String),
    /// A `dense_resource` of this name has no blob that fits its type.
    MissingResource(String),
}

/// How elements of the scalar type `ty` are stored.
pub fn element_of(ty: &Type) -> Option<Element> {
    use Element::*;
    if let Some(kind) = ty.as_float() {
        return Some(match kind.name() {
            "f32" => F32,
            "f64" => F64,
            "f16" => F16,
            "bf16" => BF16,
            "f8E4M3FN" => F8E4M3,
            "f8E5M2" => F8E5M2,
            _ => return None,
        });
    }
    let width = if ty.is_index() { 64 } else { ty.as_integer()?.0 };
    [Bool, I4, I8, I16, I32, I48, I64].into_iter().find(|element| element.width() == width)
}

impl Tensor {
    /// A tensor of zeros, which counts against `budget` for as long as it lives.
    pub fn zeros(
        element: Element,
        shape: &[usize],
        budget: &Budget,
    ) -> Result<Tensor, TensorError> {
        Tensor::new(element, shape, budget, Buffer::zeroed)
    }

    /// As [`zeros`](Self::zeros), but with any contents, for a kernel that writes every element.
    pub fn to_overwrite(
        element: Element,
        shape: &[usize],
        budget: &Budget,
    ) -> Result<Tensor, TensorError> {
        Tensor::new(element, shape, budget, Buffer::to_overwrite)
    }

    fn new(
        element: Element,
        shape: &[usize],
        budget: &Budget,
        allocate: fn(usize) -> Option<Buffer>,
    ) -> Result<Tensor, TensorError> {
        let bytes =
            shape.iter().fold(element.size(), |bytes, &extent| bytes.saturating_mul(extent));
        let _reservation = budget.reserve(bytes as u64)?;
        let buffer = allocate(bytes).ok_or(TensorError::OutOfMemory { bytes })?;
        let storage = Arc::new(Storage::Owned { buffer, _reservation });
        Ok(Tensor { element, shape: shape.to_vec(), storage, marks: None })
    }

    /// The elements of a `dense<…>` attribute.
    pub fn from_attribute(attribute: &Attribute, budget: &Budget) -> Result<Tensor, TensorError> {
        let unsupported = |what: String| TensorError::Unsupported(what);
        if let AttrKind::DenseResource { name, .. } = attribute.kind() {
            return Err(TensorError::MissingResource(name.clone()));
        }
        let dense = attribute.as_dense();
        let dense = dense.ok_or_else(|| unsupported("elements other than `dense<…>`".into()))?;
        let scalar = dense.ty().element_or_self();
        let element = element_of(scalar).ok_or_else(|| unsupported(format!("`{scalar}`")))?;
        let extents = dense.ty().shape().unwrap_or_default().iter();
        let shape: Vec<_> =
            extents.map(|&extent| extent.try_into().unwrap_or(usize::MAX)).collect();

        let as_stored = cfg!(target_endian = "little")
            && element.width() as usize == 8 * element.size()
            && dense.bytes().as_ptr().addr().is_multiple_of(8);
        if as_stored && !dense.is_empty() && (dense.len() == 1 || !dense.is_splat()) {
            let storage = Arc::new(Storage::Constant(attribute.clone()));
            return Ok(Tensor { element, shape, storage, marks: None });
        }
        let mut tensor = Tensor::zeros(element, &shape, budget)?;
        let bits = |index: usize| {
            let bytes = dense.element_bytes(index as u64).iter().rev();
            bytes.fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        if dense.is_splat() {
            tensor.fill(bits(0));
        } else {
            (0..tensor.len()).for_each(|index| tensor.set_bits(index, bits(index)));
        }
        Ok(tensor)
    }

    /// As `dense<…>` with the element type `scalar`; `None` if that is stored differently.
    pub fn to_attribute(&self, scalar: &Type) -> Option<Attribute> {
        element_of(scalar).filter(|&element| element == self.element)?;
        let size = DenseElements::element_size(scalar)?;
        let bytes = (0..self.len()).flat_map(|i| self.bits(i).to_le_bytes().into_iter().take(size));
        let shape: Vec<_> = self.shape.iter().map(|&extent| extent as i64).collect();
        let ty = Type::tensor(shape, scalar.clone());
        Some(DenseElements::from_bytes(ty, bytes.collect())?.into())
    }

    pub fn element(&self) -> Element {
        self.element
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.bytes().len() / self.element.size()
    }

    pub fn is_empty(&self) -> bool {
        self.bytes().is_empty()
    }

    /// The index on each axis of the element at a row-major position.
    pub fn index_of(&self, position: usize) -> Vec<usize> {
        let axes = layout::strides(&self.shape).into_iter().zip(&self.shape);
        axes.map(|(step, extent)| position / step as usize % extent).collect()
    }

    /// The same elements in another shape; `None` if that has more or fewer.
    #[inline]
    pub fn reshaped(mut self, shape: &[usize]) -> Option<Tensor> {
        let size = |bytes: usize, &extent: &usize| bytes.checked_mul(extent);
        if shape.iter().try_fold(self.element.size(), size)? != self.bytes().len() {
            return None;
        }
        self.shape.clear();
        self.shape.extend_from_slice(shape);
        Some(self)
    }

    /// What `view` sees of this tensor, in the given shape.
    pub fn viewed(
        &self,
        view: &View,
        shape: &[usize],
        budget: &Budget,
    ) -> Result<Tensor, TensorError> {
        let mut copy = Tensor::to_overwrite(self.element, shape, budget)?;
        layout::copy(self.element.size(), self.bytes(), view, copy.bytes_mut());
        Ok(copy)
    }

    /// The values as another type, by [`opbook_kernels::convert`]. Free if the type is the same.
    pub fn converted(&self, element: Element, budget: &Budget) -> Result<Tensor, TensorError> {
        if element == self.element {
            return Ok(self.clone());
        }
        let mut converted = Tensor::to_overwrite(element, &self.shape, budget)?;
        opbook_kernels::convert(self.element, self.bytes(), element, converted.bytes_mut());
        Ok(converted)
    }

    /// This tensor, ready to be written to: itself if nothing shares its elements, else a copy.
    pub fn unshared(mut self, budget: &Budget) -> Result<Tensor, TensorError> {
        let marks = self.marks.take().map(|marks| marks.unshared(budget)).transpose()?;
        if !matches!(Arc::get_mut(&mut self.storage), Some(Storage::Owned { .. })) {
            self = self.viewed(&View::new(0, [(self.len(), 1)]), &self.shape, budget)?;
        }
        Ok(Tensor { marks: marks.map(Box::new), ..self })
    }

    /// The stored elements, in the machine's byte order.
    pub fn bytes(&self) -> &[u8] {
        match &*self.storage {
            Storage::Owned { buffer, .. } => buffer,
            Storage::Constant(attribute) => attribute.as_dense().map_or(&[], DenseElements::bytes),
        }
    }

    /// The stored elements, to write.
    ///
    /// # Panics
    /// If they are shared. This and the other writing methods are for what [`zeros`](Self::zeros)
    /// or [`unshared`](Self::unshared) returned.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match Arc::get_mut(&mut self.storage) {
            Some(Storage::Owned { buffer, .. }) => buffer,
            _ => panic!("a tensor is written to while its elements are shared"),
        }
    }

    /// The elements as `T`, which has their size.
    pub fn values<T: Pod>(&self) -> &[T] {
        debug_assert_eq!(size_of::<T>(), self.element.size());
        bytemuck::cast_slice(self.bytes())
    }

    /// The elements as `T`, to write.
    pub fn values_mut<T: Pod>(&mut self) -> &mut [T] {
        debug_assert_eq!(size_of::<T>(), self.element.size());
        bytemuck::cast_slice_mut(self.bytes_mut())
    }

    /// The element at a row-major position, with zeros above its width.
    pub fn bits(&self, position: usize) -> u64 {
        let stored = match self.element.size() {
            1 => self.values::<u8>()[position].into(),
            2 => self.values::<u16>()[position].into(),
            4 => self.values::<u32>()[position].into(),
            _ => self.values::<u64>()[position],
        };
        stored & u64::MAX >> (64 - self.element.width())
    }

    /// The element at a row-major position, which may be poison.
    pub fn get(&self, position: usize) -> Scalar {
        let mark = self.marks.as_ref().map_or(0, |marks| marks.bits(position));
        Poison::scalar(self.bits(position), mark)
    }

    /// Sets the element at a row-major position to a number or to poison.
    pub fn set(
        &mut self,
        position: usize,
        scalar: Scalar,
        budget: &Budget,
    ) -> Result<(), TensorError> {
        self.set_range(position..position + 1, scalar, budget)
    }

    /// Sets every element to a number or to poison.
    pub fn set_all(&mut self, scalar: Scalar, budget: &Budget) -> Result<(), TensorError> {
        self.set_range(0..self.len(), scalar, budget)
    }

    fn set_range(
        &mut self,
        positions: std::ops::Range<usize>,
        scalar: Scalar,
        budget: &Budget,
    ) -> Result<(), TensorError> {
        if scalar.is_err() && self.marks.is_none() {
            self.marks = Some(Tensor::zeros(Element::I64, &[self.len()], budget)?.into());
        }
        if let Some(marks) = &mut self.marks {
            marks.store(positions.clone(), Poison::mark_of(scalar));
        }
        self.store(positions, scalar.unwrap_or(0));
        Ok(())
    }

    /// The first element that is poison.
    pub fn poison(&self) -> Option<Poison> {
        self.marks.as_ref()?.values().iter().find_map(|&mark| Poison::scalar(0, mark).err())
    }

    /// The integer at a row-major position, read as signed; `true` is 1.
    pub fn integer(&self, position: usize) -> i64 {
        self.element.to_integer(self.bits(position))
    }

    /// Every integer, read as by [`integer`](Self::integer).
    pub fn integers(&self) -> Vec<i64> {
        match self.element {
            Element::I8 => self.values::<i8>().iter().map(|&x| x.into()).collect(),
            Element::I32 => self.values::<i32>().iter().map(|&x| x.into()).collect(),
            _ => (0..self.len()).map(|position| self.integer(position)).collect(),
        }
    }

    /// The number at a row-major position.
    pub fn float(&self, position: usize) -> f64 {
        self.element.to_float(self.bits(position))
    }

    /// The element at a row-major position, as a message would show it.
    pub fn show(&self, position: usize) -> String {
        match self.element {
            Element::Bool => (self.bits(position) != 0).to_string(),
            Element::F64 => format!("{:?}", self.float(position)),
            element if element.is_float() => format!("{:?}", self.float(position) as f32),
            _ => self.integer(position).to_string(),
        }
    }

    /// Sets the element at a row-major position to the low bits of `bits`.
    pub fn set_bits(&mut self, position: usize, bits: u64) {
        self.store(position..position + 1, bits);
    }

    /// Sets every element to the low bits of `bits`.
    pub fn fill(&mut self, bits: u64) {
        self.store(0..self.len(), bits);
    }

    fn store(&mut self, positions: std::ops::Range<usize>, bits: u64) {
        let extended = self.element.to_integer(bits);
        match self.element.size() {
            1 => self.values_mut()[positions].fill(extended as i8),
            2 => self.values_mut()[positions].fill(extended as i16),
            4 => self.values_mut()[positions].fill(extended as i32),
            _ => self.values_mut()[positions].fill(extended),
        }
    }
}

/// Equal in type, shape and every bit.
impl PartialEq for Tensor {
    fn eq(&self, other: &Tensor) -> bool {
        self.element == other.element && self.shape == other.shape && self.bytes() == other.bytes()
    }
}

impl TensorError {
    /// What the user can do about it.
    pub fn help(&self) -> Option<String> {
        matches!(self, Self::OverBudget { .. }).then(|| Limit::TensorMemory.how_to_raise())
    }
}

impl fmt::Display for TensorError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OverBudget { limit } => {
                write!(f, "this exceeds the limit of {limit} {}", Limit::TensorMemory.meaning())
            }
            Self::OutOfMemory { bytes } => write!(f, "the system has no room for {bytes} bytes"),
            Self::Unsupported(what) => write!(f, "opbook cannot run tensors of {what}"),
            Self::MissingResource(name) => {
                write!(f, "needs the resource `{name}`, but the file has no data for it")
            }
        }
    }
}

impl std::error::Error for TensorError {}
