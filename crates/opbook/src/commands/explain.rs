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

pub(crate) fn run(args: Args, _: &Shared) -> Outcome {
    let mut out = terminal::stdout();
    match args.rule {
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
