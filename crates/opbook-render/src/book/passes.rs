//! Sorts passes into groups, since a project can have hundreds.

use opbook_ods::{Model, Pass};

const CONVERSIONS: &str = "Conversions";
const GENERAL: &str = "General";

/// Letters and digits in lower case, so that `arm_sme`, `arm-sme` and `ArmSME` are equal.
pub(crate) fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) struct Groups<'m> {
    /// Each spelling of a dialect in [`letters`], with its name.
    dialects: Vec<(String, &'m str)>,
}

impl<'m> Groups<'m> {
    pub(super) fn new(model: &'m Model) -> Groups<'m> {
        let names = model.dialects.iter().map(|it| (letters(&it.name), it.name.as_str()));
        let namespaces = model.dialects.iter().filter_map(|it| {
            Some((letters(it.cpp_namespace.rsplit_once("::")?.1), it.name.as_str()))
        });
        let dialects = names.chain(namespaces).filter(|(key, _)| !["", "mlir"].contains(&&**key));
        Groups { dialects: dialects.collect() }
    }

    /// A rank and the title of the group of `pass`, which is defined in the file at `path`.
    pub(super) fn of(&self, pass: &Pass, path: &str) -> (u8, &'m str) {
        let folders: Vec<String> = path.split('/').rev().skip(1).map(letters).collect();
        let words: Vec<&str> = pass.argument.split('-').collect();
        let dialect = |key: &str| Some(self.dialects.iter().find(|(own, _)| own == key)?.1);
        let by_folder = folders.iter().find_map(|folder| dialect(folder));
        let by_name = || (1..=words.len().min(2)).rev().find_map(|n| dialect(&words[..n].concat()));
        match by_folder.or_else(by_name) {
            _ if folders.iter().any(|it| it == "conversion" || it == "conversions") => {
                (1, CONVERSIONS)
            }
            _ if by_folder.is_none()
                && words.contains(&"to")
                && words.iter().any(|it| dialect(it).is_some()) =>
            {
                (1, CONVERSIONS)
            }
            Some(dialect) => (2, dialect),
            None => (0, GENERAL),
        }
    }

    /// The dialect whose name or namespace `word` starts with, as `HWTypes` does.
    pub(super) fn dialect_in(&self, word: &str) -> Option<&'m str> {
        let word = letters(word);
        let starting = self.dialects.iter().filter(|(key, _)| word.starts_with(key));
        Some(starting.max_by_key(|(key, _)| key.len())?.1)
    }
}
