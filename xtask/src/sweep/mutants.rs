//! Valid tests with one token changed, judged by opbook and by the project's own tool.

use opbook_ir::Context;
use opbook_judge::{Answer, FaultKind, Judge, Tool};
use opbook_source::Verdict;

use super::{Part, Reasons, check};

const PUNCTUATION: [&str; 8] = [",", ":", "=", "->", "(", "]", "<", ">"];

pub(super) fn compare(parts: &[Part], count: usize, context: &Context, tool: &Tool) {
    let judge = |parts: &[&Part]| tool.judge(&parts.iter().map(|it| &*it.text).collect::<Vec<_>>());
    let parts: Vec<&Part> = parts.iter().collect();
    // The tool may be from another revision than the tests.
    let valid = parts.iter().zip(judge(&parts)).filter(|(_, answer)| answer.is_accepted());
    let mut random = fastrand::Rng::with_seed(0);
    let (mut mutants, mut changes) = (Vec::new(), Vec::new());
    for (part, _) in valid {
        for (mutant, change) in (0..count).filter_map(|_| mutate(part, &mut random)) {
            mutants.push(mutant);
            changes.push(change);
        }
    }
    let answers = judge(&mutants.iter().collect::<Vec<_>>());
    let outcomes = check(&mutants, context, None);
    let (mut accepted, mut unparsed) = (0, 0);
    let (mut alarms, mut missed) = (Reasons::default(), Reasons::default());
    for (((mutant, change), answer), outcome) in
        mutants.iter().zip(changes).zip(answers).zip(outcomes)
    {
        let is_broken = outcome.verdict == Verdict::Broken;
        if answer.is_accepted() {
            accepted += 1;
            if is_broken {
                alarms.add_problem(mutant, &outcome);
            }
        } else if let Some(message) = syntax_error(&answer) {
            unparsed += 1;
            match &outcome.verdict {
                Verdict::Broken => {}
                Verdict::Unchecked { reason } => missed.add(reason, change),
                _ => missed.add(&format!("passed, though the tool says: {message}"), change),
            }
        }
    }
    println!("{} mutants: the tool accepts {accepted}, and cannot parse {unparsed}", mutants.len());
    alarms.print("accepted, and called broken");
    missed.print("not parsed, and not called broken");
}

/// What the tool says, if it cannot parse the text. An example may use values that it lacks.
fn syntax_error(answer: &Answer) -> Option<&str> {
    let fault = answer.faults.first()?;
    let is_syntax = !fault.kind.follows_parsing() && fault.kind != FaultKind::Failure;
    is_syntax.then_some(&fault.message)
}

/// The part with a token left out, doubled or replaced, and the line as it then reads.
fn mutate(part: &Part, random: &mut fastrand::Rng) -> Option<(Part, String)> {
    let (tokens, _) = opbook_syntax::lex(&part.text);
    let token = random.choice(tokens.iter())?;
    let old = &part.text[token.start..token.end];
    let new = match random.u8(..3) {
        0 => String::new(),
        1 => format!("{old} {old}"),
        _ => format!(" {} ", random.choice(PUNCTUATION)?),
    };
    let mut text = part.text.clone();
    text.replace_range(token.start..token.end, &new);
    let start = text[..token.start].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default().trim();
    let change = format!("{}: {line}", part.place(token.start));
    Some((Part { file: part.file.clone(), line: part.line, text }, change))
}
