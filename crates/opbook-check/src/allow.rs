//! `// opbook: allow(rule)` comments.

use std::ops::Range;

use opbook_project::Statements;
use opbook_source::{Diagnostic, FileId, SourceFile, Span};
use pulldown_cmark::{Event, Parser};
use rustc_hash::FxHashMap;

use crate::Rule;
use crate::rules::unknown_rule;
use crate::scope::Scope;

/// The stretches of source in which rules are silenced.
pub(crate) struct AllowComments<'s> {
    /// For each file and rule, in order and without overlap.
    regions: FxHashMap<(FileId, &'static str), Vec<Range<usize>>>,
    /// Where the definitions with each name stand.
    places: FxHashMap<&'s str, Vec<Span>>,
}

impl<'s> AllowComments<'s> {
    /// Reads the comments of all loaded files, and adds to `found` those that name no rule.
    pub(crate) fn new(scope: &'s Scope<'_>, found: &mut Vec<Diagnostic>) -> AllowComments<'s> {
        let mut regions: FxHashMap<_, Vec<Range<usize>>> = FxHashMap::default();
        for file in scope.sources.files().filter(|file| file.text().contains("opbook:")) {
            for (comment, region) in comments(file) {
                for (name, range) in allowed(file.text(), comment) {
                    match Rule::named(name) {
                        Ok(rule) => {
                            regions.entry((file.id(), rule.name)).or_default().push(region.clone())
                        }
                        Err(message) => found.push(Diagnostic::warning(
                            unknown_rule::RULE.name,
                            Span::new(file.id(), range),
                            message,
                        )),
                    }
                }
            }
        }
        for list in regions.values_mut() {
            list.sort_by_key(|region| (region.start, usize::MAX - region.end));
            list.dedup_by(|inner, outer| inner.end <= outer.end);
        }
        let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for subject in scope.subjects.iter().filter(|_| !regions.is_empty()) {
            places.entry(subject.name.as_str()).or_default().extend(subject.span());
        }
        AllowComments { regions, places }
    }

    /// Takes the items that allow it out of `finding`, and says whether nothing is left of it.
    pub(crate) fn silence(&self, finding: &mut Diagnostic) -> bool {
        let rule = finding.rule;
        let covers = |span: &Span| {
            let (Some(list), at) = (self.regions.get(&(span.file, rule)), span.start as usize)
            else {
                return false;
            };
            list.get(list.partition_point(|region| region.end <= at))
                .is_some_and(|region| region.start <= at)
        };
        let had_items = !finding.items.is_empty();
        let file = finding.span.map(|span| span.file);
        // Of several definitions with one name, the finding is about the one in its file.
        let allows = |places: &Vec<Span>| match places.iter().find(|it| Some(it.file) == file) {
            Some(place) => covers(place),
            None => !places.is_empty() && places.iter().all(covers),
        };
        finding.items.retain(|item| !self.places.get(item.as_str()).is_some_and(allows));
        had_items && finding.items.is_empty() || finding.span.as_ref().is_some_and(covers)
    }
}

/// The names that a comment allows, each with its place.
fn allowed(text: &str, comment: Range<usize>) -> Vec<(&str, Range<usize>)> {
    let list = (|| {
        let words = text[comment].trim_start_matches(['/', '*', '<', '!', '-', ' ', '\t']);
        let call = words.strip_prefix("opbook:")?.trim_start().strip_prefix("allow")?;
        Some(call.trim_start().strip_prefix('(')?.split_once(')')?.0)
    })();
    let names = list.into_iter().flat_map(|list| list.split(',')).map(str::trim);
    let place = |name: &str| {
        let start = name.as_ptr().addr() - text.as_ptr().addr();
        start..start + name.len()
    };
    names.filter(|name| !name.is_empty()).map(|name| (name, place(name))).collect()
}

/// Each comment, with the stretch of the file that it is about.
fn comments(file: &SourceFile) -> Vec<(Range<usize>, Range<usize>)> {
    let text = file.text();
    if file.path().extension().is_some_and(|extension| extension == "md" || extension == "markdown")
    {
        // A comment that is only shown, in a fence or a code span, is no HTML to the parser.
        let comment = |(event, range): (Event<'_>, Range<usize>)| match event {
            Event::Html(line) if line.trim_start().starts_with("<!--") => {
                Some((range, 0..text.len()))
            }
            _ => None,
        };
        return Parser::new(text).into_offset_iter().filter_map(comment).collect();
    }
    let Statements { definitions, comments, .. } = Statements::of(text);
    let about = |comment: &Range<usize>| {
        let next = definitions.partition_point(|it| it.range.start < comment.start);
        let line_start = file.line_range(file.line(comment.start as u32)).start;
        let holder = definitions[..next].last().filter(|it| it.range.end > line_start);
        Some(holder.or(definitions.get(next))?.range.clone())
    };
    comments.into_iter().filter_map(|comment| Some((comment.clone(), about(&comment)?))).collect()
}
