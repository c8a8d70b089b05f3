//! Writes one instance of an op in generic syntax, with all that it needs around it.

mod regions;

use std::fmt::Write;

use opbook_ir::{Attribute, Type};
use opbook_ods::{Arity, Op, Slot};

use super::attributes::{OpTypes, constant};
use super::candidates::Candidates;
use super::choices::{Aspect, Chooser, OpSite, Part};
use super::related_ops::{FUNCTION, is_function, is_symbol};
use super::typing::{RequiredTypes, Typing};

/// How far helpers may need helpers of their own, and how many parents an op may have.
const DEEPEST: usize = 4;

pub(super) struct Builder<'a, 'c> {
    pub candidates: &'a Candidates<'c>,
    pub chooser: Chooser<'a, 'c>,
    /// `func.func`, if the judge has it.
    function: Option<&'c Op>,
    has_arith: bool,
    names: Vec<String>,
    depth: usize,
}

#[derive(Clone)]
struct Value {
    /// As a use writes it, with the `%`.
    name: String,
    ty: Type,
}

/// The text of some ops, and what the ops around them must supply.
#[derive(Default)]
struct OpsText {
    text: String,
    /// Values that it uses and does not define.
    needs: Vec<Value>,
    /// Ops for the nearest symbol table.
    declarations: String,
    /// Blocks that it branches to.
    labels: Vec<String>,
    operands: Vec<Type>,
    results: Vec<Value>,
}

/// What the surroundings ask of an op.
#[derive(Clone, Copy, Default)]
struct Surroundings<'a, 'c> {
    required: RequiredTypes<'a>,
    /// Values that it should use rather than ask for new ones.
    available: &'a [Value],
    /// The ops within it, outermost first, down to the subject.
    within: &'a [OpSite<'c>],
    /// The symbol that it defines, and the type of its user as a function.
    symbol: Option<(&'a str, &'a Type)>,
}

impl OpsText {
    /// Takes over what `other` leaves open, and gives its text.
    fn absorb(&mut self, other: &mut OpsText) -> String {
        self.needs.append(&mut other.needs);
        self.labels.append(&mut other.labels);
        self.declarations += &other.declarations;
        std::mem::take(&mut other.text)
    }

    /// Defines the values that are still undefined, each by a cast without operands.
    fn define_needed_values(&mut self) -> String {
        let cast = |it: Value| {
            format!("{} = \"builtin.unrealized_conversion_cast\"() : () -> ({})\n", it.name, it.ty)
        };
        self.needs.drain(..).map(cast).collect()
    }
}

impl<'a, 'c> Builder<'a, 'c> {
    pub(super) fn new(
        candidates: &'a Candidates<'c>,
        chooser: Chooser<'a, 'c>,
        function: Option<&'c Op>,
        has_arith: bool,
    ) -> Self {
        Builder { candidates, chooser, function, has_arith, names: Vec::new(), depth: 0 }
    }

    /// The ops around `op`, outermost first, and then `op`.
    pub(super) fn chain(&mut self, op: &'c Op) -> Vec<OpSite<'c>> {
        let mut chain = vec![OpSite::subject(op)];
        while chain.len() <= DEEPEST {
            let (site, about) = (chain[0], (Part::Whole, Aspect::Parent));
            let parent =
                self.choose_op(site, about, self.candidates.parents(site.op, self.function));
            let Some(parent) = parent.filter(|it| !it.regions.is_empty()) else { break };
            chain.insert(0, site.helper(Part::Whole, parent));
        }
        chain
    }

    /// A whole module, without the `module` around it.
    pub(super) fn module(&mut self, op: &'c Op) -> String {
        let chain = self.chain(op);
        let mut piece =
            self.op(chain[0], Surroundings { within: &chain[1..], ..Surroundings::default() });
        let values = piece.define_needed_values();
        piece.declarations + &values + &piece.text
    }

    fn choose_op(
        &mut self,
        site: OpSite<'c>,
        about: (Part, Aspect),
        options: impl IntoIterator<Item = Option<&'c Op>>,
    ) -> Option<&'c Op> {
        let label = |it: &Option<&Op>| it.map(|it| it.name.clone()).unwrap_or_default();
        let chosen = self.chooser.choose(site, about, options, label).flatten();
        self.chooser
            .text(site, about)
            .and_then(|name| self.candidates.context.definition(name))
            .or(chosen)
    }

    fn op(&mut self, site: OpSite<'c>, around: Surroundings<'_, 'c>) -> OpsText {
        self.depth += 1;
        let (op, mut piece) = (site.op, OpsText::default());
        let typing = self.typing(site, around.required);
        piece.operands = typing.operands.concat();
        let results = typing.results.concat();
        let operands = self.operands(site, &typing, around.available, &mut piece);
        let (regions, signature) = self.regions(site, &typing, around, &mut piece);
        let own = Type::function(piece.operands.clone(), results.clone());
        let attributes =
            self.attributes(site, &typing, around, signature.as_ref().unwrap_or(&own), &mut piece);
        let successors = self.successors(site, &mut piece);

        if !results.is_empty() {
            let named = op
                .results
                .iter()
                .zip(&typing.results)
                .find(|(_, types)| types.len() == results.len());
            let fallback = if results.len() == 1 { "result" } else { "results" };
            let name = self.fresh('%', named.map_or("", |(slot, _)| &slot.name), fallback);
            let is_group = results.len() > 1;
            let _ = if is_group {
                write!(piece.text, "{name}:{} = ", results.len())
            } else {
                write!(piece.text, "{name} = ")
            };
            let value = |(at, ty)| Value {
                name: if is_group { format!("{name}#{at}") } else { name.clone() },
                ty,
            };
            piece.results = results.into_iter().enumerate().map(value).collect();
        }
        let [properties, attributes] = attributes.map(|entries| entries.join(", "));
        let _ = write!(piece.text, "{:?}({})", op.name, operands.join(", "));
        for (open, inside, close) in [
            ("[", successors.join(", "), "]"),
            (" <{", properties, "}>"),
            (" (", regions.join(", "), ")"),
            (" {", attributes, "}"),
        ] {
            if !inside.is_empty() {
                piece.text.extend([open, &inside, close]);
            }
        }
        let _ = writeln!(piece.text, " : {own}");
        self.depth -= 1;
        piece
    }

    /// A name that nothing else in the module has.
    fn fresh(&mut self, sigil: char, wanted: &str, fallback: &str) -> String {
        let is_usable = wanted.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && wanted.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let base = format!("{sigil}{}", if is_usable { wanted } else { fallback });
        let numbered = (1..).map(|number| format!("{base}_{number}"));
        let name = std::iter::once(base.clone())
            .chain(numbered)
            .find(|name| !self.names.contains(name))
            .unwrap_or_default();
        self.names.push(name.clone());
        name
    }

    fn operands(
        &mut self,
        site: OpSite<'c>,
        typing: &Typing,
        available: &[Value],
        piece: &mut OpsText,
    ) -> Vec<String> {
        let (mut names, mut available) = (Vec::new(), available.to_vec());
        let all_defined = !piece.operands.is_empty()
            && self.chooser.maybe(site, (Part::Whole, Aspect::Source), || ["constant"]).is_some();
        for (index, (slot, types)) in site.op.operands.iter().zip(&typing.operands).enumerate() {
            for (nth, ty) in types.iter().enumerate() {
                let part = Part::Operand(index, nth);
                let reused = available
                    .iter()
                    .position(|it| it.ty == *ty)
                    .map(|at| available.remove(at).name);
                let name = reused
                    .or_else(|| self.define(site, part, (slot, ty), all_defined, piece))
                    .unwrap_or_else(|| {
                        let name = self.fresh('%', &slot.name, "input");
                        piece.needs.push(Value { name: name.clone(), ty: ty.clone() });
                        name
                    });
                self.chooser.number(site, part, names.len());
                names.push(name);
            }
        }
        names
    }

    /// Has another op make the operand, if the choice is that.
    fn define(
        &mut self,
        site: OpSite<'c>,
        part: Part,
        (slot, ty): (&Slot, &Type),
        is_wanted: bool,
        piece: &mut OpsText,
    ) -> Option<String> {
        if self.depth > DEEPEST {
            return None;
        }
        let (candidates, has_arith) = (self.candidates, self.has_arith);
        let producers = std::iter::once_with(|| {
            let arith = constant(ty)
                .filter(|_| has_arith)
                .and_then(|_| candidates.context.definition("arith.constant"));
            let mut own = candidates.producers(site.op, ty);
            own.splice(
                0..0,
                arith.filter(|_| own.first().is_none_or(|it| !it.has_trait("ConstantLike"))),
            );
            own.into_iter().chain(arith).map(Some)
        });
        let usual = (!is_wanted).then(|| candidates.constant_of(site.op, ty));
        let producer = self.choose_op(
            site,
            (part, Aspect::Source),
            usual.into_iter().chain(producers.flatten()).chain([None]),
        )?;
        let required = RequiredTypes { results: Some(std::slice::from_ref(ty)), operands: None };
        let mut made = self
            .op(site.helper(part, producer), Surroundings { required, ..Surroundings::default() });
        let mut name = made.results.iter().find(|it| it.ty == *ty)?.name.clone();
        let mut text = piece.absorb(&mut made);
        if let Some(at) = text.rfind(&format!("{name} = ")) {
            self.names.retain(|it| *it != name);
            let better = self.fresh('%', &slot.name, "input");
            text.replace_range(at..at + name.len(), &better);
            name = better;
        }
        piece.text += &text;
        Some(name)
    }

    /// The entries for `<{…}>` and for `{…}`. Every release reads attributes from the latter.
    fn attributes(
        &mut self,
        site: OpSite<'c>,
        typing: &Typing,
        around: Surroundings<'_, 'c>,
        signature: &Type,
        piece: &mut OpsText,
    ) -> [Vec<String>; 2] {
        let (op, candidates) = (site.op, self.candidates);
        let mut types: Vec<Type> =
            typing.results.iter().chain(&typing.operands).flatten().cloned().collect();
        let rank = piece.operands.iter().chain(&types).find_map(Type::shape).map(<[i64]>::len);
        let rank = rank
            .or_else(|| types.first()?.as_dialect()?.body().trim_matches(['<', '>']).parse().ok())
            .unwrap_or(0);
        if let Some((inputs, results)) = around.symbol.and_then(|(_, user)| user.as_function()) {
            types.extend(results.iter().chain(inputs).cloned());
        }
        let op_types = OpTypes { types: &types, rank, signature };
        let mut entries = [Vec::new(), Vec::new()];
        for (index, slot) in op.attributes.iter().chain(&op.properties).enumerate() {
            let about = (Part::Attribute(index), Aspect::Attribute);
            let is_segments = |it: &Slot| matches!(&it.arity, Arity::VariadicOfVariadic { segment_attribute } if *segment_attribute == slot.name);
            let value = if let Some(at) = op.operands.iter().position(is_segments) {
                Some(Attribute::dense_array(32, vec![1; typing.operands[at].len()]))
            } else if let Some(text) = self.chooser.text(site, about) {
                candidates.parse_attribute(text)
            } else if slot.name == "sym_name" && (slot.arity.is_single() || around.symbol.is_some())
            {
                let name = around
                    .symbol
                    .map_or_else(|| self.fresh('@', "example", ""), |(name, _)| name.to_owned());
                Some(Attribute::string(&name[1..]))
            } else if slot.arity.is_single() {
                self.chooser.choose(
                    site,
                    about,
                    candidates.attributes(op, slot, &op_types),
                    Attribute::to_string,
                )
            } else {
                self.chooser.maybe(site, about, || candidates.attributes(op, slot, &op_types))
            };
            let Some(value) = value else { continue };
            let symbol = value.as_array().and_then(<[_]>::first).unwrap_or(&value).as_symbol();
            if let Some([name]) = symbol {
                self.declare(site, index, name, signature, piece);
            }
            entries[usize::from(index < op.attributes.len())]
                .push(format!("{} = {value}", slot.name));
        }
        for (name, kind, slots) in [
            ("AttrSizedOperandSegments", "operand", &typing.operands),
            ("AttrSizedResultSegments", "result", &typing.results),
        ] {
            if op.has_trait(name) {
                let sizes =
                    Attribute::dense_array(32, slots.iter().map(|types| types.len() as i64));
                entries[1].push(format!("{kind}SegmentSizes = {sizes}"));
            }
        }
        entries
    }

    fn declare(
        &mut self,
        site: OpSite<'c>,
        attribute: usize,
        name: &str,
        signature: &Type,
        piece: &mut OpsText,
    ) {
        let (part, symbol) = (Part::Attribute(attribute), format!("@{name}"));
        if self.depth > DEEPEST || self.names.contains(&symbol) {
            return;
        }
        let options = self.candidates.declarations(site.op, name, self.function);
        let chosen = self.choose_op(site, (part, Aspect::Declaration), options);
        let Some(op) = chosen.filter(|it| is_symbol(it) || is_function(it)) else { return };
        self.names.push(symbol.clone());
        if op.name == FUNCTION && site.op.has_trait("CallOpInterface") {
            let _ = writeln!(
                piece.declarations,
                "{FUNCTION:?}() ({{\n}}) {{sym_name = {name:?}, function_type = {signature}, \
                 sym_visibility = \"private\"}} : () -> ()"
            );
            return;
        }
        let mut made = self.op(
            site.helper(part, op),
            Surroundings { symbol: Some((&symbol, signature)), ..Surroundings::default() },
        );
        let values = made.define_needed_values();
        piece.declarations.extend([made.declarations, values, made.text]);
    }

    fn successors(&mut self, site: OpSite<'c>, piece: &mut OpsText) -> Vec<String> {
        let mut labels = Vec::new();
        for (index, slot) in site.op.successors.iter().enumerate() {
            let counts: &[usize] = if slot.arity.is_single() { &[1] } else { &[0, 1, 2] };
            let count =
                self.chooser.choose(site, (Part::Successor(index), Aspect::Count), counts, |it| {
                    it.to_string()
                });
            labels.extend((0..*count.unwrap_or(&1)).map(|_| self.fresh('^', &slot.name, "next")));
        }
        piece.labels.extend(labels.clone());
        labels
    }
}
