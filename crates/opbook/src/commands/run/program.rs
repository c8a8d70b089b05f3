//! The text that is run.

use std::path::Path;

use opbook_ir::{AttrKind, Attribute, Error, Location, OpRef};
use opbook_source::{SourceFile, Sources, Span};

use crate::outcome::Failure;
use crate::terminal;

pub(super) struct Program<'a> {
    pub(super) sources: &'a Sources,
    pub(super) file: &'a SourceFile,
}

impl<'a> Program<'a> {
    pub(super) fn open(sources: &'a Sources, path: &Path) -> Result<Self, Failure> {
        let file = crate::commands::opt::read(sources, path)?;
        terminal::report(sources, &file.encoding_warning());
        Ok(Program { sources, file })
    }

    /// Prints the errors. With the module's `root`, each names the layer of its op.
    pub(super) fn refuse<'e>(
        &self,
        root: Option<OpRef<'_>>,
        errors: impl IntoIterator<Item = &'e Error>,
    ) -> Failure {
        let ops =
            root.iter().flat_map(|root| root.ir.walk(root.id).into_iter().map(|id| root.at(id)));
        let layers: rustc_hash::FxHashMap<_, _> =
            ops.filter_map(|op| Some((op.range.start, layer(op)?))).collect();
        for error in errors {
            let mut diagnostic =
                error.to_diagnostic("", |range| Some(Span::new(self.file.id(), range)));
            if let Some(layer) = layers.get(&error.range.start) {
                diagnostic.notes.push(format!("in the layer {layer:?}"));
            }
            terminal::report(self.sources, [&diagnostic]);
        }
        Failure::Reported
    }
}

/// The name that the op's `loc(…)` gives it, which front ends take from the model's layer.
pub(super) fn layer(op: OpRef<'_>) -> Option<String> {
    let mut names = Vec::new();
    let mut pending: Vec<&Attribute> = op.location.iter().collect();
    // Through aliases, a short file can fuse one location with itself billions of times.
    for _ in 0..1000 {
        let Some(location) = pending.pop() else { break };
        let AttrKind::Location(location) = location.kind() else { continue };
        match location {
            Location::Name { name, .. } => names.push(String::from_utf8_lossy(name)),
            Location::CallSite { callee, .. } => pending.push(callee),
            Location::Fused { locations, .. } => pending.extend(locations.iter().rev()),
            Location::Unknown | Location::File { .. } => {}
        }
    }
    names.dedup();
    (!names.is_empty()).then(|| names.join(", "))
}
