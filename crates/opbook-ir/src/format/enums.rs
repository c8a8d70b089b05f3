//! The spelling of enums and bit enums.

use opbook_ods::{Enum, EnumCase};

use crate::parse::lexer::{Kind, lex};
use crate::{Attribute, Error, Parser, Result, Type};

/// How a value is spelt; `None` if it is no case, or has bits that are none.
pub(crate) fn text(enumeration: &Enum, value: u64) -> Option<String> {
    let mask = u64::MAX >> (64 - enumeration.bit_width.clamp(1, 64));
    let bits = |case: &EnumCase| case.value.cast_unsigned() & mask;
    let exact = enumeration.cases.iter().find(|case| bits(case) == value & mask);
    let exact = exact.map(|case| case.keyword.clone());
    let Some(style) = &enumeration.bits else { return exact };
    let mut rest = value & mask;
    if rest == 0 {
        return Some(exact.unwrap_or_default());
    }
    if rest & !enumeration.cases.iter().fold(0, |all, case| all | bits(case)) != 0 {
        return None;
    }
    let mut cases: Vec<&EnumCase> =
        enumeration.cases.iter().filter(|case| bits(case) != 0).collect();
    if style.prints_groups {
        let (single, groups): (Vec<_>, Vec<_>) =
            cases.iter().partition(|case| bits(case).is_power_of_two());
        cases = groups.into_iter().rev().chain(single).collect();
    }
    cases.retain(|case| {
        let present = rest & bits(case) == bits(case);
        if present && style.prints_groups {
            rest &= !bits(case);
        }
        present
    });
    Some(cases.iter().map(|case| case.keyword.as_str()).collect::<Vec<_>>().join(&style.separator))
}

/// The value that a spelling means.
pub(crate) fn value(enumeration: &Enum, text: &str) -> Option<u64> {
    let one = |word: &str| Some(enumeration.case(word)?.value.cast_unsigned());
    match enumeration.bits {
        Some(_) if text.is_empty() => Some(0),
        Some(_) => text.split(['|', ',']).try_fold(0, |all, word| Some(all | one(word.trim())?)),
        None => one(text),
    }
}

/// The builtin attribute in which an enum without an attribute of its own is kept.
pub(crate) fn stored(enumeration: &Enum, value: u64) -> Option<Attribute> {
    Some(match enumeration.is_string {
        true => Attribute::string(&text(enumeration, value)?),
        false => Attribute::int(value, Type::int(enumeration.bit_width)),
    })
}

/// Whether one of the cases is next, bare or in quotes.
pub(super) fn is_next(parser: &Parser<'_>, enumeration: &Enum) -> bool {
    parser.token.kind == Kind::String || enumeration.case(parser.peek()).is_some()
}

/// Reads a case. With `joined`, the bits of a bit enum may follow each other outside quotes.
pub(super) fn read(parser: &mut Parser<'_>, enumeration: &Enum, joined: bool) -> Result<u64> {
    let separator = enumeration.bits.as_ref().filter(|_| joined).map(|bits| bits.separator.trim());
    let mut all = 0;
    loop {
        let range = parser.range();
        let word = parser.keyword_or_string().map_err(|_| unexpected(parser, enumeration))?;
        let Some(bits) = value(enumeration, &word) else {
            parser.seek(range.start);
            return Err(Error { range, ..unexpected(parser, enumeration) });
        };
        all |= bits;
        // In a `struct(…)`, a comma may also lead on to the next `name =`.
        let after = lex(parser.text, lex(parser.text, parser.token.end).end);
        if parser.text[after.start..after.end] == *"="
            || !separator.is_some_and(|it| parser.eat(it))
        {
            return Ok(all);
        }
    }
}

fn unexpected(parser: &Parser<'_>, enumeration: &Enum) -> Error {
    const MOST_LISTED: usize = 16;
    let cases: Vec<&str> = enumeration.cases.iter().map(|case| case.keyword.as_str()).collect();
    let listed = cases[..cases.len().min(MOST_LISTED)].join("`, `");
    let more = if cases.len() > MOST_LISTED { ", …" } else { "" };
    let error = parser.expected(&format!("a case of {} (`{listed}`{more})", enumeration.name));
    error.expecting_tokens(cases.iter().copied()).suggesting(parser.peek().trim_matches('"'), cases)
}

/// A spelling as C++ streams it: in quotes if it is no keyword, or if the enum quotes combinations.
pub(super) fn bare_or_quoted(enumeration: &Enum, text: &str) -> String {
    let token = lex(text, 0);
    let joins_bare = enumeration.bits.as_ref().is_some_and(|bits| !bits.prints_quoted);
    let is_bare = token.kind == Kind::Word && (token.end == text.len() || joins_bare);
    if is_bare { text.to_owned() } else { Attribute::string(text).to_string() }
}
