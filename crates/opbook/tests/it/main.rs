//! The two binaries, run as a user runs them.

mod adopt;
mod baseline;
mod check;
mod cmake;
mod diff;
mod doc;
mod examples;
mod fix;
mod formats;
mod frame;
mod lsp;
mod manual;
mod opt;
mod run;
mod sandbox;
mod scraping;
mod since;
mod site;
mod synthesis;
mod tblgen;
