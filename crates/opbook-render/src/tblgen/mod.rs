//! The nine documentation generators of mlir-tblgen 22, byte for byte, and what 23 changed in them.
//!
//! Their output follows from the order and the names of records, quirks included, so they read
//! records and not the dialect model. That also spares them all that the model copies. A field
//! that an older release lacks reads as empty.

mod definitions;
mod dialect;
mod ops;
mod text;
mod traits;

use opbook_source::{Diagnostic, FileId};
use opbook_tablegen::{Record, Records, compare_names};

pub use dialect::choose_dialect;
pub use ops::OpFilter;

/// What a page lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    Dialect,
    Ops,
    Attributes,
    Types,
    Enums,
    Passes,
    OpInterfaces,
    AttributeInterfaces,
    TypeInterfaces,
}

/// The options that shape a page.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub dialect: Option<String>,
    /// A regular expression; empty for all ops.
    pub include_ops: String,
    /// A regular expression; empty for no op.
    pub exclude_ops: String,
    pub strip_prefix: String,
    pub hugo: bool,
    pub keep_source_order: bool,
    /// Whether ops, attributes, types and enums are those of the dialect's page, in its order.
    pub follows_llvm_23: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            dialect: None,
            include_ops: String::new(),
            exclude_ops: String::new(),
            strip_prefix: "::mlir::".into(),
            hugo: false,
            keep_source_order: false,
            follows_llvm_23: false,
        }
    }
}

impl Generator {
    pub const ALL: [Generator; 9] = [
        Generator::Dialect,
        Generator::Ops,
        Generator::Attributes,
        Generator::Types,
        Generator::Enums,
        Generator::Passes,
        Generator::OpInterfaces,
        Generator::AttributeInterfaces,
        Generator::TypeInterfaces,
    ];

    /// Its option, without the dash.
    pub fn flag(self) -> &'static str {
        match self {
            Generator::Dialect => "gen-dialect-doc",
            Generator::Ops => "gen-op-doc",
            Generator::Attributes => "gen-attrdef-doc",
            Generator::Types => "gen-typedef-doc",
            Generator::Enums => "gen-enum-doc",
            Generator::Passes => "gen-pass-doc",
            Generator::OpInterfaces => "gen-op-interface-docs",
            Generator::AttributeInterfaces => "gen-attr-interface-docs",
            Generator::TypeInterfaces => "gen-type-interface-docs",
        }
    }

    /// Whether [`Settings::follows_llvm_23`] matters to it.
    pub fn differs_in_llvm_23(self) -> bool {
        matches!(self, Generator::Ops | Generator::Attributes | Generator::Types | Generator::Enums)
    }

    /// The class of the records that it lists, and the file of LLVM 22 that defines it.
    fn class(self, records: &Records<'_>) -> (&'static str, &'static str) {
        match self {
            Generator::Dialect => ("Dialect", "mlir/IR/DialectBase.td"),
            Generator::Ops => ("Op", "mlir/IR/OpBase.td"),
            Generator::Attributes => ("AttrDef", "mlir/IR/AttrTypeBase.td"),
            Generator::Types => ("TypeDef", "mlir/IR/AttrTypeBase.td"),
            // The name up to LLVM 20.
            Generator::Enums if !has_class(records, "EnumInfo") => {
                ("EnumAttrInfo", "mlir/IR/EnumAttr.td")
            }
            Generator::Enums => ("EnumInfo", "mlir/IR/EnumAttr.td"),
            Generator::Passes => ("PassBase", "mlir/Pass/PassBase.td"),
            Generator::OpInterfaces => ("OpInterface", "mlir/IR/Interfaces.td"),
            Generator::AttributeInterfaces => ("AttrInterface", "mlir/IR/Interfaces.td"),
            Generator::TypeInterfaces => ("TypeInterface", "mlir/IR/Interfaces.td"),
        }
    }

    fn require_class(self, records: &Records<'_>) -> Result<()> {
        let (class, file) = self.class(records);
        if has_class(records, class) {
            return Ok(());
        }
        let message = format!("there is nothing to list: the class `{class}` is not defined");
        let help = format!("pass the file with the definitions; it would include `{file}`");
        Err(Diagnostic::error("nothing-to-document", None, message).with_help(help).into())
    }

    /// What it lists, in the order of their names.
    fn records<'a>(self, records: &Records<'a>) -> Vec<&'a Record<'a>> {
        sorted(records, self.class(records).0)
    }
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The page that mlir-tblgen writes for the `records` of the file `root`.
pub fn generate(
    generator: Generator,
    records: &Records<'_>,
    root: FileId,
    settings: &Settings,
) -> Result<String> {
    let class = generator.class(records).0;
    if generator != Generator::Dialect {
        generator.require_class(records)?;
    }
    let mut page = String::with_capacity(1 << 16);
    let out = &mut page;
    out.push_str("<!-- Autogenerated by mlir-tblgen; don't manually edit -->\n");
    // Enums may stand in a file that knows no dialect.
    let has_dialect = records.derived("Dialect").next().is_some();
    let dialect = if settings.follows_llvm_23 && generator.differs_in_llvm_23() && has_dialect {
        Some(dialect::chosen(records, settings)?)
    } else {
        None
    };
    match generator {
        Generator::Dialect => dialect::write(out, records, settings)?,
        Generator::Ops => {
            let mut writer = ops::Writer::new(records, settings);
            let listed = match dialect {
                Some(dialect) => dialect::ops_in_order(dialect, records, settings)?,
                None => ops::selected(records, settings)?,
            };
            listed.into_iter().for_each(|op| writer.write(out, op));
        }
        Generator::Attributes | Generator::Types => {
            let mut listed = generator.records(records);
            listed.retain(|it| dialect.is_none_or(|dialect| dialect::owns(dialect, it, "dialect")));
            for definition in listed {
                definitions::type_or_attribute(out, definition)?;
            }
        }
        Generator::Enums => {
            generator.records(records).into_iter().for_each(|it| definitions::enumeration(out, it));
        }
        Generator::Passes => {
            let mut passes = generator.records(records);
            passes.sort_by_key(|pass| string(pass, "argument"));
            passes.into_iter().for_each(|pass| definitions::pass(out, pass));
        }
        Generator::OpInterfaces | Generator::AttributeInterfaces | Generator::TypeInterfaces => {
            text::push(out, ["\n# ", &class.replace("Attr", "Attribute"), " definitions\n"]);
            let mut interfaces = generator.records(records);
            interfaces.retain(|it| it.span().file == root && !it.is_a("DeclareInterfaceMethods"));
            interfaces.into_iter().for_each(|interface| definitions::interface(out, interface));
        }
    }
    Ok(page)
}

/// An error for each use of a def that is marked `Deprecated`.
pub fn deprecated_uses(records: &Records<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for user in records.all() {
        let mut values: Vec<_> = user.fields().map(|(_, value)| value).collect();
        while let Some(value) = values.pop() {
            values.extend(value.as_list().unwrap_or_default());
            values.extend(value.as_dag().iter().flat_map(|dag| dag.args).map(|arg| arg.value));
            let Some(used) = value.as_record() else { continue };
            if let Some(reason) = used.str("odsDeprecated") {
                let message = format!("`{}` uses the deprecated `{}`", user.name(), used.name());
                found.push(Diagnostic::error("deprecated", user.span(), message).with_note(reason));
            }
        }
    }
    found
}

fn has_class(records: &Records<'_>, class: &str) -> bool {
    records.classes().any(|(name, _)| name == class)
}

fn sorted<'a>(records: &Records<'a>, class: &str) -> Vec<&'a Record<'a>> {
    let mut found: Vec<_> = records.derived(class).collect();
    found.sort_unstable_by(|a, b| compare_names(a.name(), b.name()));
    found
}

fn string<'a>(record: &Record<'a>, field: &str) -> &'a str {
    record.str(field).unwrap_or_default()
}

fn members<'a>(record: &Record<'a>, field: &str) -> impl Iterator<Item = &'a Record<'a>> + use<'a> {
    record.list(field).iter().filter_map(|value| value.as_record())
}

/// The name and the constraint of each argument of a dag, without any `Arg<>` around it.
fn slots<'a>(record: &Record<'a>, field: &str) -> Vec<(&'a str, &'a Record<'a>)> {
    let arguments = record.dag(field).map_or(&[][..], |dag| dag.args);
    let slots = arguments.iter().filter_map(|argument| {
        let declared = argument.value.as_record()?;
        let inner = declared.is_a("OpVariable").then(|| declared.record("constraint")).flatten();
        Some((argument.name.map_or("", |name| name.as_str()), inner.unwrap_or(declared)))
    });
    slots.collect()
}

fn dialect_name<'a>(definition: &Record<'a>, field: &str) -> &'a str {
    definition.record(field).map_or("", |dialect| string(dialect, "name"))
}
