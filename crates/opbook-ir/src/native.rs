//! Hand-written stand-ins for what ODS leaves to C++.
//!
//! Each names the definition that it was written for, and stands down when that differs. Each also
//! names the LLVM releases that it was tested against: on any other, what it accepts is accepted,
//! but what it rejects is not [certain](crate::Error::certain).

use opbook_ods::{self as ods, Arity};
use rustc_hash::FxHashMap;

use crate::{
    Attribute, BlockId, DialectValue, Dictionary, Ir, OpRef, OpState, Operand, Param, Parser, Pass,
    Printer, RegionId, Result, Type, Value,
};

/// The release that native code is tested against unless it says otherwise.
pub(crate) const CURRENT: Releases = Releases::of(&[22]);

/// A set of LLVM releases, a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Releases(u64);

impl Releases {
    const fn of(releases: &[u32]) -> Releases {
        match releases {
            [] => Releases(0),
            [first, rest @ ..] => Releases(1 << *first | Releases::of(rest).0),
        }
    }

    pub(crate) fn contains(self, release: u32) -> bool {
        self.0.checked_shr(release).is_some_and(|rest| rest & 1 == 1)
    }

    /// Adds `later`, if the set has the current release.
    fn extend(&mut self, later: &[u32]) {
        if self.0 & CURRENT.0 != 0 {
            self.0 |= Releases::of(later).0;
        }
    }
}

/// Reads what follows an op's name.
pub type ParseOp = fn(&mut Parser<'_>, &mut OpState) -> Result<()>;
/// Prints what follows an op's name, leading space included. The op has been verified.
pub type PrintOp = fn(&mut Printer<'_>, OpRef<'_>);
/// Checks an op whose ODS constraints hold, as do those of the ops within it.
pub type VerifyOp = fn(OpRef<'_>) -> Result<()>;
/// Gives the result types of an op from its operands, attributes and regions.
pub type InferTypes = fn(&Ir, &OpState) -> Result<Vec<Type>>;
/// As [`ParseOp`], but returns false, having read no region, if the op is not written that way.
pub type TryParseOp = fn(&mut Parser<'_>, &mut OpState) -> Result<bool>;
/// Reads a `custom<…>` directive into its arguments.
pub type ParseDirective = fn(&mut Parser<'_>, &mut [Arg]) -> Result<()>;
/// Prints a `custom<…>` directive.
pub type PrintDirective = fn(&mut Printer<'_>, &[Arg]);
/// Reads what follows the mnemonic of a type or attribute.
pub type ParseValue = fn(&mut Parser<'_>, &mut DialectValue) -> Result<()>;
/// Checks the parameters of a type or attribute; the error is the message.
pub type VerifyValue = fn(&DialectValue) -> std::result::Result<(), String>;

/// The registry of native code.
#[derive(Default)]
pub struct Natives {
    pub conventions: crate::Conventions,
    pub(crate) ops: FxHashMap<&'static str, Vec<NativeOp>>,
    pub(crate) directives: FxHashMap<&'static str, Vec<NativeDirective>>,
    pub(crate) values: FxHashMap<&'static str, NativeValue>,
    pub(crate) traits: FxHashMap<&'static str, VerifyOp>,
    pub(crate) type_tests: FxHashMap<&'static str, fn(&Type) -> Option<bool>>,
    pub(crate) type_functions: FxHashMap<&'static str, fn(&Type) -> Option<Type>>,
    pub(crate) passes: Vec<Pass>,
    pub(crate) open_dialects: Vec<&'static str>,
    pub(crate) later_syntaxes: Vec<(&'static str, TryParseOp)>,
}

impl Natives {
    /// Adds code for an op. Of several for one name, each hook comes from the first that has it and
    /// fits the definition, those tested on the release coming first.
    pub fn op(&mut self, op: NativeOp) {
        self.ops.entry(op.name).or_default().push(op);
    }

    /// Adds a `custom<…>` directive. One name may have several shapes.
    pub fn directive(&mut self, directive: NativeDirective) {
        self.directives.entry(directive.name).or_default().push(directive);
    }

    /// Adds code for a type or attribute.
    pub fn value(&mut self, value: NativeValue) {
        self.values.insert(value.name, value);
    }

    /// Adds the verifier of a C++ trait or interface, by its bare name.
    pub fn op_trait(&mut self, name: &'static str, verify: VerifyOp) {
        self.traits.insert(name, verify);
    }

    /// Answers `name(type)` and `isa<name>(type)` in predicates; `None` is "unknown".
    ///
    /// `name` is written without `::mlir::`, as in `LLVM::isCompatibleType`.
    pub fn type_test(&mut self, name: &'static str, test: fn(&Type) -> Option<bool>) {
        self.type_tests.insert(name, test);
    }

    /// Answers `name(type)` where C++ derives one type from another. Named as a type test is.
    pub fn type_function(&mut self, name: &'static str, function: fn(&Type) -> Option<Type>) {
        self.type_functions.insert(name, function);
    }

    /// Says that a dialect's C++ accepts generic ops that it does not define.
    pub fn open_dialect(&mut self, name: &'static str) {
        self.open_dialects.push(name);
    }

    /// Says that a dialect's ops, types and attributes, as added so far for the current release,
    /// are the same in `later` ones.
    pub fn carry_forward(&mut self, dialect: &str, later: &[u32]) {
        let is_own =
            |name: &str| name.trim_start_matches(['!', '#']).split('.').next() == Some(dialect);
        let ops = self.ops.values_mut().flatten().filter(|op| is_own(op.name));
        ops.for_each(|op| op.releases.extend(later));
        let values = self.values.values_mut().filter(|value| is_own(value.name));
        values.for_each(|value| value.releases.extend(later));
    }

    /// As [`Natives::carry_forward`], for every directive but those of the dialects `except`.
    pub fn carry_directives_forward(&mut self, except: &[&str], later: &[u32]) {
        for directive in self.directives.values_mut().flatten() {
            if !directive.dialects.iter().any(|dialect| except.contains(dialect)) {
                directive.releases.extend(later);
            }
        }
    }

    /// Lets the ops of a bundled dialect also be written as a later LLVM release writes them.
    pub fn later_syntax(&mut self, dialect: &'static str, parse: TryParseOp) {
        self.later_syntaxes.push((dialect, parse));
    }

    /// Adds a pass.
    pub fn pass(&mut self, pass: Pass) {
        self.passes.push(pass);
    }

    /// Every pass, in the order of registration.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }
}

/// Native code for one op. Start from [`NativeOp::new`].
#[derive(Clone, Copy)]
pub struct NativeOp {
    name: &'static str,
    pub(crate) signature: &'static str,
    pub(crate) releases: Releases,
    pub(crate) parse: Option<ParseOp>,
    pub(crate) print: Option<PrintOp>,
    pub(crate) verify: Option<VerifyOp>,
    pub(crate) infer: Option<InferTypes>,
    pub(crate) result_name: Option<fn(OpRef<'_>) -> Option<String>>,
    pub(crate) default_dialect: Option<&'static str>,
    pub(crate) handles_opaque: bool,
}

impl NativeOp {
    /// Code for the op `name`, if its definition fits `signature`.
    ///
    /// The signature lists, in any order, the ODS names that the code relies on. An operand or
    /// result that is optional ends in `?`, and one that is variadic in `*`:
    /// `"lowerBound upperBound step initArgs* region"`. A definition fits if it has all of these,
    /// and no other operand or attribute that is required. A last `..` allows those too.
    /// The signature `"C++"` is for an op that ODS does not define, such as `affine.dma_start`.
    pub const fn new(name: &'static str, signature: &'static str) -> Self {
        Self {
            name,
            signature,
            releases: CURRENT,
            parse: None,
            print: None,
            verify: None,
            infer: None,
            result_name: None,
            default_dialect: None,
            handles_opaque: false,
        }
    }

    /// The LLVM releases that it was tested against, if not just 22.
    #[must_use]
    pub const fn releases(self, releases: &[u32]) -> Self {
        Self { releases: Releases::of(releases), ..self }
    }

    /// Its parser, used if the definition has no `assemblyFormat`.
    #[must_use]
    pub const fn parse(self, parse: ParseOp) -> Self {
        Self { parse: Some(parse), ..self }
    }

    /// Its printer. Without one, an op that has no `assemblyFormat` prints in generic form.
    #[must_use]
    pub const fn print(self, print: PrintOp) -> Self {
        Self { print: Some(print), ..self }
    }

    /// Stands for all the C++ that checks this op: its own verifiers, its symbol uses, its inferred
    /// types and the verifiers of its interfaces. Return [`OpRef::unchecked`] for what is left out.
    #[must_use]
    pub const fn verify(self, verify: VerifyOp) -> Self {
        Self { verify: Some(verify), ..self }
    }

    /// Its `inferReturnTypes`, used when the syntax leaves the result types out.
    #[must_use]
    pub const fn infer(self, infer: InferTypes) -> Self {
        Self { infer: Some(infer), ..self }
    }

    /// The name, such as `c0` or `cst`, that its result gets in custom form.
    #[must_use]
    pub const fn result_name(self, name: fn(OpRef<'_>) -> Option<String>) -> Self {
        Self { result_name: Some(name), ..self }
    }

    /// The dialect whose prefix may be left out in its regions, where ODS does not show it.
    #[must_use]
    pub const fn default_dialect(self, dialect: &'static str) -> Self {
        Self { default_dialect: Some(dialect), ..self }
    }

    /// Promises that the verifier compares with [`Type::same_as`]. Otherwise what it rejects is
    /// not certain when the op has a type or attribute that is opaque.
    #[must_use]
    pub const fn handles_opaque(self) -> Self {
        Self { handles_opaque: true, ..self }
    }

    /// Whether it was written for this definition, or for an op without one.
    pub(crate) fn fits(&self, definition: Option<&ods::Op>) -> bool {
        let Some(op) = definition else { return self.signature == "C++" };
        let words = || self.signature.split([' ', ',', '\n']).filter(|word| !word.is_empty());
        let bare = |word: &'static str| word.trim_end_matches(['?', '*']);
        let present = |word: &'static str| {
            let named = |slot: &&ods::Slot| slot.name == bare(word);
            match op.operands.iter().chain(&op.results).find(named).map(|slot| &slot.arity) {
                Some(Arity::Single) => word == bare(word),
                Some(Arity::Optional) => word.ends_with('?'),
                Some(_) => word.ends_with('*'),
                None => word == ".." || op.slots().any(|slot| named(&slot)),
            }
        };
        let mut required = (op.operands.iter().chain(&op.attributes))
            .filter(|slot| slot.arity.is_single() && !slot.name.is_empty());
        words().all(present)
            && required.all(|slot| words().any(|word| word == ".." || bare(word) == slot.name))
    }
}

/// A `custom<Name>(…)` directive. Start from [`NativeDirective::new`].
#[derive(Clone, Copy)]
pub struct NativeDirective {
    name: &'static str,
    pub(crate) shape: &'static str,
    pub(crate) dialects: &'static [&'static str],
    pub(crate) releases: Releases,
    pub(crate) parse: ParseDirective,
    pub(crate) print: Option<PrintDirective>,
}

impl NativeDirective {
    /// The directive `name`, where its arguments have that `shape`.
    ///
    /// The shape has a letter for each argument, `ref` or not: `O` operands, `T` types, `A` an
    /// attribute or property, `R` regions, `S` successors, `D` `attr-dict`, `P` a parameter of a
    /// type or attribute, `C` C++ in quotes. The shape `*` fits any arguments.
    pub const fn new(name: &'static str, shape: &'static str, parse: ParseDirective) -> Self {
        Self { name, shape, dialects: &[], releases: CURRENT, parse, print: None }
    }

    /// Restricts it to those dialects. Only a directive that MLIR shares should go without.
    #[must_use]
    pub const fn dialects(self, dialects: &'static [&'static str]) -> Self {
        Self { dialects, ..self }
    }

    /// The LLVM releases that it was tested against, if not just 22.
    #[must_use]
    pub const fn releases(self, releases: &[u32]) -> Self {
        Self { releases: Releases::of(releases), ..self }
    }

    /// Its printer. Without one, its ops print in generic form, and its types as written.
    #[must_use]
    pub const fn print(self, print: PrintDirective) -> Self {
        Self { print: Some(print), ..self }
    }
}

/// One argument of a `custom<…>` directive. Only the field for its letter is used.
///
/// A parser finds in it what has been read so far, and leaves in it what it reads.
#[derive(Clone, Debug, Default)]
pub struct Arg {
    /// `O`, when parsing.
    pub operands: Vec<Operand>,
    /// `O`, when printing.
    pub values: Vec<Value>,
    /// `T`.
    pub types: Vec<Type>,
    /// For `O` and `T` of a `VariadicOfVariadic`, the size of each group.
    pub groups: Vec<usize>,
    /// `A`.
    pub attr: Option<Attribute>,
    /// For `A`, when parsing, its name in ODS.
    pub name: String,
    /// `R`. A single region that a parser leaves out is empty.
    pub regions: Vec<RegionId>,
    /// `S`.
    pub successors: Vec<BlockId>,
    /// `D`. When printing, all of the op's attributes.
    pub dict: Dictionary,
    /// `P`.
    pub param: Option<Param>,
    /// `C`.
    pub cpp: String,
}

/// Native code for a type or attribute. Start from [`NativeValue::new`].
#[derive(Clone, Copy)]
pub struct NativeValue {
    name: &'static str,
    pub(crate) parameters: &'static str,
    pub(crate) releases: Releases,
    pub(crate) classes: &'static [&'static str],
    pub(crate) parse: Option<ParseValue>,
    pub(crate) verify: Option<VerifyValue>,
}

impl NativeValue {
    /// Code for `!dialect.name` or `#dialect.name`, if its definition has the `parameters` named
    /// (separated by blanks), or if ODS does not define it. `!dialect.*` is for every name that
    /// has neither a definition nor code of its own.
    pub const fn new(name: &'static str, parameters: &'static str) -> Self {
        Self { name, parameters, releases: CURRENT, classes: &[], parse: None, verify: None }
    }

    /// The LLVM releases that it was tested against, if not just 22.
    #[must_use]
    pub const fn releases(self, releases: &[u32]) -> Self {
        Self { releases: Releases::of(releases), ..self }
    }

    /// For one that ODS does not define: every C++ class and interface that `isa` finds it to be,
    /// its own class first, without `::mlir::`.
    #[must_use]
    pub const fn classes(self, classes: &'static [&'static str]) -> Self {
        Self { classes, ..self }
    }

    /// Its parser, which builds the canonical text with [`DialectValue::push_text`] and its like.
    /// If it pushes none, the text stays as written, and unequal texts may be equal values.
    #[must_use]
    pub const fn parse(self, parse: ParseValue) -> Self {
        Self { parse: Some(parse), ..self }
    }

    /// Its verifier. A value with a native parser needs none to count as checked.
    #[must_use]
    pub const fn verify(self, verify: VerifyValue) -> Self {
        Self { verify: Some(verify), ..self }
    }
}

impl Arg {
    /// The `A` argument of a directive that reads one attribute.
    pub fn set(&mut self, attribute: impl Into<Attribute>) {
        self.attr = Some(attribute.into());
    }
}
