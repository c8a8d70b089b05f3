//! The preprocessor: one stream of tokens across includes and conditionals.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use opbook_source::{Diagnostic, FileId, Limit, SourceFile, Sources, Span};
use rustc_hash::FxHashMap;

use super::Lexer;
use super::token::{Flaw, Kind, Sym, Token};
use crate::bang::Bang;
use crate::report::{Outcome, Report, error};
use crate::{Conditional, Include, Options};

/// How many tokens are scanned ahead, at least, once a stretch is being read.
const RUN: usize = 500;

pub(crate) struct Stream<'p, 's> {
    sources: &'s Sources,
    lexer: &'p mut Lexer<'s>,
    options: &'p Options,
    report: Rc<Report>,
    token: Token,
    /// The index of the next token.
    next: usize,
    previous: Span,
    /// Unless it is set, this gets the last token before the next directive, include or file's end.
    pub(crate) before_directive: Option<Span>,
    current: Open<'s>,
    /// The files that are waiting for an include to end, with its place.
    outer: Vec<(Open<'s>, Span)>,
    /// Each with its `#define`, unless it comes from the options.
    macros: FxHashMap<&'p str, Option<Span>>,
    found: FxHashMap<&'s str, FileId>,
    pub(crate) includes: Vec<Include>,
    pub(crate) conditionals: Vec<Conditional>,
}

/// A file that is being read.
struct Open<'s> {
    file: &'s SourceFile,
    /// The `#ifdef`, `#ifndef` or `#else` of each region that we are in.
    regions: Vec<Token>,
    /// How many macros there were when it was opened.
    macros: usize,
}

impl<'p, 's: 'p> Stream<'p, 's> {
    pub(crate) fn new(
        sources: &'s Sources,
        lexer: &'p mut Lexer<'s>,
        options: &'p Options,
        report: Rc<Report>,
        root: FileId,
    ) -> Self {
        let file = sources.file(root);
        let macros: FxHashMap<_, _> =
            options.defines.iter().map(|name| (name.as_str(), None)).collect();
        lexer.run(file, 0, 0);
        let current = Open { file, regions: Vec::new(), macros: macros.len() };
        let mut stream = Stream {
            sources,
            lexer,
            options,
            report,
            token: Token { kind: Kind::End, data: 0, start: 0, end: 0 },
            next: 0,
            previous: Span::new(root, 0..0),
            before_directive: None,
            current,
            outer: Vec::new(),
            macros,
            found: FxHashMap::default(),
            includes: Vec::new(),
            conditionals: Vec::new(),
        };
        stream.advance();
        stream
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        self.token.kind
    }

    /// The kind of the token after this one, if no directive stands between them.
    #[inline]
    pub(crate) fn next_kind(&self) -> Kind {
        self.lexer.tokens[self.next].kind
    }

    #[inline]
    pub(crate) fn span(&self) -> Span {
        self.span_of(self.token)
    }

    /// The span of the token before this one.
    #[inline]
    pub(crate) fn previous(&self) -> Span {
        self.previous
    }

    #[inline]
    pub(crate) fn text(&self) -> &'s str {
        &self.current.file.text()[self.span().range()]
    }

    #[inline]
    pub(crate) fn sym(&self) -> Sym {
        Sym(self.token.data)
    }

    #[inline]
    pub(crate) fn name(&self, sym: Sym) -> &'s str {
        self.lexer.names.name(sym)
    }

    pub(crate) fn bang(&self) -> Bang {
        Bang::ALL[self.token.data as usize]
    }

    pub(crate) fn has_escapes(&self) -> bool {
        self.token.data != 0
    }

    /// What is wrong with this token, if it is [`Kind::Flawed`].
    pub(crate) fn flaw(&self) -> Option<String> {
        (self.kind() == Kind::Flawed).then(|| Flaw::message(self.token.data, self.text()))
    }

    pub(crate) fn starts_line(&self) -> bool {
        self.current.file.text()[..self.token.start as usize].ends_with('\n')
    }

    #[inline]
    pub(crate) fn advance(&mut self) {
        self.previous = self.span();
        self.token = self.lexer.tokens[self.next];
        if self.token.kind < Kind::Pause {
            self.next += 1;
        } else {
            self.preprocess();
        }
    }

    pub(crate) fn is_in_include(&self) -> bool {
        !self.outer.is_empty()
    }

    /// Goes on at an offset of the current file, with no directive before it.
    pub(crate) fn skip_to(&mut self, offset: u32) {
        self.scan_from(offset, 0);
        self.advance();
    }

    fn scan_from(&mut self, offset: u32, least: usize) {
        self.lexer.run(self.current.file, offset, least);
        self.next = 0;
    }

    /// Obeys directives until an ordinary token, or the very end, is current.
    fn preprocess(&mut self) {
        loop {
            let token = self.lexer.tokens[self.next];
            self.token = token;
            if token.kind > Kind::Pause {
                self.before_directive.get_or_insert(self.previous);
            }
            let outcome = match token.kind {
                Kind::Include => self.include(token),
                Kind::Pause => {
                    self.scan_from(token.end, RUN);
                    Ok(())
                }
                Kind::Define => {
                    let (name, span) = (self.name(self.sym()), self.span());
                    self.macros.entry(name).or_insert(Some(span));
                    self.resume_after(token);
                    Ok(())
                }
                Kind::Ifdef | Kind::Ifndef => {
                    let definition = self.macros.get(self.name(self.sym())).copied();
                    self.conditionals.push(Conditional {
                        opening: self.span(),
                        skipped: None,
                        defined_at: definition.flatten(),
                    });
                    self.enter_region(token, definition.is_some() == (token.kind == Kind::Ifdef))
                }
                Kind::Otherwise | Kind::Endif => self.leave_region(token, true),
                Kind::End => match (self.current.regions.last(), self.outer.pop()) {
                    (Some(&opening), _) => self.unclosed(opening),
                    (None, Some((outer, name))) => {
                        let after_quote = name.end + 1;
                        self.current = outer;
                        self.scan_from(after_quote, 0);
                        Ok(())
                    }
                    (None, None) => return,
                },
                _ => {
                    self.next += 1;
                    return;
                }
            };
            if outcome.is_err() {
                self.outer.clear();
                self.current.regions.clear();
                self.scan_from(self.current.file.text().len() as u32, 0);
            }
        }
    }

    fn enter_region(&mut self, opening: Token, live: bool) -> Outcome {
        self.current.regions.push(opening);
        if live {
            self.resume_after(opening);
            return Ok(());
        }
        match self.lexer.region_end(self.current.file, opening.end) {
            Token { kind: Kind::End, .. } => self.unclosed(opening),
            end => {
                let is_whole = opening.kind != Kind::Otherwise && end.kind == Kind::Endif;
                if is_whole && let Some(met) = self.conditionals.last_mut() {
                    met.skipped = Some(Span { start: opening.end, end: end.start, ..met.opening });
                }
                self.leave_region(end, false)
            }
        }
    }

    fn leave_region(&mut self, end: Token, was_live: bool) -> Outcome {
        let span = self.span_of(end);
        let Some(opening) = self.current.regions.pop() else {
            let message = format!(
                "this `{}` has no `#ifdef` or `#ifndef` in its file",
                self.sources.slice(span)
            );
            return Err(self.report.halt(error(span, message)));
        };
        self.lexer.note_region_end(span.file, opening.end, end);
        match (opening.kind, end.kind) {
            (Kind::Otherwise, Kind::Otherwise) => {
                let second = error(span, "a conditional has only one `#else`");
                Err(self
                    .report
                    .halt(second.with_related(self.span_of(opening), "the first is here")))
            }
            (_, Kind::Otherwise) => self.enter_region(end, !was_live),
            _ => {
                self.resume_after(end);
                Ok(())
            }
        }
    }

    fn unclosed(&self, opening: Token) -> Outcome {
        Err(self.report.halt(error(
            self.span_of(opening),
            "missing `#endif`: the file ends inside this conditional",
        )))
    }

    /// Scans as little as it can, since what follows may be skipped.
    fn resume_after(&mut self, directive: Token) {
        self.scan_from(directive.end, 0);
    }

    fn include(&mut self, keyword: Token) -> Outcome {
        let name = self.lexer.tokens[self.next + 1];
        if name.kind != Kind::String {
            return Err(self.report.halt(error(
                self.span_of(keyword),
                "expected a file name in quotes after `include`",
            )));
        }

        let span = Span { start: name.start + 1, end: name.end - 1, ..self.span_of(name) };
        let file = self.sources.file(self.find(span)?);
        self.refuse_cycle(file.id(), span)?;
        if self.outer.len() as u64 >= self.sources.limits().get(Limit::IncludeDepth) {
            return Err(self
                .report
                .halt(self.sources.limits().exceeded(Limit::IncludeDepth, span)));
        }
        let inner = Open { file, regions: Vec::new(), macros: self.macros.len() };
        self.outer.push((std::mem::replace(&mut self.current, inner), span));
        self.scan_from(0, 0);
        Ok(())
    }

    fn find(&mut self, span: Span) -> Outcome<FileId> {
        let name = self.sources.slice(span);
        if let Some(&file) = self.found.get(name) {
            return Ok(file);
        }
        let unescaped = PathBuf::from(name.replace("\\\\", "\\"));
        let working_dir = (!self.options.skip_working_dir).then_some(Path::new(""));
        let folders = || {
            working_dir.into_iter().chain(self.options.include_dirs.iter().map(PathBuf::as_path))
        };
        for path in folders().map(|folder| folder.join(&unescaped)) {
            match self.sources.find(&path) {
                Ok(Some(file)) => {
                    self.found.insert(name, file);
                    self.includes.push(Include { span, path, file });
                    return Ok(file);
                }
                Ok(None) => {}
                Err(cause) => {
                    return Err(self
                        .report
                        .halt(error(span, format!("cannot read `{}`: {cause}", path.display()))));
                }
            }
        }
        let describe = |folder: &Path| match folder.as_os_str().is_empty() {
            true => "the working directory".to_owned(),
            false => format!("`{}`", folder.display()),
        };
        let missing = Diagnostic::error(
            "missing-include",
            span,
            format!("cannot find the included file `{name}`"),
        )
        .with_note(format!("searched {}", folders().map(describe).collect::<Vec<_>>().join(", ")))
        .with_help("add the folder that holds it with `-I DIR`");
        Err(self.report.halt(missing))
    }

    /// A file may be open twice, as long as a macro was defined in between, which is how guards work.
    fn refuse_cycle(&self, file: FileId, span: Span) -> Outcome {
        let open =
            || self.outer.iter().map(|(open, span)| (open, *span)).chain([(&self.current, span)]);
        let Some(first) =
            open().position(|(open, _)| open.file.id() == file && open.macros == self.macros.len())
        else {
            return Ok(());
        };
        let names = open().skip(first).map(|(open, _)| open.file.path().display().to_string());
        let cycle: Vec<_> =
            names.chain([self.sources.file(file).path().display().to_string()]).collect();
        let cycle = error(span, format!("include cycle: {}", cycle.join(" -> ")));
        Err(self.report.halt(
            cycle.with_help("guard each file with `#ifndef NAME`, `#define NAME` and `#endif`"),
        ))
    }

    #[inline]
    fn span_of(&self, token: Token) -> Span {
        Span { file: self.current.file.id(), start: token.start, end: token.end }
    }
}
