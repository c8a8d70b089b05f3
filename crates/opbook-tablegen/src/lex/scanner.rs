//! Cuts text into tokens.

use memchr::{memchr, memchr2, memchr3};

use super::token::{Flaw, Interner, Kind, Sym, Token};
use crate::bang::Bang;

#[derive(Clone)]
pub(super) struct Scanner<'s, N> {
    pub(super) text: &'s str,
    pub(super) at: usize,
    pub(super) names: N,
}

/// What becomes of the names that a [`Scanner`] meets.
pub(super) trait Names<'s> {
    const KEEPS_COMMENTS: bool = false;

    /// `text` starts with the name.
    fn intern(&mut self, text: &'s str, length: usize) -> Sym;
}

impl<'s> Names<'s> for &mut Interner<'s> {
    #[inline(always)]
    fn intern(&mut self, text: &'s str, length: usize) -> Sym {
        Interner::intern(self, text, length)
    }
}

impl<'s, N: Names<'s>> Scanner<'s, N> {
    /// Appends a run of tokens. It ends with a directive, an `include` and its name, the end of the
    /// file, or, to keep it short, a `Pause` after a `;` that follows `least` tokens.
    pub(super) fn scan_run(&mut self, tokens: &mut Vec<Token>, least: usize) {
        let mut is_include = false;
        loop {
            let token = self.token();
            tokens.push(token);
            match token.kind {
                _ if is_include => return,
                Kind::Include => is_include = true,
                Kind::Semicolon if tokens.len() > least => {
                    return tokens.push(Token { kind: Kind::Pause, ..token });
                }
                kind if kind > Kind::Include => return,
                _ => {}
            }
        }
    }

    /// Skips the lines of a region that is switched off. Gives its `#else`, `#endif` or `End`.
    pub(super) fn skip_region(&mut self) -> Token {
        let mut depth = 0_usize;
        while let Some(newline) = memchr(b'\n', self.rest()) {
            self.at += newline + 1;
            self.skip_blanks();
            let start = self.at;
            let Some(token) = (self.peek() == b'#').then(|| self.directive(start)).flatten() else {
                continue;
            };
            match token.kind {
                Kind::Ifdef | Kind::Ifndef => depth += 1,
                Kind::Otherwise | Kind::Endif if depth == 0 => return token,
                Kind::Endif => depth -= 1,
                _ => {}
            }
        }
        self.at = self.text.len();
        self.finish(Kind::End, 0, self.at)
    }

    /// This and its parts are always inlined: a token that is returned through memory is written in
    /// pieces and read whole, which stalls the processor.
    #[inline(always)]
    pub(super) fn token(&mut self) -> Token {
        let mut line_start = self.at == 0;
        self.at += usize::from(self.peek() == b' ');
        loop {
            let start = self.at;
            let Some(&byte) = self.text.as_bytes().get(start) else {
                return self.finish(Kind::End, 0, start);
            };
            self.at += 1;
            let kind = match byte {
                b' ' | b'\t' | 0 => continue,
                b'\n' | b'\r' => {
                    line_start = true;
                    self.at += run_length(self.rest(), |byte| byte == b' ');
                    continue;
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => return self.word(start),
                b'/' if self.peek() == b'/' => {
                    self.at += memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
                    if N::KEEPS_COMMENTS { Kind::Comment } else { continue }
                }
                b'/' if self.peek() == b'*' => match self.block_comment() {
                    _ if N::KEEPS_COMMENTS => Kind::Comment,
                    true => continue,
                    false => {
                        return Token {
                            end: start as u32 + 2,
                            ..self.flaw(Flaw::OpenComment, start)
                        };
                    }
                },
                b'"' => return self.string(start),
                b'[' if self.peek() == b'{' => return self.code(start),
                b'0'..=b'9' => return self.digits(start),
                b'-' | b'+' if self.peek().is_ascii_digit() => {
                    self.skip_while(|byte| byte.is_ascii_digit());
                    Kind::Int
                }
                b'$' if self.at_name() => {
                    self.skip_word();
                    Kind::VarName
                }
                b'!' => {
                    self.skip_while(|byte| byte.is_ascii_alphabetic());
                    return match Bang::named(&self.text[start + 1..self.at]) {
                        Some(bang) => self.finish(Kind::Bang, bang as u32, start),
                        None => self.flaw(Flaw::Operator, start),
                    };
                }
                b'#' => match line_start.then(|| self.directive(start)).flatten() {
                    Some(directive) => return directive,
                    None => Kind::Paste,
                },
                b'.' if self.rest().starts_with(b"..") => {
                    self.at += 2;
                    Kind::Ellipsis
                }
                b'.' => Kind::Dot,
                b'-' => Kind::Minus,
                b'+' => Kind::Plus,
                b'[' => Kind::LBracket,
                b']' => Kind::RBracket,
                b'{' => Kind::LBrace,
                b'}' => Kind::RBrace,
                b'(' => Kind::LParen,
                b')' => Kind::RParen,
                b'<' => Kind::Less,
                b'>' => Kind::Greater,
                b':' => Kind::Colon,
                b';' => Kind::Semicolon,
                b',' => Kind::Comma,
                b'=' => Kind::Equal,
                b'?' => Kind::Question,
                _ => {
                    self.at = self.text.ceil_char_boundary(self.at);
                    return self.flaw(Flaw::Character, start);
                }
            };
            return self.finish(kind, 0, start);
        }
    }

    #[inline(always)]
    fn word(&mut self, start: usize) -> Token {
        self.skip_word();
        let sym = self.names.intern(&self.text[start..], self.at - start);
        self.finish(sym.kind(), sym.0, start)
    }

    /// A number, or a name such as `8bit`.
    #[inline(always)]
    fn digits(&mut self, start: usize) -> Token {
        let (kind, is_digit): (_, fn(u8) -> bool) = match self.text.as_bytes()[start..] {
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                (Kind::Int, |byte| byte.is_ascii_hexdigit())
            }
            [b'0', b'b', b'0' | b'1', ..] => (Kind::Binary, |byte| matches!(byte, b'0' | b'1')),
            _ => {
                self.skip_while(|byte| byte.is_ascii_digit());
                return if self.at_name() {
                    self.word(start)
                } else {
                    self.finish(Kind::Int, 0, start)
                };
            }
        };
        self.at += 1;
        self.skip_while(is_digit);
        self.finish(kind, 0, start)
    }

    #[inline(always)]
    fn string(&mut self, start: usize) -> Token {
        let mut escapes = false;
        loop {
            self.at += memchr3(b'"', b'\\', b'\n', self.rest()).unwrap_or(self.rest().len());
            match self.rest() {
                [b'"', ..] => {
                    self.at += 1;
                    return self.finish(Kind::String, escapes.into(), start);
                }
                [b'\\', b'"' | b'\\', ..] => self.at += 2,
                [b'\\', ..] => self.at += 1,
                _ => return self.flaw(Flaw::OpenString, start),
            }
            escapes = true;
        }
    }

    #[inline(always)]
    fn code(&mut self, start: usize) -> Token {
        self.at += 1;
        while let Some(brace) = memchr(b'}', self.rest()) {
            self.at += brace + 1;
            if self.peek() == b']' {
                self.at += 1;
                return self.finish(Kind::Code, 0, start);
            }
        }
        self.at = self.text.len();
        Token { end: start as u32 + 2, ..self.flaw(Flaw::OpenCode, start) }
    }

    /// Skips a comment from its first `*`. Comments nest. False if it never ends.
    fn block_comment(&mut self) -> bool {
        self.at += 1;
        let mut depth = 1_usize;
        while depth > 0 {
            let (step, change) = match self.rest() {
                [] => return false,
                [b'*', b'/', ..] => (2, -1),
                [b'/', b'*', ..] => (2, 1),
                _ => (1, 0),
            };
            self.at += step;
            depth = depth.wrapping_add_signed(change);
        }
        true
    }

    /// The directive whose `#` is at `start`, or `None` without moving if that is a paste.
    fn directive(&mut self, start: usize) -> Option<Token> {
        let end = start + 1 + run_length(&self.text.as_bytes()[start + 1..], is_word);
        let kind = match &self.text[start + 1..end] {
            "ifdef" => Kind::Ifdef,
            "ifndef" => Kind::Ifndef,
            "define" => Kind::Define,
            "else" => Kind::Otherwise,
            "endif" => Kind::Endif,
            _ => return None,
        };
        self.at = end;
        let mut name = 0;
        if !matches!(kind, Kind::Otherwise | Kind::Endif) {
            self.skip_blanks();
            if !self.at_name() {
                return Some(self.flaw(Flaw::Directive, start));
            }
            name = self.word(self.at).data;
        }
        let token = self.finish(kind, name, start);
        self.skip_blanks();
        let ends_line = matches!(self.rest(), [] | [b'\n' | b'\r', ..] | [b'/', b'/', ..]);
        Some(if ends_line { token } else { self.flaw(Flaw::Directive, start) })
    }

    /// Skips spaces and block comments.
    fn skip_blanks(&mut self) {
        loop {
            self.skip_while(|byte| matches!(byte, b' ' | b'\t'));
            if !self.rest().starts_with(b"/*") {
                return;
            }
            self.at += 1;
            self.block_comment();
        }
    }

    fn at_name(&self) -> bool {
        self.peek().is_ascii_alphabetic() || self.peek() == b'_'
    }

    #[inline(always)]
    fn skip_word(&mut self) {
        self.at += run_length(self.rest(), is_word);
    }

    #[inline]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let rest = self.rest();
        self.at += rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
    }

    #[inline]
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn flaw(&self, flaw: Flaw, start: usize) -> Token {
        self.finish(Kind::Flawed, flaw as u32, start)
    }

    #[inline]
    fn finish(&self, kind: Kind, data: u32, start: usize) -> Token {
        Token { kind, data, start: start as u32, end: self.at as u32 }
    }
}

#[inline(always)]
fn is_word(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_')
}

/// How many bytes at the start of `text` are `wanted`. It tests sixteen at once, since a loop over
/// single bytes ends where the processor cannot foresee it.
#[inline(always)]
fn run_length(text: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    let (chunks, rest) = text.as_chunks::<16>();
    for (index, chunk) in chunks.iter().enumerate() {
        let mut others = [0; 16];
        for (other, &byte) in others.iter_mut().zip(chunk) {
            *other = if wanted(byte) { 0 } else { 0xFF };
        }
        if others != [0; 16] {
            return 16 * index + u128::from_le_bytes(others).trailing_zeros() as usize / 8;
        }
    }
    16 * chunks.len() + rest.iter().take_while(|&&byte| wanted(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_at_any_other_byte_in_any_place() {
        for (byte, place) in (0..=255).flat_map(|byte| (0..40).map(move |place| (byte, place))) {
            let mut text = [b'x'; 40];
            text[place] = byte;
            let goes_on = byte.is_ascii_alphanumeric() || byte == b'_';
            assert_eq!(run_length(&text, is_word), if goes_on { 40 } else { place });
        }
    }
}
