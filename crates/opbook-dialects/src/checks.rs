//! The checks that many native verifiers make.

use opbook_ir::{BlockId, DYNAMIC, ErrorKind, OpRef, Result, Topic, Type, Value};

/// Returns the op's refusal, with a formatted message, unless the condition holds.
macro_rules! ensure {
    ($op:expr, about $topic:ident, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($op.error(format_args!($($message)+)).about(opbook_ir::Topic::$topic));
        }
    };
    ($op:expr, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($op.error(format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// For an op whose C++ checks nothing beyond what ODS and the standard traits do.
pub(crate) fn nothing_more(_: OpRef<'_>) -> Result<()> {
    Ok(())
}

/// Whether two types may be equal: what is opaque gets the benefit of the doubt.
pub(crate) fn agree(a: &Type, b: &Type) -> bool {
    a.same_as(b) != Some(false)
}

/// Whether two extents may be equal at run time.
pub(crate) fn extents_agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// `(i32, f32)`.
pub(crate) fn type_list(types: &[Type]) -> String {
    format!("({})", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
}

/// Requires `values`, which the op `verb`s, to have the `expected` types of `receiver`.
pub(crate) fn passes(
    op: OpRef<'_>,
    values: (&str, &[Value]),
    receiver: (&str, &[Type]),
) -> Result<()> {
    compare(op, Topic::Type, values, receiver)
}

/// Requires the operands of the terminator `op` to have the types of `receiver`.
pub(crate) fn yields(op: OpRef<'_>, receiver: (&str, &[Type])) -> Result<()> {
    compare(op, Topic::Region, ("yields", &op.operands), receiver)
}

/// Requires the arguments of the op's region at that position to have the types of `source`.
pub(crate) fn takes(op: OpRef<'_>, region: usize, source: (&str, &[Type])) -> Result<()> {
    let arguments = crate::syntax::entry_arguments(op, region);
    compare(op, Topic::Region, ("has a region that takes", arguments), source)
}

fn compare(
    op: OpRef<'_>,
    topic: Topic,
    (verb, values): (&str, &[Value]),
    (receiver, expected): (&str, &[Type]),
) -> Result<()> {
    let found = op.ir.types(values);
    if found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| agree(a, b)) {
        return Ok(());
    }
    let message = format!("{verb} {}, but {receiver} {}", type_list(&found), type_list(expected));
    Err(op.error(message).about(topic).with_types([&found[..], expected].concat()))
}

/// Requires the operands that go to a successor to fit its arguments.
pub(crate) fn jumps_with(op: OpRef<'_>, successor: usize, values: &[Value]) -> Result<()> {
    let block = op.successors[successor];
    if op.ir.last_op(block).is_none() && op.ir.arguments(block).is_empty() {
        // A fragment may jump to a block that it does not show.
        return Ok(());
    }
    let expected = op.ir.types(op.ir.arguments(block));
    compare(
        op,
        Topic::Successor,
        ("passes", values),
        (&format!("successor #{successor} takes"), &expected),
    )
}

/// The op that ends a block.
pub(crate) fn terminator(op: OpRef<'_>, block: BlockId) -> Option<OpRef<'_>> {
    op.ir.last_op(block).map(|last| op.at(last))
}

/// Requires every terminator called `name` in the op's regions to yield the op's result types.
pub(crate) fn yields_results(op: OpRef<'_>, name: &str) -> Result<()> {
    let results = op.ir.types(&op.results);
    let blocks = op.regions.iter().flat_map(|&region| op.ir.blocks(region));
    for end in blocks.filter_map(|&block| terminator(op, block)).filter(|end| &*end.name == name) {
        yields(end, (&format!("'{}' has results", op.name), &results))?;
    }
    Ok(())
}

/// The argument types of the entry block of the op's region at that position.
pub(crate) fn region_arguments(op: OpRef<'_>, region: usize) -> Vec<Type> {
    op.body(region).map_or_else(Vec::new, |block| op.ir.types(op.ir.arguments(block)))
}

/// The dimensions of a type that ODS has found to be ranked, unless the text hides it.
pub(crate) fn shape_of<'a>(op: OpRef<'_>, ty: &'a Type) -> Result<&'a [i64]> {
    ty.shape().ok_or_else(|| op.unchecked(format_args!("the shape of {ty} is not known")))
}

/// The integers of an attribute that ODS has found to hold some, unless the text hides it.
pub(crate) fn integers(op: OpRef<'_>, name: &str) -> Result<Vec<i64>> {
    (op.attr(name).and_then(|attribute| attribute.as_ints()))
        .ok_or_else(|| op.unchecked(format_args!("'{name}' is not known")))
}

/// Requires the operands called `sizes` to supply each `?` of `ty`.
pub(crate) fn one_size_per_unknown_extent(op: OpRef<'_>, sizes: &str, ty: &Type) -> Result<()> {
    let wanted = shape_of(op, ty)?.iter().filter(|&&extent| extent == DYNAMIC).count();
    let given = op.values(sizes).len();
    ensure!(op, given == wanted, "has {given} dynamic sizes, but {ty} needs {wanted}");
    Ok(())
}

/// Requires as many operands called `indices` as the operand `indexed` has dimensions.
pub(crate) fn one_index_per_dimension(op: OpRef<'_>, indexed: &str) -> Result<()> {
    let Some(ty) = op.type_of(indexed) else { return Ok(()) };
    let (given, rank) = (op.values("indices").len(), shape_of(op, ty)?.len());
    ensure!(op, given == rank, "has {given} indices, but {ty} has rank {rank}");
    Ok(())
}

/// The op called `kind` that the symbol in `attribute` names.
pub(crate) fn referenced<'a>(op: OpRef<'a>, attribute: &str, kind: &str) -> Result<OpRef<'a>> {
    let Some(path) = op.attr(attribute).and_then(|symbol| symbol.as_symbol()) else {
        return Err(op.unchecked(format_args!("'{attribute}' is not known")));
    };
    let name = path.join("::@");
    let Some(target) = op.lookup(path) else {
        let error = op.error(format_args!("refers to @{name}, which is not defined"));
        return Err(error.with_kind(ErrorKind::UndefinedSymbol));
    };
    ensure!(op, &*target.name == kind, "needs @{name} to be a '{kind}', not a '{}'", target.name);
    Ok(target)
}
