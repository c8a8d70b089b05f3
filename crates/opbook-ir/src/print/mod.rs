//! IR to text, as `mlir-opt` 22 prints it.

mod aliases;
mod elements;
mod names;
mod op;
pub(crate) mod writer;

use self::aliases::Aliases;
use self::names::Names;
pub use self::op::Printer;
use self::writer::{Elide, Writer};
use crate::{Context, Ir, Location, Module, OpId, Value};

/// Which syntax ops are printed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `"dialect.op"(…) : (…) -> …`, for every op.
    Generic,
    /// Each op's own, where we can print it. The module must have been verified.
    Custom,
}

/// The text of a module, with its aliases and resources. It ends in a line break.
pub fn print(context: &Context, module: &Module, form: Form) -> String {
    print_module(context, module, form, Names::new(context, module, form), None)
}

/// As [`print`], with a `loc(…)` after every op and block argument.
///
/// Where none was written, `locate` gives it from an offset into the parsed text.
pub fn print_with_locations(
    context: &Context,
    module: &Module,
    form: Form,
    locate: &dyn Fn(usize) -> Location,
) -> String {
    print_module(context, module, form, Names::new(context, module, form), Some(locate))
}

/// As [`print`] in custom syntax, with these names for values, each without its `%`.
///
/// The names must differ from each other. The results of one op go by that of the first.
pub fn print_with_names(context: &Context, module: &Module, given: &[(Value, &str)]) -> String {
    let mut names = Names::new(context, module, Form::Custom);
    given.iter().for_each(|&(value, name)| names.rename(&module.ir, value, name));
    print_module(context, module, Form::Custom, names, None)
}

fn print_module(
    context: &Context,
    module: &Module,
    form: Form,
    names: Names,
    locate: Option<&dyn Fn(usize) -> Location>,
) -> String {
    let mut printer = Printer::new(context, &module.ir, Some(&names), form);
    printer.locate = locate;
    printer.writer.out.reserve(64 * module.ir.op_count());
    printer.writer.aliases = Some(Aliases::default());
    match form {
        Form::Generic => collect(&mut printer.writer, &module.ir, module.root),
        Form::Custom => printer.op(module.root),
    }
    let definitions = printer.writer.aliases.as_mut().map(Aliases::assign).unwrap_or_default();
    if form == Form::Generic || !definitions.is_empty() {
        printer.writer.restart();
        for (name, value) in definitions {
            printer.writer.show(format_args!("{name} = "));
            printer.writer.attribute_in_place(&value, Elide::Never);
            printer.writer.text("\n");
        }
        printer.op(module.root);
    }
    let mut writer = printer.writer;
    writer.text("\n");
    resources(&mut writer, module);
    writer.out
}

/// Meets every type and attribute in the order that decides their aliases in generic form.
fn collect(writer: &mut Writer, ir: &Ir, op: OpId) {
    for &block in ir[op].regions.iter().flat_map(|&region| ir.blocks(region)) {
        ir.arguments(block).iter().for_each(|&value| writer.ty(ir.ty(value)));
        ir.ops(block).for_each(|op| opbook_source::with_stack(|| collect(writer, ir, op)));
    }
    ir[op].operands.iter().chain(&ir[op].results).for_each(|&value| writer.ty(ir.ty(value)));
    ir[op].attributes.iter().for_each(|(_, value)| writer.attribute(value, Elide::Never));
    writer.out.clear();
}

fn resources(writer: &mut Writer, module: &Module) {
    let mut blobs: rustc_hash::FxHashMap<&str, &[u8]> =
        module.resources.iter().map(|(name, blob)| (name.as_str(), blob.as_slice())).collect();
    let used = std::mem::take(&mut writer.resources);
    let used: Vec<_> = used.iter().filter_map(|name| blobs.remove_entry(name.as_str())).collect();
    for (position, (name, blob)) in used.iter().enumerate() {
        writer.text(if position == 0 {
            "\n{-#\n  dialect_resources: {\n    builtin: {"
        } else {
            ","
        });
        writer.text("\n      ");
        writer.keyword_or_string(name);
        writer.text(": \"0x");
        writer.hex(blob.iter().copied());
        writer.text("\"");
    }
    if !used.is_empty() {
        writer.text("\n    }\n  }\n#-}\n");
    }
}
