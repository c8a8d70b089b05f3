//! The words after a fence's language.

use opbook_source::nearest;

/// What the words after `mlir` ask of an example.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FenceMode {
    /// It parses and verifies.
    #[default]
    Valid,
    /// `ignore`: nothing.
    Ignore,
    /// `invalid`: it is rejected; with `under=`, by that pipeline.
    Invalid { under: Option<String> },
    /// `run`: it executes, and its `==` comments hold.
    Run,
    /// `after=`: the previous example becomes it. Without a pipeline, under the documented pass.
    After { pipeline: Option<String> },
}

/// Why a fence's words make no sense.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadWord {
    pub message: String,
    /// Which word, counted from 0.
    pub index: usize,
    /// What to write there, if a slip is likely.
    pub suggestion: Option<&'static str>,
}

/// What site generators let an author put after the language.
const SITE_WORDS: &str = "caption copy filename highlight hl_lines id linenos linenostart linenums showlinenumbers title";

impl FenceMode {
    /// The words that opbook reads.
    pub const WORDS: [&'static str; 6] = ["ignore", "invalid", "under", "run", "after", "from"];

    /// Reads the words after a fence's language, each a key in lower case and what follows its `=`.
    ///
    /// Options for site generators, such as `{linenos=true}` and `title="…"`, are passed over.
    pub fn parse<'w>(
        words: impl IntoIterator<Item = (&'w str, Option<&'w str>)>,
    ) -> Result<FenceMode, BadWord> {
        let mut chosen: Option<(FenceMode, &str)> = None;
        let (mut under, mut open_brace) = (None, None);
        for (index, (key, value)) in words.into_iter().enumerate() {
            if open_brace.is_some() || key.starts_with('{') {
                let closes = value.unwrap_or(key).ends_with('}');
                open_brace = if closes { None } else { open_brace.or(Some(index)) };
                continue;
            }
            let bad = |message: String| BadWord { message, index, suggestion: None };
            let pipeline = value.map(|value| value.trim().to_owned());
            let mode = match (key, value.map(str::trim)) {
                ("after" | "under", Some("")) | ("under", None) => {
                    return Err(bad(format!("`{key}` needs a pipeline: `{key}=PIPELINE`")));
                }
                ("from", None | Some("")) => {
                    return Err(bad("`from` needs a test: `from=PATH#FUNCTION`".into()));
                }
                ("from", _) => continue,
                ("ignore", None) => FenceMode::Ignore,
                ("invalid", None) => FenceMode::Invalid { under: None },
                ("run", None) => FenceMode::Run,
                ("after", _) => FenceMode::After { pipeline },
                ("under", _) => {
                    under = Some((pipeline, bad("`under=` goes only with `invalid`".into())));
                    continue;
                }
                _ if Self::WORDS.contains(&key) => {
                    return Err(bad(format!("`{key}` takes no value")));
                }
                _ if SITE_WORDS.split(' ').any(|word| word == key) => continue,
                _ => {
                    let bad = bad(format!("`{key}` is not a fence word"));
                    return Err(BadWord { suggestion: nearest(key, Self::WORDS), ..bad });
                }
            };
            match &chosen {
                // `ignore` switches an example off for a while, whatever else it says.
                Some((FenceMode::Ignore, _)) => {}
                Some((_, other)) if mode != FenceMode::Ignore => {
                    return Err(bad(format!("`{key}` cannot go with `{other}`")));
                }
                _ => chosen = Some((mode, key)),
            }
        }
        if let Some(index) = open_brace {
            let message = "this `{` is never closed, and hides the words after it".into();
            return Err(BadWord { message, index, suggestion: None });
        }
        match (chosen.map(|(mode, _)| mode).unwrap_or_default(), under) {
            (FenceMode::Invalid { .. }, Some((under, _))) => Ok(FenceMode::Invalid { under }),
            (FenceMode::Ignore, _) => Ok(FenceMode::Ignore),
            (_, Some((_, misplaced))) => Err(misplaced),
            (mode, None) => Ok(mode),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(words: &str) -> Result<FenceMode, BadWord> {
        let words = words.split_whitespace();
        FenceMode::parse(
            words.map(|it| it.split_once('=').map_or((it, None), |(k, v)| (k, Some(v)))),
        )
    }

    #[test]
    fn words_are_read() {
        for (words, mode) in [
            ("", FenceMode::Valid),
            ("{linenos=true, style=x} title=a run", FenceMode::Run),
            ("run ignore", FenceMode::Ignore),
            ("under=a,b invalid", FenceMode::Invalid { under: Some("a,b".into()) }),
            ("after", FenceMode::After { pipeline: None }),
        ] {
            assert_eq!(parse(words), Ok(mode), "{words}");
        }
    }

    #[test]
    fn bad_words_are_named() {
        for (words, message, index, suggestion) in [
            ("ingore", "`ingore` is not a fence word", 0, Some("ignore")),
            ("afer=cse", "`afer` is not a fence word", 0, Some("after")),
            ("run invalid", "`invalid` cannot go with `run`", 1, None),
            ("under=cse", "`under=` goes only with `invalid`", 0, None),
            ("after=", "`after` needs a pipeline: `after=PIPELINE`", 0, None),
            ("{a=b run", "this `{` is never closed, and hides the words after it", 0, None),
            ("run=1", "`run` takes no value", 0, None),
        ] {
            assert_eq!(parse(words), Err(BadWord { message: message.into(), index, suggestion }));
        }
    }
}
