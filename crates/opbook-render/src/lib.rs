//! Turns dialect definitions into pages, and pages into Markdown, HTML and terminal text.
//!
//! `book` decides what gets a page and where links lead, `page` what each page says, and a module
//! for each format how it looks. This crate checks nothing: it is handed verdicts and findings.
//! It is internal to opbook, and changes freely.

#![forbid(unsafe_code)]

mod book;
mod highlight;
pub mod html;
pub mod markdown;
mod names;
mod output;
mod page;
mod sanitise;
mod subject;
pub mod tblgen;
pub mod terminal;

pub use output::{File, write_files, write_site};
