//! `--bless`: writes what really happens into an example.

use std::ops::Range;

use opbook_prose::{Closing, replace};
use opbook_source::{Diagnostic, Edit, Span};
use opbook_syntax::Kind;

use super::Block;
use crate::scope::Context;

/// `finding`, with the fix that makes `range` of the example read `truth`, or with word of it.
pub(super) fn offer(
    cx: &Context<'_>,
    block: &Block,
    mut finding: Diagnostic,
    range: Range<usize>,
    truth: &str,
) -> Diagnostic {
    let content = &block.fence.content;
    let is_whole = range == (0..content.len());
    if is_whole {
        finding.notes.push(difference(content, truth));
    }
    let in_part = || {
        // The last line end stays, since the closing fence's margin follows it.
        let range = range.start..range.start + content[range.clone()].trim_end().len();
        replace(cx.sources, content, range, truth.trim_end())
    };
    let edit = if is_whole { between_fences(cx, block, truth).or_else(in_part) } else { in_part() };
    match edit {
        Some(edit) if cx.settings.bless => {
            finding.with_fix("write what really happens", vec![edit])
        }
        Some(_) => finding
            .with_help("if that is as it should be, `opbook check --bless` updates the example"),
        None => finding.with_help(
            "`--bless` cannot rewrite text that is put together from pieces; update it by hand",
        ),
    }
}

/// Replaces the lines between the two fences, if they are the block's own in one file. The new ones
/// get the closing fence's margin, with the `>` of any block quote.
fn between_fences(cx: &Context<'_>, block: &Block, lines: &str) -> Option<Edit> {
    let (text, fence) = (block.doc.prose.text(), block.fence);
    let (opening, closer) = (text.exact(fence.opening.clone())?, text.exact(fence.closer.clone())?);
    if fence.closing != Closing::Closed || opening.quoted || opening.span.file != closer.span.file {
        return None;
    }
    let file = cx.sources.file(opening.span.file);
    let source = file.text();
    let start = opening.span.end as usize + source[opening.span.end as usize..].find('\n')? + 1;
    let end = file.line_range(file.line(closer.span.start)).start;
    let (old, margin) = (source.get(start..end)?, &source[end..closer.span.start as usize]);
    let is_tablegen = !file.path().extension().is_some_and(|it| it == "md" || it == "markdown");
    if is_tablegen && old.contains("}]")
        || margin.contains(|c: char| !c.is_whitespace() && c != '>')
    {
        return None;
    }
    let line_end = if source[..start].ends_with("\r\n") { "\r\n" } else { "\n" };
    let lines = if is_tablegen { for_code_block(lines) } else { lines.to_owned() };
    let indented =
        lines.lines().map(|line| format!("{margin}{line}").trim_end().to_owned() + line_end);
    let span = Span { start: start as u32, end: end as u32, ..opening.span };
    Some(Edit { span, replacement: indented.collect() })
}

/// The same MLIR without `}]`, which would end TableGen's `[{ }]`.
fn for_code_block(code: &str) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for token in opbook_syntax::lex(code).0.iter().filter(|token| token.kind == Kind::String) {
        text += &code[copied..token.start].replace("}]", "} ]");
        text += &code[token.start..token.end].replace("}]", "}\\5D");
        copied = token.end;
    }
    text + &code[copied..].replace("}]", "} ]")
}

fn difference(written: &str, actual: &str) -> String {
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(written, actual);
    let hunks = diff.unified_diff().context_radius(3).missing_newline_hint(false).to_string();
    let lines: Vec<_> = hunks.lines().filter(|line| !line.starts_with("@@")).collect();
    format!("from the block (-) to the pipeline's output (+):\n{}", lines.join("\n"))
}
