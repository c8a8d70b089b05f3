//! The two binaries, run as a user runs them.

mod adopt;
mod baseline;
mod check;
mod examples;
mod fix;
mod formats;
mod frame;
mod manual;
mod sandbox;
