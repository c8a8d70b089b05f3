//! `--improved`: what each generator lists, in opbook's own Markdown.

use opbook_ods::{Definition, InterfaceKind, Model};
use opbook_render::markdown;
use opbook_render::tblgen::{Generator, OpFilter, Settings, choose_dialect};
use opbook_source::{Diagnostic, FileId};
use opbook_tablegen::Records;

pub(crate) fn generate(
    generator: Generator,
    records: &Records<'_>,
    root: FileId,
    settings: &Settings,
) -> Result<String, Box<Diagnostic>> {
    let all = Model::read(records);
    let filter = OpFilter::new(settings)?;
    let is_in_root = |it: Definition<'_>| it.origin().span.is_some_and(|span| span.file == root);
    let names: Vec<&str> = all.dialects.iter().map(|dialect| &*dialect.name).collect();
    let dialect = match settings.dialect.as_deref() {
        // A file of passes defines no dialect, and a build may well pass the flag to every page.
        Some(_) if names.is_empty() && generator != Generator::Dialect => None,
        Some(wanted) => Some(names[choose_dialect(&names, Some(wanted))?]),
        None if generator == Generator::Dialect => {
            // A dialect that only an include brings in is no candidate.
            let own =
                all.definitions().filter(|&it| is_in_root(it)).filter_map(Definition::dialect);
            let mut own: Vec<&str> = own.map(|dialect| &*dialect.name).collect();
            own.sort_unstable();
            own.dedup();
            let candidates = if own.is_empty() { names } else { own };
            Some(candidates[choose_dialect(&candidates, None)?])
        }
        None => None,
    };

    let is_listed = |definition: Definition<'_>| match (definition, generator) {
        (Definition::Op(op), Generator::Dialect | Generator::Ops) => filter.admits(&op.name),
        (Definition::Pass(_), _) => generator == Generator::Passes,
        (_, Generator::Dialect)
        | (Definition::Type(_), Generator::Types)
        | (Definition::Attribute(_), Generator::Attributes)
        | (Definition::Enum(_), Generator::Enums) => true,
        (Definition::Interface(it), _) if is_in_root(definition) => matches!(
            (it.kind, generator),
            (InterfaceKind::Op, Generator::OpInterfaces)
                | (InterfaceKind::Type, Generator::TypeInterfaces)
                | (InterfaceKind::Attribute, Generator::AttributeInterfaces)
        ),
        _ => false,
    };
    let is_of_dialect = |definition| match (dialect, all.home(definition)) {
        (None, _) => true,
        (Some(wanted), Some(home)) => home.name == wanted,
        (Some(_), None) => is_in_root(definition) || generator == Generator::Passes,
    };
    let documented = all.filter(|it| is_listed(it) && is_of_dialect(it));
    Ok(markdown::text(&documented, &all, &settings.strip_prefix))
}
