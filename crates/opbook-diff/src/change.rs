//! What differs between two summaries, and its JSON.

use opbook_ods::DefinitionKind;
use serde::{Serialize, Serializer};

/// The changes from one state of some dialects to another.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    /// The earlier state, as the user named it.
    pub old: String,
    pub new: String,
    pub changes: Vec<Change>,
}

/// What became of one definition.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// Its name; the old one only if it was removed.
    pub item: String,
    #[serde(serialize_with = "noun")]
    pub kind: DefinitionKind,
    pub dialect: Option<String>,
    pub change: ChangeKind,
    /// The old name of one that was renamed.
    pub was: Option<String>,
    /// Whether `impact` is more than [`Impact::None`].
    pub breaking: bool,
    pub impact: Impact,
    pub details: Vec<Detail>,
    pub proof: Option<Proof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Removed,
    Renamed,
    Changed,
    Added,
}

/// What a change does to IR and pipelines that were valid. Ordered from the mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Impact {
    /// They stay valid.
    None,
    /// The definitions alone do not tell.
    Possible,
    /// Some are now refused.
    Breaks,
}

/// One difference within a definition.
#[derive(Clone, Debug, Serialize)]
pub struct Detail {
    pub part: Part,
    /// Of the slot, case, option, trait or method; the old one only if it was removed.
    pub name: String,
    /// The old name of one that was renamed.
    pub was: Option<String>,
    /// Absent if it was added.
    pub old: Option<String>,
    /// Absent if it was removed.
    pub new: Option<String>,
    pub impact: Impact,
    /// A clause for people, with code in backticks.
    pub text: String,
}

/// What a [`Detail`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Operand,
    Attribute,
    Property,
    Result,
    Region,
    Successor,
    Parameter,
    /// The default of the attribute, property, parameter or option that the detail names.
    Default,
    /// The order of operands, results, regions, successors or parameters.
    Order,
    Trait,
    Interface,
    Effect,
    Syntax,
    Verifier,
    Case,
    Method,
    Option,
    /// The op that a pass runs on.
    Anchor,
}

/// An example that the old definitions accept and the new ones refuse.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub example: String,
    /// Whether opbook made it from the old definition, rather than found it in a description.
    pub generated: bool,
    pub error: String,
    /// The example as the new definitions accept it.
    pub repair: Option<String>,
}

impl Changes {
    /// Indented, and ending in a line break.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'c> {
            version: u32,
            #[serde(flatten)]
            changes: &'c Changes,
        }
        let json = serde_json::to_string_pretty(&Versioned { version: 1, changes: self });
        json.expect("every key is a string") + "\n"
    }
}

impl Change {
    /// Its name in the old summary.
    pub fn old_name(&self) -> &str {
        self.was.as_deref().unwrap_or(&self.item)
    }

    pub fn prove(&mut self, proof: Proof) {
        self.proof = Some(proof);
        self.impact = Impact::Breaks;
        self.breaking = true;
    }
}

impl ChangeKind {
    pub fn as_str(self) -> &'static str {
        ["removed", "renamed", "changed", "added"][self as usize]
    }
}

impl Part {
    pub fn as_str(self) -> &'static str {
        match self {
            Part::Operand => "operand",
            Part::Attribute => "attribute",
            Part::Property => "property",
            Part::Result => "result",
            Part::Region => "region",
            Part::Successor => "successor",
            Part::Parameter => "parameter",
            Part::Default => "default",
            Part::Order => "order",
            Part::Trait => "trait",
            Part::Interface => "interface",
            Part::Effect => "effect",
            Part::Syntax => "syntax",
            Part::Verifier => "verifier",
            Part::Case => "case",
            Part::Method => "method",
            Part::Option => "option",
            Part::Anchor => "anchor",
        }
    }
}

impl Detail {
    pub(crate) fn added(
        part: Part,
        name: &str,
        new: String,
        impact: Impact,
        text: String,
    ) -> Detail {
        Detail { part, name: name.into(), was: None, old: None, new: Some(new), impact, text }
    }

    pub(crate) fn removed(part: Part, name: &str, old: String, impact: Impact) -> Detail {
        let text = format!("{} {} was removed", part.as_str(), crate::report::code(name));
        Detail { part, name: name.into(), was: None, old: Some(old), new: None, impact, text }
    }

    pub(crate) fn changed(
        part: Part,
        name: &str,
        [old, new]: [String; 2],
        impact: Impact,
        text: String,
    ) -> Detail {
        Detail { part, name: name.into(), was: None, old: Some(old), new: Some(new), impact, text }
    }
}

fn noun<S: Serializer>(kind: &DefinitionKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.as_str())
}
