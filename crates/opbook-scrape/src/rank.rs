//! How poor an example a use would make. A cost of 10 is about that of one more line.
//!
//! A cost depends on the use and its own test alone, so that other tests cannot change a choice.

use opbook_ods::{Arity, Op};
use opbook_syntax::{Form, Kind, StatementId, TokenId};

use crate::cut::Cut;
use crate::module::{Module, Source};
use crate::suite::File;

/// Beyond this, a line has to be scrolled.
const WIDEST_LINE: usize = 100;

pub(crate) fn of_text(text: &str) -> usize {
    let of_line = |line: &str| 10 + line.len() / 25 + line.len().saturating_sub(WIDEST_LINE) / 8;
    text.lines().map(of_line).sum()
}

/// Tests of syntax show ordinary uses. Tests of folders are made of odd ones.
pub(crate) fn of_file(file: &File, dialect: &str) -> usize {
    let runs = &file.test.runs;
    let steps = || runs.iter().flat_map(|run| &run.steps);
    let letters = |text: &str| text.to_ascii_lowercase().replace('_', "");
    let dialect = letters(dialect);
    let is_of_dialect = file.path.split('/').any(|folder| letters(folder) == dialect);
    let purpose = if runs.iter().any(|run| run.steps.is_empty()) {
        0
    } else if steps().any(|it| it.pass == "canonicalize") && steps().count() == runs.len() {
        14
    } else {
        5
    };
    purpose + if is_of_dialect { 0 } else { 3 }
}

/// What can be seen without looking at other statements.
pub(crate) fn of_statement(module: &Module, id: StatementId) -> usize {
    let outline = &module.outline;
    let statement = &outline.statements[id];
    let mut cost = 0;
    for token in statement.tokens.clone() {
        let word = outline.word(token);
        cost += match outline.tokens[token].kind {
            Kind::Word if word == "loc" || word == "dense_resource" => 25,
            Kind::Word if ["i0", "si0", "ui0"].contains(&word) => 25,
            Kind::Word if word == "builtin.unrealized_conversion_cast" => 10,
            // `tensor<0xf32>`, `!firrtl.uint<0>`
            Kind::Number if (word == "0" || word.starts_with("0x")) && is_size(module, token) => 15,
            Kind::String if word == "\"\"" => 4,
            _ => 0,
        };
    }
    cost = cost.min(40);
    let Some(op) = module.op(id) else { return cost };
    if statement.head == statement.tokens.start && op.results.iter().any(|it| it.arity.is_single())
    {
        cost += 8;
    }
    if module.is_generic(id) && (op.assembly_format.is_some() || op.has_cpp_parser) {
        cost += 80;
    }
    cost + of_operands(module, id, op)
        + of_regions(module, id, op)
        + 12 * foreign_attributes(module, id, op)
}

/// What shows only beside the statements that a fragment keeps.
pub(crate) fn of_fragment(cut: &Cut, subject: StatementId) -> usize {
    let module = cut.module;
    let is_unknown = |&&id: &&StatementId| {
        module.outline.statements[id].form == Form::Op
            && module.is_generic(id)
            && module.op(id).is_none()
    };
    let is_constant = |token: TokenId| matches!(module.source(token), Some(Source::Result(it)) if module.has_trait(it, "ConstantLike"));
    let operands: Vec<TokenId> = module.own_of_kind(subject, Kind::Value).collect();
    let would_fold = !operands.is_empty() && operands.into_iter().all(is_constant);
    20 * cut.kept.iter().filter(is_unknown).count() + if would_fold { 4 } else { 0 }
}

/// The optional syntax that a use shows: keywords, the names of attributes, optional operands.
pub(crate) fn optional_syntax<'t>(module: &Module<'t>, id: StatementId, op: &Op) -> Vec<&'t str> {
    let outline = &module.outline;
    let format = op.assembly_format.as_ref().map(|it| it.as_str());
    let is_keyword = |word: &str| {
        format.is_some_and(|format| format.split('`').skip(1).step_by(2).any(|it| it == word))
    };
    let is_optional = |word: &str| {
        op.attributes
            .iter()
            .chain(&op.properties)
            .any(|it| it.name == word && !it.arity.is_single())
    };
    // C++ mostly calls a clause as the definition calls its operand or attribute.
    let is_clause = |word: &str| {
        let names = |name: &str| name.to_ascii_lowercase().split('_').any(|it| it == word);
        op.has_cpp_parser && op.slots().any(|it| !it.arity.is_single() && names(&it.name))
    };
    let words = module.own_of_kind(id, Kind::Word).skip(1).map(|token| outline.word(token));
    let mut shown: Vec<&str> =
        words.filter(|word| is_keyword(word) || is_optional(word) || is_clause(word)).collect();
    let has_only_optional = op.operands.iter().all(|it| !it.arity.is_variadic());
    let required = op.operands.iter().filter(|it| it.arity.is_single()).count();
    if has_only_optional
        && op.regions.is_empty()
        && required < op.operands.len()
        && module.own_of_kind(id, Kind::Value).count() > required
    {
        shown.push("%");
    }
    shown.sort_unstable();
    shown.dedup();
    shown
}

fn is_size(module: &Module, token: TokenId) -> bool {
    let outline = &module.outline;
    let is_shape = outline.word(token) != "0" || outline.is(token + 1, '>');
    token >= TokenId::FIRST + 2
        && outline.is(token - 1, '<')
        && outline.word(token - 2) != "dense"
        && is_shape
}

fn of_operands(module: &Module, id: StatementId, op: &Op) -> usize {
    let outline = &module.outline;
    let values: Vec<&str> =
        module.own_of_kind(id, Kind::Value).map(|it| outline.word(it)).collect();
    let repeats = (1..values.len().min(8)).any(|at| values[..at].contains(&values[at]));
    let mut cost = if repeats && op.regions.is_empty() { 14 } else { 0 };
    let is_list = |arity: &Arity| arity.is_variadic();
    if op.operands.iter().any(|it| is_list(&it.arity)) {
        let required = op.operands.iter().filter(|it| it.arity.is_single()).count();
        // A concatenation of one thing does nothing, but it is usual to return one thing.
        let needs_two = op.operands.len() == 1 && op.results.len() == 1 && op.regions.is_empty();
        cost += match values.len().saturating_sub(required) {
            0 if required == 0 && op.has_trait("IsTerminator") => 45,
            0 if required == 0 => 30,
            0 => 6,
            1 if needs_two && op.results[0].arity.is_single() => 16,
            _ => 0,
        };
    }
    let is_cast =
        op.has_trait("CastOpInterface") || op.name.contains("cast") || op.name.contains("convert");
    if is_cast && has_same_types(module, id) {
        cost += 20;
    }
    cost
}

/// Whether a statement ends in `: T -> T`, `: (T) -> T` or `: T to T`.
fn has_same_types(module: &Module, id: StatementId) -> bool {
    let outline = &module.outline;
    let statement = &outline.statements[id];
    let Some(types) = outline.after_colon(statement.head.to(statement.tokens.end)) else {
        return false;
    };
    let text = &outline.text[outline.bytes(types)];
    let sides = text.split_once("->").or_else(|| text.split_once(" to "));
    sides.is_some_and(|(from, to)| {
        from.trim_matches(['(', ')', ' ']) == to.trim_matches(['(', ')', ' '])
    })
}

/// An empty body says nothing of what the op is for.
fn of_regions(module: &Module, id: StatementId, op: &Op) -> usize {
    let does_work = |child: StatementId| {
        let has_operands = module.own_of_kind(child, Kind::Value).next().is_some();
        module.outline.statements[child].form == Form::Op
            && (has_operands || !module.is_terminator(child))
    };
    let regions = &module.outline.statements[id].regions;
    let working = regions.iter().filter(|it| it.statements.iter().copied().any(does_work)).count();
    if working == 0 && !op.regions.is_empty() { 45 } else { 20 * (regions.len() - working).min(2) }
}

/// How many entries of the statement's attribute dictionary the op does not define.
fn foreign_attributes(module: &Module, id: StatementId, op: &Op) -> usize {
    let outline = &module.outline;
    let Some((open, close)) = module.dictionary(id) else { return 0 };
    let is_foreign = |key: &str| {
        key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '"')
            && op.find_argument(key).is_none()
    };
    outline
        .items((open + 1).to(close))
        .iter()
        .filter(|it| is_foreign(outline.word(it.start)))
        .count()
}
