//! Chooses the statements that one statement needs around it.

use std::collections::BTreeSet;

use opbook_syntax::{Form, Kind, StatementId, TokenId, Tokens};
use rustc_hash::FxHashSet;

use crate::module::{MODULE, Module, Source};

/// A cut that grows past this many statements is given up.
const MOST_STATEMENTS: usize = 120;

/// A longer constant, such as a tensor of weights, is left out of a fragment.
const LONGEST_CONSTANT: usize = 100;

/// How much is kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The statement, its constants, the symbols that it names, and a parent that it cannot do
    /// without. Other values stay undefined, as in an example that a person writes.
    Fragment,
    /// A complete module: every value has its definition. The function around the statement loses
    /// the arguments and results that are left over.
    Narrowed,
    /// A complete module in which every op that is kept has its header as in the test.
    Faithful,
    /// As `Faithful`, with the whole body of each symbol that is named, and however long.
    WithCallees,
}

/// Some of a module's statements.
pub(crate) struct Cut<'m, 't> {
    pub module: &'m Module<'t>,
    extent: Extent,
    pub kept: BTreeSet<StatementId>,
    /// The ancestors of the statement that are left out.
    pub dropped: Vec<StatementId>,
    /// The uses of values whose definitions are left out.
    pub free: Vec<TokenId>,
    pub narrowed: Option<Narrowed>,
    /// A dictionary of attributes that are the test's business and not the op's.
    pub omitted: Option<Tokens>,
    whole: FxHashSet<StatementId>,
    /// The statements whose own tokens have yet to be looked through.
    pending: Vec<StatementId>,
    /// The function that may be narrowed. Its terminator waits until all else is known.
    function: Option<StatementId>,
}

/// A function, or something like one, with a shorter signature.
pub(crate) struct Narrowed {
    pub function: StatementId,
    /// The tokens that `arguments` replace: the list in its brackets, and results that are left out.
    pub replaced: Tokens,
    pub arguments: Vec<Tokens>,
    /// A terminator that loses its operands.
    pub bare_terminator: Option<StatementId>,
}

impl<'m, 't> Cut<'m, 't> {
    /// `subject` with all that it holds and needs. `None` if that is too much for an example.
    pub(crate) fn new(
        module: &'m Module<'t>,
        subject: StatementId,
        extent: Extent,
    ) -> Option<Self> {
        let ancestors = module.ancestors(subject);
        let dropped = match extent {
            Extent::Fragment => ancestors.skip(shown_ancestors(module, subject)).collect(),
            Extent::Narrowed => ancestors.filter(|&it| module.is_named(it, MODULE)).collect(),
            _ => ancestors.filter(|&it| is_plain_module(module, it)).collect(),
        };
        let mut cut = Cut { dropped, ..Cut::empty(module, extent) };
        if matches!(extent, Extent::Fragment | Extent::Narrowed) {
            cut.function = module.scope(subject).filter(|it| !cut.dropped.contains(it));
            cut.function = cut.function.filter(|&it| argument_list(module, it).is_some());
        }
        if extent == Extent::Fragment {
            cut.omitted = discardable_attributes(module, subject);
        }
        cut.keep_whole(subject);
        cut.close()?;
        cut.narrow();
        cut.close()?;
        Some(cut)
    }

    /// All of a module.
    pub(crate) fn everything(module: &'m Module<'t>) -> Self {
        Cut { kept: module.ids().collect(), ..Cut::empty(module, Extent::WithCallees) }
    }

    /// No statement: the start of a text that needs only aliases.
    pub(crate) fn nothing(module: &'m Module<'t>) -> Self {
        Cut::empty(module, Extent::Fragment)
    }

    fn empty(module: &'m Module<'t>, extent: Extent) -> Self {
        Cut {
            module,
            extent,
            kept: BTreeSet::new(),
            dropped: Vec::new(),
            free: Vec::new(),
            narrowed: None,
            omitted: None,
            whole: FxHashSet::default(),
            pending: Vec::new(),
            function: None,
        }
    }

    /// The kept statements that stand in no other, without aliases. Those from outside the dropped
    /// ancestors, which are symbols, come first.
    pub(crate) fn roots(&self) -> Vec<StatementId> {
        let module = self.module;
        let is_root = |&id: &StatementId| {
            module.parent(id).is_none_or(|parent| !self.kept.contains(&parent))
                && module.outline.statements[id].form != Form::Alias
        };
        let mut roots: Vec<StatementId> = self.kept.iter().copied().filter(is_root).collect();
        if self.extent == Extent::Fragment {
            roots.sort_by_key(|&id| {
                module.scope(id).is_some_and(|it| self.innermost_scope() == Some(it))
            });
        }
        roots
    }

    fn innermost_scope(&self) -> Option<StatementId> {
        self.dropped.iter().copied().find(|&it| self.module.has_trait(it, "IsIsolatedFromAbove"))
    }

    fn keep_whole(&mut self, id: StatementId) {
        if self.whole.contains(&id) {
            return;
        }
        for member in self.module.outline.subtree(id) {
            self.whole.insert(member);
            if self.kept.insert(member) {
                self.pending.push(member);
            }
        }
        self.keep_parent(id);
    }

    /// Keeps an op with its blocks and their terminators, but nothing else that it holds.
    fn keep_shell(&mut self, id: StatementId) {
        if !self.kept.insert(id) {
            return;
        }
        self.pending.push(id);
        self.keep_parent(id);
        if self.function != Some(id) {
            self.keep_blocks(id);
        }
    }

    fn keep_blocks(&mut self, id: StatementId) {
        let module = self.module;
        for region in &module.outline.statements[id].regions {
            let is_label = |it: StatementId| module.outline.statements[it].form == Form::Label;
            for (position, &child) in region.statements.iter().enumerate() {
                let ends_block = region.statements.get(position + 1).is_none_or(|&it| is_label(it));
                if is_label(child) || ends_block && module.is_terminator(child) {
                    self.keep_whole(child);
                }
            }
        }
    }

    fn keep_parent(&mut self, id: StatementId) {
        if let Some(parent) = self.module.parent(id).filter(|it| !self.dropped.contains(it)) {
            self.keep_shell(parent);
        }
    }

    /// Keeps what the kept statements need, until they need nothing more.
    fn close(&mut self) -> Option<()> {
        let module = self.module;
        while let Some(id) = self.pending.pop() {
            if self.kept.len() > MOST_STATEMENTS && self.extent != Extent::WithCallees {
                return None;
            }
            let is_label = module.outline.statements[id].form == Form::Label;
            for token in module.own_tokens(id).filter(|_| !is_label) {
                match module.outline.tokens[token].kind {
                    Kind::Value => self.keep_value(token),
                    Kind::Symbol if !module.defines_symbol(token) => self.keep_symbol(token),
                    // `firrtl.circuit "Top"` names the module that it must hold.
                    Kind::String if module.op(id).is_none_or(|it| it.has_trait("SymbolTable")) => {
                        self.keep_symbol(token)
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn keep_value(&mut self, token: TokenId) {
        let module = self.module;
        match module.source(token) {
            Some(Source::Result(definer)) => {
                let is_outside = module.parent(definer).is_none_or(|it| self.dropped.contains(&it));
                let is_shown = self.kept.contains(&definer) || is_short_constant(module, definer);
                if self.extent == Extent::Fragment && is_outside && !is_shown {
                    self.free.push(token);
                } else {
                    self.keep_whole(definer);
                }
            }
            Some(Source::Argument(op, _)) if self.dropped.contains(&op) => self.free.push(token),
            _ => {}
        }
    }

    fn keep_symbol(&mut self, token: TokenId) {
        let Some(definer) = self.module.symbol(token) else { return };
        if self.function == Some(definer) && self.module.outline.kind(token) == Some(Kind::Symbol) {
            // What refers to the function relies on its signature.
            self.function = None;
            self.keep_blocks(definer);
        }
        if self.extent == Extent::WithCallees {
            self.keep_whole(definer);
        } else if !self.dropped.contains(&definer) {
            self.keep_shell(definer);
        }
    }

    /// Decides what the function keeps of its signature and its terminator.
    fn narrow(&mut self) {
        let (module, outline) = (self.module, &self.module.outline);
        let Some(function) = self.function.take() else { return };
        let Some(list) = argument_list(module, function) else { return };
        let terminator = module.children(function).last().filter(|&it| module.is_terminator(it));
        let is_at_hand = |token: TokenId| match module.source(token) {
            Some(Source::Result(definer)) => self.kept.contains(&definer),
            _ => false,
        };
        let keeps_results = terminator.is_none_or(|it| {
            self.kept.contains(&it) || module.own_of_kind(it, Kind::Value).all(is_at_hand)
        });
        let bare_terminator = terminator.filter(|_| !keeps_results);
        self.kept.extend(terminator);

        let users = self.kept.iter().filter(|&&it| it != function && Some(it) != bare_terminator);
        let used: FxHashSet<&str> = users
            .flat_map(|&it| module.own_of_kind(it, Kind::Value))
            .map(|token| outline.word(token))
            .collect();
        let is_plain = module.is_named(function, crate::module::FUNCTION);
        let is_needed = |item: &Tokens| {
            let value = item.clone().find(|&it| outline.kind(it) == Some(Kind::Value));
            // An attribute may give a port a role, as `%clk: i1 {clk}` does in Calyx.
            let has_role = !is_plain && item.clone().any(|it| outline.is(it, '{'));
            // An item without a value is a result, as `out sum: i8` is in `hw.module`.
            value.map_or(keeps_results, |it| has_role || used.contains(outline.word(it)))
        };
        let mut arguments = outline.items((list.start + 1).to(list.end - 1));
        arguments.retain(is_needed);
        let mut replaced = list;
        if !keeps_results && outline.kind(replaced.end) == Some(Kind::Arrow) {
            let body = outline.statements[function].regions[0].open;
            let mut rest = outline.unbracketed(replaced.end.to(body));
            replaced.end = rest.find(|&it| outline.word(it) == "attributes").unwrap_or(body);
        }
        self.narrowed = Some(Narrowed { function, replaced, arguments, bare_terminator });
    }
}

/// How many of its ancestors a fragment shows around `subject`.
fn shown_ancestors(module: &Module, subject: StatementId) -> usize {
    let mut ancestors = module.ancestors(subject).take_while(|&it| !module.is_named(it, MODULE));
    let Some(op) = module.op(subject) else { return 0 };
    if let Some(wanted) = op.find_trait("HasAncestor") {
        let is_wanted = |id: StatementId| {
            let class = module.op(id).map(|it| &*it.cpp_class);
            wanted.parameters.iter().any(|it| it.rsplit(':').next() == class)
        };
        return ancestors.position(is_wanted).map_or(0, |position| position + 1);
    }
    let needs_parent = op.has_trait("IsTerminator") || op.has_trait("HasParent");
    usize::from(needs_parent && ancestors.next().is_some())
}

/// `module { … }` without a name or attributes, which every parser supplies.
fn is_plain_module(module: &Module, id: StatementId) -> bool {
    let statement = &module.outline.statements[id];
    statement.parent.is_none()
        && module.is_named(id, MODULE)
        && statement.regions.first().is_some_and(|it| it.open == statement.head + 1)
}

/// The tokens of a statement's attribute dictionary, if all its keys are like `test.mark`.
fn discardable_attributes(module: &Module, id: StatementId) -> Option<Tokens> {
    let (open, close) = module.dictionary(id)?;
    let entries = module.outline.items((open + 1).to(close));
    let is_discardable = |entry: &Tokens| module.outline.word(entry.start).contains('.');
    let is_plain = module.op(id)?.assembly_format.is_some()
        && module.outline.word(open - 1) != "attributes"
        && !module.outline.is(open - 1, '=');
    (is_plain && entries.iter().all(is_discardable)).then(|| open.to(close + 1))
}

fn is_short_constant(module: &Module, id: StatementId) -> bool {
    let tokens = module.outline.statements[id].tokens.clone();
    module.has_trait(id, "ConstantLike") && module.outline.bytes(tokens).len() <= LONGEST_CONSTANT
}

/// The tokens from `(` to `)` after a function's name, if its body is one block.
fn argument_list(module: &Module, id: StatementId) -> Option<Tokens> {
    let outline = &module.outline;
    let [body] = &outline.statements[id].regions[..] else { return None };
    let open = module.defined_symbol(id)? + 1;
    let has_labels = body.statements.iter().any(|&it| outline.statements[it].form == Form::Label);
    if has_labels || !outline.is(open, '(') {
        return None;
    }
    outline.closing(open).filter(|&close| close < body.open).map(|close| open.to(close + 1))
}
