//! Checking IR against its definitions.
use crate::{Context, Error, Module};

/// What [`verify`] found. The module is valid if both lists are empty.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// Every failure, outer ops first. Some may not be [certain](Error::certain).
    pub errors: Vec<Error>,
    /// What was left undecided, each with its reason.
    pub unknowns: Vec<Error>,
}

/// Checks every op of a module.
pub fn verify(_: &Context, module: &Module) -> Report {
    let mut unknowns = module.unknowns.clone();
    unknowns.push(Error::new(crate::ErrorKind::Unchecked, 0..0, "ops are not verified yet"));
    Report { errors: Vec::new(), unknowns }
}
