//! Reading a large text file without copying it.
#![allow(unsafe_code)]

use std::fs::File;
use std::ops::Deref;

use memmap2::Mmap;
use rayon::prelude::*;

/// A file of ASCII, mapped into memory.
///
/// As with every program that maps its input, the file must not be overwritten in place meanwhile.
/// To replace or delete it is harmless.
#[derive(Debug)]
pub struct MappedText(Mmap);

impl MappedText {
    /// `None` if the file cannot be mapped or is not ASCII, so that it has to be read and decoded.
    pub fn new(file: &File) -> Option<MappedText> {
        // SAFETY: nothing in this process writes the file, and the type states what others must not.
        let map = unsafe { Mmap::map(file) }.ok()?;
        map.par_chunks(1 << 20).all(<[u8]>::is_ascii).then_some(MappedText(map))
    }
}

impl Deref for MappedText {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `new` has found only ASCII.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}
