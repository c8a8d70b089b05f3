//! Random well-typed programs give the same records here and in `llvm-tblgen`.
//!
//! `OPBOOK_PROGRAMS` sets how many are tried.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Int,
    Bit,
    Nibble,
    Str,
    Ints,
    Strs,
    Dag,
    Node,
}

use Type::*;

const TYPES: [(Type, &str); 8] = [
    (Int, "int"),
    (Bit, "bit"),
    (Nibble, "bits<4>"),
    (Str, "string"),
    (Ints, "list<int>"),
    (Strs, "list<string>"),
    (Dag, "dag"),
    (Node, "Node"),
];

const PRELUDE: &str = "def op; class Node<int n, string s = \"d\"> { int v = n; string t = s # v; }
class Leaf<int n> : Node<n, \"leaf\"> { let v = !add(n, 1); } def n0 : Node<0>; def n1 : Leaf<1>;\n";

/// Forms of each type. `@` and a letter is a value of that type; `~` binds `int` variables `%`, `^`.
///
/// `!listremove` gets no literals: LLVM 22 applies it to them before their elements are known.
#[rustfmt::skip]
fn forms(ty: Type) -> &'static [&'static str] {
    match ty {
        Int => &[
            "7", "-2", "0", "!add(@I, @I, @I)", "!sub(@I, @I)", "!mul(@I, @I)", "!xor(@I, @I)", "!and(@I, @I)",
            "!or(@I, @I)", "!sra(@I, 2)", "!shl(@I, 3)", "!div(@I, 3)", "!size(@S)", "!size(@L)", "!size(@D)",
            "!head(!listconcat(@L, [1]))", "!find(@S, @S)", "!cast<int>(@N)", "!cast<Node>(@R).v",
            "!foldl(@I, @L, ^, %, ~!add(^, %, @I))", "!cond(@B: @I, @B: @I, true: @I)", "!not(@I)",
        ],
        Bit => &[
            "!eq(1, 1)", "!eq(0, 1)", "!lt(1, 0)", "!lt(@I, @I)", "!ge(@S, @S)", "!eq(@S, @S)", "!ne(@R, @R)",
            "!eq(@N, @I)", "!match(@S, \"^a|b$\")",  "!eq(!isa<Leaf>(@R), 1)", "!eq(!empty(@T), 0)",
        ],
        Nibble => &["0b0110", "0b1111", "{1, 0, 0, 1}", "{@B, 0b10, @B}", "!cast<bits<4>>(!and(@I, 15))"],
        Str => &[
            "\"ab\"", "\"n1\"", "\"\"", "!strconcat(@S, @S, [{c}])", "!strconcat(\"\", @S) # !add(@I, 0) # \"-\"",
            "!toupper(@S)", "!substr(!strconcat(@S, \"xy\"), 1, 3)", "!subst(\"a\", @S, @S)", "!interleave(@T, @S)",
            "!interleave(@L, \",\")", "!cast<string>(@I)", "!repr(@L)", "!cast<Node>(@R).t",
        ],
        Ints => &[
            "[1, 2, 3]", "[]<int>", "[4]", "[@I, @I]", "!listconcat(@L, @L)", "!listsplat(@I, 2)", "!range(@T)",
            "!foreach(%, @L, ~!add(%, @I))", "!filter(%, @L, ~!lt(%, @I))", "!listremove(!range(@T), !range(@T))",
            "!tail(!listconcat([0], @L))", "!listflatten([@L, @L])", "!listconcat(@L, [1, 2])[1, 0]",
        ],
        Strs => &["[\"a\", \"b\"]", "[]<string>", "[\"c\"]", "[@S, @S]", "!foreach(%, @L, ~!strconcat(@S, !cast<string>(%)))"],
        Dag => &["(op)", "(op 1:$a)", "(op $b)", "(op @I:$x, @S, @D, @R)", "!con(@D, @D)", "!setdagarg(!con(@D, (op 0)), 0, @L)"],
        Node => &["n0", "n1", "Node<5>", "Node<@I>", "Node<@I, @S>", "Node<s = @S, n = @I>", "!cast<Node>(Leaf<@I>)"],
    }
}

/// A class or multiclass.
struct Template {
    name: String,
    parameters: Vec<Type>,
    fields: Vec<(String, Type)>,
}

struct Generator {
    random: Rng,
    names: usize,
    visible: Vec<(String, Type)>,
    classes: Vec<Template>,
    multiclasses: Vec<Template>,
    text: String,
}

impl Generator {
    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn value(&mut self, ty: Type, depth: u32) -> String {
        let known = self.visible.iter().filter(|(_, own)| *own == ty).collect::<Vec<_>>();
        if let Some((name, _)) = self
            .random
            .choice(known)
            .filter(|_| self.random.u32(..=depth + 1) < 2 && self.random.u8(..5) > 0)
        {
            return name.clone();
        }
        if depth > 0 && self.random.u8(..8) == 0 {
            return format!(
                "!if({}, {}, {})",
                self.value(Bit, depth - 1),
                self.value(ty, depth - 1),
                self.value(ty, depth - 1)
            );
        }
        // The first three forms of each type have no holes.
        let form = forms(ty)[self.random.usize(..if depth == 0 { 3 } else { forms(ty).len() })];
        let (item, total, outer) = (self.fresh("x"), self.fresh("t"), self.visible.len());
        let (mut text, mut chars) = (String::new(), form.chars());
        while let Some(c) = chars.next() {
            match c {
                '@' => {
                    text += &self
                        .value(TYPES["IBNSLTDR".find(chars.next().unwrap()).unwrap()].0, depth - 1)
                }
                '~' => self.visible.push((item.clone(), Int)),
                '%' => text += &item,
                '^' if ty == Int => text += &total,
                _ => text.push(c),
            }
        }
        self.visible.truncate(outer);
        text
    }

    /// Writes `type name = value`, and makes the name visible.
    fn declare(&mut self, prefix: &str) -> (String, Type) {
        let ((ty, spelt), name) = (TYPES[self.random.usize(..TYPES.len())], self.fresh(prefix));
        // LLVM 22 takes a default with one of these still open for no default.
        let value = std::iter::repeat_with(|| self.value(ty, 2))
            .find(|value| {
                prefix != "p" || !["!foldl", "!isa"].iter().any(|bang| value.contains(bang))
            })
            .unwrap();
        write!(self.text, "{spelt} {name} = {value}").unwrap();
        self.visible.push((name.clone(), ty));
        (name, ty)
    }

    fn parameters(&mut self) -> Vec<Type> {
        let count = self.random.usize(1..4);
        let types = (0..count).map(|index| {
            self.text += if index == 0 { "<" } else { ", " };
            self.declare("p").1
        });
        let types = types.collect();
        self.text += ">";
        types
    }

    /// Writes `: Name<arguments>` for some template, and gives its fields.
    fn parent(&mut self, multiclass: bool) -> Vec<(String, Type)> {
        let templates = if multiclass { &self.multiclasses } else { &self.classes };
        let Some(Template { name, parameters, fields }) = self.random.choice(templates) else {
            return Vec::new();
        };
        let (name, parameters, fields) = (name.clone(), parameters.clone(), fields.clone());
        let given: Vec<_> = parameters[..self.random.usize(..=parameters.len())]
            .iter()
            .map(|&ty| self.value(ty, 2))
            .collect();
        write!(self.text, " : {name}<{}>", given.join(", ")).unwrap();
        fields
    }

    fn body(&mut self) -> Vec<(String, Type)> {
        let (outer, mut fields) = (self.visible.len(), self.parent(false));
        self.text += " {\n";
        // A field is set only from earlier ones, so that there is no cycle.
        for (name, ty) in fields.clone() {
            if self.random.u8(..3) == 0 {
                let (part, ty) =
                    if ty == Nibble && self.random.bool() { ("{2}", Bit) } else { ("", ty) };
                let value = self.value(ty, 2);
                writeln!(self.text, "  let {name}{part} = {value};").unwrap();
            }
            self.visible.push((name, ty));
        }
        for _ in 0..self.random.usize(..4) {
            fields.push(self.declare("f"));
            self.text += ";\n";
        }
        self.text += "}\n";
        self.visible.truncate(outer);
        fields
    }

    /// `suffix` makes names differ between the turns of the loops around them.
    fn statements(&mut self, depth: u32, suffix: &str) {
        let outer = self.visible.len();
        for _ in 0..self.random.usize(1..4) {
            let name = self.fresh("d");
            match self.random.u8(..if depth == 0 { 3 } else { 5 }) {
                0 => {
                    let ty = TYPES[self.random.usize(..TYPES.len())].0;
                    let value = self.value(ty, 2);
                    writeln!(self.text, "defvar {name} = {value};").unwrap();
                    self.visible.push((name, ty));
                }
                1 if !self.multiclasses.is_empty() => {
                    write!(self.text, "defm {name}_{suffix}").unwrap();
                    self.parent(true);
                    self.text += ";\n";
                }
                1 | 2 => {
                    write!(self.text, "def {name}_{suffix}").unwrap();
                    self.body();
                }
                3 => {
                    let condition = self.value(Bit, 1);
                    writeln!(self.text, "if {condition} then {{").unwrap();
                    self.statements(depth - 1, suffix);
                    self.text += "}\n";
                }
                _ => {
                    let list = self.value(Ints, 0);
                    writeln!(self.text, "foreach {name} = !range({list}) in {{").unwrap();
                    self.visible.push((name.clone(), Int));
                    self.statements(depth - 1, &format!("{suffix} # {name} # _"));
                    self.visible.pop();
                    self.text += "}\n";
                }
            }
        }
        self.visible.truncate(outer);
    }

    fn template(&mut self, multiclass: bool) {
        let name = self.fresh("T");
        write!(self.text, "{}class {name}", if multiclass { "multi" } else { "" }).unwrap();
        let parameters = self.parameters();
        if multiclass {
            self.text += " {\ndef _always;\n";
            self.statements(2, "");
            self.text += "}\n";
            self.multiclasses.push(Template { name, parameters, fields: Vec::new() });
        } else {
            let fields = self.body();
            self.classes.push(Template { name, parameters, fields });
        }
        self.visible.clear();
    }
}

fn program(seed: u64) -> String {
    let (random, text) = (Rng::with_seed(seed), PRELUDE.to_owned());
    let mut generator = Generator {
        random,
        names: 0,
        visible: Vec::new(),
        classes: Vec::new(),
        multiclasses: Vec::new(),
        text,
    };
    for index in 0..7 {
        generator.template(index >= 5);
    }
    for _ in 0..3 {
        generator.statements(2, "");
    }
    generator.text
}

#[test]
fn random_programs_agree_with_llvm() {
    let Some(llvm) = opbook_testkit::llvm(22) else { return };
    let count = std::env::var("OPBOOK_PROGRAMS").map_or(100, |count| count.parse().unwrap());
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut accepted = 0;
    for seed in 0..count {
        // The last one stays behind, to be looked at if it failed.
        let path = folder.join("generated.td");
        std::fs::write(&path, program(seed)).unwrap();
        // Which `defm`s LLVM lists depends on how far it simplifies a condition beforehand.
        accepted += crate::oracle::agree(&llvm, &[path], folder, &["!locs"]);
    }
    assert_eq!(accepted as u64, count);
}
