//! Turns dialect definitions into pages, and pages into Markdown, HTML and terminal text.
//!
//! `book` decides what gets a page and where links lead, `page` what each page says, and a module
//! for each format how it looks. This crate checks nothing: it is handed verdicts and findings.
//! It is internal to opbook, and changes freely.

#![forbid(unsafe_code)]

mod book;
mod evidence;
mod guide;
pub mod html;
mod inputs;
pub mod markdown;
mod names;
mod output;
mod page;
mod paths;
mod sanitise;
mod subject;
pub mod tblgen;
pub mod terminal;

pub use evidence::{
    Change, ChangeKind, Changes, Evidence, Example, Judged, PassRun, Rewrite, Verdicts,
};
pub use inputs::{Host, Inputs};
pub use output::{File, Kept, write_pages, write_site};
