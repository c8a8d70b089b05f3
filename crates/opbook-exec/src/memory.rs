//! Buffers that threads share.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use opbook_ir::{Attribute, DenseElements, Type};

use crate::{Budget, Fault, Reservation, Result, Tensor, TensorError, element_of, scalar_width};

/// A dense buffer of scalars.
///
/// Every element is an atomic word, and plain accesses are relaxed ones, so a program with a data
/// race computes some interleaving and Rust's own rules hold.
#[derive(Debug)]
pub struct Memory {
    element: Type,
    bytes_each: usize,
    shape: Vec<usize>,
    cells: Vec<AtomicU64>,
    freed: AtomicBool,
    pub(crate) address: OnceLock<u64>,
    _reservation: Reservation,
}

impl Memory {
    /// A buffer of zeros, which counts against `budget` for as long as it lives.
    pub fn zeros(element: &Type, shape: &[usize], budget: &Budget) -> Result<Memory> {
        let bytes_each = scalar_width(element)?.div_ceil(8).next_power_of_two() as usize;
        let count = shape.iter().fold(1_usize, |count, &extent| count.saturating_mul(extent));
        let bytes = count.saturating_mul(size_of::<AtomicU64>());
        let reservation = budget.reserve(bytes as u64)?;
        let mut cells = Vec::new();
        cells.try_reserve_exact(count).map_err(|_| TensorError::OutOfMemory { bytes })?;
        cells.resize_with(count, AtomicU64::default);
        Ok(Memory {
            element: element.clone(),
            bytes_each,
            shape: shape.to_vec(),
            cells,
            freed: AtomicBool::new(false),
            address: OnceLock::new(),
            _reservation: reservation,
        })
    }

    /// The extent of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements in row-major order, for accesses of a scalar with `width` bits.
    #[inline]
    pub fn cells(&self, width: u32) -> Result<&[AtomicU64]> {
        if self.freed.load(Relaxed) {
            return Err("uses memory that was freed".into());
        }
        if width.div_ceil(8).next_power_of_two() as usize != self.bytes_each {
            let what = format!("an access of {width} bits to memory that holds {}", self.element);
            return Err(Fault::unsupported(what));
        }
        Ok(&self.cells)
    }

    /// The element that a pointer to this memory points at.
    #[inline]
    pub fn first(&self, width: u32) -> Result<&AtomicU64> {
        self.cells(width)?.first().ok_or_else(|| "uses memory that has no elements".into())
    }

    /// Makes every later access a fault.
    pub fn free(&self) -> Result<()> {
        if self.freed.swap(true, Relaxed) { Err("frees memory twice".into()) } else { Ok(()) }
    }

    pub(crate) fn from_tensor(tensor: &Tensor, element: &Type, budget: &Budget) -> Result<Memory> {
        let mut memory = Memory::zeros(element, tensor.shape(), budget)?;
        for (position, cell) in memory.cells.iter_mut().enumerate() {
            *cell.get_mut() = tensor.bits(position);
        }
        Ok(memory)
    }

    pub(crate) fn to_tensor(&self, budget: &Budget) -> Result<Tensor> {
        let unsupported = || Fault::unsupported(format_args!("a tensor of {}", self.element));
        let element = element_of(&self.element).ok_or_else(unsupported)?;
        let mut tensor = Tensor::zeros(element, &self.shape, budget)?;
        for (position, cell) in self.cells.iter().enumerate() {
            tensor.set_bits(position, cell.load(Relaxed));
        }
        Ok(tensor)
    }

    pub(crate) fn to_attribute(&self) -> Option<Attribute> {
        let size = DenseElements::element_size(&self.element)?;
        let bytes = |cell: &AtomicU64| cell.load(Relaxed).to_le_bytes().into_iter().take(size);
        let shape: Vec<i64> = self.shape.iter().map(|&extent| extent as i64).collect();
        let ty = Type::tensor(shape, self.element.clone());
        Some(DenseElements::from_bytes(ty, self.cells.iter().flat_map(bytes).collect())?.into())
    }
}
