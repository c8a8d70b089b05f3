//! Words and numbers in names, messages and C++.

/// In lower case, split at humps and signs: `getAsyncToken(f32)` has `get`, `async`, `token`, `f32`.
pub(crate) fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for chunk in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()) {
        let bytes = chunk.as_bytes();
        let is_hump = |at: usize| {
            let ends_acronym = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || ends_acronym)
        };
        let mut start = 0;
        for end in (1..=bytes.len()).filter(|&at| at == bytes.len() || is_hump(at)) {
            words.push(chunk[start..end].to_ascii_lowercase());
            start = end;
        }
    }
    words
}

/// Whether the words of `name` stand in a row in `text`, in the singular or the plural.
pub(crate) fn mentions(text: &[String], name: &str) -> bool {
    let name = words(name);
    let same = |(a, b): (&String, &String)| a == b || a.len() > 2 && singular(a) == singular(b);
    !name.is_empty() && text.windows(name.len()).any(|row| row.iter().zip(&name).all(same))
        || name.len() > 1 && text.contains(&name.concat())
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// Whether one of the words of `name` starts with one of `stems`.
pub(crate) fn has_stem(name: &str, stems: &[&str]) -> bool {
    words(name).iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}

/// The numbers that stand on their own, each once, in order.
pub(crate) fn numbers(text: &str) -> Vec<i64> {
    const MOST: usize = 16;
    let mut numbers = Vec::new();
    let tokens = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    for number in tokens.filter_map(|token| token.parse().ok()) {
        if numbers.len() < MOST && !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers
}

/// `items` without repeats, in order.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_however_it_is_joined() {
        let message = words("the memory-order of LoopNestOp lacks its upperbound");
        for name in ["memory_order", "memoryOrders", "loop_nest", "upper_bound"] {
            assert!(mentions(&message, name), "{name}");
        }
        assert!(!mentions(&message, "order_memory") && !mentions(&message, ""));
    }
}
