//! Examples: highlighted, linked, and captioned with their verdict.

use std::ops::Range;

use maud::{Markup, html};
use opbook_prose::{Fence, Prose};
use opbook_source::Verdict;
use opbook_syntax::highlight::{self, Class};

use super::layout::Draft;
use super::{Site, grid};
use crate::page::examples::{Faults, Side, compared};
use crate::page::phrase;
use crate::{Example, Judged};

impl Site<'_, '_> {
    pub(super) fn judged(
        &self,
        draft: &Draft<'_>,
        prose: &Prose,
        fence: &Fence,
    ) -> Option<&Judged> {
        self.inputs.evidence.verdicts.get(prose, fence, self.item_name(draft))
    }

    fn item_name(&self, draft: &Draft<'_>) -> Option<&str> {
        draft.item.map(|id| self.book.items[id].subject.name())
    }

    /// An example that an author wrote.
    pub(super) fn example(&self, draft: &Draft<'_>, prose: &Prose, fence: &Fence) -> Markup {
        let value =
            |key: &str| Some(fence.words.iter().find(|word| word.key == key)?.value.as_deref());
        let claim = match (value("after"), value("invalid"), value("under").flatten()) {
            (Some(Some(passes)), ..) => html! { "after " (self.pipeline(draft, passes)) },
            (Some(None), ..) => html! { "after this pass" },
            (_, Some(_), Some(passes)) => html! { "invalid under " (self.pipeline(draft, passes)) },
            (_, Some(_), None) => html! { "invalid on purpose" },
            _ => html! {},
        };
        let judged = self.judged(draft, prose, fence);
        let faults = match judged {
            Some(Judged { verdict: Verdict::Broken, .. }) => {
                Faults::of(&self.book, prose, fence, self.item_name(draft))
            }
            _ => Faults::default(),
        };
        // An assertion is a result only once a run has confirmed it.
        let has_results = value("run").is_some() && judged.is_some_and(Judged::is_ok);
        let claim = if has_results {
            html! { "with its results" }
        } else {
            claim
        };
        html! { figure.example {
            (self.caption(draft, judged, claim))
            pre tabindex="0" { code { (self.marked(draft, fence.content.trim_end(), &faults)) } }
            @if !faults.errors.is_empty() { ul.faults { @for (range, message) in &faults.errors { li {
                @if let Some(range) = range {
                    "Line " (fence.content[..range.start].matches('\n').count() + 1) ": "
                }
                (self.phrase(draft, &phrase(&self.book, message)))
            } } } }
            @if let Some(mended) = &faults.mended {
                p.mended { "Mended, it reads:" } (self.mlir(draft, mended))
            }
            @if has_results { (grid::values(&fence.content)) }
        } }
    }

    /// An example from a test, or a generated one.
    pub(super) fn supplied_example(&self, draft: &Draft<'_>, example: &Example) -> Markup {
        let origin = match example.test {
            None => html! { "generated from the definition" },
            Some(span) => html! {
                "from " a href=[self.source_url(draft.root, span)] { (self.inputs.name(span.file)) }
            },
        };
        let Some(run) = &example.run else {
            return html! { figure.example {
                (self.caption(draft, Some(&example.judged), origin)) (self.mlir(draft, &example.code))
            } };
        };
        let pipeline = self.pipeline(draft, &run.pipeline);
        let Some(output) = &run.output else {
            let claim = html! { (origin) " · input for " (pipeline) };
            return html! { figure.example {
                (self.caption(draft, Some(&example.judged), claim)) (self.mlir(draft, &example.code))
            } };
        };
        let lines = compared(&example.code, output);
        html! { div.lowering {
            div { figure.example {
                (self.caption(draft, Some(&example.judged), origin))
                pre tabindex="0" { code { @for &(side, line, _) in &lines { @match side {
                    Side::Both => { (self.pieces(draft, line)) "\n" }
                    Side::Before => { del { (self.pieces(draft, line)) } "\n" }
                    Side::After => {}
                } } } }
            } }
            div { figure.example {
                figcaption { span { "After " (pipeline) ", as " (example.judged.judge) " prints it" } }
                pre tabindex="0" { code { @for &(side, _, line) in &lines { @match side {
                    Side::Both => { (self.pieces(draft, line)) "\n" }
                    Side::After => { ins { (self.pieces(draft, line)) } "\n" }
                    Side::Before => {}
                } } } }
            } }
        } }
    }

    fn pipeline(&self, draft: &Draft<'_>, passes: &str) -> Markup {
        match self.book.named(&format!("-{passes}")) {
            Some(id) => self.link(draft, id, passes),
            None => html! { code { (passes) } },
        }
    }

    fn caption(&self, draft: &Draft<'_>, judged: Option<&Judged>, claim: Markup) -> Markup {
        let unread = || ("Unchecked", "· `opbook check` reads no examples here".into());
        let (word, detail) = judged.map_or_else(unread, Judged::wording);
        let class = match judged.map(|it| &it.verdict) {
            Some(Verdict::Ok { complete: true }) => "verified",
            Some(Verdict::Ok { complete: false }) => "passed",
            Some(Verdict::Broken) => "broken",
            Some(Verdict::Ignored) => "ignored",
            Some(Verdict::Unchecked { .. }) | None => "unchecked",
        };
        html! { figcaption {
            span.verdict.(class) { (word) }
            span {
                (self.phrase(draft, &phrase(&self.book, &detail)))
                @if !claim.0.is_empty() { " · " (claim) }
            }
        } }
    }

    pub(super) fn mlir(&self, draft: &Draft<'_>, code: &str) -> Markup {
        html! { pre tabindex="0" { code { (self.pieces(draft, code.trim_end())) } } }
    }

    /// `code`, with the tokens marked at which it fails.
    fn marked(&self, draft: &Draft<'_>, code: &str, faults: &Faults) -> Markup {
        let mut marks: Vec<Range<usize>> = Vec::new();
        for range in faults.errors.iter().filter_map(|(range, _)| range.as_ref()) {
            // An error at the end of the text has no token of its own.
            let start = code.floor_char_boundary(range.start.min(code.len().saturating_sub(1)));
            if marks.last().is_none_or(|last| last.end <= start) {
                marks
                    .push(start..code.ceil_char_boundary(range.end.max(start + 1).min(code.len())));
            }
        }
        let ends = std::iter::once(0).chain(marks.iter().map(|mark| mark.end));
        html! {
            @for (done, mark) in ends.zip(&marks) {
                (self.pieces(draft, &code[done..mark.start]))
                mark { (self.pieces(draft, &code[mark.clone()])) }
            }
            (self.pieces(draft, &code[marks.last().map_or(0, |last| last.end)..]))
        }
    }

    fn pieces(&self, draft: &Draft<'_>, code: &str) -> Markup {
        // The generic form has an op's name in quotes.
        let target = |class, text: &str| match class {
            Class::Op | Class::Type | Class::String if text.contains('.') => {
                self.book.named(text.trim_matches('"'))
            }
            _ => None,
        };
        html! { @for (class, text) in highlight::pieces(code) { @match target(class, text) {
            Some(id) if draft.item == Some(id) => b { (text) },
            Some(id) => a href={ (draft.root) (self.paths[id]) } { (text) },
            None => (piece(class, text)),
        } } }
    }
}

pub(super) fn piece(class: Class, text: &str) -> Markup {
    let class = match class {
        Class::Plain | Class::Op => return html! { (text) },
        Class::Value => "v",
        Class::Type => "t",
        Class::Keyword => "k",
        Class::String => "s",
        Class::Number => "n",
        Class::Comment => "c",
        Class::Meta => "m",
    };
    html! { span.(class) { (text) } }
}
