//! Packs the list of known misspellings into plain bytes: a line `typo=word,word` for each, and
//! a line for each of those words.
//!
//! Linked as it is, the list is a few hundred thousand pointers, which the loader would have to
//! relocate at every start of the program.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, io};

#[path = "src/typos/bucket.rs"]
mod bucket;

fn main() -> io::Result<()> {
    let mut buckets = vec![String::new(); bucket::COUNT];
    let mut words = BTreeSet::new();
    for (typo, corrections) in typos_dict::WORD.map.entries() {
        let typo = typo.into_inner();
        buckets[bucket::of(typo)] += &format!("{typo}={}\n", corrections.join(","));
        words.extend(corrections.iter());
    }
    for word in words.into_iter().filter(|word: &&&str| !word.is_empty()) {
        buckets[bucket::of(word)] += &format!("{word}\n");
    }
    let mut offsets = vec![0; 4];
    let mut end = 0;
    for bucket in &buckets {
        end += bucket.len() as u32;
        offsets.extend(end.to_le_bytes());
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=src/typos/bucket.rs");
    fs::write(folder.join("typos.txt"), buckets.concat())?;
    fs::write(folder.join("typos.offsets"), offsets)
}
