//! Conditions: trees whose leaves are C++.

use std::sync::Arc;

/// A condition as ODS builds it. Subtrees are shared, so their addresses make good cache keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// An expression over placeholders such as `$_self`, in the parentheses that `CPred` adds.
    Cpp(String),
    /// True if it is empty.
    And(Vec<Arc<Predicate>>),
    /// False if it is empty.
    Or(Vec<Arc<Predicate>>),
    Not(Arc<Predicate>),
    /// `child` with `pattern` replaced in every leaf, prefix and suffix. Inner ones apply first.
    Subst {
        pattern: String,
        replacement: String,
        child: Arc<Predicate>,
    },
    /// C++ with `child` in its middle, as in `all_of(xs, [](Type t) { return` … `; })`.
    Concat {
        prefix: String,
        child: Arc<Predicate>,
        suffix: String,
    },
}

impl Predicate {
    /// The whole condition as one C++ expression.
    pub fn to_cpp(&self) -> String {
        let join = |children: &[Arc<Predicate>], operator, empty: &str| match children {
            [] => empty.to_owned(),
            [only] => only.to_cpp(),
            _ => {
                let parts: Vec<String> = children.iter().map(|child| child.to_cpp()).collect();
                format!("({})", parts.join(operator))
            }
        };
        opbook_source::with_stack(|| match self {
            Predicate::Cpp(code) => code.clone(),
            Predicate::And(children) => join(children, " && ", "true"),
            Predicate::Or(children) => join(children, " || ", "false"),
            Predicate::Not(child) => format!("!({})", child.to_cpp()),
            Predicate::Subst { pattern, child, .. } if pattern.is_empty() => child.to_cpp(),
            Predicate::Subst { pattern, replacement, child } => {
                child.to_cpp().replace(pattern, replacement)
            }
            Predicate::Concat { prefix, child, suffix } => {
                format!("({prefix}{}{suffix})", child.to_cpp())
            }
        })
    }
}
