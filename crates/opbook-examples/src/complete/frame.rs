//! The ops that are put around an example's statements.

use std::fmt::Write;
use std::sync::Arc;

use opbook_judge::FunctionOp;
use opbook_ods::Op;
use opbook_syntax::StatementId;

use super::fragment::{Fragment, is_symbol};

/// An op of no dialect, which MLIR therefore allows to end any block.
pub(super) const ANY_TERMINATOR: &str = "\"opbook.end\"() : () -> ()";

/// The name of the function that holds an example's statements.
pub(crate) const FUNCTION: &str = "opbook_example";

/// Parents can name each other in a circle.
const MOST_PARENTS: usize = 4;

/// Ops within ops, inside a module. Without any, the statements stand in the module itself.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Outermost first.
    pub layers: Vec<Layer>,
}

#[derive(Clone)]
pub(super) enum Layer {
    /// The judge's function op, which it reads whether or not we have its definition.
    Function(FunctionOp),
    /// An op of no dialect, for a judge without functions. With a second region, MLIR does not take it
    /// for a symbol table.
    Anonymous,
    /// An op that another names as its parent.
    Parent(Arc<Op>),
}

impl Frame {
    /// The frames to try, the best last.
    pub(super) fn candidates(
        fragment: &Fragment,
        parent: Option<Arc<Op>>,
        function: Option<FunctionOp>,
    ) -> Vec<Frame> {
        let plain = Frame { layers: vec![function.map_or(Layer::Anonymous, Layer::Function)] };
        let mut layers = Vec::new();
        let mut next = parent;
        while let Some(op) = next.take()
            && layers.len() < MOST_PARENTS
        {
            next =
                parents(fragment, &op).into_iter().find(|it| it.name != op.name && is_simple(it));
            let is_global = is_symbol(&op) || op.has_trait("SymbolTable");
            layers.push(Layer::Parent(op));
            if next.is_none() && !is_global {
                layers.extend(plain.layers.clone());
            }
        }
        layers.reverse();
        let better = [plain, Frame { layers }].into_iter().filter(|frame| !frame.layers.is_empty());
        [Frame::default()].into_iter().chain(better).collect()
    }

    /// How many layers lie around the place for symbols.
    pub(super) fn symbol_depth(&self) -> usize {
        let is_table = |it: &Layer| matches!(it, Layer::Parent(op) if op.has_trait("SymbolTable"));
        self.layers.iter().rposition(is_table).map_or(0, |position| position + 1)
    }

    /// Whether it holds an op of which we only hope that it is valid as we write it.
    pub(super) fn is_guessed(&self) -> bool {
        self.layers.iter().any(|layer| matches!(layer, Layer::Parent(_)))
    }

    pub(super) fn takes_arguments(&self) -> bool {
        self.layers.last().is_some_and(Layer::is_function)
    }
}

impl Layer {
    fn is_function(&self) -> bool {
        match self {
            Layer::Function(_) => true,
            Layer::Anonymous => false,
            Layer::Parent(op) => op.has_trait("FunctionOpInterface"),
        }
    }

    /// Up to the arguments of a function, or the first statement of any other op.
    pub(super) fn opening(&self) -> String {
        match self {
            Layer::Function(op) => format!("{} @{FUNCTION}(", op.name),
            Layer::Anonymous => "\"opbook.example\"() ({\n".into(),
            Layer::Parent(op) if self.is_function() => format!("{} @{FUNCTION}(", op.name),
            Layer::Parent(op) => format!("\"{}\"() ({{\n", op.name),
        }
    }

    /// From the end of a function's arguments to its first statement.
    pub(super) fn signature_end(&self, results: &str) -> String {
        match results {
            _ if !self.is_function() => String::new(),
            "" => ") {\n".into(),
            _ => format!(") -> ({results}) {{\n"),
        }
    }

    pub(super) fn terminator(&self) -> &'static str {
        match self {
            Layer::Function(op) => op.terminator,
            Layer::Parent(op) if op.has_trait("NoTerminator") => "",
            _ => ANY_TERMINATOR,
        }
    }

    pub(super) fn closing(&self) -> String {
        let mut text = String::from("}");
        if let Layer::Anonymous = self {
            text.push_str(", {}) : () -> ()");
        } else if let Layer::Parent(op) = self
            && !self.is_function()
        {
            let others = op.regions.iter().skip(1).filter(|region| region.arity.is_single());
            text.extend(others.map(|_| ", {}"));
            text.push(')');
            if op.find_argument("sym_name").is_some() {
                let _ = write!(text, " {{sym_name = \"{FUNCTION}\"}}");
            }
            text.push_str(" : () -> ()");
        }
        text + "\n"
    }
}

/// What a statement needs around it.
#[derive(Clone)]
pub(super) enum Home {
    Anywhere,
    /// A function or a module.
    Plain,
    /// An op that we can write.
    In(Arc<Op>),
}

impl Home {
    pub(super) fn of(fragment: &Fragment, id: StatementId) -> Home {
        let parents = fragment.definition(id).map(|op| parents(fragment, op)).unwrap_or_default();
        if parents.iter().any(|op| op.name == FunctionOp::CURRENT.name) {
            return Home::Plain;
        }
        let simple = parents.into_iter().filter(|op| is_simple(op));
        simple
            .min_by_key(|op| !op.has_trait("FunctionOpInterface"))
            .map_or(Home::Anywhere, Home::In)
    }

    /// A home that suits both.
    pub(super) fn shared_with(&self, other: &Home) -> Option<Home> {
        match (self, other) {
            (Home::Anywhere, home) | (home, Home::Anywhere) => Some(home.clone()),
            (Home::Plain, Home::Plain) => Some(Home::Plain),
            (Home::In(one), Home::In(other)) if one.name == other.name => Some(self.clone()),
            _ => None,
        }
    }
}

/// The ops of its own dialect that `op` may stand in.
fn parents(fragment: &Fragment, op: &Op) -> Vec<Arc<Op>> {
    let Some(wanted) = op.find_trait("HasParent") else { return Vec::new() };
    let Some(model) = fragment.model(&op.dialect.name) else { return Vec::new() };
    let named = |class: &String| {
        let suffix = format!("::{}", class.trim().trim_start_matches("::"));
        let same_class = model.ops.iter().filter(|it| suffix.ends_with(&it.cpp_class));
        same_class
            .into_iter()
            .find(|it| format!("::{}", it.qualified_cpp_class()).ends_with(&suffix))
    };
    wanted.parameters.iter().filter_map(named).cloned().collect()
}

/// Whether the op can be written without knowing what its operands and attributes mean.
fn is_simple(op: &Op) -> bool {
    let mut needed = op.slots().filter(|slot| slot.arity.is_single()).count();
    needed -= op.regions.iter().filter(|region| region.arity.is_single()).count();
    needed -=
        op.attributes.iter().filter(|it| it.name == "sym_name" && it.arity.is_single()).count();
    op.has_trait("FunctionOpInterface") || needed == 0 && !op.regions.is_empty()
}
