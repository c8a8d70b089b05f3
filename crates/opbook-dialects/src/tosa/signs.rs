//! Finding the op that would take unsigned data for signed.

use opbook_ir::{Attribute, OpId, OpRef, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::node::{Node, Stage};
use super::ops::rescale::Settings;

/// The ops whose result has the bits of their operands, or a function of them that has no sign.
const KEEPING: &str = "bitwise_and bitwise_not bitwise_or bitwise_xor concat gather identity \
    logical_left_shift logical_right_shift pad reshape reverse scatter select slice tile transpose";

/// The ops that name a variable or a callee, by the attribute's name and value.
type Naming<'a> = FxHashMap<(&'a str, Attribute), Vec<OpRef<'a>>>;

/// The first TOSA op that reads the elements of `value` as signed numbers, directly or after they
/// have been moved about. TOSA's integers are signed everywhere but where `rescale` says otherwise.
pub fn signed_reader(root: OpRef<'_>, value: Value) -> Option<OpId> {
    let mut naming = Naming::default();
    for op in root.ir.walk(root.id).into_iter().map(|id| root.at(id)) {
        for name in ["name", "callee"] {
            let Some(symbol) = op.attr(name) else { continue };
            naming.entry((name, symbol.clone())).or_default().push(op);
        }
    }
    let mut seen = FxHashSet::from_iter([value]);
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        for &user in root.ir.users(value) {
            let op = root.at(user);
            let positions = (0..op.operands.len()).filter(|&at| op.operands[at] == value);
            for position in positions {
                let Some(next) = receivers(&naming, op, position) else { return Some(user) };
                pending.extend(next.into_iter().filter(|&value| seen.insert(value)));
            }
        }
    }
    None
}

/// The values that get the elements of an operand; `None` if the op reads them as signed.
fn receivers<'a>(naming: &Naming<'a>, op: OpRef<'a>, position: usize) -> Option<Vec<Value>> {
    let ir = op.ir;
    let arguments = |holder: OpRef<'_>, position: usize| {
        let blocks = (0..holder.regions.len()).filter_map(|region| holder.body(region));
        Vec::from_iter(blocks.filter_map(|block| ir.arguments(block).get(position).copied()))
    };
    let named = |name: &'a str, symbol: Option<&Attribute>| {
        symbol.and_then(|it| naming.get(&(name, it.clone()))).map_or(&[][..], Vec::as_slice)
    };
    Some(match (op.dialect(), op.name.split_once('.').map_or("", |name| name.1)) {
        ("tosa", "rescale") => {
            let unsigned = Settings::of(&Node::new(op, Stage::Validate)).unsigned;
            match position {
                0 | 3 if unsigned[0] => Vec::new(),
                4 if unsigned[1] => Vec::new(),
                _ => return None,
            }
        }
        ("tosa", "equal" | "custom") => Vec::new(),
        ("tosa", "cond_if") => arguments(op, position.wrapping_sub(1)),
        ("tosa", "while_loop") => [arguments(op, position), vec![op.results[position]]].concat(),
        ("tosa", "yield") => {
            let parent = op.parent()?;
            let mut next = Vec::from_iter(parent.results.get(position).copied());
            if &*parent.name == "tosa.while_loop" {
                next.extend(arguments(parent, position));
            }
            next
        }
        ("tosa", "variable_write") => {
            named("name", op.attr("name")).iter().flat_map(|op| op.results.clone()).collect()
        }
        ("tosa", mnemonic) if super::is_among(mnemonic, KEEPING) => op.results.to_vec(),
        ("tosa", _) => return None,
        ("func", "call") => {
            let callee = op.attr("callee").and_then(|callee| op.lookup(callee.as_symbol()?));
            callee.map(|callee| arguments(callee, position)).unwrap_or_default()
        }
        ("func", "return") => {
            let name = op.parent().and_then(|function| function.attr("sym_name")?.as_str());
            let calls = named("callee", name.map(Attribute::symbol).as_ref());
            calls.iter().filter_map(|call| call.results.get(position).copied()).collect()
        }
        ("tensor", _) => op.results.to_vec(),
        // The ops of other dialects say in their names how they read a sign.
        _ => Vec::new(),
    })
}
