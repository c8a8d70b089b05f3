//! The contents of `model.json`. The manual's page `model.md` describes each field.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// The version of the format that this release writes.
pub(crate) const VERSION: u32 = 1;

/// Definitions without their places. Each list is sorted by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    pub version: u32,
    pub dialects: Vec<Item<Dialect>>,
    pub ops: Vec<Item<Op>>,
    pub types: Vec<Item<TypeOrAttribute>>,
    pub attributes: Vec<Item<TypeOrAttribute>>,
    pub enums: Vec<Item<Enum>>,
    pub interfaces: Vec<Item<Interface>>,
    pub passes: Vec<Item<Pass>>,
    /// The C++ of each condition, by a hash of it. Many slots share one, and some are long.
    pub predicates: BTreeMap<String, String>,
}

/// What every definition has, and the `body` of its kind.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Item<Body: Default> {
    pub name: String,
    pub dialect: Option<String>,
    /// The name of its `def`, unless that is anonymous.
    pub record: Option<String>,
    /// Without its namespace. Empty for a dialect or a pass.
    pub cpp_class: String,
    pub cpp_namespace: String,
    pub summary: String,
    pub description: String,
    pub examples: Vec<Example>,
    #[serde(flatten)]
    pub body: Body,
}

/// A fenced block of MLIR in a description.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Example {
    /// Counts all the fenced blocks of the description from 1.
    pub index: usize,
    /// The words after `mlir`, such as `invalid` or `after=cse`.
    pub words: Vec<String>,
    pub text: String,
    #[serde(flatten)]
    pub judged: Judged,
}

/// What became of an [`Example`]. All is absent if it was not judged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Judged {
    pub verdict: Option<String>,
    pub complete: bool,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dialect {
    pub discardable_attributes: Vec<Slot>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Op {
    pub operands: Vec<Slot>,
    pub attributes: Vec<Slot>,
    pub properties: Vec<Slot>,
    pub results: Vec<Slot>,
    pub regions: Vec<Slot>,
    pub successors: Vec<Slot>,
    pub traits: Vec<Trait>,
    pub interfaces: Vec<String>,
    /// Such as `Read` or `Write on $memref`.
    pub effects: Vec<String>,
    #[serde(flatten)]
    pub syntax: Syntax,
    pub has_cpp_verifier: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TypeOrAttribute {
    pub parameters: Vec<Slot>,
    pub traits: Vec<Trait>,
    pub interfaces: Vec<String>,
    #[serde(flatten)]
    pub syntax: Syntax,
    pub has_cpp_verifier: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Syntax {
    /// On one line.
    pub assembly_format: Option<String>,
    pub has_cpp_parser: bool,
}

/// An operand, attribute, property, result, region, successor or parameter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub name: String,
    pub description: String,
    pub arity: Arity,
    /// What one value must be, in words.
    pub constraint: String,
    /// The name of the constraint's `def`, unless that is anonymous.
    pub constraint_record: Option<String>,
    /// A key of [`Summary::predicates`].
    pub predicate: Option<String>,
    pub cpp_type: String,
    /// C++.
    pub default: Option<String>,
    /// The name of the enum that it holds.
    #[serde(rename = "enum")]
    pub enumeration: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arity {
    #[default]
    Single,
    Optional,
    Variadic,
    VariadicOfVariadic,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Trait {
    pub name: String,
    /// C++ template arguments, or the names of the slots whose types it relates.
    pub parameters: Vec<String>,
    /// What `predicate` demands, in words.
    pub summary: String,
    pub predicate: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Enum {
    pub is_bit_enum: bool,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    /// As the IR spells it.
    pub name: String,
    pub cpp_name: String,
    pub value: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interface {
    /// `op`, `type`, `attribute` or `dialect`.
    pub applies_to: String,
    pub bases: Vec<String>,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Method {
    pub name: String,
    pub description: String,
    pub return_type: String,
    pub argument_types: Vec<String>,
    pub is_static: bool,
    pub has_default: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pass {
    /// The C++ class that it runs on, unless it runs on any op.
    pub anchor: Option<String>,
    pub options: Vec<PassOption>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PassOption {
    pub name: String,
    pub description: String,
    pub cpp_type: String,
    pub is_list: bool,
    /// C++.
    pub default: Option<String>,
    /// The words that it takes, if it lists them.
    pub values: Vec<String>,
}

impl Summary {
    pub fn is_empty(&self) -> bool {
        self.names().next().is_none()
    }

    /// Drops what belongs to a dialect that `part` knows nothing of. What belongs to no dialect
    /// stays only if `part` has its name.
    pub fn keep_what_concerns(&mut self, part: &Summary) {
        fn keep<Body: Default>(items: &mut Vec<Item<Body>>, names: &BTreeSet<&str>) {
            items.retain(|it| names.contains(&**it.dialect.as_ref().unwrap_or(&it.name)));
        }
        let names = part.names().collect();
        keep(&mut self.dialects, &names);
        keep(&mut self.ops, &names);
        keep(&mut self.types, &names);
        keep(&mut self.attributes, &names);
        keep(&mut self.enums, &names);
        keep(&mut self.interfaces, &names);
        keep(&mut self.passes, &names);
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        fn of<Body: Default>(items: &[Item<Body>]) -> impl Iterator<Item = &str> {
            items.iter().map(|it| &*it.name)
        }
        (of(&self.dialects).chain(of(&self.ops)).chain(of(&self.types)).chain(of(&self.attributes)))
            .chain(of(&self.enums).chain(of(&self.interfaces)).chain(of(&self.passes)))
    }

    /// Indented, and ending in a line break.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Reads what this release or an earlier one wrote. The error is a clause about the text.
    pub fn from_json(text: &str) -> Result<Summary, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
            #[serde(rename = "ops")]
            _ops: serde::de::IgnoredAny,
        }
        let foreign =
            |error| format!("it is not a model that `opbook doc --format json` wrote: {error}");
        let Head { version, .. } = serde_json::from_str(text).map_err(foreign)?;
        if version != VERSION {
            return Err(format!(
                "its format has version {version}, and this opbook reads {VERSION}"
            ));
        }
        serde_json::from_str(text).map_err(foreign)
    }
}
