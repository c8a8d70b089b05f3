//! Guesses what a predicate admits where only C++ could say.
//!
//! A guess is scored by its `doubt`: under 20 it is likely to be right, and over 30 it is tried last.

use opbook_ir::{Type, TypeKind};
use opbook_ods::{Constraint, Op};

use super::words::{distinct, words};

/// The words of a constraint, by which to guess what C++ in it admits.
pub(crate) struct ConstraintWords {
    summary: Vec<String>,
    code: Vec<String>,
    dialect: String,
    /// Whether the constraint says that its types are a dialect's own.
    is_of_dialect: bool,
}

impl ConstraintWords {
    pub(crate) fn new(op: &Op, constraint: &Constraint, cpp: &str) -> ConstraintWords {
        let summary = &constraint.innermost().summary;
        ConstraintWords {
            dialect: op.dialect.name.clone(),
            is_of_dialect: constraint.is("DialectType")
                && !["mlir::Type", "mlir::Integer", "mlir::Float"]
                    .iter()
                    .any(|it| constraint.innermost().cpp_type.contains(it)),
            summary: words(summary),
            code: distinct(words(&cpp[..cpp.floor_char_boundary(2000)])),
        }
    }

    fn has(&self, stem: &str) -> bool {
        self.summary.iter().any(|word| word.starts_with(stem))
    }

    /// For the `dialect.mnemonic` of a type or attribute, and what follows it.
    pub(crate) fn doubt_of_name(&self, name: &str, body: &str) -> usize {
        let is_clue = |word: &String| {
            let is_like = |clue: &String| {
                clue == word
                    || word.len() > 2 && clue.starts_with(word.as_str())
                    || word == "ptr" && clue == "pointer"
            };
            self.summary.iter().chain(&self.code).any(is_like)
        };
        let mnemonic = words(name.split_once('.').map_or(name, |(_, mnemonic)| mnemonic));
        let hits = mnemonic.iter().filter(|word| is_clue(word)).count();
        let details = words(body).iter().filter(|word| self.summary.contains(word)).count();
        let dialect = name.split('.').next().unwrap_or(name);
        let is_foreign = dialect != self.dialect && !words(dialect).iter().all(is_clue);
        let is_denied = self.summary.windows(2).any(|pair| {
            ["without", "non", "not"].contains(&pair[0].as_str()) && mnemonic.contains(&pair[1])
        });
        match hits {
            _ if is_denied => 40,
            0 => 40,
            _ if is_foreign => 26,
            _ => 16 + 4 * (mnemonic.len() - hits).min(4) - 4 * hits.min(3) - details.min(2),
        }
    }

    pub(crate) fn doubt_of_type(&self, ty: &Type) -> usize {
        let of_scalar = |ty: &Type| {
            let (is_float, is_integer) = (self.has("float"), self.has("int") || self.has("bool"));
            let width =
                ty.bit_width().is_some_and(|width| self.summary.contains(&width.to_string()));
            match ty.kind() {
                TypeKind::Float(_) if is_float => 2 - usize::from(width),
                TypeKind::Integer { .. } if is_integer => 2 - usize::from(width),
                TypeKind::Index if self.has("index") => 2,
                _ if is_float || is_integer => 12,
                // More dialects have integers than floats.
                TypeKind::Integer { .. } => 3,
                _ => 4,
            }
        };
        let kinds = ["tensor", "vector", "memref"];
        let of_container = |kind: &str| if self.has(kind) { 16 } else { 24 };
        match ty.kind() {
            TypeKind::Dialect(value) => self.doubt_of_name(value.name(), value.body()),
            _ if self.is_of_dialect => 36,
            TypeKind::Tensor { element, encoding, .. } => {
                let encoding = encoding.as_ref().and_then(|it| it.as_dialect());
                let is_asked = encoding
                    .is_some_and(|it| words(it.name()).iter().all(|word| self.code.contains(word)));
                of_container("tensor") + of_scalar(element) - 10 * usize::from(is_asked)
            }
            TypeKind::Vector { element, .. } => of_container("vector") + of_scalar(element),
            TypeKind::MemRef { element, .. } if self.has("pointer") => 16 + of_scalar(element),
            TypeKind::MemRef { element, .. } => of_container("memref") + of_scalar(element),
            _ if kinds.iter().any(|kind| self.has(kind)) && !self.has("or")
                || self.has("pointer") =>
            {
                30
            }
            // `isHWIntegerType` takes `i32`, whatever else it takes.
            TypeKind::Integer { .. }
                if self.code.iter().any(|it| it == "integer") && !self.has("of") =>
            {
                8 + of_scalar(ty)
            }
            _ => 15 + of_scalar(ty),
        }
    }
}
