//! Operators on strings. Those that only cut and glue keep the map to the source.

use opbook_source::Span;
use regex_lite::Regex;

use super::operator::{Applied, Refusal, int};
use super::{Evaluator, Heap};
use crate::bang::Bang;
use crate::{Str, Value};

pub(super) fn string(value: Value<'_>) -> Result<&Str<'_>, Refusal> {
    value.as_str().ok_or(Refusal::Stuck)
}

impl<'a> Heap<'a> {
    pub(super) fn string_operator(
        &mut self,
        bang: Bang,
        operands: &[Value<'a>],
        span: Span,
    ) -> Applied<'a> {
        Ok(Value::Str(match (bang, operands) {
            (Bang::StrConcat, _) if operands.iter().all(|operand| operand.as_str().is_some()) => {
                self.concat(operands.iter().filter_map(|operand| operand.as_str()), span)?
            }
            (Bang::Interleave, &[Value::List(list), Value::Str(separator)]) => {
                let mut parts = Vec::with_capacity(2 * list.items.len());
                for &item in list.items {
                    let part = if let Value::Str(part) = item {
                        part
                    } else {
                        self.computed(int(item)?, span)?
                    };
                    parts.extend([separator, part]);
                }
                self.spend(parts.len(), span)?;
                self.concat(parts.iter().copied().skip(1), span)?
            }
            (
                Bang::Subst,
                &[Value::Record(target), replacement @ Value::Record(_), Value::Record(value)],
            ) => {
                return Ok(if std::ptr::eq(target, value) { replacement } else { operands[2] });
            }
            (Bang::Subst, &[Value::Str(target), Value::Str(replacement), Value::Str(value)]) => {
                self.substitute(target.text, replacement, value, span)?
            }
            (Bang::Substr, &[Value::Str(of), start, ref length @ ..]) => {
                let start = position(bang, int(start)?, of)?;
                let length = length.first().map_or(Ok(i64::MAX), |&length| int(length))?;
                let length = usize::try_from(length)
                    .map_err(|_| Refusal::Error(format!("`!substr` cannot take {length} bytes")))?;
                let range = start..start.saturating_add(length).min(of.text.len());
                match of.text.get(range.clone()) {
                    Some(_) => self.substring(of, range, of.code),
                    None => {
                        self.computed(String::from_utf8_lossy(&of.text.as_bytes()[range]), span)?
                    }
                }
            }
            (Bang::Find, &[Value::Str(within), Value::Str(wanted), ref start @ ..]) => {
                let start =
                    position(bang, start.first().map_or(Ok(0), |&start| int(start))?, within)?;
                self.spend_bytes(within.text.len() / 8, span)?;
                let found =
                    memchr::memmem::find(&within.text.as_bytes()[start..], wanted.text.as_bytes());
                return Ok(Value::Int(found.map_or(-1, |at| (start + at) as i64)));
            }
            (Bang::ToLower, &[Value::Str(string)]) => {
                self.computed(string.text.to_ascii_lowercase(), span)?
            }
            (Bang::ToUpper, &[Value::Str(string)]) => {
                self.computed(string.text.to_ascii_uppercase(), span)?
            }
            (Bang::Repr, &[Value::Record(record)]) => self.computed(record, span)?,
            (Bang::Repr, &[value]) if !value.extent().unresolved => self.computed(value, span)?,
            _ => return Err(Refusal::Stuck),
        }))
    }

    fn substitute(
        &mut self,
        target: &str,
        replacement: &'a Str<'a>,
        value: &'a Str<'a>,
        span: Span,
    ) -> Result<&'a Str<'a>, Refusal> {
        if target.is_empty() {
            return Err(Refusal::Error("`!subst` cannot replace the empty string".into()));
        }
        // The result is a plain string, whatever it is made of.
        let plain = |heap: &Self, string: &'a Str<'a>| {
            if string.code { heap.string(string.text, string.origin, false) } else { string }
        };
        let (mut parts, mut done, replacement) = (Vec::new(), 0, plain(self, replacement));
        self.spend_bytes(value.text.len() / 8, span)?;
        for (at, _) in value.text.match_indices(target) {
            self.spend(4, span)?;
            parts.extend([self.substring(value, done..at, false), replacement]);
            done = at + target.len();
        }
        if parts.is_empty() {
            return Ok(plain(self, value));
        }
        parts.push(self.substring(value, done..value.text.len(), false));
        Ok(self.concat(parts.iter().copied(), span)?)
    }
}

fn position(bang: Bang, start: i64, within: &Str<'_>) -> Result<usize, Refusal> {
    usize::try_from(start).ok().filter(|&start| start <= within.text.len()).ok_or_else(|| {
        Refusal::Error(format!(
            "`!{}` cannot start at {start} in a string of {} bytes",
            bang.name(),
            within.text.len()
        ))
    })
}

impl<'a> Evaluator<'a> {
    pub(super) fn matches(
        &mut self,
        text: Value<'a>,
        pattern: Value<'a>,
        span: Span,
    ) -> Applied<'a> {
        let (text, pattern) = (string(text)?.text, string(pattern)?.text);
        let work = text.len().saturating_mul(pattern.len());
        self.heap.spend_bytes(work, span)?;
        if !self.patterns.contains_key(pattern) {
            self.heap.spend(100 + 10 * pattern.len(), span)?;
            let regex = Regex::new(&from_posix(pattern)).ok().filter(|_| !pattern.is_empty());
            let invalid =
                || Refusal::Error(format!("`{pattern}` is not a POSIX regular expression"));
            self.patterns.insert(pattern, regex.ok_or_else(invalid)?);
        }
        Ok(Value::bit(self.patterns[pattern].is_match(text)))
    }
}

/// An extended POSIX expression in the syntax of `regex_lite`.
///
/// In POSIX a backslash only ever quotes, is itself within brackets, and `.` matches a newline.
fn from_posix(pattern: &str) -> String {
    let mut result = String::from("(?s)");
    let quote = |result: &mut String, c: char| {
        result.push_str(&regex_lite::escape(c.encode_utf8(&mut [0; 4])))
    };
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some(quoted) => quote(&mut result, quoted),
                None => result.push('\\'),
            },
            '{' if !chars.peek().is_some_and(char::is_ascii_digit) => quote(&mut result, c),
            '[' => {
                result.push('[');
                result.extend(chars.next_if_eq(&'^'));
                if chars.next_if_eq(&']').is_some() {
                    quote(&mut result, ']');
                }
                while let Some(member) = chars.next() {
                    match member {
                        '[' if chars.peek() == Some(&':') => {
                            result.push('[');
                            result.extend(chars.by_ref().take_while(|&c| c != ']').chain([']']));
                        }
                        '-' | ']' => result.push(member),
                        _ => quote(&mut result, member),
                    }
                    if member == ']' {
                        break;
                    }
                }
            }
            _ => result.push(c),
        }
    }
    result
}
