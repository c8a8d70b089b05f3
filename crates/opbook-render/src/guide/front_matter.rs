//! The few keys of a page's YAML or TOML front matter that say how it is shown.

#[derive(Debug, Default, PartialEq)]
pub(super) struct FrontMatter {
    pub(super) title: Option<String>,
    /// Lighter pages come first.
    pub(super) weight: Option<i64>,
    pub(super) is_draft: bool,
}

impl FrontMatter {
    /// Also gives where the text after it starts.
    pub(super) fn read(text: &str) -> (FrontMatter, usize) {
        let mut lines = text.split_inclusive('\n');
        let first = lines.next().unwrap_or_default();
        let (fence, sign) = match first.trim_end() {
            "---" => ("---", ':'),
            "+++" => ("+++", '='),
            _ => return Default::default(),
        };
        let lines: Vec<&str> = lines.collect();
        let Some(end) = lines.iter().position(|line| line.trim_end() == fence) else {
            return Default::default();
        };
        let value = |key: &str| {
            let rest = |line: &str| {
                Some(line.strip_prefix(key)?.trim_start().strip_prefix(sign)?.trim().to_owned())
            };
            let (at, first) =
                lines[..end].iter().enumerate().find_map(|(at, it)| Some((at, rest(it)?)))?;
            // YAML lets a value go on in indented lines, after a `>` or `|` or without one.
            let more = lines[at + 1..end].iter().take_while(|line| line.starts_with(' '));
            let first = if first.starts_with(['>', '|']) { String::new() } else { first };
            Some(unquoted(more.fold(first, |all, line| all + " " + line.trim()).trim()))
        };
        let front = FrontMatter {
            title: value("title").filter(|title| !title.is_empty()),
            weight: value("weight").or_else(|| value("nav_order")).and_then(|it| it.parse().ok()),
            is_draft: value("draft").is_some_and(|it| it == "true"),
        };
        (front, first.len() + lines[..=end].iter().map(|line| line.len()).sum::<usize>())
    }
}

fn unquoted(value: &str) -> String {
    if let Some((inner, _)) = value.strip_prefix('\'').and_then(|it| it.rsplit_once('\'')) {
        return inner.replace("''", "'");
    }
    match value.strip_prefix('"').and_then(|it| it.rsplit_once('"')) {
        Some((inner, _)) => {
            serde_json::from_str(&format!("\"{inner}\"")).unwrap_or_else(|_| inner.into())
        }
        None => value.split(" #").next().unwrap_or_default().trim_end().into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_are_read_as_yaml_and_toml_write_them() {
        for text in [
            "---\ntitle: It's \"here\" # why\n---\nx",
            "---\r\ntitle: 'It''s \"here\"'\r\n---\r\nx",
            "---\ntitle: >-\n  It's\n  \"here\"\nlinkTitle: No\n---\nx",
            "+++\ntitle = \"It's \\\"here\\\"\"\n+++\nx",
        ] {
            let (front, start) = FrontMatter::read(text);
            assert_eq!((front.title.as_deref(), &text[start..]), (Some("It's \"here\""), "x"));
        }
        assert_eq!(FrontMatter::read("---\nno end"), Default::default());
    }
}
