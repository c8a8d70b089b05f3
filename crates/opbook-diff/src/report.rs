//! Changes for people: as plain text, and as Markdown.

use crate::{Change, ChangeKind, Changes, Detail, Impact, Part, Proof};

const SECTIONS: [(Impact, &str); 3] = [
    (Impact::Breaks, "Breaking changes"),
    (Impact::Possible, "Changes that may break"),
    (Impact::None, "Compatible changes"),
];

impl Changes {
    /// For a terminal, with the gravest changes first and a count at the end.
    pub fn text(&self) -> String {
        let mut out = String::new();
        for (title, changes) in self.sections() {
            out += &format!("{title}\n\n");
            for change in changes {
                out += &format!("  {}\n", change.headline());
                out.extend(change.lines().iter().map(|it| format!("    - {it}\n")));
                let Some(proof) = change.telling_proof() else { continue };
                out += &format!("    now refused:\n{}", indented(&proof.example, 6));
                out += &format!("    error: {}\n", first_line(&proof.error));
                if let Some(repair) = &proof.repair {
                    out += &format!("    write instead:\n{}", indented(repair, 6));
                }
            }
            out.push('\n');
        }
        out + &self.tally() + "\n"
    }

    /// For release notes, with sections under headings of this `level`.
    pub fn markdown(&self, level: usize) -> String {
        let mut out = escaped(&self.tally()) + ".\n";
        for (title, changes) in self.sections() {
            out += &format!("\n{} {title}\n\n", "#".repeat(level));
            for change in changes {
                let mut headline = escaped(&change.headline());
                headline[..1].make_ascii_uppercase();
                out += &format!("- {headline}\n");
                out.extend(change.lines().iter().map(|it| format!("  - {}\n", escaped(it))));
                let Some(proof) = change.telling_proof() else { continue };
                let error = escaped(first_line(&proof.error));
                out +=
                    &format!("\n  This is now refused ({error}):\n\n{}\n", fenced(&proof.example));
                if let Some(repair) = &proof.repair {
                    out += &format!("  Write instead:\n\n{}\n", fenced(repair));
                }
            }
            out.truncate(out.trim_end().len() + 1);
        }
        out
    }

    fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<&Change>)> {
        let of = |impact| self.changes.iter().filter(|it| it.impact == impact).collect::<Vec<_>>();
        let sections = SECTIONS.into_iter().map(move |(impact, title)| (title, of(impact)));
        sections.filter(|(_, changes)| !changes.is_empty())
    }

    fn tally(&self) -> String {
        let range = format!("from {} to {}", code(&self.old), code(&self.new));
        let count = |impact| self.changes.iter().filter(|it| it.impact == impact).count();
        let kinds = format!(
            "{} breaking, {} that may break",
            count(Impact::Breaks),
            count(Impact::Possible)
        );
        match self.changes.len() {
            0 => format!("No change {range}"),
            1 => format!("1 change {range}: {kinds}"),
            all => format!("{all} changes {range}: {kinds}"),
        }
    }
}

impl Change {
    /// The texts of the details, with runs of traits, interfaces or cases each on one line.
    pub fn lines(&self) -> Vec<String> {
        let is_bare = |it: &Detail| match it.part {
            Part::Trait => it.new.as_ref().xor(it.old.as_ref()) == Some(&it.name),
            Part::Interface | Part::Effect => true,
            Part::Case => it.old.is_none(),
            _ => false,
        };
        let group = |it: &Detail| (it.part, it.old.is_some(), it.impact);
        let runs = self.details.chunk_by(|a, b| is_bare(a) && is_bare(b) && group(a) == group(b));
        let line = |run: &[Detail]| {
            let [first, _, ..] = run else { return run[0].text.clone() };
            let names: Vec<_> = run.iter().map(|it| code(&it.name)).collect();
            let adjective = if first.old.is_some() { "lost" } else { "new" };
            format!("{adjective} {}s {}", first.part.as_str(), names.join(", "))
        };
        runs.map(line).collect()
    }

    /// That an example of a removed op is refused tells a reader nothing.
    fn telling_proof(&self) -> Option<&Proof> {
        self.proof.as_ref().filter(|it| self.change != ChangeKind::Removed || it.repair.is_some())
    }

    fn headline(&self) -> String {
        let (verb, noun, item) = (self.change.as_str(), self.kind.as_str(), code(&self.item));
        match self.change {
            ChangeKind::Renamed => format!("{verb} {noun} {} to {item}", code(self.old_name())),
            _ => format!("{verb} {noun} {item}"),
        }
    }
}

/// `text` as a Markdown code span, which also reads well as plain text.
pub(crate) fn code(text: &str) -> String {
    let marks = "`".repeat(longest_backticks(text) + 1);
    let pad = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{marks}{pad}{}{pad}{marks}", text.replace(['\n', '\r'], " "))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Keeps the code spans of one line, and makes the rest mean itself.
fn escaped(mut text: &str) -> String {
    let mut out = String::new();
    while let Some(first) = text.chars().next() {
        let marks = text.len() - text.trim_start_matches('`').len();
        let span = if marks > 0 { span_length(text, marks) } else { None };
        let (taken, rest) = text.split_at(span.unwrap_or(marks.max(first.len_utf8())));
        for c in taken.chars() {
            if span.is_none() && "\\`*_[]<>&~|${}@#".contains(c) {
                out.push('\\');
            }
            out.push(c);
        }
        text = rest;
    }
    out
}

/// Of the code span that `text` opens with so many `marks`, if it is closed.
fn span_length(text: &str, marks: usize) -> Option<usize> {
    let mut at = marks;
    loop {
        at += text[at..].find('`')?;
        let run = text[at..].len() - text[at..].trim_start_matches('`').len();
        at += run;
        if run == marks {
            return Some(at);
        }
    }
}

/// Within a list item. An old example is marked so that checking the page does not report it.
fn fenced(example: &str) -> String {
    let marks = "`".repeat(longest_backticks(example).max(2) + 1);
    format!("  {marks}mlir ignore\n{}  {marks}\n", indented(example, 2))
}

fn indented(text: &str, columns: usize) -> String {
    text.trim_end()
        .lines()
        .map(|line| format!("{:columns$}{line}", "").trim_end().to_owned() + "\n")
        .collect()
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_escaped_and_code_is_kept() {
        let text = format!("a <b> *c* {} and a stray ` <i>", code("$x `<` $y"));
        assert_eq!(escaped(&text), r"a \<b\> \*c\* `` $x `<` $y `` and a stray \` \<i\>");
    }
}
