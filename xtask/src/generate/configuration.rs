//! The reference of `opbook.toml`.

use opbook_project::config::KEYS;
use opbook_source::{Limit, Limits};

use super::cell;

const INTRODUCTION: &str = "\
# Configuration

opbook reads the nearest `opbook.toml` at or above the first path that it is given, or else at or
above the working directory, without leaving the Git repository. `--config FILE` names another, and
`opbook init` writes one.

Every key is optional, and an unknown one is an error. Paths are relative to the file, may use `/` on
every system, and may start with `~/`.
";

pub(super) fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for key in KEYS {
        let (title, header) = match (key.table, key.name) {
            ("", name) => (name.to_owned(), String::new()),
            (table, name) => (format!("[{table}] {name}"), format!("[{table}]\n")),
        };
        let (title, meaning, example) = (title.trim_end(), key.meaning, key.example);
        page += &format!("\n## `{title}`\n\n{meaning}\n\n```toml\n{header}{example}\n```\n");
        if key.table == "limits" {
            page += "\n| Key | Default | Counts |\n|---|--:|---|\n";
            for &limit in Limit::ALL {
                let (key, default) = (limit.key(), grouped(Limits::default().get(limit)));
                page += &format!("| `{key}` | {default} | {} |\n", cell(limit.meaning()));
            }
        }
    }
    page
}

fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}
