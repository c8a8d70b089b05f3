//! File names made from names that users chose.

use rustc_hash::FxHashMap;

const LONGEST: usize = 80;
/// What Windows takes for a device, whatever follows the first dot.
const DEVICES: &[&str] = &["aux", "con", "nul", "prn"];

/// Hands out the names in one folder. They need no escaping in a URL or in HTML, cannot leave the
/// folder, and differ in more than case.
#[derive(Default)]
pub(crate) struct Names {
    /// In lower case, with how often each was asked for.
    taken: FxHashMap<String, usize>,
}

impl Names {
    pub(crate) fn without(reserved: &[&str]) -> Names {
        Names { taken: reserved.iter().map(|name| ((*name).to_owned(), 1)).collect() }
    }

    /// A new name as close to `wanted` as can be.
    pub(crate) fn take(&mut self, wanted: &str) -> String {
        let safe = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
        let name: String = wanted.chars().take(LONGEST).map(safe).collect();
        let name = name.trim_matches('.').replace("..", "._");
        let first = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
        let is_port = matches!(first.trim_end_matches(|c: char| c.is_ascii_digit()), "com" | "lpt");
        let is_device = DEVICES.contains(&&*first) || is_port && first.len() == 4;
        self.unique(if name.is_empty() || is_device { format!("_{name}") } else { name })
    }

    /// `name` itself the first time, and then with a number, as GitHub numbers headings.
    pub(crate) fn unique(&mut self, mut name: String) -> String {
        loop {
            let count = self.taken.entry(name.to_lowercase()).or_default();
            *count += 1;
            if *count == 1 {
                return name;
            }
            name = format!("{name}-{}", *count - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_and_apart() {
        let mut names = Names::without(&["index"]);
        let wanted = ["pad", "Pad", "pad-1", "Index", "../../x", "a\\b:\"é", "..", "NUL.x", "com1"];
        let expected =
            ["pad", "Pad-1", "pad-1-1", "Index-1", "_.__x", "a_b___", "_", "_NUL.x", "_com1"];
        assert_eq!(wanted.map(|name| names.take(name)), expected);
    }
}
