//! Standard output and standard error: colour, closed pipes, and text that must stay text.

mod snippet;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use opbook_source::{Diagnostic, Severity, Sources, displayable};
pub use snippet::render;

/// A buffered standard stream. Flush it to learn of errors.
///
/// When the reader closes the pipe, further output is dropped, so that the command ends quietly
/// and with the status that it would have had.
pub struct Stream {
    inner: BufWriter<Box<dyn Write>>,
    color: bool,
    closed: bool,
}

pub fn stdout() -> Stream {
    Stream::new(Box::new(io::stdout()), AutoStream::choice(&io::stdout()))
}

pub fn stderr() -> Stream {
    Stream::new(Box::new(io::stderr()), AutoStream::choice(&io::stderr()))
}

/// Prints diagnostics to standard error.
pub fn report<'d>(sources: &Sources, diagnostics: impl IntoIterator<Item = &'d Diagnostic>) {
    // There is nowhere left to complain about standard error.
    let _ = stderr().diagnostics(sources, diagnostics);
}

/// Prints `error: message` to standard error.
pub fn error(message: impl Display) {
    say(Severity::Error, &message);
}

/// Prints `warning: message` to standard error.
pub fn warning(message: impl Display) {
    say(Severity::Warning, &message);
}

/// Prints `note: message` to standard error.
pub fn note(message: impl Display) {
    say(Severity::Note, &message);
}

/// A number with its noun, whose plural must end in a plain `s`: "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn say(severity: Severity, message: &dyn Display) {
    let mut stream = stderr();
    let diagnostic = Diagnostic::new(severity, "", None, message.to_string());
    let _ = writeln!(stream, "{}", render(&Sources::default(), &diagnostic, stream.color));
}

/// Text from a file, made safe to print. Line feeds and tabs stay; other control characters become
/// visible, and what a CI runner would take for a command is broken by a zero-width space.
pub fn escape(text: &str) -> Cow<'_, str> {
    let mut text = displayable(text);
    // A fold without branches is vectorised, which matters for megabytes of IR.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n'));
    if !is_plain && text.contains(|c| visible(c) != c) {
        text = text.replace("\r\n", "\n").chars().map(visible).collect();
    }
    defuse(text)
}

fn visible(c: char) -> char {
    match c {
        '\n' | '\t' => c,
        // Unicode has a picture of each of these.
        '\0'..='\x1F' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7F' => '\u{2421}',
        '\u{80}'..='\u{9F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    }
}

/// GitHub obeys `::name …::` at the start of a line, and it and Azure obey `##[…]` anywhere.
fn defuse(mut text: Cow<'_, str>) -> Cow<'_, str> {
    const COMMANDS: [&str; 10] = [
        "error", "warning", "notice", "debug", "group", "endgroup", "echo", "add-", "s", "remove-",
    ];
    let is_command = |line: &str| {
        let rest = line.trim_start().strip_prefix("::").map(str::to_ascii_lowercase);
        let named = |rest: &String| COMMANDS.iter().any(|name| rest.starts_with(name));
        rest.is_some_and(|rest| named(&rest) && !rest.starts_with("std::"))
    };
    if text.contains("::") && text.lines().any(is_command) {
        let mend = |line: &str| line.replacen("::", ":\u{200B}:", usize::from(is_command(line)));
        text = text.split_inclusive('\n').map(mend).collect();
    }
    if text.contains("##[") || text.contains("##vso[") {
        text = text.replace("##[", "##\u{200B}[").replace("##vso[", "##\u{200B}vso[").into();
    }
    text
}

impl Stream {
    fn new(stream: Box<dyn Write>, choice: ColorChoice) -> Stream {
        let color = choice != ColorChoice::Never;
        Stream { inner: BufWriter::with_capacity(64 << 10, stream), color, closed: false }
    }

    /// Whether to write colours: on a terminal, unless `NO_COLOR` is set; or under `CLICOLOR_FORCE`.
    pub(crate) fn has_color(&self) -> bool {
        self.color
    }

    /// Writes diagnostics as rustc does, with a blank line after each.
    pub fn diagnostics<'d>(
        &mut self,
        sources: &Sources,
        diagnostics: impl IntoIterator<Item = &'d Diagnostic>,
    ) -> io::Result<()> {
        for diagnostic in diagnostics {
            if !self.closed {
                writeln!(self, "{}\n", render(sources, diagnostic, self.color))?;
            }
        }
        self.flush()
    }

    fn unless_closed(
        &mut self,
        act: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match if self.closed { Ok(()) } else { act(&mut self.inner) } {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            result => result?,
        }
        Ok(())
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|inner| inner.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|inner| inner.flush())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_steer_a_terminal_or_a_runner() {
        assert_eq!(escape("a\x1B[2Jb\u{9B}\r\n\tc\r"), "a␛[2Jb\u{FFFD}\n\tc␍");
        assert_eq!(escape("x\n  ::error file=a::b"), "x\n  :\u{200B}:error file=a::b");
        assert_eq!(escape("see ##[error]"), "see ##\u{200B}[error]");
        assert_eq!(escape("::mlir::Type\n::std::string"), "::mlir::Type\n::std::string");
    }
}
