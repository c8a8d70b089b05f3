//! The native code of dialects, against the tools that define them.

mod tosa;
