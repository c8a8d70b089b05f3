//! The operators, by family.

mod binary;
pub(super) mod constants;
mod control_flow;
pub(super) mod convolutions;
mod fourier;
mod images;
mod indexing;
mod layout;
pub(super) mod pad;
mod reductions;
pub(super) mod rescale;
pub(super) mod unary;
mod variables;
mod window;

use super::operator::Operator;

pub(super) const FAMILIES: &[&[Operator]] = &[
    binary::OPERATORS,
    constants::OPERATORS,
    control_flow::OPERATORS,
    convolutions::OPERATORS,
    fourier::OPERATORS,
    images::OPERATORS,
    indexing::OPERATORS,
    layout::OPERATORS,
    pad::OPERATORS,
    reductions::OPERATORS,
    rescale::OPERATORS,
    unary::OPERATORS,
    variables::OPERATORS,
];
