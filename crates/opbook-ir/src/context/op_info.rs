//! What is worked out once for each op name, so that no op of that name has to search for it.

use std::sync::{Arc, OnceLock};

use opbook_ods as ods;

use crate::format::Plan;
use crate::native::CURRENT;
use crate::op_ref::{OPERAND_SEGMENTS, RESULT_SEGMENTS};
use crate::{
    Attribute, Context, FoundDialect, InferTypes, NativeOp, OpRef, ParseOp, PrintOp, TryParseOp,
    VerifyOp, builtin,
};

/// Everything known about one op name.
pub(crate) struct OpInfo {
    /// The ops that the parser makes share it, and so can be told by its address.
    pub(crate) name: Arc<str>,
    /// Its place among those of its context.
    pub(crate) position: u32,
    /// Absent for an op that only C++ defines.
    pub(crate) definition: Option<Arc<ods::Op>>,
    pub(crate) dialect: FoundDialect,
    pub(crate) parse: Option<Hook<ParseOp>>,
    pub(crate) later_syntax: Option<TryParseOp>,
    pub(crate) print: Option<PrintOp>,
    /// The native verifiers of its traits, and then its own.
    pub(crate) verifiers: Vec<Hook<VerifyOp>>,
    /// Whether native code stands in for its own C++ verifier.
    pub(crate) has_verifier: bool,
    pub(crate) infer: Option<Hook<InferTypes>>,
    pub(crate) result_name: Option<fn(OpRef<'_>) -> Option<String>>,
    pub(crate) default_dialect: Option<String>,
    /// Whether there is native code for the name, but all of it for another definition.
    pub(crate) is_unfamiliar: bool,
    /// Those of the native code that fits the definition.
    pub(crate) signatures: Vec<&'static str>,
    /// A bit for each [`CoreTrait`] that it has.
    pub(crate) traits: u16,
    pub(crate) derived: Derived,
}

/// What is worked out only when it is first needed.
#[derive(Default)]
pub(crate) struct Derived {
    plan: OnceLock<Option<Plan>>,
    defaults: OnceLock<Vec<DefaultValue>>,
    implicit_terminator: OnceLock<Option<String>>,
}

/// The value that an attribute or property has when it is left out.
pub(crate) struct DefaultValue {
    pub(crate) name: Arc<str>,
    pub(crate) value: Attribute,
    /// Whether MLIR stores it on an op that lacks it. It does not for an optional attribute.
    pub(crate) is_stored: bool,
}

/// A piece of native code, and how far its refusals can be believed.
#[derive(Clone, Copy)]
pub(crate) struct Hook<F> {
    pub(crate) run: F,
    pub(crate) tested: bool,
    pub(crate) handles_opaque: bool,
}

/// The traits that are asked about for every op.
#[derive(Clone, Copy)]
pub(crate) enum CoreTrait {
    Terminator,
    NoTerminator,
    Isolated,
    SingleBlock,
    GraphRegions,
    SizedOperands,
    SizedResults,
    InfersTypes,
    SameOperandTypes,
    SameTypes,
}

/// In the order of [`CoreTrait`].
const CORE_TRAITS: [&str; 10] = [
    "IsTerminator",
    "NoTerminator",
    "IsIsolatedFromAbove",
    "SingleBlock",
    "HasOnlyGraphRegion",
    "AttrSizedOperandSegments",
    "AttrSizedResultSegments",
    "InferTypeOpInterface",
    "SameTypeOperands",
    "SameOperandsAndResultType",
];

impl OpInfo {
    /// `None` if neither ODS nor native code knows an op of that name.
    pub(crate) fn new(context: &Context, name: &str) -> Option<OpInfo> {
        let prefix = name.split_once('.')?.0;
        let dialect = context.dialect(prefix)?.clone();
        let definition = dialect.model.op(name).cloned();
        let all = context.natives();
        let candidates = all.ops.get(name).map_or(builtin::native(name), Vec::as_slice);
        let mut natives: Vec<&NativeOp> =
            candidates.iter().filter(|native| native.fits(definition.as_deref())).collect();
        natives.sort_by_key(|native| !dialect.tested(native.releases));
        if definition.is_none() && natives.is_empty() {
            return None;
        }
        let declared_default = definition.as_ref().and_then(|op| {
            // C++ that we cannot see nearly always names the op's own dialect.
            let own = op.declares_default_dialect.then(|| op.dialect.name.clone());
            op.default_dialect.clone().or(own)
        });
        let native_default = natives.iter().find_map(|native| native.default_dialect);
        let later = all.later_syntaxes.iter().find(|it| dialect.bundled && it.0 == prefix);
        let traits = definition.iter().flat_map(|op| &op.traits).map(|it| it.name.as_str());
        let own_verifier = hook(&natives, &dialect, |native| native.verify);
        let tested = dialect.tested(CURRENT);
        let trait_verifiers = traits.clone().filter_map(|name| all.traits.get(name));
        let trait_verifiers =
            trait_verifiers.map(|&run| Hook { run, tested, handles_opaque: false });
        let bits = traits.filter_map(|name| CORE_TRAITS.iter().position(|&core| core == name));
        Some(OpInfo {
            name: name.into(),
            position: 0,
            parse: hook(&natives, &dialect, |native| native.parse),
            later_syntax: later.map(|it| it.1),
            print: natives.iter().find_map(|native| native.print),
            verifiers: trait_verifiers.chain(own_verifier).collect(),
            has_verifier: own_verifier.is_some(),
            infer: hook(&natives, &dialect, |native| native.infer),
            result_name: natives.iter().find_map(|native| native.result_name),
            default_dialect: native_default.map(str::to_owned).or(declared_default),
            signatures: natives.iter().map(|native| native.signature).collect(),
            is_unfamiliar: natives.is_empty() && !candidates.is_empty(),
            traits: bits.fold(0, |all, bit| all | 1 << bit),
            derived: Derived::default(),
            definition,
            dialect,
        })
    }

    #[inline]
    pub(crate) fn has(&self, core: CoreTrait) -> bool {
        self.traits >> core as u16 & 1 == 1
    }

    /// The `assemblyFormat`, if there is one and it can be read.
    #[inline]
    pub(crate) fn plan(&self) -> Option<&Plan> {
        self.derived.plan.get_or_init(|| Plan::new(self.definition.as_ref()?)).as_ref()
    }

    pub(crate) fn defaults(&self, context: &Context) -> &[DefaultValue] {
        lazily::<Vec<_>>(&self.derived.defaults, || {
            self.definition.iter().flat_map(|op| crate::format::defaults(context, op)).collect()
        })
    }

    pub(crate) fn default_value(&self, context: &Context, name: &str) -> Option<&Attribute> {
        self.defaults(context).iter().find(|it| *it.name == *name).map(|it| &it.value)
    }

    /// The name of the terminator that its custom form may leave out.
    pub(crate) fn implicit_terminator(&self, context: &Context) -> Option<&str> {
        let find = || Some(context.implicit_terminator(self.definition.as_ref()?)?.name.clone());
        lazily(&self.derived.implicit_terminator, find).as_deref()
    }

    /// Whether ODS declares the attribute, as opposed to a user's attaching it.
    pub(crate) fn is_inherent(&self, name: &str) -> bool {
        let Some(op) = &self.definition else { return false };
        op.attributes.iter().chain(&op.properties).any(|slot| slot.name == name)
            || [OPERAND_SEGMENTS, RESULT_SEGMENTS]
                .iter()
                .any(|sizes| self.has(sizes.core) && sizes.attribute == name)
    }
}

/// As [`OnceLock::get_or_init`], but `make` runs outside the cell. It may load a dialect, and so
/// wait for a thread that needs the same cell.
#[inline]
pub(crate) fn lazily<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

fn hook<F>(
    natives: &[&NativeOp],
    dialect: &FoundDialect,
    pick: fn(&NativeOp) -> Option<F>,
) -> Option<Hook<F>> {
    natives.iter().find_map(|native| {
        let tested = dialect.tested(native.releases);
        Some(Hook { run: pick(native)?, tested, handles_opaque: native.handles_opaque })
    })
}
