//! Formulas: telling them from TableGen's `$names`, and writing them as MathML.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use opbook_prose::Prose;
use pulldown_cmark::{Event, Tag};
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage};

use crate::sanitise::Sanitiser;

/// Longer than any formula in prose, and short enough to bound the search and the nesting.
const LONGEST: usize = 2000;

/// What opens and closes a formula besides one dollar, and whether it is set apart. The backslashes
/// are doubled, or escaped too, in Markdown that a script typesets later.
const DELIMITERS: &[(&str, &str, bool)] = &[
    ("$$", "$$", true),
    ("$`", "`$", false),
    (r"\\\[", r"\\\]", true),
    (r"\\[", r"\\]", true),
    (r"\\(", r"\\)", false),
    (r"\[", r"\]", true),
    (r"\(", r"\)", false),
];

/// The formulas of `prose`, with their delimiters.
pub(super) fn formulas(prose: &Prose) -> Vec<Range<usize>> {
    let (text, mut found) = (prose.text().as_str(), Vec::new());
    if !text.contains('$') && !text.contains("\\[") && !text.contains("\\(") {
        return found;
    }
    let verbatim = prose.events().filter(|(event, range)| match event {
        Event::Code(_) => {
            !(text[..range.start].ends_with('$') && text[range.end..].starts_with('$'))
        }
        Event::Start(Tag::HtmlBlock) => {
            ["<pre", "<code", "<!--"].iter().any(|it| text[range.clone()].contains(it))
        }
        Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) | Event::InlineHtml(_) => true,
        _ => false,
    });
    let mut start = 0;
    for range in verbatim.map(|it| it.1).chain(std::iter::once(text.len()..text.len())) {
        find(text, start..range.start.max(start), &mut found);
        start = range.end.max(start);
    }
    // One dollar does not reach from one list item or cell into the next.
    let runs = prose.runs();
    found.retain(|it| {
        let run = runs.get(runs.partition_point(|run| run.range.end <= it.start));
        let is_apart = DELIMITERS.iter().any(|(open, ..)| text[it.start..].starts_with(open));
        is_apart || run.is_none_or(|run| it.end <= run.range.end)
    });
    found
}

/// A line of plain text, such as a title, with its formulas typeset.
pub(super) fn in_line(text: &str) -> Markup {
    let mut found = Vec::new();
    find(text, 0..text.len(), &mut found);
    let ends = std::iter::once(0).chain(found.iter().map(|it| it.end));
    html! {
        @for (done, it) in ends.zip(&found) {
            (&text[done..it.start]) (typeset(text, it.clone()).unwrap_or_else(|raw| raw))
        }
        (&text[found.last().map_or(0, |it| it.end)..])
    }
}

/// `prose` with a word of the same length in place of each formula, whose `_` and `*` are no markup.
pub(super) fn mask(prose: &Prose, formulas: &[Range<usize>]) -> Prose {
    let mut text = prose.text().to_string();
    formulas.iter().for_each(|it| text.replace_range(it.clone(), &"x".repeat(it.len())));
    Prose::markdown(&text.into())
}

/// `within` must hold no code.
fn find(text: &str, within: Range<usize>, found: &mut Vec<Range<usize>>) {
    let mut at = within.start;
    while let Some(offset) = text[at..within.end].find(['$', '\\']) {
        let start = at + offset;
        let is_glued = text[..start].ends_with(|c: char| c.is_alphanumeric() || c == '\\');
        let rest = &text[start..text.floor_char_boundary(within.end.min(start + LONGEST))];
        match length(rest).filter(|_| !is_glued) {
            Some(length) => {
                found.push(start..start + length);
                at = start + length;
            }
            None => at = start + 1,
        }
    }
}

fn length(text: &str) -> Option<usize> {
    if let Some((open, close, _)) = DELIMITERS.iter().find(|(open, ..)| text.starts_with(open)) {
        let (tex, _) = text[open.len()..].split_once(close)?;
        // `\[0, 1\]` is how Markdown writes plain brackets.
        let has_command = tex.split('\\').skip(1).any(|it| it.starts_with(char::is_alphabetic));
        let is_plain =
            open.len() == 2 && open.starts_with('\\') && !has_command && !tex.contains(['^', '=']);
        // An opening `$$` on a line of its own is plainly one, and may hold empty lines.
        let is_cut = tex.contains("\n\n")
            && !(*open == "$$" && tex.starts_with('\n') && tex.ends_with('\n') && has_command);
        return (!tex.is_empty() && !is_plain && !is_cut)
            .then_some(open.len() + tex.len() + close.len());
    }
    let (tex, after) = text.strip_prefix('$')?.split_once('$')?;
    // In `$lhs-$rhs` or `$a and $_b`, the second dollar starts a name.
    let is_ordinal = after.strip_prefix("th").is_some_and(|it| it.starts_with(char::is_whitespace));
    let starts_name =
        !is_ordinal && after.starts_with(|c: char| c.is_alphanumeric() || "_${".contains(c));
    let padding = [tex.starts_with(char::is_whitespace), tex.ends_with(char::is_whitespace)];
    let is_formula = match padding {
        [false, false] => true,
        [true, true] => tex.contains(['\\', '^', '=', '_']),
        _ => tex.contains(['\\', '^']),
    };
    (is_formula && !starts_name && !tex.contains("\n\n")).then_some(tex.len() + 2)
}

/// The formula that [`formulas`] found in `text`, or its source as code if it cannot be read.
pub(super) fn typeset(text: &str, formula: Range<usize>) -> Result<Markup, Markup> {
    let mut source = text[formula.clone()].to_owned();
    let line = text[..formula.start].rsplit('\n').next().unwrap_or_default();
    if line.trim_start().starts_with('>') {
        let lines = source.lines().map(|line| line.trim_start_matches([' ', '>']));
        source = lines.collect::<Vec<_>>().join("\n");
    }
    let delimiters = DELIMITERS.iter().find(|(open, ..)| source.starts_with(open));
    let (open, close, is_block) = delimiters.copied().unwrap_or(("$", "$", false));
    let tex = source.get(open.len()..source.len() - close.len()).unwrap_or_default();
    let tex = if open == "$`" { tex.to_owned() } else { unescaped(tex) };
    to_html(&tex, is_block).ok_or_else(|| html! { code { (source) } })
}

/// Undoes Markdown's escapes where an author wrote for a site that reads the Markdown first: there
/// `\\sum\_i` reaches the typesetter as `\sum_i`.
fn unescaped(tex: &str) -> String {
    let mut runs = Vec::new();
    let mut backslashes = 0;
    for c in tex.chars() {
        if c.is_ascii_alphabetic() && backslashes > 0 {
            runs.push(backslashes);
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
    }
    let is_escaped = match runs.is_empty() {
        true => tex
            .split('\\')
            .skip(1)
            .any(|it| it.starts_with(['_', '+', '-', '<', '>', '.', '[', ']'])),
        false => runs.iter().all(|length| length % 2 == 0),
    };
    if !is_escaped {
        return tex.replace("\\*", "*");
    }
    let (mut plain, mut chars) = (String::new(), tex.chars().peekable());
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    }
    plain
}

/// `None` if the TeX cannot be read.
pub(super) fn to_html(tex: &str, is_block: bool) -> Option<Markup> {
    // A macro can expand without end.
    let defines = ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];
    let mut commands =
        tex.split('\\').skip(1).filter_map(|it| it.split(|c: char| !c.is_alphabetic()).next());
    if tex.len() > LONGEST
        || commands.any(|command| defines.contains(&command) || command.ends_with("def"))
    {
        return None;
    }
    // The converter lacks these two, and has their near twins.
    let tex = &tex.replace("\\mod ", "\\bmod ").replace("\\textup{", "\\text{");
    let display_mode = if is_block { DisplayMode::Block } else { DisplayMode::Inline };
    let convert = || {
        let (storage, mut mathml) = (Storage::new(), String::new());
        let events: Vec<_> = Parser::new(tex, &storage).collect::<Result<_, _>>().ok()?;
        let events = events.into_iter().map(Ok::<_, std::fmt::Error>);
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        pulldown_latex::push_mathml(&mut mathml, events, config).ok().map(|()| mathml)
    };
    let mathml = std::panic::catch_unwind(convert).ok().flatten()?;
    let (mut sanitiser, mut html) = (Sanitiser::default(), String::new());
    sanitiser.push(&mut html, &mathml, &mut |_| None);
    sanitiser.finish(&mut html);
    Some(PreEscaped(html))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formulas(text: &str) -> Vec<&str> {
        let mut found = Vec::new();
        find(text, 0..text.len(), &mut found);
        found.into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn names_are_no_formulas() {
        for text in ["$lhs-$rhs", "$a and $b", "$_self, $_op", "$0 to $ 5", "\\$x$", "${a} ${b}"] {
            assert_eq!(formulas(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn formulas_are_found_among_names() {
        assert_eq!(
            formulas("$lhs is $x_i$, $ a = b $ or $$\nc\n$$"),
            ["$x_i$", "$ a = b $", "$$\nc\n$$"]
        );
    }

    fn typeset(text: &str) -> Result<String, String> {
        super::typeset(text, 0..text.len()).map(|it| it.0).map_err(|it| it.0)
    }

    #[test]
    fn every_spelling_gives_the_same_formula() {
        for text in [r"$\\sum\_i$", r"\(\sum_i\)", r"\\(\\sum_i\\)", r"$`\sum_i`$"] {
            assert_eq!(formulas(text), [text]);
            assert_eq!(typeset(text), typeset(r"$\sum_i$"), "{text}");
        }
        for text in [r"\[\sum_i\]", r"\\\[\\sum\_i\\\]"] {
            assert_eq!(formulas(text), [text]);
            assert_eq!(typeset(text), typeset(r"$$\sum_i$$"), "{text}");
        }
        assert_eq!(formulas(r"in \[0, 1\] \(or not\)"), [""; 0]);
    }

    #[test]
    fn what_cannot_be_read_is_shown_as_it_is() {
        assert!(typeset(r"$\frac{a}{b} < c$").unwrap().contains("<mfrac>"));
        assert_eq!(typeset(r"$\nope <$").unwrap_err(), r"<code>$\nope &lt;$</code>");
        assert!(typeset(r"$\def\a{\a\a}\a$").is_err());
    }
}
