//! The function op that is put around statements, as each release of LLVM spells it.

/// A function op, with the ops that go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionOp {
    pub dialect: &'static str,
    pub name: &'static str,
    pub terminator: &'static str,
    /// The ops that name a function and state its type.
    pub references: &'static [&'static str],
}

impl FunctionOp {
    /// Since LLVM 15.
    pub const CURRENT: FunctionOp = FunctionOp {
        dialect: "func",
        name: "func.func",
        terminator: "func.return",
        references: &["func.call", "func.constant"],
    };

    /// Up to LLVM 14, when the ops of `std` and `builtin` went without their dialect everywhere.
    pub(crate) const OLD: FunctionOp =
        FunctionOp { dialect: "std", name: "func", terminator: "return", references: &[] };
}
