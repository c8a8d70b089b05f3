//! Reading `opbook.toml`, with a place for every complaint.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use opbook_source::{Diagnostic, FileSystem, SourceFile, Span, nearest};
use toml::de::{DeTable, DeValue};

use super::{Config, KEYS};
use crate::paths::{folder_of, join};

const RULE: &str = "configuration";

type Read<T> = Result<T, Box<Diagnostic>>;

/// A key with its value.
pub(super) struct Entry<'e> {
    pub(super) key: &'e str,
    pub(super) key_span: Span,
    value: &'e DeValue<'e>,
    value_span: Span,
    folder: &'e Path,
}

impl Config {
    /// The settings in `file`, or all that is wrong with them.
    pub(crate) fn parse(fs: &dyn FileSystem, file: &SourceFile) -> Result<Config, Vec<Diagnostic>> {
        let top = DeTable::parse(file.text()).map_err(|error| {
            let span = Span::new(file.id(), error.span().unwrap_or_default());
            vec![Diagnostic::error(RULE, span, error.message().trim_end())]
        })?;
        let folder = folder_of(file.path());
        let mut config = Config {
            file: Some(file.path().to_owned()),
            real_folder: fs.canonical(&folder).unwrap_or_default(),
            ..Config::default()
        };
        let mut errors = Vec::new();
        for entry in entries(top.get_ref(), file, &folder) {
            let is_table = KEYS.iter().any(|key| !key.table.is_empty() && key.table == entry.key);
            match entry.value.as_table() {
                Some(table) if is_table => {
                    let inner = entries(table, file, &folder);
                    errors.extend(inner.iter().filter_map(|it| config.read(entry.key, it).err()));
                }
                None if is_table => errors.push(entry.expected("a table")),
                _ => errors.extend(config.read("", &entry).err()),
            }
        }
        if errors.is_empty() { Ok(config) } else { Err(errors.into_iter().map(|it| *it).collect()) }
    }

    fn read(&mut self, table: &str, entry: &Entry<'_>) -> Read<()> {
        let here = || KEYS.iter().filter(|key| key.table == table);
        let elsewhere = KEYS.iter().find(|key| key.name == entry.key && key.table != table);
        let misplaced = elsewhere.map(|key| match key.table {
            "" => format!("`{}` belongs above the first table", key.name),
            table => format!("`{}` belongs under `[{table}]`", key.name),
        });
        let error = match here().find(|key| key.name.is_empty() || key.name == entry.key) {
            Some(key) => match (key.read)(self, entry) {
                Err(error) if misplaced.is_some() => error,
                result => return result,
            },
            None => entry.at_key(format!("there is no key `{}`", entry.key)),
        };
        let mut known: Vec<&str> = here().map(|key| key.name).collect();
        if table.is_empty() {
            known.extend(KEYS.iter().map(|key| key.table).filter(|table| !table.is_empty()));
            known.dedup();
        }
        let near = nearest(entry.key, known.iter().copied());
        let help = misplaced
            .or(near.map(|near| format!("did you mean `{near}`?")))
            .unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
        Err(Box::new(error.with_help(help)))
    }
}

/// In the order written.
fn entries<'e>(table: &'e DeTable<'e>, file: &SourceFile, folder: &'e Path) -> Vec<Entry<'e>> {
    let mut entries: Vec<Entry<'e>> = (table.iter())
        .map(|(key, value)| Entry {
            key: key.get_ref(),
            key_span: Span::new(file.id(), key.span()),
            value: value.get_ref(),
            value_span: Span::new(file.id(), value.span()),
            folder,
        })
        .collect();
    entries.sort_by_key(|entry| entry.key_span);
    entries
}

impl Entry<'_> {
    pub(super) fn string(&self) -> Read<&str> {
        self.value.as_str().ok_or_else(|| self.expected("a string"))
    }

    pub(super) fn one_of(&self, choices: &[&str]) -> Read<&str> {
        let chosen = self.string()?;
        if choices.contains(&chosen) {
            return Ok(chosen);
        }
        Err(self.expected(&format!("one of \"{}\"", choices.join("\", \""))))
    }

    pub(super) fn source_url(&self) -> Read<&str> {
        let url = self.string()?;
        if !url.starts_with("https://") && !url.starts_with("http://") {
            Err(self.expected("an address that starts with https:// or http://"))
        } else if !url.contains("{path}") {
            Err(self.expected("an address with `{path}` in it"))
        } else if url.replace("{path}", "").replace("{line}", "").contains(['{', '}']) {
            Err(self.expected("an address with no placeholder but `{path}` and `{line}`"))
        } else {
            Ok(url)
        }
    }

    /// A list; one string stands for a list of one.
    pub(super) fn strings(&self) -> Read<Vec<String>> {
        let string = |value: &DeValue<'_>| value.as_str().map(str::to_owned);
        let strings = match self.value.as_array() {
            Some(items) => items.iter().map(|item| string(item.get_ref())).collect(),
            None => string(self.value).map(|only| vec![only]),
        };
        strings.ok_or_else(|| self.expected("a list of strings"))
    }

    /// Only `*` is special, and it crosses `/` unless the pattern is a bare name.
    pub(super) fn patterns(&self) -> Read<GlobSet> {
        let compile = |pattern: &String| {
            let pattern = pattern.trim_end_matches('/');
            let is_name = !pattern.contains('/');
            let parts = pattern.trim_start_matches("./").trim_start_matches('/').split('*');
            let mut glob = parts.map(globset::escape).collect::<Vec<_>>().join("*");
            while glob.contains("**") {
                glob = glob.replace("**", "*");
            }
            let glob = if is_name { format!("**/{glob}") } else { glob };
            GlobBuilder::new(&glob).literal_separator(is_name).backslash_escape(false).build()
        };
        let globs: Result<Vec<_>, _> = self.strings()?.iter().map(compile).collect();
        globs.and_then(GlobSet::new).map_err(|error| self.expected(&format!("patterns: {error}")))
    }

    pub(super) fn path(&self) -> Read<PathBuf> {
        Ok(self.resolve(self.string()?))
    }

    pub(super) fn paths(&self) -> Read<Vec<PathBuf>> {
        Ok(self.strings()?.iter().map(|name| self.resolve(name)).collect())
    }

    /// A bare name stays bare, and a path stays a path even if it is in the working directory.
    pub(super) fn program(&self) -> Read<PathBuf> {
        let name = self.string()?;
        let is_bare = !name.contains(std::path::is_separator);
        Ok(if is_bare { name.into() } else { Path::new(".").join(self.resolve(name)) })
    }

    pub(super) fn count(&self) -> Read<u64> {
        let number = self.value.as_integer();
        let count = number.and_then(|it| u64::from_str_radix(it.as_str(), it.radix()).ok());
        count.filter(|count| *count > 0).ok_or_else(|| self.expected("a whole number above zero"))
    }

    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(RULE, self.value_span, format!("`{}` must be {what}", self.key)))
    }

    pub(super) fn at_key(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(RULE, self.key_span, message))
    }

    fn resolve(&self, name: &str) -> PathBuf {
        match name.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((rest, home)) => join(&home, rest),
            None => join(self.folder, name),
        }
    }
}
