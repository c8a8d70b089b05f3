//! What a run checks: definitions and Markdown pages, with their texts read as prose.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use opbook_ods::{Definition, Model, Op};
use opbook_project::Project;
use opbook_prose::{Change, Flavor, Flaw, Links, Misreading, Prose, replace};
use opbook_source::{Diagnostic, FileId, Safety, Sources, Span, Text};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::Settings;
use crate::names::Names;
use crate::pages::Pages;
use crate::words::{self, Token};

/// The definitions and pages to report on, and everything else that their text may refer to.
pub(crate) struct Scope<'m> {
    pub(crate) project: &'m Project,
    pub(crate) sources: &'m Sources,
    pub(crate) known: &'m Model,
    pub(crate) subjects: Vec<Subject<'m>>,
}

/// A definition or a Markdown page.
pub(crate) struct Subject<'m> {
    /// `None` for a page.
    pub(crate) definition: Option<Definition<'m>>,
    /// As in `Diagnostic::items`. A page goes by its file name, which survives a move.
    pub(crate) name: String,
    /// The description comes first, even if it is empty.
    pub(crate) docs: Vec<Doc>,
}

/// One text of a [`Subject`].
pub(crate) struct Doc {
    pub(crate) role: Role,
    pub(crate) prose: Prose,
    /// Whether it is a description in reStructuredText, to which Markdown's rules do not apply.
    is_restructured: bool,
    /// The openings of the fences whose `from=` names nothing that can be shown, with the reasons.
    pub(crate) unfilled: Vec<(Range<usize>, String)>,
    misreadings: OnceLock<Vec<Misreading>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Also the whole of a page.
    Description,
    Summary,
    /// Of an op's argument or result, or of a parameter.
    Argument,
    /// Of the interface's method with this index.
    Method(usize),
    /// Of a pass's option or statistic, which is also the help text of a command line.
    Help,
    /// Of a group of ops.
    Group,
}

/// What a rule may consult.
pub(crate) struct Context<'m> {
    pub(crate) scope: &'m Scope<'m>,
    pub(crate) settings: &'m Settings,
    links: OnceLock<Links<'m>>,
    names: OnceLock<Names<'m>>,
    pages: Pages<'m>,
}

impl<'m> Scope<'m> {
    pub(crate) fn new(project: &'m Project) -> Scope<'m> {
        let (sources, loaded) = (project.sources(), project.load());
        let mut groups = FxHashSet::default();
        let leads_group = |definition: Definition<'m>| {
            let group =
                if let Definition::Op(op) = definition { op.doc_group.as_ref() } else { None };
            (definition, group.is_some_and(|group| groups.insert(&group.origin)))
        };
        let definitions: Vec<_> = loaded.own.definitions().map(leads_group).collect();
        let mut subjects: Vec<_> =
            definitions.into_par_iter().map(|(it, leads)| Subject::of(it, leads)).collect();
        subjects.extend(loaded.markdown.iter().map(|&page| Subject::page(sources, page)));
        subjects.par_iter_mut().for_each(|subject| subject.docs[0].fill_fences(project));
        Scope { project, sources, known: &loaded.all, subjects }
    }
}

impl<'m> Subject<'m> {
    fn of(definition: Definition<'m>, leads_group: bool) -> Subject<'m> {
        let generated = matches!(definition, Definition::Enum(it) if it.has_generated_description);
        let none = Text::default();
        let mut texts = vec![
            (Role::Description, if generated { &none } else { definition.description() }),
            (Role::Summary, definition.summary()),
        ];
        match definition {
            Definition::Op(op) => {
                texts.extend(op.slots().map(|slot| (Role::Argument, &slot.description)));
                let group = op.doc_group.iter().filter(|_| leads_group);
                texts.extend(
                    group
                        .flat_map(|it| [&it.summary, &it.description])
                        .map(|text| (Role::Group, text)),
                );
            }
            Definition::Type(it) | Definition::Attribute(it) => {
                texts.extend(it.parameters.iter().map(|it| (Role::Argument, &it.summary)));
            }
            Definition::Interface(it) => {
                let methods = it.methods.iter().enumerate();
                texts.extend(methods.map(|(index, it)| (Role::Method(index), &it.description)));
            }
            Definition::Pass(it) => {
                texts.extend(it.options.iter().map(|it| (Role::Help, &it.description)));
                texts.extend(it.statistics.iter().map(|it| (Role::Help, &it.description)));
            }
            Definition::Dialect(_) | Definition::Enum(_) => {}
        }
        texts.retain(|(role, text)| *role == Role::Description || !text.is_empty());
        let docs = texts.into_iter().map(|(role, text)| Doc::new(role, Prose::description(text)));
        Subject {
            definition: Some(definition),
            name: definition.name().to_owned(),
            docs: docs.collect(),
        }
    }

    pub(crate) fn page(sources: &Sources, id: FileId) -> Subject<'m> {
        let file = sources.file(id);
        let text = Text::verbatim(file.text(), Span::new(id, 0..file.text().len()));
        Subject {
            definition: None,
            name: file.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            docs: vec![Doc::new(Role::Description, Prose::markdown(&text))],
        }
    }

    pub(crate) fn description(&self) -> &Doc {
        &self.docs[0]
    }

    pub(crate) fn summary(&self) -> Option<&Doc> {
        self.docs.get(1).filter(|doc| doc.role == Role::Summary)
    }

    pub(crate) fn op(&self) -> Option<&'m Op> {
        if let Some(Definition::Op(op)) = self.definition { Some(op) } else { None }
    }

    /// The texts that are published as Markdown blocks.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Doc> {
        self.markdown()
            .filter(|doc| matches!(doc.role, Role::Description | Role::Method(_) | Role::Group))
    }

    /// The texts that are published as Markdown, inline or in blocks. The summary of a type or an
    /// attribute is also the text of verifier errors, and the help of an option is printed as it is.
    pub(crate) fn markdown(&self) -> impl Iterator<Item = &Doc> {
        self.docs.iter().filter(|doc| match doc.role {
            _ if doc.is_restructured => false,
            Role::Help => false,
            Role::Summary => self.op().is_some(),
            _ => true,
        })
    }

    /// The name in its `def`.
    pub(crate) fn span(&self) -> Option<Span> {
        self.definition?.origin().span
    }
}

impl Doc {
    fn new(role: Role, prose: Prose) -> Doc {
        let is_restructured = !prose.is_file() && prose.has_restructured_text();
        Doc { role, prose, is_restructured, unfilled: Vec::new(), misreadings: OnceLock::new() }
    }

    fn fill_fences(&mut self, project: &Project) {
        for position in 0..self.prose.fences().len() {
            let fence = &self.prose.fences()[position];
            match crate::supplied::included(project.file_system(), project.folder(), fence) {
                Some(Ok(included)) => self.prose.fill_fence(position, &included.code),
                Some(Err(why)) => self.unfilled.push((fence.opening.clone(), why)),
                None => {}
            }
        }
    }

    pub(crate) fn misreadings(&self) -> &[Misreading] {
        self.misreadings.get_or_init(|| self.prose.misreadings())
    }

    /// The tokens of each run.
    pub(crate) fn tokens(&self) -> impl Iterator<Item = Vec<Token<'_>>> {
        self.prose.runs().iter().map(|run| words::tokens(self.text(), run))
    }

    /// `finding` with the changes of `flaw` as its fix.
    pub(crate) fn mendable(
        &self,
        cx: &Context<'_>,
        finding: Diagnostic,
        title: &str,
        flaw: &Flaw,
    ) -> Diagnostic {
        let title = if flaw.adds_fence() { "put the lines in a fence" } else { title };
        self.with_changes(cx, finding, title, &flaw.changes, flaw.safety)
    }

    pub(crate) fn text(&self) -> &str {
        self.prose.text()
    }

    /// A finding at `range` of the text.
    pub(crate) fn finding(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        finding(self.prose.text().locate(range), message)
    }

    /// `finding` with a safe fix, if all of `changes` can be made in the source.
    pub(crate) fn fixable(
        &self,
        cx: &Context<'_>,
        finding: Diagnostic,
        title: &str,
        changes: &[Change],
    ) -> Diagnostic {
        self.with_changes(cx, finding, title, changes, Safety::Safe)
    }

    /// `finding` with a fix, if all of `changes` can be made in the source.
    pub(crate) fn with_changes(
        &self,
        cx: &Context<'_>,
        finding: Diagnostic,
        title: &str,
        changes: &[Change],
        safety: Safety,
    ) -> Diagnostic {
        let edit = |change: &Change| {
            replace(cx.sources, self.prose.text(), change.range.clone(), &change.replacement)
        };
        let edits = changes.iter().map(edit).collect::<Option<Vec<_>>>().unwrap_or_default();
        match safety {
            _ if edits.is_empty() => finding,
            Safety::Safe => finding.with_fix(title, edits),
            Safety::Unsafe => finding.with_unsafe_fix(title, edits),
        }
    }
}

/// A finding whose rule, item and severity the caller of the rule fills in. A rule that is not sure of one
/// lowers its severity to a note.
pub(crate) fn finding(span: Option<Span>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("", span, message)
}

impl<'m> Context<'m> {
    pub(crate) fn new(scope: &'m Scope<'m>, settings: &'m Settings) -> Context<'m> {
        Context {
            scope,
            settings,
            links: OnceLock::new(),
            names: OnceLock::new(),
            pages: Pages::new(scope.sources.file_system()),
        }
    }

    /// What publishes the project's Markdown, if the configuration says.
    pub(crate) fn flavor(&self) -> Option<Flavor> {
        self.project.config().site.flavor.as_deref().and_then(Flavor::named)
    }

    pub(crate) fn pages(&self) -> &Pages<'m> {
        &self.pages
    }

    pub(crate) fn links(&self) -> &Links<'m> {
        self.links.get_or_init(|| Links::new(self.scope.known))
    }

    pub(crate) fn names(&self) -> &Names<'m> {
        self.names.get_or_init(|| Names::new(self.scope.known))
    }
}

impl<'m> Deref for Context<'m> {
    type Target = Scope<'m>;

    fn deref(&self) -> &Scope<'m> {
        self.scope
    }
}
