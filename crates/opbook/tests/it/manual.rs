//! The commands and examples of the README and the manual.
//!
//! Each page has one sandbox, with copies of `dialects` and `examples` if its commands name them.
//!
//! | Fence | What happens |
//! |---|---|
//! | any with `file=NAME` | its text is written to that file |
//! | `console` | its `$` lines are run, and must print what follows them; `...` matches anything |
//! | `sh` | its `opbook` lines must be calls that the command line accepts |
//! | `mlir` | `opbook check` must pass on the page |

use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use opbook_testkit::repository;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::sandbox::Sandbox;

fn pages() -> Vec<PathBuf> {
    let mut pages = opbook_testkit::files(&repository().join("docs"), "md");
    pages.extend(Some(repository().join("README.md")).filter(|it| it.exists()));
    pages
}

/// The info string and the text of every fenced block.
fn fences(page: &Path) -> Vec<(String, String)> {
    let markdown = fs::read_to_string(page).unwrap();
    let (mut found, mut open) = (Vec::new(), None);
    for event in Parser::new(&markdown) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some((info.to_string(), String::new()));
            }
            (Event::Text(text), Some((_, code))) => code.push_str(&text),
            (Event::End(TagEnd::CodeBlock), _) => found.extend(open.take()),
            _ => {}
        }
    }
    found
}

/// The words of a command, up to what only a shell understands.
fn words(line: &str) -> Vec<String> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("bad quotes in `{line}`"));
    let is_plain = |word: &String| !["|", "<", ">", "&&", "||", "2>&1"].contains(&&**word);
    words.into_iter().take_while(is_plain).collect()
}

fn matches(pattern: &str, text: &str) -> bool {
    let mut parts =
        Vec::from_iter(pattern.split("...").map(|part| part.trim_matches('\n'))).into_iter();
    let Some(mut rest) = parts.next().and_then(|first| text.strip_prefix(first)) else {
        return false;
    };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    parts.all(|part| rest.split_once(part).map(|(_, after)| rest = after).is_some())
        && rest.ends_with(last)
}

fn tidy(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

fn copy(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).into_iter().flatten().map(Result::unwrap) {
        fs::create_dir_all(to).unwrap();
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// The status, and standard output and error as a terminal would interleave them.
fn execute(command: &mut Command) -> (i32, String) {
    let mut log = tempfile::tempfile().unwrap();
    command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log.try_clone().unwrap());
    let status = command.status().unwrap().code().unwrap();
    let mut printed = String::new();
    log.rewind().and_then(|()| log.read_to_string(&mut printed)).unwrap();
    (status, printed)
}

/// Runs one `console` block, and gives what went wrong.
fn transcript(sandbox: &Sandbox, block: &str) -> Vec<String> {
    let block = format!("\n{}", block.replace("\\\n", " "));
    let mut steps = block.split("\n$ ").skip(1).peekable();
    let (mut status, mut faults) = (0, Vec::new());
    while let Some(step) = steps.next() {
        let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
        let words = words(line);
        let printed;
        (status, printed) = match (&*words[0], &words[1..]) {
            ("echo", [what]) if what == "$?" => (0, status.to_string()),
            ("cat", [file]) => (0, sandbox.read(file)),
            ("opbook", args) => execute(sandbox.command().args(args)),
            ("opbook-tblgen", args) => {
                let program =
                    Path::new(env!("CARGO_BIN_EXE_opbook")).with_file_name("opbook-tblgen");
                execute(Command::new(program).current_dir(sandbox.path("")).args(args))
            }
            _ => panic!("`{line}` cannot be run here; put it in an `sh` block"),
        };
        let is_shown = status == 0 || steps.peek().is_some_and(|next| next.starts_with("echo $?"));
        if !is_shown || !matches(&tidy(expected), &tidy(&printed)) {
            faults.push(format!("$ {line}\nended with {status} and printed:\n{printed}"));
        }
    }
    faults
}

#[test]
fn transcripts_print_what_they_show() {
    let mut faults = Vec::new();
    let mut blocks = 0;
    for page in pages() {
        let sandbox = Sandbox::new();
        let blocks_of_page = fences(&page);
        let is_used = |folder: &&str| {
            blocks_of_page.iter().any(|(info, code)| {
                info == "console"
                    && code
                        .lines()
                        .any(|line| line.starts_with("$ ") && line.contains(&format!(" {folder}")))
            })
        };
        for folder in ["dialects", "examples"].into_iter().filter(is_used) {
            copy(&repository().join(folder), &sandbox.path(folder));
        }
        for (info, code) in blocks_of_page {
            if let Some(name) = info.split(' ').find_map(|word| word.strip_prefix("file=")) {
                sandbox.write(name, &code);
            } else if info == "console" {
                blocks += 1;
                let found = transcript(&sandbox, &code).into_iter();
                faults.extend(found.map(|fault| format!("{}: {fault}", page.display())));
            }
        }
    }
    assert!(blocks > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_calls_in_shell_blocks_are_accepted() {
    let mut faults = Vec::new();
    for page in pages() {
        for (_, code) in
            fences(&page).into_iter().filter(|(info, _)| info == "sh" || info == "bash")
        {
            let code = code.replace("\\\n", " ").replace("cargo run --release -- ", "opbook ");
            for line in code.lines().filter(|line| line.starts_with("opbook ")) {
                let error = opbook::command_line()
                    .try_get_matches_from(words(line))
                    .err()
                    .filter(|it| it.use_stderr());
                faults.extend(error.map(|error| format!("{}: {line}\n{error}", page.display())));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_pages_pass_the_check() {
    let mut command = Sandbox::new().command();
    let (status, printed) = execute(command.current_dir(repository()).arg("check").args(pages()));
    assert_eq!(status, 0, "{printed}");
}

#[test]
fn an_ellipsis_matches_lines_or_words_and_nothing_else_does() {
    assert!(matches("a\n...\nd ... f", "a\nb\nc\nd e f"));
    assert!(!matches("a\n...\nd", "a\nb\nc"));
    assert!(!matches("a", "a\nb"));
}
