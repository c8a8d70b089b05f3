//! `opbook explain`

use std::io::Write;

use opbook_check::Rule;
use opbook_source::Severity;

use crate::flags::Shared;
use crate::outcome::{Failure, Outcome};
use crate::terminal;

/// Say what a rule finds, why it matters and how to mend it
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rule's name, such as collapsed-table [default: list the rules]
    rule: Option<String>,
}

/// What else stands in brackets after `error`: the ways in which an input cannot be checked at all.
const OTHERS: &[(&str, &str)] = &[
    ("tablegen", "The file is not valid TableGen. The rest of it is still read."),
    ("missing-include", "An included file is in none of the folders searched; `-I DIR` adds one."),
    ("ods", "A record is valid TableGen, but not a definition that MLIR would accept."),
    ("tool", "The `--opt` tool crashed, hung or gave no answer on every example."),
    ("limit", "The input exceeds a bound on its cost; the message says how to raise that."),
    ("unreadable-file", "A file or folder among the inputs cannot be read."),
    ("config", "opbook.toml has a key or a value that opbook does not know."),
    ("baseline", "The baseline file cannot be understood."),
    ("min-coverage", "Less is documented than `--min-coverage` asks for."),
];

pub(crate) fn run(args: Args, _: &Shared) -> Outcome {
    let mut out = terminal::stdout();
    match args.rule {
        Some(name) if let Some((_, meaning)) = OTHERS.iter().find(|(own, _)| *own == name) => {
            writeln!(out, "# {name}\n\n{meaning} This is no rule, and has no level to set.")?;
        }
        Some(name) => {
            let rule = Rule::named(&name).map_err(Failure::Usage)?;
            write!(out, "# {}\n\n{}", rule.name, rule.manual())?;
        }
        None => {
            let width = Rule::all().map(|rule| rule.name.len()).max().unwrap_or(0);
            for rule in Rule::all() {
                let level = rule.severity().map_or("off", Severity::as_str);
                writeln!(out, "{:width$}  {level:7}  {}", rule.name, rule.summary)?;
            }
        }
    }
    Ok(out.flush()?)
}
