//! The two binaries, run as a user runs them.

mod frame;
mod sandbox;
