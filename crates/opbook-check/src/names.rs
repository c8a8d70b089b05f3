//! Everything in a model that prose can name, indexed for the rules about words.

use opbook_ods::{Definition, Model, Op, Pass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::words::folded;

pub(crate) struct Names<'m> {
    /// The folded names of definitions, methods, traits and the like; not of ops' arguments.
    things: FxHashSet<String>,
    /// Ops by the [`passages`] that they open with, and the dialect.
    by_passage: FxHashMap<(&'m str, String), Vec<&'m Op>>,
    passes: FxHashMap<&'m str, &'m Pass>,
    /// The options of all passes.
    options: FxHashSet<&'m str>,
}

impl<'m> Names<'m> {
    pub(crate) fn new(model: &'m Model) -> Names<'m> {
        let mut things = FxHashSet::default();
        let mut by_passage: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut traits = FxHashSet::default();
        for definition in model.definitions() {
            let name = definition.name();
            let tails = name.match_indices('.').map(|(at, _)| &name[at + 1..]);
            things.extend(tails.chain([name]).map(folded));
            match definition {
                Definition::Op(op) => {
                    things.insert(folded(&op.cpp_class));
                    traits.extend(op.traits.iter().map(|it| it.name.as_str()));
                    for passage in passages(op).into_iter().map(folded).filter(|it| !it.is_empty())
                    {
                        by_passage
                            .entry((op.dialect.name.as_str(), passage))
                            .or_default()
                            .push(&**op);
                    }
                }
                Definition::Type(it) | Definition::Attribute(it) => {
                    things.insert(folded(&it.cpp_class));
                    things.insert(folded(
                        it.cpp_class.trim_end_matches("Attr").trim_end_matches("Type"),
                    ));
                }
                Definition::Interface(it) => {
                    things.extend(it.methods.iter().map(|it| folded(&it.name)))
                }
                Definition::Dialect(it) => {
                    things.extend(it.discardable_attributes.iter().map(|it| folded(&it.name)));
                }
                Definition::Enum(_) | Definition::Pass(_) => {}
            }
        }
        things.extend(traits.into_iter().map(folded));
        let passes = model.passes.iter().map(|pass| (pass.argument.as_str(), &**pass)).collect();
        let options = model.passes.iter().flat_map(|it| &it.options).map(|it| &*it.argument);
        Names { things, by_passage, passes, options: options.collect() }
    }

    /// By its name in a pipeline.
    pub(crate) fn pass(&self, name: &str) -> Option<&'m Pass> {
        self.passes.get(name).copied()
    }

    /// Whether any pass has this option.
    pub(crate) fn is_option(&self, name: &str) -> bool {
        self.options.contains(name)
    }

    /// Whether something other than an argument has this folded name.
    pub(crate) fn is_thing(&self, folded: &str) -> bool {
        self.things.contains(folded)
    }

    /// The ops of `op`'s dialect that open with `passage`, `op` among them.
    pub(crate) fn sharing(&self, op: &'m Op, passage: &str) -> &[&'m Op] {
        self.by_passage.get(&(op.dialect.name.as_str(), folded(passage))).map_or(&[], Vec::as_slice)
    }
}

/// What an op's documentation opens with: its summary, and the first sentence of its description.
pub(crate) fn passages(op: &Op) -> [&str; 2] {
    [op.summary.trim(), first_sentence(&op.description)]
}

fn first_sentence(text: &str) -> &str {
    let text = text.trim_start();
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        if line.trim().is_empty()
            || line.trim_start().starts_with(['#', '~'])
            || line.contains("```")
        {
            break;
        }
        let stop = line.match_indices('.').find(|&(at, _)| {
            line[at + 1..].chars().next().is_none_or(char::is_whitespace)
                && !line[..at].ends_with(".e")
                && !line[..at].ends_with(".g")
        });
        if let Some((at, _)) = stop {
            return &text[..end + at + 1];
        }
        end += line.len();
    }
    text[..end].trim_end()
}
