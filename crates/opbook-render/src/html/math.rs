//! Formulas: telling them from TableGen's `$names`, and writing them as MathML.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use opbook_prose::Prose;
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage};

use crate::sanitise::Sanitiser;

/// Longer than any formula in prose, and short enough to bound the search and the nesting.
const LONGEST: usize = 2000;

/// The formulas of `prose`, with their dollars.
pub(super) fn formulas(prose: &Prose) -> Vec<Range<usize>> {
    let (text, mut found) = (prose.text().as_str(), Vec::new());
    if !text.contains('$') {
        return found;
    }
    for run in prose.runs() {
        let mut start = run.range.start;
        let code = run
            .inlines
            .iter()
            .map(|it| it.range.clone())
            .filter(|it| text[it.clone()].starts_with('`'));
        for code in code.chain(std::iter::once(run.range.end..run.range.end)) {
            find(text, start..code.start.max(start), &mut found);
            start = code.end.max(start);
        }
    }
    found.dedup_by(|next, last| next.start < last.end);
    found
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
    while let Some(offset) = text[at..within.end].find('$') {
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
    if let Some(rest) = text.strip_prefix("$$") {
        return rest.find("$$").filter(|&end| end > 0).map(|end| end + 4);
    }
    let (tex, after) = text[1..].split_once('$')?;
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

/// The HTML for a formula that [`formulas`] found.
pub(super) fn found_to_html(formula: &str) -> Markup {
    let tex = formula.trim_matches('$');
    to_html(tex, formula.starts_with("$$")).unwrap_or_else(|| html! { code { (formula) } })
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

    #[test]
    fn what_cannot_be_read_is_shown_as_it_is() {
        assert!(found_to_html("$\\frac{a}{b} < c$").0.contains("<mfrac>"));
        assert_eq!(found_to_html("$\\nope <$").0, "<code>$\\nope &lt;$</code>");
        assert!(found_to_html("$\\def\\a{\\a\\a}\\a$").0.starts_with("<code>"));
    }
}
