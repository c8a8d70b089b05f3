//! Turns a fragment into complete modules, by trial before a judge.
//!
//! What can be seen from the text and the definitions is supplied at once: parents, blocks,
//! aliases, distinct names. The rest is learnt from the judge's objections, a round at a time: the
//! free values and their types, and the statements that it cannot read. So a tool completes ops
//! that only it can parse, and both judges go through the same steps.

mod blame;
mod fragment;
mod frame;
mod part;
mod residue;
mod respond;
mod stand_in;
mod write;

use std::ops::Range;

pub(crate) use fragment::Fragment;
pub(crate) use frame::FUNCTION;
use opbook_judge::{Answer, Fault, FaultKind, Judge};
use opbook_syntax::TokenId;
use opbook_syntax::{Form, Kind, Region, StatementId};
use part::{Free, Part};
use rustc_hash::FxHashMap;
pub(crate) use write::{Returned, Written};

/// A fault that the example itself is to blame for.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    pub fault: Fault,
    /// Bytes of the example.
    pub range: Range<usize>,
    pub earlier: Option<Range<usize>>,
}

/// How an example is to be read.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    /// Its statements form one program, so that a free name means one value throughout.
    pub is_program: bool,
    /// It is meant to be rejected, perhaps with one of these messages.
    pub expected: Option<Vec<String>>,
}

/// What a judge has made of an example so far.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// One is enough, unless the example expects more.
    pub proofs: Vec<Proof>,
    /// What would be a proof, were the judge certain of it.
    pub doubt: Option<Proof>,
    /// The statements that were not read, each with the reason.
    pub unread: Vec<(StatementId, String)>,
    /// Where it goes past a limit. It is then kept from a tool too, which has none.
    pub excess: Option<Proof>,
    /// Whether the judge crashed or hung on some of it.
    pub has_failed: bool,
    /// The first check that was left unrun.
    pub unverified: Option<String>,
    /// The types of the free values, by the token of a use.
    pub free: FxHashMap<TokenId, Option<String>>,
}

pub(crate) struct Completion<'c> {
    fragment: &'c Fragment<'c>,
    reading: &'c Reading,
    has_func: bool,
    hints: FxHashMap<TokenId, Option<String>>,
    pending: Vec<(Part, Written)>,
    accepted: Vec<Part>,
    pub findings: Findings,
}

impl<'c> Completion<'c> {
    /// `earlier` is what another judge has found. Its free values spare this one some rounds.
    pub(crate) fn new(
        fragment: &'c Fragment<'c>,
        reading: &'c Reading,
        judge: &dyn Judge,
        earlier: Option<&Findings>,
    ) -> Self {
        let outline = &fragment.outline;
        let hints = earlier.map(|findings| findings.free.clone()).unwrap_or_default();
        let (has_func, (pending, accepted, findings)) = (judge.knows("func"), Default::default());
        let mut completion =
            Completion { fragment, reading, has_func, hints, pending, accepted, findings };
        // What that judge could not read may define the values that it found free.
        let are_free = earlier.is_some_and(|findings| findings.unread.is_empty());
        if outline.is_grammar() || earlier.is_some_and(|findings| findings.excess.is_some()) {
            return completion;
        }
        for mut part in Part::divide(fragment, &outline.top, has_func) {
            let tokens =
                part.statements.iter().flat_map(|&id| outline.statements[id].tokens.clone());
            let free = |token| {
                Some(Free { token, ty: completion.hints.get(&token)?.clone(), is_settled: false })
            };
            part.free = tokens.filter(|_| are_free).filter_map(free).collect();
            completion.submit(part);
        }
        for id in fragment.outline.statements.ids() {
            if fragment.form(id) == Form::Declaration && fragment.declared_types(id).is_none() {
                completion.open_up(id);
            }
        }
        completion
    }

    /// Takes every one of `completions` to its end, with one batch for the judge in each round.
    pub(crate) fn finish(
        completions: &mut [Completion],
        judge: &dyn Judge,
        on_round: &dyn Fn(usize),
    ) {
        loop {
            let pending = completions.iter().flat_map(|it| &it.pending);
            let modules: Vec<&str> = pending.map(|(_, written)| &*written.text).collect();
            if modules.is_empty() {
                return;
            }
            let mut answers = judge.judge(&modules).into_iter();
            for completion in completions.iter_mut() {
                completion.absorb(judge, &mut answers);
            }
            on_round(completions.iter().filter(|it| it.pending.is_empty()).count());
        }
    }

    /// The example as one module, if the judge accepted all of it in one.
    pub(crate) fn program(&self, returned: &Returned) -> Option<Written> {
        let [part] = &self.accepted[..] else { return None };
        let is_whole = part.skipped.is_empty() && part.statements == self.fragment.outline.top;
        is_whole.then(|| Written::new(self.fragment, part, self.reading.is_program, returned))
    }

    /// The ops that [`Completion::program`] has in its function, in order.
    pub(crate) fn body(&self) -> Vec<StatementId> {
        let fragment = self.fragment;
        let body = |part: &'_ Part| {
            let is_op =
                |&id: &StatementId| matches!(fragment.form(id), Form::Op | Form::Declaration);
            let shown =
                |&id: &StatementId| part.shows(fragment, id) && !part.is_global(fragment, id);
            part.statements.iter().copied().filter(is_op).filter(shown).collect()
        };
        self.accepted.first().map(body).unwrap_or_default()
    }

    fn absorb(&mut self, judge: &dyn Judge, answers: &mut impl Iterator<Item = Answer>) {
        for ((part, written), answer) in std::mem::take(&mut self.pending).into_iter().zip(answers)
        {
            self.respond(judge, part, &written, answer);
        }
        if self.findings.proofs.len() >= self.proofs_wanted() {
            self.findings.proofs.sort_by_key(|proof| proof.range.start);
            self.findings.proofs.truncate(self.proofs_wanted());
            self.pending.clear();
        } else if self.findings.excess.is_some() {
            self.pending.clear();
        }
    }

    fn submit(&mut self, part: Part) {
        let fragment = self.fragment;
        if part.statements.iter().any(|&id| part.shows(fragment, id)) {
            let written =
                Written::new(fragment, &part, self.reading.is_program, &Returned::default());
            self.pending.push((part, written));
        }
    }

    /// Has the statements in the regions of `id` judged without it.
    fn open_up(&mut self, id: StatementId) {
        let fragment = self.fragment;
        if fragment.definition(id).is_some_and(|op| op.regions.is_empty()) {
            return;
        }
        let outline = &fragment.outline;
        // Braces without a value in them may be anything, such as the `{ arith.addf }` of Linalg.
        let has_values = |region: &&Region| {
            let end = region.close.unwrap_or(outline.tokens.end());
            region
                .open
                .to(end)
                .any(|it| matches!(outline.tokens[it].kind, Kind::Value | Kind::Symbol))
        };
        for region in outline.statements[id].regions.iter().filter(has_values) {
            for part in Part::divide(fragment, &region.statements, self.has_func) {
                self.submit(part);
            }
        }
    }

    fn proofs_wanted(&self) -> usize {
        self.reading.expected.as_ref().map_or(0, Vec::len).max(1)
    }
}

impl Proof {
    /// A fault that a judge found in `written`, at these bytes of the example.
    pub(crate) fn new(
        fragment: &Fragment,
        written: &Written,
        mut fault: Fault,
        range: Range<usize>,
    ) -> Proof {
        let outline = &fragment.outline;
        fault.message = written.restore_names(fragment, &fault.message);
        let earlier = fault.earlier.and_then(|offset| written.token(offset));
        let earlier = earlier.map(|token| outline.span(token));
        let rest = outline.text[range.end..].trim_ascii_start();
        let near = [range.start, outline.text.len() - rest.len()].into_iter();
        let mut near = near.filter(|_| !fault.kind.follows_parsing());
        match near.find_map(|at| Some((at, foreign_character(&outline.text[at..])?))) {
            Some((at, message)) => Proof {
                fault: Fault::new(FaultKind::Syntax, None, message),
                range: at..outline.text.ceil_char_boundary(at + 1),
                earlier: None,
            },
            None => Proof { fault, range, earlier },
        }
    }
}

/// Names what a word processor left in the text, since it looks just like what MLIR wants.
fn foreign_character(text: &str) -> Option<String> {
    let c = text.chars().next()?;
    let (name, wanted) = match c {
        '\u{A0}' | '\u{202F}' | '\u{2007}' => ("a non-breaking space", "a plain space"),
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => ("a zero-width character", "nothing"),
        '“' | '”' | '„' | '‘' | '’' => ("a curly quote", "a straight `\"`"),
        '‐'..='—' | '−' => ("a typographic dash", "`-`"),
        '×' => ("a multiplication sign", "`x`"),
        '→' => ("an arrow", "`->`"),
        _ if c.is_whitespace() && !c.is_ascii() => ("a typographic space", "a plain space"),
        _ => return None,
    };
    Some(format!("{name} (U+{:04X}) stands where MLIR needs {wanted}", u32::from(c)))
}
