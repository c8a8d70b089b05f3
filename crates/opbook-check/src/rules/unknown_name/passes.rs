//! Names of passes and their options: `--farm-plough`, `farm-plough{depth=2}`.
//!
//! C++ can register passes and pipelines that ODS does not know, so only a near miss counts.

use opbook_ods::Pass;
use opbook_source::{Diagnostic, Safety, nearest};

use super::Sentence;
use crate::scope::Context;
use crate::words::{TokenKind, listed};

pub(super) fn check(cx: &Context<'_>, sentence: &Sentence<'_>, found: &mut Vec<Diagnostic>) {
    if cx.known.passes.is_empty() {
        return;
    }
    let text = sentence.doc.text();
    for (index, token) in sentence.tokens.iter().enumerate() {
        if token.kind == TokenKind::Code && token.text.contains('-') {
            let is_called_pass = sentence.tokens.get(index + 1).is_some_and(|it| it.is("pass"));
            let code = &text[..token.range.end];
            for (at, _) in token.text.char_indices() {
                let start = token.range.start + at;
                let is_flag = starts_flag(code, start);
                if is_flag || at == 0 || code[..start].ends_with(['(', ',']) {
                    check_name(
                        cx,
                        sentence,
                        (code, start),
                        is_flag || at == 0 && is_called_pass,
                        found,
                    );
                }
            }
        } else if token.kind == TokenKind::Word && starts_flag(text, token.range.start) {
            check_name(cx, sentence, (text, token.range.start), true, found);
        }
    }
}

/// Whether one or two hyphens that start a word stand before `start`.
fn starts_flag(text: &str, start: usize) -> bool {
    let before = text[..start].strip_suffix('-').map(|it| it.strip_suffix('-').unwrap_or(it));
    text[start..].starts_with(|c: char| c.is_ascii_lowercase())
        && before.is_some_and(|it| it.is_empty() || it.ends_with([' ', '\n', '`', '(', '"']))
}

fn leading_name(text: &str) -> &str {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())]
}

fn check_name(
    cx: &Context<'_>,
    sentence: &Sentence<'_>,
    (text, start): (&str, usize),
    is_meant_as_pass: bool,
    found: &mut Vec<Diagnostic>,
) {
    let name = leading_name(&text[start..]);
    if let Some(pass) = cx.names().pass(name) {
        return check_options(cx, sentence, pass, (text, start + name.len()), found);
    }
    if !is_meant_as_pass
        || name.ends_with('-')
        || cx.names().is_option(name)
        || sentence.is_unreal()
    {
        return;
    }
    let mut slips = cx.known.passes.iter().filter(|pass| is_slip(name, &pass.argument));
    if let Some(meant) = slips.next() {
        let safety = if slips.next().is_none() { Safety::Safe } else { Safety::Unsafe };
        let finding =
            sentence.doc.finding(start..start + name.len(), format!("there is no pass `{name}`"));
        found.push(sentence.suggesting(cx, finding, (start, name), (&meant.argument, safety)));
    }
}

/// One long word of the name is off by a letter. Short ones tell passes apart, as `bgv` and `bfv`.
fn is_slip(written: &str, name: &str) -> bool {
    if written.len().abs_diff(name.len()) > 1 || !written.contains(['-', '_']) {
        return false;
    }
    if written.replace('_', "-") == name {
        return true;
    }
    let mut differing = written.split('-').zip(name.split('-')).filter(|(a, b)| a != b);
    let is_near = |(a, b): (&str, &str)| {
        b.len() >= 5 && !a.contains(|c: char| c.is_ascii_digit()) && strsim::osa_distance(a, b) == 1
    };
    written.matches('-').count() == name.matches('-').count()
        && differing.next().is_some_and(is_near)
        && differing.next().is_none()
}

/// The options at `at`, written `{a=1 b}`, `="a=1 b"` or `=a=1`.
fn check_options(
    cx: &Context<'_>,
    sentence: &Sentence<'_>,
    pass: &Pass,
    (text, at): (&str, usize),
    found: &mut Vec<Diagnostic>,
) {
    let openers = [("{", '}'), ("=\"", '"'), ("='", '\''), ("=", ' ')];
    let Some((opener, closer)) = openers.into_iter().find(|(it, _)| text[at..].starts_with(it))
    else {
        return;
    };
    let mut start = at + opener.len();
    let options = text[start..].split(closer).next().unwrap_or("");
    // In a nested pipeline or a quoted value, a blank ends no option.
    if options.contains(['{', '(', '"', '\'', '<', '[']) || pass.options.is_empty() {
        return;
    }
    let names = || pass.options.iter().map(|option| option.argument.as_str());
    for option in options.split([' ', '\n']) {
        let name = leading_name(option);
        if name.starts_with(|c: char| c.is_ascii_lowercase()) && !names().any(|own| own == name) {
            let message = format!("the pass `{}` has no option `{name}`", pass.argument);
            let finding = sentence.doc.finding(start..start + name.len(), message);
            found.push(match nearest(name, names()) {
                Some(meant) => {
                    let is_sure = strsim::osa_distance(&name.replace('_', "-"), meant) <= 1;
                    let safety = if is_sure { Safety::Safe } else { Safety::Unsafe };
                    sentence.suggesting(cx, finding, (start, name), (meant, safety))
                }
                None => finding.with_help(format!("it has {}", listed(names(), "and"))),
            });
        }
        start += option.len() + 1;
    }
}
