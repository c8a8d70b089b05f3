//! The other ops that an op may need: parents, terminators, and those that define values and symbols.

use opbook_ir::Type;
use opbook_ods::{Op, TraitKind};

use super::candidates::Candidates;
use super::words::{has_stem, mentions, words};

pub(crate) const FUNCTION: &str = "func.func";
pub(crate) const CALL: &str = "func.call";

pub(crate) fn is_terminator(op: &Op) -> bool {
    op.has_trait("IsTerminator")
}

pub(crate) fn is_function(op: &Op) -> bool {
    op.has_trait("FunctionOpInterface") || op.has_trait("FunctionLike")
}

pub(crate) fn is_symbol(op: &Op) -> bool {
    op.has_trait("SymbolOpInterface")
        || op.attributes.iter().any(|it| it.name == "sym_name" && it.arity.is_single())
}

fn parent_classes(op: &Op) -> impl Iterator<Item = &String> {
    let traits = op.traits.iter().filter(|it| it.name == "HasParent" || it.name == "HasAncestor");
    traits.flat_map(|it| &it.parameters)
}

fn names(class: &str, op: &Op) -> bool {
    class.rsplit(':').next() == Some(&op.cpp_class)
}

impl<'c> Candidates<'c> {
    pub(crate) fn siblings(&self, op: &'c Op) -> impl Iterator<Item = &'c Op> + Clone {
        let model = self.model(op);
        let own = || {
            model
                .ops
                .iter()
                .map(|it| &**it)
                .filter(|it| it.dialect.name == op.dialect.name)
                .collect()
        };
        self.ops.get(&self.dialect_key(op), own).iter().copied()
    }

    /// Where the op could stand, the likeliest first; `None` is the module.
    pub(crate) fn parents(
        &self,
        op: &'c Op,
        function: Option<&'c Op>,
    ) -> impl Iterator<Item = Option<&'c Op>> {
        let declared = parent_classes(op).filter_map(|class| {
            self.context
                .op_of_class(op, class)
                .or_else(|| self.model(op).ops.iter().map(|it| &**it).find(|it| names(class, it)))
        });
        let mut first: Vec<Option<&Op>> =
            declared.map(|it| Some(it).filter(|it| it.name != "builtin.module")).collect();
        let is_free = first.is_empty();
        if is_free && is_terminator(op) {
            let ends = |it: &&Op| {
                it.find_trait("SingleBlockImplicitTerminator")
                    .is_some_and(|it| it.parameters.iter().any(|class| names(class, op)))
            };
            first.extend(self.siblings(op).filter(ends).take(8).map(Some));
            first.extend(function.map(Some));
        } else if is_free {
            let is_global = is_symbol(op) && op.results.is_empty() && op.operands.is_empty()
                || op.has_trait("SymbolTable");
            first.extend(function.map(Some));
            first.insert(if is_global { 0 } else { first.len() }, None);
        }
        let holders = self
            .siblings(op)
            .filter(move |it| is_free && !it.regions.is_empty() && it.name != op.name);
        let rest = holders
            .clone()
            .filter(|it| is_function(it))
            .chain(holders.filter(|it| !is_function(it)));
        first.into_iter().chain(rest.map(Some))
    }

    /// What could end the op's blocks, the likeliest first; `None` is nothing.
    pub(crate) fn terminators(&self, op: &'c Op) -> Vec<Option<&'c Op>> {
        if let Some(implicit) = self.context.implicit_terminator(op) {
            return vec![Some(implicit)];
        }
        let fits = |it: &&Op| {
            parent_classes(it).next().is_none() || parent_classes(it).any(|class| names(class, op))
        };
        let mut all: Vec<&Op> = self
            .siblings(op)
            .filter(|it| is_terminator(it) && it.successors.is_empty())
            .filter(fits)
            .collect();
        let usual: &[&str] =
            if is_function(op) { &["return"] } else { &["yield", "terminator", "end"] };
        all.sort_by_key(|it| {
            (
                parent_classes(it).next().is_none(),
                !has_stem(it.mnemonic(), usual),
                !it.regions.is_empty(),
            )
        });
        let mut all: Vec<_> = all.into_iter().map(Some).collect();
        all.insert(if op.has_trait("NoTerminator") { 0 } else { all.len() }, None);
        all
    }

    /// The ops that belong in this one.
    pub(crate) fn children(&self, op: &'c Op) -> impl Iterator<Item = &'c Op> {
        let belongs = move |it: &&Op| parent_classes(it).any(|class| names(class, op));
        let rest = self.siblings(op).filter(|it| {
            !it.regions.is_empty() && parent_classes(it).next().is_none() && !is_symbol(it)
        });
        self.siblings(op).filter(belongs).chain(rest.take(6)).filter(|it| !is_terminator(it))
    }

    /// The ops of the dialect that can make a value of this type, constants first.
    pub(crate) fn producers(&self, op: &'c Op, ty: &Type) -> Vec<&'c Op> {
        let makes = |it: &&Op| {
            it.name != op.name
                && it.results.first().is_some_and(|result| {
                    self.context.admits_type(it, &result.constraint, ty) != Some(false)
                })
        };
        let is_apt = |it: &&Op| {
            it.has_trait("ConstantLike")
                || ty.as_dialect().is_some()
                || it.operands.iter().all(|it| !it.arity.is_single())
        };
        let mut all: Vec<&Op> = self.siblings(op).filter(is_apt).filter(makes).collect();
        all.sort_by_key(|it| {
            (
                !it.has_trait("ConstantLike"),
                it.operands.iter().filter(|it| it.arity.is_single()).count(),
            )
        });
        all.truncate(6);
        all
    }

    /// The constant op for a type of the dialect, if one of the op's traits is about that type.
    pub(crate) fn constant_of(&self, op: &'c Op, ty: &Type) -> Option<&'c Op> {
        let name = ty.as_dialect()?.name();
        let mnemonic = name.split_once('.')?.1;
        op.traits.iter().find(|it| {
            it.kind == TraitKind::Native
                && it.name.contains("Operands")
                && mentions(&words(&it.name), mnemonic)
        })?;
        let makes = |it: &&Op| {
            it.results
                .first()
                .and_then(|it| it.constraint.definition.as_ref())
                .is_some_and(|it| &it.name[1..] == name)
        };
        self.siblings(op)
            .filter(makes)
            .find(|it| it.has_trait("ConstantLike") && it.name != op.name)
    }

    /// What the symbol in the attribute `name` could be, the likeliest first; `None` is undeclared.
    pub(crate) fn declarations(
        &self,
        op: &'c Op,
        name: &str,
        function: Option<&'c Op>,
    ) -> Vec<Option<&'c Op>> {
        let hints = words(&format!("{} {name}", op.mnemonic()));
        let calls = op.has_trait("CallOpInterface") || has_stem(name, &["callee", "func"]);
        let is_named = |it: &Op| words(it.mnemonic()).iter().any(|word| mentions(&hints, word));
        let is_likely = |it: &Op| if calls { is_function(it) } else { is_named(it) };
        let mut all: Vec<&Op> = self
            .siblings(op)
            .filter(|it| is_symbol(it) && it.name != op.name)
            .chain(function)
            .collect();
        all.sort_by_key(|it| {
            (!is_likely(it), parent_classes(it).any(|class| !class.ends_with("ModuleOp")))
        });
        let is_needed =
            op.has_trait("SymbolUserOpInterface") || all.first().is_some_and(|it| is_likely(it));
        let mut all: Vec<_> = all.into_iter().map(Some).collect();
        all.insert(usize::from(is_needed).min(all.len()), None);
        all
    }

    /// The ops that a message names, in full or by their class.
    pub(crate) fn named_in(&self, op: &'c Op, message: &str) -> Vec<&'c Op> {
        let tokens = message.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.');
        let (tokens, hints): (Vec<&str>, _) =
            (tokens.map(|it| it.trim_end_matches('.')).collect(), words(message));
        let model = self.model(op);
        let is_loaded = |name: &&&str| {
            name.split_once('.').is_some_and(|(dialect, _)| model.dialect(dialect).is_some())
        };
        let mut named: Vec<&Op> = tokens
            .iter()
            .filter(is_loaded)
            .filter_map(|name| self.context.definition(name))
            .collect();
        let is_meant = |it: &&Op| {
            tokens.contains(&it.cpp_class.as_str())
                || it.mnemonic().len() > 3 && mentions(&hints, &format!("{} op", it.mnemonic()))
        };
        named.extend(self.siblings(op).filter(is_meant));
        named.retain(|it| it.name != op.name);
        named.truncate(4);
        named
    }
}
