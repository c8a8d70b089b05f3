//! `StringRef` and `std::string`.

use std::rc::Rc;

use crate::machine::{Known, Machine, Place, Run, Stop, Ty, Val};

impl<'p> Machine<'p, '_> {
    /// A string, or a character as one.
    fn pattern(&self, place: Place) -> Run<'p, Rc<str>> {
        match self.get(place) {
            Val::Int(code @ 0..128) => Ok(char::from(*code as u8).to_string().into()),
            _ => self.text(place),
        }
    }

    pub(super) fn text_method(
        &mut self,
        object: Place,
        text: &str,
        name: &str,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        self.spend(text.len() / 64)?;
        let pattern = || self.pattern(*arguments.first().known()?);
        let count =
            |at: usize, default: usize| arguments.get(at).map_or(Ok(default), |&it| self.index(it));
        let slice = |start: usize, end: usize| text.get(start..end).map(Val::text).known();
        let length = text.len();
        let value = match name {
            "str" | "c_str" | "getValue" | "strref" | "getStringRef" => Val::text(text),
            "data" => {
                let range =
                    self.parser.dialect_text().filter(|it| self.parser.text()[it.clone()] == *text);
                range.map_or(Val::text(text), |range| Val::Position(range.start))
            }
            "size" | "length" => return Ok(self.size(length)),
            "empty" => text.is_empty().into(),
            "equals" => (*pattern()? == *text).into(),
            "equals_insensitive" => pattern()?.eq_ignore_ascii_case(text).into(),
            "starts_with" | "startswith" => text.starts_with(&*pattern()?).into(),
            "ends_with" | "endswith" => text.ends_with(&*pattern()?).into(),
            "contains" => text.contains(&*pattern()?).into(),
            "find" | "rfind" if arguments.len() == 1 => {
                let found =
                    if name == "find" { text.find(&*pattern()?) } else { text.rfind(&*pattern()?) };
                return Ok(self.size(found.unwrap_or(usize::MAX)));
            }
            "find_first_of" | "find_first_not_of" => {
                let (set, start) = (pattern()?, count(1, 0)?.min(length));
                let found = text
                    .get(start..)
                    .known()?
                    .find(|it| set.contains(it) == (name == "find_first_of"));
                return Ok(self.size(found.map_or(usize::MAX, |at| start + at)));
            }
            "take_while" | "take_until" | "drop_while" | "drop_until" => {
                let mut end = 0;
                for &character in self.items(object)?.iter() {
                    let answer = self.call_value(*arguments.first().known()?, &[character])?;
                    if self.truth(answer).known()? != name.ends_with("while") {
                        break;
                    }
                    end += 1;
                }
                if name.starts_with("take") { slice(0, end)? } else { slice(end, length)? }
            }
            "lower" => Val::text(&text.to_ascii_lowercase()),
            "upper" => Val::text(&text.to_ascii_uppercase()),
            "trim" if arguments.is_empty() => Val::text(text.trim_ascii()),
            "drop_front" => slice(count(0, 1)?, length)?,
            "drop_back" => slice(0, length.checked_sub(count(0, 1)?).known()?)?,
            "take_front" => slice(0, count(0, 1)?.min(length))?,
            "take_back" => slice(length.saturating_sub(count(0, 1)?), length)?,
            "substr" => {
                let start = count(0, 0)?.min(length);
                slice(start, start.saturating_add(count(1, length)?).min(length))?
            }
            "slice" => slice(count(0, 0)?.min(length), count(1, length)?.min(length))?,
            "split" | "rsplit" if arguments.len() == 1 => {
                let halves = if name == "split" {
                    text.split_once(&*pattern()?)
                } else {
                    text.rsplit_once(&*pattern()?)
                };
                let halves = <[&str; 2]>::from(halves.unwrap_or((text, "")))
                    .map(|it| self.temporary(Val::text(it)));
                return Ok(self.tuple(&halves));
            }
            "consume_front" | "consume_back" => {
                let rest = if name == "consume_front" {
                    text.strip_prefix(&*pattern()?)
                } else {
                    text.strip_suffix(&*pattern()?)
                };
                self.set(object, Val::text(rest.unwrap_or(text)));
                rest.is_some().into()
            }
            "getAsInteger" | "consumeInteger" => {
                return self.read_integer(object, text, name == "consumeInteger", arguments);
            }
            "clear" | "push_back" | "append" if arguments.len() < 2 => {
                let new =
                    if name == "clear" { String::new() } else { format!("{text}{}", pattern()?) };
                self.set(object, Val::text(&new));
                return Ok(object);
            }
            "front" | "back" | "begin" | "end" => {
                let characters = self.items(object)?.to_vec();
                let characters = self.list_of(characters);
                return self.container_method(characters, name, arguments);
            }
            _ => return Err(Stop::Unknown),
        };
        Ok(self.temporary(value))
    }

    /// `getAsInteger(radix, result)`, which is true on failure.
    fn read_integer(
        &mut self,
        object: Place,
        text: &str,
        consumes: bool,
        arguments: &[Place],
    ) -> Run<'p, Place> {
        let &[radix, result] = arguments else { return Err(Stop::Unknown) };
        let ty @ Ty::Int { is_signed, .. } = self.ty(result) else { return Err(Stop::Unknown) };
        let radix = match self.index(radix)? {
            0 if !text.trim_start_matches('-').starts_with('0') || text == "0" => 10,
            radix @ 2..=36 => radix as u32,
            _ => return Err(Stop::Unknown),
        };
        let sign = usize::from(is_signed && text.starts_with('-'));
        let end = sign + text[sign..].chars().take_while(|digit| digit.is_digit(radix)).count();
        let value = i128::from_str_radix(&text[..end], radix).ok();
        let value =
            value.filter(|&value| ty.wrap(value) == value && (consumes || end == text.len()));
        if let Some(value) = value {
            self.set(result, Val::Int(value));
            if consumes {
                self.set(object, Val::text(&text[end..]));
            }
        }
        Ok(self.temporary(value.is_none()))
    }
}
