//! The two binaries, run as a user runs them.

mod baseline;
mod check;
mod fix;
mod formats;
mod adopt;
mod frame;
mod manual;
mod sandbox;
