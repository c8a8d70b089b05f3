//! Packs the list of known misspellings into plain bytes: a line `typo=word,word` for each, and
//! a line for each of those words. Each of the two kinds also gets a filter.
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
    let (mut typos, mut words) = (Vec::new(), BTreeSet::<&str>::new());
    for (typo, corrections) in typos_dict::WORD.map.entries() {
        let typo = typo.into_inner();
        buckets[bucket::hash(typo) % bucket::COUNT] +=
            &format!("{typo}={}\n", corrections.join(","));
        typos.push(typo);
        words.extend(corrections.iter());
    }
    for word in words.iter().filter(|word| !word.is_empty()) {
        buckets[bucket::hash(word) % bucket::COUNT] += &format!("{word}\n");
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
    fs::write(folder.join("typos.filter"), filter(typos))?;
    fs::write(folder.join("words.filter"), filter(words))?;
    fs::write(folder.join("typos.offsets"), offsets)
}

/// A bit for the hash of each word.
fn filter<'w>(words: impl IntoIterator<Item = &'w str>) -> Vec<u8> {
    let mut bits = vec![0; bucket::FILTER / 8];
    for bit in words.into_iter().map(|word| bucket::hash(word) % bucket::FILTER) {
        bits[bit / 8] |= 1 << (bit % 8);
    }
    bits
}
