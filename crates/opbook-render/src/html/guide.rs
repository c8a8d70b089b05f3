//! The pages of the project's own Markdown, and the lists of them.

use maud::{Markup, html};

use super::layout::Draft;
use super::{Site, math};
use crate::File;
use crate::guide::Guide;

impl Site<'_, '_> {
    pub(super) fn guide_page(&self, index: usize) -> File {
        let guide = &self.guides.all[index];
        let draft = &mut Draft::new(&guide.path, None);
        draft.guide = Some(index);
        let source = self.inputs.host.url(&guide.real, Some(1));
        let main = html! {
            (self.crumbs(draft, "guide", source))
            h1 id=(draft.ids.unique(opbook_prose::slug(&guide.title))) { (math::in_line(&guide.title)) }
            (self.prose(draft, &guide.body, 1))
            @if !guide.children.is_empty() {
                (draft.heading("In this section"))
                (self.guide_list(draft, &guide.children, &|_| false))
            }
        };
        self.finish(draft, &guide.title, main)
    }

    /// The guides around the page at hand, the outermost first.
    pub(super) fn guides_above(&self, draft: &Draft<'_>) -> Vec<&Guide> {
        let parent = |index: usize| self.guides.all[index].parent;
        let above = std::iter::successors(draft.guide.and_then(parent), |&index| parent(index));
        let mut above: Vec<_> = above.map(|index| &self.guides.all[index]).collect();
        above.reverse();
        above
    }

    /// The outermost guides, and those in the sections around the page at hand.
    pub(super) fn guide_contents(&self, draft: &Draft<'_>) -> Markup {
        let above = self.guides_above(draft);
        let is_open = |guide: &Guide| {
            guide.parent.is_none()
                || guide.path == draft.path
                || above.iter().any(|it| it.path == guide.path)
        };
        self.guide_list(draft, &self.guides.top, &is_open)
    }

    fn guide_list(
        &self,
        draft: &Draft<'_>,
        guides: &[usize],
        is_open: &dyn Fn(&Guide) -> bool,
    ) -> Markup {
        html! { ul { @for &index in guides { li {
            @let guide = &self.guides.all[index];
            @let current = (draft.guide == Some(index)).then_some("page");
            a href={ (draft.root) (guide.path) } aria-current=[current] { (math::in_line(&guide.title)) }
            @if !guide.children.is_empty() && is_open(guide) {
                (self.guide_list(draft, &guide.children, is_open))
            }
        } } } }
    }
}
