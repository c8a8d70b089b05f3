//! Buffers that threads share.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicU64};

use opbook_ir::{Attribute, DenseElements, Type};

use crate::{
    Budget, Fault, Poison, Reservation, Result, Scalar, Tensor, TensorError, element_of,
    scalar_width,
};

/// A dense buffer of scalars.
///
/// Every element is an atomic word, and plain accesses are relaxed ones, so a program with a data
/// race computes some interleaving and Rust's own rules hold.
#[derive(Debug)]
pub struct Memory {
    element: Type,
    bytes_each: usize,
    shape: Vec<usize>,
    cells: Vec<Cell>,
    freed: AtomicBool,
    pub(crate) address: OnceLock<u64>,
    _reservation: Reservation,
}

/// One element of a [`Memory`].
#[derive(Debug)]
pub struct Cell {
    bits: AtomicU64,
    /// Written before `bits` and read after it, so that the ordering of `bits` covers both.
    poison: AtomicU64,
}

impl Cell {
    #[inline]
    pub fn load(&self, order: Ordering) -> Scalar {
        let bits = self.bits.load(order);
        Poison::scalar(bits, self.poison.load(Relaxed))
    }

    #[inline]
    pub fn store(&self, scalar: Scalar, order: Ordering) {
        self.poison.store(Poison::mark_of(scalar), Relaxed);
        self.bits.store(scalar.unwrap_or(0), order);
    }

    /// Stores `new` if the cell still holds `old`, and else fails with what it holds. Poison
    /// cannot be compared, so it is simply overwritten.
    #[inline]
    pub fn exchange(
        &self,
        old: Scalar,
        new: Scalar,
        success: Ordering,
        failure: Ordering,
    ) -> std::result::Result<(), Scalar> {
        let (Ok(old), Ok(new)) = (old, new) else {
            self.store(new, Ordering::SeqCst);
            return Ok(());
        };
        match self.bits.compare_exchange(old, new, success, failure) {
            Ok(_) => Ok(()),
            Err(found) => Err(Poison::scalar(found, self.poison.load(Relaxed))),
        }
    }
}

impl Memory {
    /// A buffer full of `fill`, which counts against `budget` for as long as it lives.
    pub fn new(element: &Type, shape: &[usize], fill: Scalar, budget: &Budget) -> Result<Memory> {
        let bytes_each = scalar_width(element)?.div_ceil(8).next_power_of_two() as usize;
        let count = shape.iter().fold(1_usize, |count, &extent| count.saturating_mul(extent));
        let bytes = count.saturating_mul(size_of::<Cell>());
        let reservation = budget.reserve(bytes as u64)?;
        let mut cells = Vec::new();
        cells.try_reserve_exact(count).map_err(|_| TensorError::OutOfMemory { bytes })?;
        cells.resize_with(count, || Cell {
            bits: fill.unwrap_or(0).into(),
            poison: Poison::mark_of(fill).into(),
        });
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
    pub fn cells(&self, width: u32) -> Result<&[Cell]> {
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
    pub fn first(&self, width: u32) -> Result<&Cell> {
        self.cells(width)?.first().ok_or_else(|| "uses memory that has no elements".into())
    }

    /// Makes every later access a fault.
    pub fn free(&self) -> Result<()> {
        if self.freed.swap(true, Relaxed) { Err("frees memory twice".into()) } else { Ok(()) }
    }

    pub(crate) fn poison(&self) -> Option<Poison> {
        self.cells.iter().find_map(|cell| cell.load(Relaxed).err())
    }

    pub(crate) fn from_tensor(tensor: &Tensor, element: &Type, budget: &Budget) -> Result<Memory> {
        let mut memory = Memory::new(element, tensor.shape(), Ok(0), budget)?;
        for (position, cell) in memory.cells.iter_mut().enumerate() {
            *cell.bits.get_mut() = tensor.bits(position);
        }
        Ok(memory)
    }

    pub(crate) fn to_tensor(&self, budget: &Budget) -> Result<Tensor> {
        let unsupported = || Fault::unsupported(format_args!("a tensor of {}", self.element));
        let element = element_of(&self.element).ok_or_else(unsupported)?;
        let mut tensor = Tensor::zeros(element, &self.shape, budget)?;
        for (position, cell) in self.cells.iter().enumerate() {
            tensor.set_bits(position, cell.load(Relaxed)?);
        }
        Ok(tensor)
    }

    pub(crate) fn to_attribute(&self) -> Option<Attribute> {
        let size = DenseElements::element_size(&self.element)?;
        let bytes = |cell: &Cell| cell.bits.load(Relaxed).to_le_bytes().into_iter().take(size);
        let shape: Vec<i64> = self.shape.iter().map(|&extent| extent as i64).collect();
        let ty = Type::tensor(shape, self.element.clone());
        Some(DenseElements::from_bytes(ty, self.cells.iter().flat_map(bytes).collect())?.into())
    }
}
