//! Chooses the use of an op, a type or an attribute that teaches most.

use opbook_examples::{Example, Judges};
use opbook_ir::Context;
use opbook_judge::{Embedded, FaultKind, Judge, JudgeId};
use opbook_source::Verdict;
use opbook_syntax::{FenceMode, Form, Kind, StatementId, TokenId, Tokens};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::cut::{Cut, Extent};
use crate::module::Module;
use crate::print::{Comments, Printer};
use crate::suite::{File, Place, Suite};
use crate::{rank, wrap};

/// A statement with more tokens is too long to be an example.
const MOST_TOKENS: usize = 900;

/// How many uses of one name are cut, and how many of those may come from one file.
const MOST_CUT: usize = 18;
const MOST_CUT_IN_FILE: usize = 3;

/// How many uses of one name are judged before the name is given up.
const MOST_JUDGED: usize = 5;

/// A use that can be verified beats an unchecked one that costs this much less.
const WORTH_OF_VERDICT: usize = 12;

/// A second example may cost this much more than the first.
const MOST_FOR_SECOND: usize = 28;

/// Up to so many names, searching the text for each is quicker than reading every test.
const FEW_NAMES: usize = 8;

/// What to make of each use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// A fragment, and a second one if it shows other optional syntax.
    Fragments,
    /// One fragment, with a complete module that the judge does not refuse.
    Module,
}

/// A use, cut out of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// The statement with the aliases, symbols and parent that it needs.
    pub fragment: String,
    /// Empty unless [`Wanted::Module`] asks for it.
    pub module: String,
    /// That of the fragment. It is never `Broken`.
    pub verdict: Verdict,
    pub judge: JudgeId,
    pub place: Place,
}

/// A place where a name occurs.
#[derive(Clone)]
struct Occurrence<'s, 't> {
    file: &'s File<'t>,
    module: &'s Module<'t>,
    token: TokenId,
    cost: usize,
    optional_syntax: Vec<&'t str>,
}

/// An occurrence that has been cut.
struct Candidate<'s, 't> {
    at: Occurrence<'s, 't>,
    fragment: String,
}

/// The search for one example.
struct Search<'s, 't> {
    name: &'s str,
    /// The cheapest last.
    untried: Vec<&'s Candidate<'s, 't>>,
    found: Option<(&'s Candidate<'s, 't>, Use)>,
}

impl<'t> Suite<'t> {
    /// The examples of each of `names`, such as `comb.add`, `!hw.array` and `#hw.innerSym`.
    pub fn uses(&self, names: &[&str], wanted: Wanted, judges: Judges) -> Vec<Vec<Use>> {
        if self.files.is_empty() {
            return vec![Vec::new(); names.len()];
        }
        let candidates: Vec<Vec<Candidate>> =
            self.occurrences(names).into_par_iter().map(cut_best).collect();
        let mut firsts: Vec<Search> = (0..names.len())
            .map(|index| Search::new(names[index], candidates[index].iter().collect()))
            .collect();
        self.settle(&mut firsts, wanted, judges);
        let second = |index: usize| {
            let others = match &firsts[index].found {
                Some((first, _)) if wanted == Wanted::Fragments => {
                    other_syntax(first, &candidates[index])
                }
                _ => Vec::new(),
            };
            Search::new(names[index], others)
        };
        let mut seconds: Vec<Search> = (0..names.len()).map(second).collect();
        self.settle(&mut seconds, wanted, judges);
        let pairs =
            firsts.into_iter().zip(seconds).map(|(first, second)| [first.found, second.found]);
        pairs.map(|both| both.into_iter().flatten().map(|(_, it)| it).collect()).collect()
    }

    /// For each name, in the order of the files.
    fn occurrences<'s>(&'s self, names: &[&str]) -> Vec<Vec<Occurrence<'s, 't>>> {
        let indices: FxHashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let may_use = |file: &&File| {
            let mnemonic =
                |name: &&str| name.split_once('.').map_or(0, |it| name.len() - it.1.len());
            names.len() > FEW_NAMES
                || names.iter().any(|it| file.text.contains(&it[mnemonic(it)..]))
        };
        let in_file = |file: &'s File<'t>| {
            let mut found = Vec::new();
            let mut file_costs = FxHashMap::default();
            for module in file.modules(self.context) {
                for (index, token) in named_tokens(module, &indices) {
                    let dialect = dialect_of(names[index]);
                    let cost =
                        *file_costs.entry(dialect).or_insert_with(|| rank::of_file(file, dialect));
                    found.extend(Occurrence::new(file, module, token, cost).map(|it| (index, it)));
                }
            }
            found
        };
        let found: Vec<_> = self.files.par_iter().filter(may_use).map(in_file).collect();
        let mut all = vec![Vec::new(); names.len()];
        for (index, occurrence) in found.into_iter().flatten() {
            all[index].push(occurrence);
        }
        all
    }

    /// Judges the next candidate of every open search, in one batch for each round.
    fn settle(&self, searches: &mut [Search<'_, 't>], wanted: Wanted, judges: Judges) {
        for _ in 0..MOST_JUDGED {
            let mut round: Vec<_> =
                searches.iter_mut().filter_map(|it| Some((it.next()?, it))).collect();
            if round.is_empty() {
                return;
            }
            let texts: Vec<_> =
                round.iter().map(|(it, search)| (&*it.fragment, search.name)).collect();
            let outcomes = verdicts_by_name(self.context, &texts, judges);
            let passed = |at: usize| outcomes[at].0 != Verdict::Broken;
            // A fragment may be refused only for what was cut away. Its module then stands for it.
            let lacks_module = |&at: &usize| wanted == Wanted::Module || !passed(at);
            let open: Vec<usize> = (0..round.len()).filter(lacks_module).collect();
            let asked: Vec<_> = open.iter().map(|&at| (round[at].0, round[at].1.name)).collect();
            let mut modules: FxHashMap<usize, _> =
                open.into_iter().zip(self.modules(&asked, judges)).collect();
            for (at, (candidate, search)) in round.iter_mut().enumerate() {
                let (verdict, judge) = outcomes[at].clone();
                let place = candidate.at.file.place(candidate.at.module, candidate.at.token);
                let fragment = candidate.fragment.clone();
                let mut found = Use { fragment, module: String::new(), verdict, judge, place };
                match modules.remove(&at) {
                    None => {}
                    Some(None) => continue,
                    Some(Some((module, _))) if passed(at) => found.module = module,
                    Some(Some((module, Some(tool)))) => {
                        found.fragment.clone_from(&module);
                        found = Use {
                            module,
                            verdict: Verdict::Ok { complete: true },
                            judge: tool,
                            ..found
                        };
                    }
                    Some(Some((_, None))) => continue,
                }
                if search.found.is_none() || matches!(found.verdict, Verdict::Ok { .. }) {
                    search.found = Some((candidate, found));
                }
            }
        }
    }

    /// For each candidate, its shortest module that is not refused, and the tool if it accepted it.
    fn modules(
        &self,
        candidates: &[(&Candidate, &str)],
        judges: Judges,
    ) -> Vec<Option<(String, Option<JudgeId>)>> {
        let embedded = Embedded(self.context);
        let tool_for = |name: &str| judges.tool.filter(|tool| tool.knows(dialect_of(name)));
        let forms: Vec<Vec<String>> =
            candidates.par_iter().map(|(it, _)| it.at.modules()).collect();
        let texts = |for_tool: bool| -> Vec<&str> {
            let own =
                forms.iter().zip(candidates).filter(|(_, it)| tool_for(it.1).is_some() == for_tool);
            own.flat_map(|(forms, _)| forms.iter().map(String::as_str)).collect()
        };
        let mut ours = embedded.judge(&texts(false)).into_iter();
        let mut theirs =
            judges.tool.map(|it| it.judge(&texts(true))).unwrap_or_default().into_iter();
        let choose = |(forms, (_, name)): (&Vec<String>, &(&Candidate, &str))| {
            let tool = tool_for(name);
            let answers = if tool.is_some() { &mut theirs } else { &mut ours };
            let answers: Vec<_> = answers.take(forms.len()).collect();
            let position = answers.iter().position(|answer| match tool {
                Some(_) => answer.is_accepted(),
                None => {
                    let is_verdict = |kind: &FaultKind| {
                        !matches!(kind, FaultKind::Unreadable | FaultKind::UnknownDialect)
                    };
                    answer.free_values.is_empty()
                        && !answer.faults.iter().any(|it| it.is_certain && is_verdict(&it.kind))
                }
            })?;
            Some((forms[position].clone(), tool.map(Judge::id)))
        };
        forms.iter().zip(candidates).map(choose).collect()
    }
}

/// The last use of `op` in a module, cut down as a use in a test is. `None` unless all of what is
/// left can still be verified.
pub fn statement_of(context: &Context, module: &str, op: &str, judges: Judges) -> Option<String> {
    let module = Module::new(context, module, 1);
    let subject = module.ids().filter(|&id| module.is_named(id, op)).last()?;
    let text = Cut::new(&module, subject, Extent::Fragment)?.text(Comments::None);
    let (verdict, _) = verdicts_by_name(context, &[(&text, op)], judges).pop()?;
    (verdict == Verdict::Ok { complete: true }).then_some(text)
}

/// The verdict and the judge of each text, as if it stood in a fence in that dialect's documentation.
pub fn verdicts(
    context: &Context,
    texts: &[(&str, FenceMode, Option<&str>)],
    judges: Judges,
) -> Vec<(Verdict, JudgeId)> {
    let mut examples = Vec::new();
    for &(text, ref mode, dialect) in texts {
        let mode = mode.clone();
        examples.push(Example {
            text,
            mode,
            context,
            dialect,
            pass: None,
            is_bundled: false,
            has_previous: false,
        });
    }
    opbook_examples::check(&examples, judges).into_iter().map(|it| (it.verdict, it.judge)).collect()
}

/// The same for texts that are each an example of the name beside it.
pub(crate) fn verdicts_by_name(
    context: &Context,
    texts: &[(&str, &str)],
    judges: Judges,
) -> Vec<(Verdict, JudgeId)> {
    let texts: Vec<_> = texts
        .iter()
        .map(|&(text, name)| (text, FenceMode::Valid, Some(dialect_of(name))))
        .collect();
    verdicts(context, &texts, judges)
}

fn dialect_of(name: &str) -> &str {
    let name = name.trim_start_matches(['!', '#']);
    name.split('.').next().unwrap_or(name)
}

/// The tokens that are one of the names, each with the name's index.
fn named_tokens(module: &Module, indices: &FxHashMap<&str, usize>) -> Vec<(usize, TokenId)> {
    let outline = &module.outline;
    let op =
        |id: StatementId| Some((*indices.get(&*module.name(id)?)?, outline.statements[id].head));
    let type_or_attribute = |token: TokenId| {
        if !matches!(outline.tokens[token].kind, Kind::Bang | Kind::Hash) {
            return None;
        }
        let word = outline.word(token);
        // `#hw<innerSym@a>` is `#hw.innerSym`.
        let index = match !word.contains('.') && outline.is(token + 1, '<') {
            true => indices.get(&*format!("{word}.{}", outline.word(token + 2))),
            false => indices.get(word),
        };
        Some((*index?, token))
    };
    let mut found: Vec<_> = module.ids().filter_map(op).collect();
    found.extend(outline.tokens.ids().filter_map(type_or_attribute));
    found
}

/// Cuts the most promising occurrences. The cheapest comes first.
fn cut_best<'s, 't>(mut all: Vec<Occurrence<'s, 't>>) -> Vec<Candidate<'s, 't>> {
    all.sort_by_cached_key(|it| it.cost + it.estimate());
    let mut in_file: FxHashMap<&str, usize> = FxHashMap::default();
    let mut with_syntax: FxHashMap<Vec<&str>, usize> = FxHashMap::default();
    let mut candidates = Vec::new();
    let mut tried = 0;
    for occurrence in all {
        let of_file = in_file.entry(occurrence.file.path).or_default();
        let is_rare = with_syntax.len() < MOST_CUT
            && with_syntax.get(&occurrence.optional_syntax).is_none_or(|&it| it < 2);
        if is_rare || tried < MOST_CUT && *of_file < MOST_CUT_IN_FILE {
            *of_file += 1;
            tried += 1;
            *with_syntax.entry(occurrence.optional_syntax.clone()).or_default() += 1;
            candidates.extend(occurrence.cut());
        }
    }
    candidates.sort_by_key(|it| it.at.cost);
    let mut seen = rustc_hash::FxHashSet::default();
    candidates.retain(|it| seen.insert(it.fragment.clone()));
    candidates
}

/// The candidates that show optional syntax which `first` does not, the best first.
fn other_syntax<'s, 't>(
    first: &Candidate<'s, 't>,
    all: &'s [Candidate<'s, 't>],
) -> Vec<&'s Candidate<'s, 't>> {
    let news = |it: &Candidate| {
        it.at.optional_syntax.iter().filter(|word| !first.at.optional_syntax.contains(word)).count()
    };
    let is_apt = |it: &&Candidate| news(it) > 0 && it.at.cost <= first.at.cost + MOST_FOR_SECOND;
    let mut others: Vec<_> = all.iter().filter(is_apt).collect();
    others.sort_by_key(|it| it.at.cost + 8 * 3_usize.saturating_sub(news(it)));
    others
}

impl<'s, 't> Search<'s, 't> {
    fn new(name: &'s str, mut best_first: Vec<&'s Candidate<'s, 't>>) -> Self {
        best_first.reverse();
        Search { name, untried: best_first, found: None }
    }

    /// The next candidate that could improve on what has been found.
    fn next(&mut self) -> Option<&'s Candidate<'s, 't>> {
        let found = self.found.as_ref();
        self.untried.pop_if(|next| {
            found.is_none_or(|(best, found)| {
                !matches!(found.verdict, Verdict::Ok { .. })
                    && next.at.cost <= best.at.cost + WORTH_OF_VERDICT
            })
        })
    }
}

impl<'s, 't> Occurrence<'s, 't> {
    fn new(
        file: &'s File<'t>,
        module: &'s Module<'t>,
        token: TokenId,
        cost: usize,
    ) -> Option<Self> {
        let mut occurrence = Occurrence { file, module, token, cost, optional_syntax: Vec::new() };
        let id = module.outline.owners[token];
        if occurrence.tokens().len() > MOST_TOKENS {
            return None;
        }
        if occurrence.is_op() {
            occurrence.cost += rank::of_statement(module, id);
            occurrence.optional_syntax = rank::optional_syntax(module, id, module.op(id)?);
            // The plain form comes first.
            occurrence.cost += 2 * occurrence.optional_syntax.len();
        }
        Some(occurrence)
    }

    fn is_op(&self) -> bool {
        !matches!(self.module.outline.tokens[self.token].kind, Kind::Bang | Kind::Hash)
    }

    /// The statement to show. A type in a function's signature is shown on its own.
    fn statement(&self) -> Option<StatementId> {
        let id = self.module.outline.owners[self.token];
        let statement = &self.module.outline.statements[id];
        let is_simple = statement.form == Form::Op && statement.regions.is_empty();
        let is_value = statement.form == Form::Alias && statement.tokens.start + 2 == self.token;
        (self.is_op() || is_simple || is_value).then_some(id)
    }

    /// The tokens of the statement, or else of the type or attribute.
    fn tokens(&self) -> Tokens {
        let outline = &self.module.outline;
        if let Some(id) = self.statement() {
            return outline.statements[id].tokens.clone();
        }
        let has_body = outline.is(self.token + 1, '<') && outline.is_joined(self.token + 1);
        let last = if has_body { outline.closing(self.token + 1) } else { None };
        self.token.to(last.unwrap_or(self.token) + 1)
    }

    /// What its text will cost, without what it needs around it.
    fn estimate(&self) -> usize {
        let tokens = self.tokens().map(|it| self.module.outline.tokens[it]);
        let lines = tokens.clone().skip(1).filter(|it| it.starts_line).count();
        10 * lines + tokens.map(|it| it.end - it.start).sum::<usize>() / 20
    }

    fn cut(mut self) -> Option<Candidate<'s, 't>> {
        let module = self.module;
        let is_op = |&id: &StatementId| module.outline.statements[id].form == Form::Op;
        let fragment = match self.statement().filter(is_op) {
            Some(id) => {
                let cut = Cut::new(module, id, Extent::Fragment)?;
                self.cost += rank::of_fragment(&cut, id);
                if self.is_op() {
                    // Of two like fragments, the one with the shorter module is better.
                    let whole = Cut::new(module, id, Extent::Narrowed);
                    self.cost += whole.map_or(12, |it| {
                        (it.kept.len() - cut.kept.len().min(it.kept.len())).min(12)
                    });
                } else {
                    self.cost += rank::of_statement(module, id);
                }
                cut.text(Comments::None)
            }
            None => {
                let nothing = Cut::nothing(module);
                let mut printer = Printer::new(&nothing, Comments::None);
                match self.statement() {
                    Some(alias) => printer.statement(alias, 0),
                    None => {
                        let text = printer.spell(self.tokens());
                        printer.line(0, &text);
                    }
                }
                // A name without parameters, on its own, repeats the page's heading.
                let is_bare = !module.outline.is(self.token + 1, '<');
                self.cost += if is_bare { 60 } else { 8 };
                printer.finish()
            }
        };
        self.cost += rank::of_text(&fragment);
        Some(Candidate { at: self, fragment })
    }

    /// Complete modules that hold the use, the best first.
    fn modules(&self) -> Vec<String> {
        if !self.is_op() {
            return Vec::new();
        }
        let subject = self.module.outline.owners[self.token];
        let cut = |extent| Cut::new(self.module, subject, extent);
        let narrowed = cut(Extent::Narrowed).map(|it| it.text(Comments::None));
        let wrapped = cut(Extent::Fragment).and_then(|it| wrap::in_function(&it, subject));
        let lines =
            |text: &Option<String>| text.as_ref().map_or(usize::MAX, |it| it.lines().count());
        // The narrowed module is closer to the test, which is worth a line.
        let mut forms = match lines(&narrowed) <= lines(&wrapped).saturating_add(1) {
            true => vec![narrowed],
            false => vec![wrapped, narrowed],
        };
        forms.push(cut(Extent::Faithful).map(|it| it.text(Comments::None)));
        forms.dedup();
        forms.into_iter().flatten().collect()
    }
}
