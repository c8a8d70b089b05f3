//! Just enough reading of C++ to tell a new spelling from a new meaning.

use std::collections::BTreeSet;

/// Names without their namespaces, numbers, strings and operators. Brackets, commas and dots go.
pub(super) fn tokens(cpp: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = cpp;
    while let Some(first) = rest.chars().next() {
        // `<` and `>` compare only where blanks surround them, and are brackets elsewhere.
        let operators = ["&&", "||", "==", "!=", "<=", ">=", " < ", " > ", "->"];
        let operator = operators.into_iter().find(|it| rest.starts_with(it));
        let length = match first {
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
            _ => operator.map_or(first.len_utf8(), str::len),
        };
        let (token, after) = rest.split_at(length);
        let is_kept = match first {
            _ if is_word(first) => !after.starts_with("::") && token != "const",
            _ if let Some(operator) = operator => operator != "->",
            _ => "\"!;+-*/%|".contains(first),
        };
        if is_kept {
            tokens.push(token.trim());
        }
        rest = after;
    }
    tokens
}

/// The simple tests of a condition, each as its sorted tokens. So neither their order counts, nor
/// that `x.isa<T>()` has become `isa<T>(x)`.
pub(super) fn tests<'t>(tokens: &[&'t str]) -> BTreeSet<Vec<&'t str>> {
    let test = |tokens: &[&'t str]| {
        let mut tokens = tokens.to_vec();
        tokens.sort_unstable();
        tokens
    };
    let parts = tokens.split(|it| matches!(*it, "&&" | "||" | "return" | ";"));
    parts.filter(|it| !matches!(it, [] | ["true"])).map(test).collect()
}

/// The names that stand in a namespace other than MLIR's or LLVM's own, with its last part.
pub(super) fn dialect_names(cpp: &str) -> BTreeSet<(&str, &str)> {
    let paths = cpp.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    let last_parts = paths.filter_map(|path| {
        let (namespace, name) = path.rsplit_once("::")?;
        Some((namespace.rsplit("::").next()?, name))
    });
    last_parts
        .filter(|(namespace, _)| !matches!(*namespace, "" | "mlir" | "llvm" | "std"))
        .collect()
}

#[cfg(test)]
mod unit_tests {
    use super::*;

    #[test]
    fn spelling_and_order_do_not_count_but_operators_do() {
        let same = |a, b| tests(&tokens(a)) == tests(&tokens(b));
        assert!(same(
            "($_self.isa<::mlir::A>() || f($_self))",
            "f($_self) || (::llvm::isa<A>($_self) && true)"
        ));
        assert!(!same("x.size() >= 1", "x.size() > 1"));
        assert!(!same("f(x)", "!f(x)"));
    }
}
