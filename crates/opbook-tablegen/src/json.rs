//! Records in the format of `llvm-tblgen --dump-json`.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io;

use opbook_source::{Sources, displayable};
use rustc_hash::FxHashMap;

use crate::shape::Field;
use crate::value::{UnresolvedKind, descend};
use crate::{Record, Records, Value};

const BLOCK: usize = 64 << 10;

pub(crate) fn write(records: &Records<'_>, out: &mut dyn io::Write) -> io::Result<()> {
    let mut sorted = records.all.clone();
    sorted.sort_by_key(|record| record.name());
    let mut json = Json {
        sources: records.sources,
        text: String::with_capacity(2 * BLOCK),
        orders: FxHashMap::default(),
        out,
        status: Ok(()),
    };
    json.text.push_str("{\"!instanceof\":");
    json.instances(records, &sorted);
    json.text.push_str(",\"!tablegen_json_version\":1");
    for record in sorted {
        json.key(record.name());
        json.record(record);
        if json.status.is_err() {
            break;
        }
    }
    json.text.push_str("}\n");
    json.flush();
    json.status
}

struct Json<'a, 'o> {
    sources: &'a Sources,
    text: String,
    /// The slots of each list of fields, by name.
    orders: FxHashMap<*const Field<'a>, Vec<usize>>,
    out: &'o mut dyn io::Write,
    status: io::Result<()>,
}

impl<'a> Json<'a, '_> {
    fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.out.write_all(displayable(&self.text).as_bytes());
        }
        self.text.clear();
    }

    fn instances(&mut self, records: &Records<'a>, sorted: &[&'a Record<'a>]) {
        let mut members: FxHashMap<*const u8, Vec<&str>> = FxHashMap::default();
        for record in sorted {
            for class in record.classes() {
                members.entry(class.as_ptr()).or_default().push(record.name());
            }
        }
        let classes: BTreeMap<_, _> =
            records.classes.iter().map(|it| (it.name, members.get(&it.name.as_ptr()))).collect();
        self.sequence(['{', '}'], classes, |json, (class, members)| {
            json.string(class);
            json.text.push(':');
            json.array(members.into_iter().flatten().copied(), Json::string);
        });
    }

    fn record(&mut self, record: &'a Record<'a>) {
        let fields = record.layout.fields;
        self.text.push_str(if record.anonymous {
            "{\"!anonymous\":true"
        } else {
            "{\"!anonymous\":false"
        });
        self.key("!fields");
        self.array(fields.iter().filter(|field| field.loose).map(|field| field.name), Json::string);
        self.key("!locs");
        let listed = record
            .made_by
            .iter()
            .zip(0..)
            .filter(|&(_, at)| record.unlisted.unbounded_shr(at) & 1 == 0);
        self.array([&record.span].into_iter().chain(listed.map(|(span, _)| span)), |json, span| {
            let file = json.sources.file(span.file);
            let name = file.path().file_name().unwrap_or_default();
            json.string(&format!("{}:{}", name.display(), file.line(span.start)));
        });
        self.key("!name");
        self.string(record.name());
        self.key("!superclasses");
        self.array(record.classes(), Json::string);
        let order =
            self.orders.remove(&fields.as_ptr()).filter(|order| order.len() == fields.len());
        let order = order.unwrap_or_else(|| {
            let mut order: Vec<_> = (0..fields.len()).collect();
            order.sort_by_key(|&slot| fields[slot].name);
            order
        });
        for &slot in &order {
            self.key(fields[slot].name);
            self.value(record.value(slot));
        }
        self.orders.insert(fields.as_ptr(), order);
        self.text.push('}');
        if self.text.len() >= BLOCK {
            self.flush();
        }
    }

    fn value(&mut self, value: Value<'a>) {
        // Fields may share their values, so one record can be far larger in print than in memory.
        if self.text.len() >= BLOCK {
            self.flush();
        }
        match value {
            Value::Unset => self.text.push_str("null"),
            Value::Bit(bit) => self.text.push(if bit == 1 { '1' } else { '0' }),
            Value::Int(value) => self.number(value),
            Value::Str(string) => self.string(string.text),
            Value::Bits(list) | Value::List(list) => {
                descend(list.extent, || self.array(list.items.iter().copied(), Json::value));
            }
            Value::Record(record) => {
                self.text.push_str("{\"def\":");
                self.string(record.name());
                self.text.push_str(",\"kind\":\"def\",\"printable\":");
                self.string(record.name());
                self.text.push('}');
            }
            Value::Dag(dag) => descend(dag.extent, || {
                self.text.push_str("{\"args\":");
                self.array(dag.args, |json, arg| {
                    json.array([arg.value, arg.name.map_or(Value::Unset, Value::Str)], Json::value);
                });
                self.text.push_str(",\"kind\":\"dag\"");
                if let Some(name) = dag.name {
                    self.key("name");
                    self.string(name.text);
                }
                self.key("operator");
                self.value(dag.operator);
                self.key("printable");
                self.string(&value.to_string());
                self.text.push('}');
            }),
            Value::Unresolved(unresolved) => {
                self.text.push('{');
                let (kind, variable) = match unresolved.kind {
                    UnresolvedKind::Field => ("var", Some(unresolved.printed)),
                    UnresolvedKind::FieldBit(field, index) => {
                        self.text.push_str("\"index\":");
                        self.number(index.into());
                        self.text.push(',');
                        ("varbit", Some(field))
                    }
                    UnresolvedKind::Operation { .. } => ("complex", None),
                };
                self.text.push_str("\"kind\":");
                self.string(kind);
                for (key, text) in [("printable", Some(unresolved.printed)), ("var", variable)] {
                    if let Some(text) = text {
                        self.key(key);
                        self.string(text);
                    }
                }
                self.text.push('}');
            }
        }
    }

    fn array<T>(&mut self, items: impl IntoIterator<Item = T>, each: impl Fn(&mut Self, T)) {
        self.sequence(['[', ']'], items, each);
    }

    fn sequence<T>(
        &mut self,
        [open, close]: [char; 2],
        items: impl IntoIterator<Item = T>,
        each: impl Fn(&mut Self, T),
    ) {
        self.text.push(open);
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text.push(',');
            }
            each(self, item);
        }
        self.text.push(close);
    }

    /// The key of a member that is not the first.
    fn key(&mut self, key: &str) {
        self.text.push(',');
        self.string(key);
        self.text.push(':');
    }

    fn number(&mut self, value: i64) {
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{value}");
    }

    fn string(&mut self, mut text: &str) {
        self.text.push('"');
        while let Some(at) =
            text.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\')
        {
            self.text.push_str(&text[..at]);
            match text.as_bytes()[at] {
                b'\n' => self.text.push_str("\\n"),
                b'\t' => self.text.push_str("\\t"),
                b'\r' => self.text.push_str("\\r"),
                b'"' => self.text.push_str("\\\""),
                b'\\' => self.text.push_str("\\\\"),
                control => self.text.push_str(&format!("\\u{control:04x}")),
            }
            text = &text[at + 1..];
        }
        self.text.push_str(text);
        self.text.push('"');
    }
}
