//! The reference of the command line.

use clap::{Arg, Command};

use super::cell;

const INTRODUCTION: &str = "\
# Commands

| Exit status | Meaning |
|---|---|
| 0 | no errors |
| 1 | errors in the input, or warnings under `--deny-warnings` |
| 2 | a wrong call or a wrong [configuration](configuration.md) |

Colours appear on a terminal unless `NO_COLOR` is set, and elsewhere under `CLICOLOR_FORCE`.
";

pub(super) fn page() -> String {
    let mut top = opbook::command_line().disable_help_subcommand(true);
    top.build();
    let mut page = format!("{INTRODUCTION}\nEvery command takes these options:\n\n");
    page += &table(top.get_arguments().filter(|argument| argument.is_global_set()));
    for command in top.get_subcommands().filter(|command| !command.is_hide_set()) {
        page += &section(command);
    }
    page
}

fn section(command: &Command) -> String {
    let about = command.get_long_about().or(command.get_about()).unwrap_or_default().to_string();
    let (summary, rest) = about.split_once("\n\n").unwrap_or((&about, ""));
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ");
    let (name, summary) = (command.get_name(), summary.trim_end_matches('.'));
    let own = command.get_arguments().filter(|it| !it.is_global_set() && it.get_id() != "help");
    let after = command.get_after_long_help().or(command.get_after_help());
    let parts = [
        format!("\n## opbook {name}"),
        format!("{summary}."),
        format!("```text\n{usage}\n```"),
        rest.to_owned(),
        table(own).trim_end().to_owned(),
        after
            .map_or(String::new(), |text| format!("```text\n{}\n```", text.to_string().trim_end())),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Nothing if there are no arguments.
fn table<'c>(arguments: impl Iterator<Item = &'c Arg>) -> String {
    let rows: String = arguments.filter(|argument| !argument.is_hide_set()).map(row).collect();
    if rows.is_empty() { rows } else { format!("| Argument | Meaning |\n|---|---|\n{rows}") }
}

fn row(argument: &Arg) -> String {
    let short = argument.get_short().filter(|_| argument.get_long().is_some());
    let short = short.map_or(String::new(), |letter| format!("`-{letter}`, "));
    let mut meaning =
        argument.get_long_help().or(argument.get_help()).unwrap_or_default().to_string();
    if argument.get_action().takes_values() {
        let values = argument.get_possible_values();
        let names: Vec<_> = values.iter().map(|value| format!("`{}`", value.get_name())).collect();
        if !names.is_empty() {
            meaning += &format!(" [one of: {}]", names.join(", "));
        }
        if let [default] = argument.get_default_values() {
            meaning += &format!(" [default: `{}`]", default.to_string_lossy());
        }
    }
    format!("| {short}`{argument}` | {} |\n", cell(&meaning))
}
