//! A default value, which ODS gives in C++, as the IR spells it.

use opbook_ods::Enum;

use super::{Inline, Phrase, brief_cpp};
use crate::book::Book;

/// What the default is a value of.
#[derive(Clone, Copy)]
pub(super) struct Holder<'h> {
    /// The C++ class of the attribute, parameter or option.
    pub(super) cpp_type: &'h str,
    pub(super) enumeration: Option<&'h Enum>,
    /// Whether it holds several cases of `enumeration`.
    pub(super) is_list: bool,
}

/// Empty if the default is to have no value.
pub(super) fn default_value(book: &Book<'_>, cpp: &str, holder: Holder<'_>) -> Phrase {
    // `Form::Coefficient` tells its enum where the parameter's type does not.
    let named = || book.enum_named(cpp.rsplit("::").nth(1)?.rsplit([' ', '(']).next()?);
    let holder = Holder { enumeration: holder.enumeration.or_else(named), ..holder };
    let cpp = brief_cpp(cpp);
    match value(&cpp, holder, 0) {
        Some(value) if value.is_empty() => Phrase::new(),
        Some(value) => vec![Inline::Code(value)],
        None => vec![Inline::text("computed in C++, by "), Inline::Code(cpp)],
    }
}

fn value(cpp: &str, holder: Holder<'_>, depth: usize) -> Option<String> {
    const DEEPEST: usize = 16;
    let cpp = cpp.trim();
    match cpp {
        _ if depth > DEEPEST => return None,
        "" | "nullptr" | "std::nullopt" | "None" | "llvm::None" => return Some(String::new()),
        "true" | "false" => return Some(cpp.into()),
        "std::numeric_limits<uint64_t>::max()" | "static_cast<uint64_t>(-1)" => {
            return Some(u64::MAX.to_string());
        }
        "std::numeric_limits<int64_t>::max()" => return Some(i64::MAX.to_string()),
        "std::numeric_limits<int64_t>::min()" => return Some(i64::MIN.to_string()),
        _ if cpp.len() > 1 && cpp.starts_with('"') && cpp.ends_with('"') => {
            return Some(cpp.into());
        }
        _ => {}
    }
    let enumeration = holder.enumeration.filter(|_| !holder.is_list);
    if let Some(keywords) = enumeration.and_then(|it| cases(cpp, it)) {
        return Some(keywords);
    }
    if let Some(number) = number(cpp, holder) {
        return Some(number);
    }
    let (callee, inside) = cpp.split_at(cpp.find(['(', '{'])?);
    let arguments = arguments(inside)?;
    let is_list = is_list(holder) && inside.starts_with('{');
    match &arguments[..] {
        _ if is_list => list(&arguments, holder, depth),
        [] => empty(callee, holder),
        [_] if callee == "NoneType::get" => Some("none".into()),
        [only] if is_conversion(callee) => value(only, holder, depth + 1),
        // After the context or the type.
        [_, last] if callee.ends_with("Attr::get") || callee.ends_with(".getIntegerAttr") => {
            let is_builtin = ["Bool", "Integer", "Float", "String", "DenseI", "$_builder"]
                .iter()
                .any(|name| callee.starts_with(name));
            if is_builtin || enumeration.is_some() { value(last, holder, depth + 1) } else { None }
        }
        _ => None,
    }
}

/// Whether calling `callee` on one value gives that value.
fn is_conversion(callee: &str) -> bool {
    let name = callee.split('<').next().unwrap_or_default();
    let name = name.rsplit("::").next().unwrap_or_default();
    let known = ["", "static_cast", "APFloat", "StringRef", "string", "ArrayRef", "SmallVector"];
    let built = name.strip_prefix("$_builder.get").and_then(|it| it.strip_suffix("Attr"));
    known.contains(&name) || name.ends_with("_t") || built.is_some_and(|it| it != "Zero")
}

fn is_list(holder: Holder<'_>) -> bool {
    holder.is_list
        || ["Array", "Elements", "Vector", "vector"].iter().any(|it| holder.cpp_type.contains(it))
}

fn list(elements: &[&str], holder: Holder<'_>, depth: usize) -> Option<String> {
    let inner = Holder { cpp_type: "", is_list: false, ..holder };
    let elements = elements.iter().map(|it| value(it, inner, depth + 1));
    let elements = elements.collect::<Option<Vec<_>>>()?.join(", ");
    let class = holder.cpp_type.rsplit("::").next().unwrap_or_default();
    Some(match class.strip_prefix("Dense").and_then(|it| it.strip_suffix("ArrayAttr")) {
        Some(element) => {
            let element = if element == "Bool" { "i1".into() } else { element.to_lowercase() };
            let colon = if elements.is_empty() { "" } else { ": " };
            format!("array<{element}{colon}{elements}>")
        }
        None if class.contains("Elements") => format!("dense<[{elements}]>"),
        None => format!("[{elements}]"),
    })
}

/// The value of `{}` or `Class()`.
fn empty(callee: &str, holder: Holder<'_>) -> Option<String> {
    let is_class = |name: &str| {
        let plain = ["bool", "double", "float", "int", "optional", "string", "unsigned"];
        name.starts_with(char::is_uppercase) || name.ends_with("_t") || plain.contains(&name)
    };
    let name = callee.split('<').next()?.rsplit("::").next()?;
    if !callee.is_empty() && (!is_class(name) || callee.contains('.')) {
        return None;
    }
    Some(match holder.enumeration {
        Some(enumeration) if callee.is_empty() => cases("0", enumeration).unwrap_or_default(),
        _ if callee.is_empty() && holder.cpp_type.contains("String") => "\"\"".into(),
        _ if callee.is_empty() && holder.cpp_type.contains("Dictionary") => "{}".into(),
        _ => String::new(),
    })
}

fn cases(cpp: &str, enumeration: &Enum) -> Option<String> {
    let keyword = |cpp: &str| {
        let symbol = cpp.trim().rsplit("::").next()?;
        let number = symbol.parse::<i64>().ok();
        let mut all = enumeration.cases.iter();
        Some(all.find(|case| case.symbol == symbol || Some(case.value) == number)?.keyword.as_str())
    };
    let separator = enumeration.bits.as_ref().map_or("|", |bits| &bits.separator);
    Some(cpp.split('|').map(keyword).collect::<Option<Vec<_>>>()?.join(separator))
}

fn number(cpp: &str, holder: Holder<'_>) -> Option<String> {
    if !cpp.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c)) {
        return None;
    }
    if cpp.strip_prefix("0x").is_some_and(|digits| u64::from_str_radix(digits, 16).is_ok()) {
        return Some(cpp.into());
    }
    let digits = cpp.trim_end_matches(['u', 'U', 'l', 'L', 'f', 'F']).replace('\'', "");
    let number: f64 = digits.parse().ok()?;
    let is_float = digits.contains(['.', 'e', 'E']) || holder.cpp_type.contains("Float");
    if !is_float {
        return Some(digits);
    }
    // MLIR's floats have a digit and a point before any exponent.
    let shortest = format!("{number:?}");
    Some(if shortest.contains('.') { shortest } else { shortest.replace('e', ".0e") })
}

/// What commas divide in `(a, b)` or `{a, b}`, if `text` is one such group.
fn arguments(text: &str) -> Option<Vec<&str>> {
    let inside = text[1..].strip_suffix([')', '}'])?;
    let (mut depth, mut is_whole) = (0, true);
    let parts = inside.split(|c| {
        depth += i32::from("({<".contains(c)) - i32::from(")}>".contains(c));
        is_whole &= depth >= 0;
        c == ',' && depth == 0
    });
    let parts: Vec<_> = parts.map(str::trim).filter(|part| !part.is_empty()).collect();
    is_whole.then_some(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cpp_becomes_mlir() {
        for (cpp_type, cpp, expected) in [
            ("DenseIntElementsAttr", "{ static_cast<int64_t>(1), 2 }", Some("dense<[1, 2]>")),
            ("::mlir::DenseI64ArrayAttr", "{}", Some("array<i64>")),
            ("DenseI32ArrayAttr", "ArrayRef<int32_t>{1, 2}", Some("array<i32: 1, 2>")),
            ("ArrayAttr", "$_builder.getI32ArrayAttr({128, 64})", Some("[128, 64]")),
            ("FloatAttr", "1e-05", Some("1.0e-5")),
            ("FloatAttr", "(-2.5f)", Some("-2.5")),
            ("IntegerAttr", "IntegerAttr::get(IntegerType::get($_ctxt, 64), 1)", Some("1")),
            ("StringAttr", "{}", Some("\"\"")),
            ("Type", "Type()", Some("")),
            ("IntegerAttr", "f(1) + g(2)", None),
            ("IntegerAttr", "(1) + (2)", None),
            ("ArrayAttr", "MatmulOp::getDefaultIndexingMaps($_builder.getContext())", None),
        ] {
            let holder = Holder { cpp_type, enumeration: None, is_list: false };
            assert_eq!(value(cpp, holder, 0).as_deref(), expected, "{cpp}");
        }
    }
}
