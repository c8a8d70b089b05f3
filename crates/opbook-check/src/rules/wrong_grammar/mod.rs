//! The rule `wrong-grammar`. It runs after the examples, whose verdicts are its evidence.

mod ebnf;

use std::ops::Range;

use opbook_ods::Op;
use opbook_ods::format::{self, ElementKind};
use opbook_prose::{Change, Fence, replace};
use opbook_source::{Diagnostic, Span, Verdict};
use opbook_syntax::{Kind, Outline};
use rustc_hash::FxHashSet;

use self::ebnf::{Matcher, Production, Term};
use crate::examples::Example;
use crate::scope::{Context, Doc};
use crate::words::{code_names, folded, is_identifier, listed};
use crate::{Level, Rule};

pub(crate) static RULE: Rule = Rule {
    name: "wrong-grammar",
    summary: "a handwritten grammar that the op's parser contradicts",
    level: Level::Warn,
    explanation: r#"
A block with `::=` in an op's description is read as a grammar, with its literals in backticks. It
is reported if it names another op in place of this one, has a keyword that the `assemblyFormat`
lacks, lacks a keyword or an arrow that the format requires, or misspells a case of an enum.

Where C++ parses the op, the evidence is the op's own examples that passed: a grammar is reported if
it matches none of them. What a grammar leaves undefined or leaves out is not held against it. The
syntax on opbook's pages comes from the format, so such a block can often be deleted.
"#,
    bad: r#"
let arguments = (ins F32:$seed, Index:$rows);
let assemblyFormat = "$seed `over` $rows attr-dict";
let description = [{
  ```
  sow-op ::= `farm.sow` ssa-use `into` ssa-use
  ```
}];
"#,
    good: r#"
let arguments = (ins F32:$seed, Index:$rows);
let assemblyFormat = "$seed `over` $rows attr-dict";
let description = [{
  ```
  sow-op ::= `farm.sow` ssa-use `over` ssa-use
  ```
}];
"#,
    has_fix: true,
    check: None,
};

/// Words of MLIR's own types and attributes, which a format does not spell out.
const BUILTIN_WORDS: &[&str] = &[
    "attributes",
    "true",
    "false",
    "unit",
    "index",
    "none",
    "x",
    "dense",
    "array",
    "loc",
    "symbol",
];

/// A grammar block of an op.
struct Grammar<'a> {
    op: &'a Op,
    doc: &'a Doc,
    fence: &'a Fence,
    productions: Vec<Production<'a>>,
}

pub(crate) fn check(cx: &Context<'_>, examples: &[Example], found: &mut Vec<Diagnostic>) {
    if cx.settings.level(&RULE) == Level::Allow {
        return;
    }
    let passed = examples.iter().filter(|it| matches!(it.verdict, Verdict::Ok { .. }));
    let passed: FxHashSet<Span> = passed.filter_map(|it| it.span).collect();
    for subject in &cx.subjects {
        let Some(op) = subject.op() else { continue };
        let doc = subject.description();
        for fence in doc.prose.fences().iter().filter(|it| it.content.contains("::=")) {
            let grammar = Grammar { op, doc, fence, productions: ebnf::parse(&fence.content) };
            found
                .extend(grammar.findings(cx, &passed).into_iter().map(|it| it.with_item(&op.name)));
        }
    }
}

impl Grammar<'_> {
    fn findings(&self, cx: &Context<'_>, passed: &FxHashSet<Span>) -> Vec<Diagnostic> {
        let naming = |name: &str| {
            let mut productions = self.productions.iter();
            productions.find(|it| it.body.literals().iter().any(|(text, _)| *text == name))
        };
        let mut found = Vec::new();
        let main = match (naming(&self.op.name), self.other_op(cx)) {
            (Some(main), _) => main,
            (None, Some((main, finding))) => {
                found.push(finding);
                main
            }
            (None, None) => return found,
        };
        found.extend(self.misspelt_cases(cx));
        found.extend(self.against_format(cx, main));
        if found.is_empty() {
            found.extend(self.against_examples(main, passed));
        }
        found
    }

    fn finding(&self, range: Range<usize>, message: String) -> Diagnostic {
        Diagnostic::warning(RULE.name, self.fence.content.locate(range), message)
    }

    /// The fix is unsafe, since a grammar with one fault was seldom read for others.
    fn suggesting(&self, cx: &Context<'_>, finding: Diagnostic, change: Change) -> Diagnostic {
        let title = format!("write `{}`", change.replacement);
        match replace(cx.sources, &self.fence.content, change.range, &change.replacement) {
            Some(edit) => finding.with_help(&title).with_unsafe_fix(title, vec![edit]),
            None => finding.with_help(title),
        }
    }

    /// The production of an op, as its name says, if it has another op's name in it.
    fn other_op(&self, cx: &Context<'_>) -> Option<(&Production<'_>, Diagnostic)> {
        if code_names(&self.fence.content).any(|(_, name)| name == self.op.name) {
            return None;
        }
        let is_op =
            |it: &&Production<'_>| it.name.ends_with("op") || it.name.ends_with("operation");
        let main = self.productions.iter().find(is_op)?;
        let (name, range) = main.body.literals().into_iter().find(|(text, _)| {
            text.contains('.') && text.starts_with(|c: char| c.is_ascii_lowercase())
        })?;
        // A class may give a whole family one grammar.
        let place = self.fence.content.locate(range.clone())?;
        let is_shared = cx.known.op(name).is_some_and(|other| {
            other.description.pieces().iter().any(|piece| piece.span.contains(place))
        });
        if is_shared {
            return None;
        }
        let finding = self
            .finding(range.clone(), format!("the grammar of `{}` names `{name}`", self.op.name));
        Some((main, self.suggesting(cx, finding, Change::new(range, &self.op.name))))
    }

    /// Literals that are a case of one of the op's enums but for capitals or punctuation.
    fn misspelt_cases(&self, cx: &Context<'_>) -> Vec<Diagnostic> {
        let enums = self.op.slots().filter_map(|slot| slot.constraint.enumeration.as_ref());
        let cases: Vec<&str> =
            enums.flat_map(|it| &it.cases).map(|it| it.keyword.as_str()).collect();
        let mut found = Vec::new();
        for production in &self.productions {
            let literals = production.body.literals();
            let is_case = |text: &str| cases.contains(&text.trim_matches('"'));
            if !literals.iter().any(|(text, _)| is_case(text)) {
                continue;
            }
            for (text, range) in literals.iter().filter(|(text, _)| !is_case(text)) {
                let word = text.trim_matches('"');
                if let Some(case) =
                    cases.iter().find(|case| folded(case) == folded(word) && word.len() > 1)
                {
                    let finding = self
                        .finding(range.clone(), format!("the parser takes `{case}`, not `{word}`"));
                    found.push(self.suggesting(
                        cx,
                        finding,
                        Change::new(range.clone(), text.replace(word, case)),
                    ));
                }
            }
        }
        found
    }

    fn against_format(&self, cx: &Context<'_>, main: &Production<'_>) -> Vec<Diagnostic> {
        let format = self.op.assembly_format.as_ref().and_then(|text| format::parse(text).ok());
        let Some(format) = format else { return Vec::new() };
        let mut keywords: Vec<&str> = Vec::new();
        let mut has_cpp = false;
        for element in &format {
            element.walk(&mut |it| match &it.kind {
                ElementKind::Literal(text) if is_identifier(text) => keywords.push(text),
                ElementKind::Custom { .. } => has_cpp = true,
                _ => {}
            });
        }
        let required = format.iter().filter_map(|it| match &it.kind {
            ElementKind::Literal(text) if is_identifier(text) || text == "->" => {
                Some(text.as_str())
            }
            _ => None,
        });
        let missing: Vec<&str> = required.filter(|it| !self.may_have(main, it)).collect();
        let literals = main.body.literals();
        let mut found = Vec::new();
        for (index, (text, range)) in literals.iter().enumerate() {
            let is_type = literals.get(index + 1).is_some_and(|(next, _)| *next == "<");
            if has_cpp || is_type || keywords.contains(text) || !self.is_keyword(text) {
                continue;
            }
            let message = format!("the parser of `{}` does not take `{text}`", self.op.name);
            let finding = self.finding(range.clone(), message);
            found.push(match missing[..] {
                [meant] if meant != "->" => {
                    self.suggesting(cx, finding, Change::new(range.clone(), meant))
                }
                _ if keywords.is_empty() => finding.with_help("its format has no keywords"),
                _ => finding.with_help(format!(
                    "its keywords are {}",
                    listed(keywords.iter().copied(), "and")
                )),
            });
        }
        if found.is_empty()
            && !missing.is_empty()
            && let Some(name) = self.name_range(main)
        {
            let message =
                format!("this grammar lacks {}, which the parser requires", listed(missing, "and"));
            found.push(self.finding(name, message));
        }
        found
    }

    /// Whether `word` can only be a keyword of the op, and no part of a type or an attribute.
    fn is_keyword(&self, word: &str) -> bool {
        let is_scalar = word.contains(|c: char| c.is_ascii_digit())
            && word.starts_with(['i', 'f', 's', 'u', 'b']);
        let in_attribute = self.op.slots().any(|slot| {
            let constraint = &slot.constraint;
            let is_case = constraint.enumeration.as_ref().is_some_and(|it| it.case(word).is_some());
            let has_own_syntax = constraint.parser.is_some()
                || constraint.definition.as_ref().is_some_and(|it| {
                    it.has_cpp_parser
                        || it.mnemonic.as_deref() == Some(word)
                        || it.parameters.iter().any(|it| it.name == word)
                        || it.assembly_format.as_ref().is_some_and(|it| it.contains(word))
                });
            is_case || has_own_syntax || slot.name == word
        });
        is_identifier(word) && !is_scalar && !BUILTIN_WORDS.contains(&word) && !in_attribute
    }

    /// Whether the block has `literal`, or an undefined name that could stand for it.
    fn may_have(&self, main: &Production<'_>, literal: &str) -> bool {
        const SIMPLE: [&str; 7] = ["type", "use", "id", "list", "literal", "class", "dict"];
        let mut is_possible = match literal {
            "->" => self.fence.content.contains(literal),
            _ => code_names(&self.fence.content).any(|(_, name)| name == literal),
        };
        main.body.walk(&mut |term| {
            if let Term::Name(name) = term {
                is_possible |=
                    name.contains("function") || !SIMPLE.iter().any(|it| name.ends_with(it));
            }
        });
        is_possible
    }

    fn against_examples(
        &self,
        main: &Production<'_>,
        passed: &FxHashSet<Span>,
    ) -> Option<Diagnostic> {
        const LONGEST: usize = 400;
        // `4` `x` `i32` is one token in the example.
        if main.body.literals().iter().any(|(text, _)| *text == "x") {
            return None;
        }
        let mut first = None;
        for fence in self.doc.prose.fences() {
            let span = self.doc.prose.text().locate(fence.opening.clone());
            let is_invalid = fence.words.iter().any(|word| word.key == "invalid");
            if is_invalid || !span.is_some_and(|span| passed.contains(&span)) {
                continue;
            }
            let outline = Outline::new(&fence.content, &|_| false);
            for id in outline.statements.ids() {
                let statement = &outline.statements[id];
                if outline.word(statement.head) != self.op.name {
                    continue;
                }
                let ids = statement.head.to(statement.tokens.end);
                let tokens: Vec<(Kind, &str)> =
                    ids.map(|it| (outline.tokens[it].kind, outline.word(it))).collect();
                let is_elided = tokens.iter().any(|(kind, _)| *kind == Kind::Ellipsis);
                if is_elided
                    || tokens.len() > LONGEST
                    || (Matcher { tokens: &tokens }).matches(&main.body, &self.op.name)
                {
                    return None;
                }
                first = first.or(fence.content.locate(outline.span(statement.head)));
            }
        }
        let message =
            format!("this grammar matches none of the valid examples of `{}`", self.op.name);
        Some(
            self.finding(self.name_range(main)?, message)
                .with_related(first?, "the parser takes this"),
        )
    }

    fn name_range(&self, production: &Production<'_>) -> Option<Range<usize>> {
        let start =
            production.name.as_ptr().addr().checked_sub(self.fence.content.as_ptr().addr())?;
        Some(start..start + production.name.len())
    }
}
