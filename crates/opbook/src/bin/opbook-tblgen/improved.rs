//! `--improved`: what each generator lists, in opbook's own Markdown.

use std::path::{Path, PathBuf};

use opbook_check::supplied::{fence_start, included, may_name_test};
use opbook_ods::{Definition, InterfaceKind, Model};
use opbook_prose::Prose;
use opbook_render::tblgen::{Generator, OpFilter, Settings, choose_dialect};
use opbook_render::{Evidence, Example, Judged, PassRun, markdown};
use opbook_source::{Diagnostic, Disk, FileId, Sources, Verdict};
use opbook_tablegen::Records;

/// The page. The tests that its fences name are added to `tests`.
pub(crate) fn generate(
    generator: Generator,
    sources: &Sources,
    records: &Records<'_>,
    root: FileId,
    settings: &Settings,
    tests: &mut Vec<PathBuf>,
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
    let evidence = fill_fences(&documented, sources.file(root).path(), tests)?;
    Ok(markdown::text(&documented, &all, &evidence, &settings.strip_prefix))
}

fn fill_fences(
    documented: &Model,
    input: &Path,
    tests: &mut Vec<PathBuf>,
) -> Result<Evidence, Box<Diagnostic>> {
    let mut evidence = Evidence::default();
    for definition in documented.definitions().filter(|it| may_name_test(it.description())) {
        let folder = project_folder(input);
        let prose = Prose::description(definition.description());
        for fence in prose.fences() {
            let Some(named) = included(&Disk, &folder, fence) else { continue };
            let opening = prose.text().locate(fence.opening.clone());
            let named = named.map_err(|why| Diagnostic::error("broken-example", opening, why))?;
            let Some(start) = fence_start(&prose, fence) else { continue };
            tests.push(folder.join(&named.place.path));
            let run = match definition {
                Definition::Pass(pass) => {
                    Some(PassRun { pipeline: named.pipeline(&pass.argument), output: None })
                }
                _ => None,
            };
            let verdict = Verdict::Unchecked { reason: "`opbook check` verifies it".into() };
            let judged = Judged { verdict, judge: "opbook".into() };
            let example = Example { code: named.code, judged, test: Some(start), run };
            evidence.filled.insert((start.file, start.start), example);
        }
    }
    Ok(evidence)
}

/// The nearest folder above `input` with a configuration or a repository. A build's sandbox has
/// neither, and runs in the project's folder.
fn project_folder(input: &Path) -> PathBuf {
    let input = input.canonicalize().unwrap_or_default();
    let marked = |name: &str| input.ancestors().find(|folder| folder.join(name).exists());
    marked("opbook.toml").or_else(|| marked(".git")).unwrap_or(Path::new(".")).to_owned()
}
