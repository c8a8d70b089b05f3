//! NumPy's `.npy` files, with the conventions of Arm's TOSA reference model for the types that
//! NumPy lacks: `i4` is `int8`, `i48` is `int64`, and small floats are their raw bytes.

mod header;

use std::fmt;
use std::io::{self, Read};

use header::Header;
use opbook_ir::{Signedness, Type};
use opbook_kernels::Element;
use opbook_kernels::layout::{View, strides};

use crate::{Budget, Tensor, TensorError, element_of};

/// Why a file could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    Io(io::Error),
    /// It is damaged, or holds something other than what was asked for.
    Contents(String),
    Tensor(TensorError),
}

/// The contents of a file.
pub struct Array {
    pub tensor: Tensor,
    is_unsigned: bool,
}

impl Array {
    /// The position of the first unsigned integer that would be negative if read as signed.
    pub fn first_beyond_signed(&self) -> Option<usize> {
        if !self.is_unsigned || self.tensor.element().is_float() {
            return None;
        }
        (0..self.tensor.len()).find(|&position| self.tensor.integer(position) < 0)
    }
}

/// Reads a value of type `ty`: a tensor, or a scalar as a tensor of rank 0.
///
/// Every format version, byte order and axis order is read. Signed and unsigned integers of the
/// right size both give their bits.
pub fn read(mut file: impl Read, ty: &Type, budget: &Budget) -> Result<Array, Error> {
    let scalar = ty.element_or_self();
    let element =
        element_of(scalar).ok_or_else(|| TensorError::Unsupported(format!("`{scalar}`")))?;
    let header = Header::read(&mut file)?;
    let wanted = Header::new(element, is_unsigned(scalar), &[]);
    if header.size != element.size() || !kinds(element).contains(header.kind) {
        let (wanted, found) = (wanted.type_name(), header.type_name());
        return Err(format!("expected `{scalar}` elements ({wanted}), found {found}").into());
    }
    let extents = if ty.element().is_some() { ty.shape() } else { Some(&[][..]) };
    if let Some(extents) = extents {
        let fits = |(&wanted, &found): (&i64, &usize)| wanted < 0 || wanted as usize == found;
        if extents.len() != header.shape.len() || !extents.iter().zip(&header.shape).all(fits) {
            return Err(format!("expected the shape of `{ty}`, found {:?}", header.shape).into());
        }
    }

    let mut tensor = Tensor::zeros(element, &header.shape, budget)?;
    let (found, needed) = (fill(&mut file, tensor.bytes_mut())?, tensor.bytes().len());
    if found < needed {
        let message =
            format!("the file is cut short: expected {needed} bytes of data, found {found}");
        return Err(message.into());
    }
    if header.big_endian != cfg!(target_endian = "big") {
        tensor.bytes_mut().chunks_mut(element.size()).for_each(<[u8]>::reverse);
    }
    if header.fortran_order && !tensor.is_empty() {
        let reversed: Vec<_> = header.shape.iter().rev().copied().collect();
        let view =
            View::new(0, header.shape.iter().copied().zip(strides(&reversed).into_iter().rev()));
        tensor = tensor.viewed(&view, &header.shape, budget)?;
    }
    check_range(&tensor)?;
    Ok(Array { tensor, is_unsigned: header.kind == 'u' })
}

/// Writes `tensor`, whose elements have the type `scalar`, to `path`, all at once or not at all.
pub fn write(path: &std::path::Path, tensor: &Tensor, scalar: &Type) -> io::Result<()> {
    let header = Header::new(tensor.element(), is_unsigned(scalar), tensor.shape());
    opbook_source::write_parts_atomically(path, &[&header.to_bytes(), tensor.bytes()])
}

fn is_unsigned(scalar: &Type) -> bool {
    scalar.as_integer().is_some_and(|(_, signedness)| signedness == Signedness::Unsigned)
}

/// NumPy's letters for the types that may stand for `element`; we write the first.
fn kinds(element: Element) -> &'static str {
    match element {
        Element::Bool => "b",
        Element::BF16 | Element::F8E4M3 => "Vu",
        Element::F8E5M2 => "uVf",
        _ if element.is_float() => "f",
        _ => "iu",
    }
}

/// Refuses values that fit the file's type but not the narrower one that it stands for.
fn check_range(tensor: &Tensor) -> Result<(), Error> {
    let element = tensor.element();
    let (least, greatest) = element.range();
    let outside = |&(_, value): &(usize, i64)| value < least || value > greatest;
    let first = match element {
        Element::Bool | Element::I4 => {
            tensor.values::<i8>().iter().map(|&value| value.into()).enumerate().find(outside)
        }
        Element::I48 => tensor.values().iter().copied().enumerate().find(outside),
        _ => None,
    };
    first.map_or(Ok(()), |(position, value)| {
        let index = tensor.index_of(position);
        Err(format!("element {index:?} is {value}, but `{element}` holds {least} to {greatest}")
            .into())
    })
}

/// Reads until `buffer` is full or the file ends, and returns how much it read.
fn fill(file: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match file.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Io(error)
    }
}

impl From<String> for Error {
    fn from(message: String) -> Error {
        Error::Contents(message)
    }
}

impl From<TensorError> for Error {
    fn from(error: TensorError) -> Error {
        Error::Tensor(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Io(error) => error.fmt(f),
            Error::Contents(message) => f.write_str(message),
            Error::Tensor(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
