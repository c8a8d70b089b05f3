//! The rules, a file each.

mod accidental_code_block;
pub(crate) mod broken_example;
mod broken_link;
mod collapsed_list;
mod collapsed_table;
mod copied_text;
mod encoding;
mod example_without_op;
mod indented_fence;
mod long_line;
mod missing_description;
mod missing_example;
mod missing_summary;
mod misspelling;
mod phrase;
mod ragged_table;
pub(crate) mod rejected_value;
pub(crate) mod stale_baseline;
pub(crate) mod stale_lowering;
mod stale_name;
mod stray_backtick;
mod summary_style;
mod swallowed_html;
mod unclosed_fence;
mod undocumented_argument;
mod unknown_enum_case;
pub(crate) mod unknown_fence_word;
pub(crate) mod unknown_pass;
pub(crate) mod unknown_rule;
pub(crate) mod unread_definitions;
pub(crate) mod unsafe_pipeline;
pub(crate) mod wrong_result;

use crate::Rule;

/// In the order of the reference.
pub(crate) static RULES: &[&Rule] = &[
    &broken_example::RULE,
    &unknown_fence_word::RULE,
    &stale_lowering::RULE,
    &wrong_result::RULE,
    &unknown_pass::RULE,
    &unsafe_pipeline::RULE,
    &rejected_value::RULE,
    &collapsed_table::RULE,
    &unclosed_fence::RULE,
    &indented_fence::RULE,
    &swallowed_html::RULE,
    &ragged_table::RULE,
    &collapsed_list::RULE,
    &accidental_code_block::RULE,
    &stray_backtick::RULE,
    &stale_name::RULE,
    &unknown_enum_case::RULE,
    &copied_text::RULE,
    &example_without_op::RULE,
    &broken_link::RULE,
    &misspelling::RULE,
    &phrase::RULE,
    &encoding::RULE,
    &unknown_rule::RULE,
    &stale_baseline::RULE,
    &unread_definitions::RULE,
    &undocumented_argument::RULE,
    &missing_summary::RULE,
    &missing_description::RULE,
    &missing_example::RULE,
    &long_line::RULE,
    &summary_style::RULE,
];
