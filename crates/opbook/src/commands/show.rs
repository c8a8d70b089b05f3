//! `opbook show`

use std::io::Write;
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use opbook_ods::{Definition, Model};
use opbook_project::Project;
use opbook_render::Evidence;
use opbook_render::terminal::{self as page, Runs};
use opbook_source::nearest;

use super::example::pages;
use crate::flags::{Definitions, Shared};
use crate::outcome::{Failure, Outcome};
use crate::terminal;

/// Print the page of an op, type, attribute, enum, interface, pass or dialect
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Such as tosa.pad, '!tosa.shape' or tosa
    name: String,

    #[command(flatten)]
    definitions: Definitions,
}

pub(crate) fn run(args: Args, shared: &Shared) -> Outcome {
    let project = Arc::new(shared.open_definitions(&args.definitions)?);
    let name = args.name.as_str();
    let prefix = name.trim_start_matches(['!', '#']).split('.').next().unwrap_or_default();
    let given = &project.load().all;
    let dialect = find(given, name).is_none().then(|| project.dialect(prefix)).flatten();
    shared.explain(&project);
    let model = dialect.as_ref().map_or(given, |dialect| &dialect.model);
    match find(model, name) {
        Some(
            definition @ (Definition::Op(_)
            | Definition::Type(_)
            | Definition::Attribute(_)
            | Definition::Pass(_)),
        ) => {
            let mut evidence = Evidence::default();
            let request = pages::Request::new([definition], pages::When::Always);
            pages::supply(&project, None, &request, &mut evidence);
            print(&page::page(definition, model, width(), &evidence))
        }
        Some(definition) => print(&page::page(definition, model, width(), Evidence::none())),
        None => show_elsewhere(&project, name, model, dialect.is_some()),
    }
}

/// By its name, which for a type or attribute may lack its sigil, or by its record or C++ class.
fn find<'m>(model: &'m Model, name: &str) -> Option<Definition<'m>> {
    let is_alias = |it: &Definition<'_>| {
        it.name().trim_start_matches(['!', '#']) == name
            || it.origin().name == name
            || matches!(it, Definition::Type(it) | Definition::Attribute(it) if it.cpp_class == name)
    };
    let exact = model.definitions().find(|it| it.name() == name);
    exact.or_else(|| model.definitions().find(is_alias))
}

/// A name without its dialect, such as an enum's, may be among the bundled definitions.
fn show_elsewhere(project: &Project, name: &str, model: &Model, has_dialect: bool) -> Outcome {
    let bundled = (!has_dialect).then(|| Project::open(Default::default()).ok()).flatten();
    let others = bundled.as_ref().map(|project| &project.load().all);
    if let Some((model, definition)) = others.and_then(|model| Some((model, find(model, name)?))) {
        return print(&page::page(definition, model, width(), Evidence::none()));
    }
    let dialects = if has_dialect { Vec::new() } else { project.dialect_names() };
    let names = model.definitions().chain(others.into_iter().flat_map(|it| it.definitions()));
    let names: Vec<&str> =
        names.map(Definition::name).chain(dialects.iter().map(String::as_str)).collect();
    let qualified =
        names.iter().copied().find(|own| own.split_once('.').is_some_and(|it| it.1 == name));
    let help = match qualified.or_else(|| nearest(name, names)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "`--td FILE` or `-I DIR` makes more definitions known".into(),
    };
    Err(Failure::Input(format!("nothing is called `{name}`; {help}")))
}

fn width() -> usize {
    let columns = terminal_size::terminal_size_of(std::io::stdout());
    columns.map_or(80, |(width, _)| usize::from(width.0).clamp(40, 100))
}

fn print(runs: &Runs) -> Outcome {
    let mut out = terminal::stdout();
    if out.has_color() {
        for (style, text) in runs {
            let style = match style {
                page::Style::Plain => Style::new(),
                page::Style::Strong => Style::new().bold(),
                page::Style::Faint => Style::new().dimmed(),
                page::Style::Code => AnsiColor::Blue.on_default(),
                page::Style::Value => AnsiColor::Yellow.on_default(),
                page::Style::Type => AnsiColor::Cyan.on_default(),
                page::Style::Literal => AnsiColor::Green.on_default(),
            };
            write!(out, "{style}{}{style:#}", terminal::escape(text))?;
        }
    } else {
        let text: String = runs.iter().map(|(_, text)| text.as_str()).collect();
        out.write_all(terminal::escape(&text).as_bytes())?;
    }
    Ok(out.flush()?)
}
