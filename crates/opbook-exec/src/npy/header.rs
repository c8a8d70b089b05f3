//! The start of a `.npy` file: a magic string, a version, and a Python dictionary.

use std::io::Read;

use opbook_kernels::Element;

use super::{Error, fill, kinds};

const MAGIC: &[u8] = b"\x93NUMPY";
/// Only records with very many fields, which no tensor is, have a longer dictionary.
const LONGEST: usize = 1 << 20;

pub(super) struct Header {
    /// NumPy's letter: `i`, `u`, `f`, `b`, or `V` for raw bytes.
    pub(super) kind: char,
    pub(super) size: usize,
    pub(super) big_endian: bool,
    pub(super) fortran_order: bool,
    pub(super) shape: Vec<usize>,
}

impl Header {
    pub(super) fn new(element: Element, unsigned: bool, shape: &[usize]) -> Header {
        Header {
            kind: if unsigned { 'u' } else { kinds(element).as_bytes()[0].into() },
            size: element.size(),
            big_endian: cfg!(target_endian = "big"),
            fortran_order: false,
            shape: shape.to_vec(),
        }
    }

    pub(super) fn read(file: &mut impl Read) -> Result<Header, Error> {
        let mut start = [0; 8];
        if fill(file, &mut start)? < start.len() || !start.starts_with(MAGIC) {
            let what = if start.starts_with(b"PK") { "an .npz archive, not" } else { "not" };
            return Err(format!("this is {what} a .npy file").into());
        }
        let mut length = [0; 4];
        let digits = match start[6] {
            1 => 2,
            2 | 3 => 4,
            major => return Err(format!("expected .npy version 1 to 3, found {major}").into()),
        };
        let complete = fill(file, &mut length[..digits])? == digits;
        let length = u32::from_le_bytes(length) as usize;
        if length > LONGEST {
            return Err(format!("the header claims to have {length} bytes").into());
        }
        let mut text = vec![0; length];
        if !complete || fill(file, &mut text)? < length {
            return Err("the file is cut short in its header".to_owned().into());
        }
        let text = String::from_utf8_lossy(&text);
        Header::parse(&text).ok_or_else(|| {
            let shown: String = text.trim_end().chars().take(120).collect();
            format!("expected an array of plain numbers, found the header {shown:?}").into()
        })
    }

    fn parse(text: &str) -> Option<Header> {
        let text = text.replace('"', "'").replace(char::is_whitespace, "");
        let after = |key: &str| Some(text.split_once(&format!("'{key}':"))?.1);
        let descr = after("descr")?.strip_prefix('\'')?.split('\'').next()?;
        let mut letters = descr.trim_start_matches(['<', '>', '|', '=']).chars();
        let extents = after("shape")?.strip_prefix('(')?.split_once(')')?.0.split_terminator(',');
        Some(Header {
            kind: letters.next()?,
            size: letters.as_str().parse().ok()?,
            big_endian: descr.starts_with('>')
                || !descr.starts_with('<') && cfg!(target_endian = "big"),
            fortran_order: after("fortran_order")?.starts_with("True"),
            // Python 2 wrote long integers with an `L`.
            shape: extents.map(|n| n.trim_end_matches('L').parse().ok()).collect::<Option<_>>()?,
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let order = match self.size {
            1 if self.kind != 'V' => '|',
            _ if self.big_endian => '>',
            _ => '<',
        };
        let extents: Vec<_> = self.shape.iter().map(usize::to_string).collect();
        let (kind, size, shape) = (self.kind, self.size, extents.join(", "));
        let comma = if extents.len() == 1 { "," } else { "" };
        let text = format!(
            "{{'descr': '{order}{kind}{size}', 'fortran_order': False, 'shape': ({shape}{comma}), }}"
        );
        let (major, digits) = if text.len() < 65_000 { (1, 2) } else { (2, 4) };
        let total = (8 + digits + text.len() + 1).next_multiple_of(64);
        let length = ((total - 8 - digits) as u32).to_le_bytes();
        let mut bytes = [MAGIC, &[major, 0], &length[..digits], text.as_bytes()].concat();
        bytes.resize(total - 1, b' ');
        bytes.push(b'\n');
        bytes
    }

    /// The element type as a NumPy user knows it.
    pub(super) fn type_name(&self) -> String {
        let bits = self.size.saturating_mul(8);
        match self.kind {
            'b' => "bool".to_owned(),
            'i' => format!("int{bits}"),
            'u' => format!("uint{bits}"),
            'f' => format!("float{bits}"),
            'c' => format!("complex{bits}"),
            'V' => format!("void{bits}"),
            kind => format!("{:?}", format!("{kind}{}", self.size)),
        }
    }
}
