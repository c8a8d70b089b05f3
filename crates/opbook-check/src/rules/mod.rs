//! The rules, a file each.

mod accidental_code_block;
pub(crate) mod broken_example;
mod broken_link;
mod collapsed_list;
mod collapsed_table;
mod copied_text;
mod encoding;
mod example_without_op;
pub(crate) mod house_styles;
mod indented_fence;
mod long_line;
mod lost_markup;
mod missing_description;
mod missing_example;
mod missing_summary;
mod misspelling;
mod phrase;
mod ragged_table;
mod rejected_value;
pub(crate) mod stale_baseline;
pub(crate) mod stale_description;
pub(crate) mod stale_lowering;
mod stale_name;
mod stray_backtick;
mod summary_style;
mod swallowed_html;
pub(crate) mod unchecked_example;
mod unclosed_fence;
mod undocumented_argument;
mod unknown_enum_case;
pub(crate) mod unknown_fence_word;
mod unknown_name;
pub(crate) mod unknown_pass;
pub(crate) mod unknown_rule;
pub(crate) mod unread_definitions;
mod unreadable_format;
pub(crate) mod unsafe_pipeline;
mod wrong_claim;
mod wrong_grammar;
pub(crate) mod wrong_result;
mod wrong_table;

use opbook_source::Diagnostic;
use opbook_synth::Synthesizer;

use crate::scope::Context;
use crate::{Example, Rule};

/// In the order of the reference.
pub(crate) static RULES: &[&Rule] = &[
    &broken_example::RULE,
    &unchecked_example::RULE,
    &unknown_fence_word::RULE,
    &stale_lowering::RULE,
    &wrong_result::RULE,
    &unknown_pass::RULE,
    &unsafe_pipeline::RULE,
    &rejected_value::RULE,
    &unreadable_format::RULE,
    &wrong_table::RULE,
    &collapsed_table::RULE,
    &unclosed_fence::RULE,
    &indented_fence::RULE,
    &swallowed_html::RULE,
    &ragged_table::RULE,
    &collapsed_list::RULE,
    &accidental_code_block::RULE,
    &stray_backtick::RULE,
    &lost_markup::RULE,
    &stale_name::RULE,
    &stale_description::RULE,
    &unknown_name::RULE,
    &wrong_claim::RULE,
    &wrong_grammar::RULE,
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

/// Runs the rules that need a judge or the verdicts on the examples, whose findings are in `found`.
pub(crate) fn check_with_judges(
    cx: &Context<'_>,
    context: &opbook_ir::Context,
    examples: &[Example],
) -> Vec<Diagnostic> {
    let synthesizer = Synthesizer::new(context, cx.settings.tool.as_deref().map(|tool| tool as _));
    let mut found = Vec::new();
    rejected_value::check(cx, context, &synthesizer, &mut found);
    wrong_table::check(cx, context, &synthesizer, &mut found);
    wrong_grammar::check(cx, examples, &mut found);
    found
}
