//! Blocks of code: highlighted, linked, and captioned with their verdict.

use maud::{Markup, html};
use opbook_prose::Fence;
use opbook_source::Verdict;

use super::layout::Draft;
use super::{Generated, Judged, Site, grid};
use crate::highlight::{self, Class};
use crate::page::phrase;

impl Site<'_, '_> {
    /// An example of the definition or page called `owner`.
    pub(super) fn example(&self, draft: &Draft<'_>, fence: &Fence, owner: Option<&str>) -> Markup {
        let value =
            |key: &str| Some(fence.words.iter().find(|word| word.key == key)?.value.as_deref());
        let pipeline = |passes: &str| match self.book.named(&format!("-{passes}")) {
            Some(id) => self.link(draft, id, passes),
            None => html! { code { (passes) } },
        };
        let claim = match (value("after"), value("invalid"), value("under").flatten()) {
            (Some(Some(passes)), ..) => html! { "after " (pipeline(passes)) },
            (Some(None), ..) => html! { "after this pass" },
            (_, Some(_), Some(passes)) => html! { "invalid under " (pipeline(passes)) },
            (_, Some(_), None) => html! { "invalid on purpose" },
            _ => html! { @if value("run").is_some() { "with its results" } },
        };
        html! { figure.example {
            (self.caption(draft, self.judged(fence, owner), claim))
            (self.mlir(draft, &fence.content))
            @if value("run").is_some() { (grid::values(&fence.content)) }
        } }
    }

    pub(super) fn judged(&self, fence: &Fence, owner: Option<&str>) -> Option<&Judged> {
        self.inputs.evidence.verdicts.get(&(owner?.to_owned(), fence.index))
    }

    pub(super) fn generated_example(&self, draft: &Draft<'_>, example: &Generated) -> Markup {
        let claim = html! { "generated from the definition" };
        html! { figure.example {
            (self.caption(draft, Some(&example.judged), claim)) (self.mlir(draft, &example.code))
        } }
    }

    fn caption(&self, draft: &Draft<'_>, judged: Option<&Judged>, claim: Markup) -> Markup {
        let (class, word, detail) =
            judged.map_or(("unchecked", "Unchecked", String::new()), wording);
        html! { figcaption {
            span.verdict.(class) { (word) }
            span {
                (self.phrase(draft, &phrase(&self.book, &detail)))
                @if !claim.0.is_empty() && !detail.is_empty() { " · " }
                (claim)
            }
        } }
    }

    fn mlir(&self, draft: &Draft<'_>, code: &str) -> Markup {
        // The generic form has an op's name in quotes.
        let target = |class, text: &str| match class {
            Class::Op | Class::Type | Class::String if text.contains('.') => {
                self.book.named(text.trim_matches('"'))
            }
            _ => None,
        };
        html! { pre tabindex="0" { code { @for (class, text) in highlight::pieces(code.trim_end()) {
            @match target(class, text) {
                Some(id) if draft.item == Some(id) => b { (text) },
                Some(id) => a href={ (draft.root) (self.paths[id]) } { (text) },
                None => (piece(class, text)),
            }
        } } } }
    }
}

/// A class for the style sheet, a word, and the detail.
fn wording(Judged { verdict, judge }: &Judged) -> (&'static str, &'static str, String) {
    match verdict {
        Verdict::Ok { complete: true } => ("verified", "Verified", format!("by {judge}")),
        Verdict::Ok { complete: false } => {
            ("passed", "Partly verified", format!("by {judge}, without the checks in C++"))
        }
        Verdict::Broken => ("broken", "Broken", format!("according to {judge}")),
        Verdict::Unchecked { reason } => ("unchecked", "Unchecked", format!("· {reason}")),
        Verdict::Ignored => ("ignored", "Unchecked", "on purpose".into()),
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
