//! The text of types and attributes.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::aliases::{Aliases, attribute_prefix, type_prefix};
use crate::{
    AttrKind, Attribute, DYNAMIC, DenseElements, DialectValue, FloatKind, Location, Param,
    Signedness, Type, TypeKind,
};

/// Appends types and attributes to a string.
#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) out: String,
    /// `None` prints everything in place.
    pub(super) aliases: Option<Aliases>,
    /// The `dense_resource` names that were printed, in order.
    pub(super) resources: Vec<String>,
    distinct_numbers: FxHashMap<u64, usize>,
    /// The depth of the deepest alias met within the one being collected.
    depth: usize,
}

/// When the `: type` of an attribute is left out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Elide {
    Never,
    /// For `i64` and `f64`, as within an array.
    Default,
    Always,
}

impl Writer {
    #[inline]
    pub(crate) fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub(crate) fn show(&mut self, value: impl fmt::Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{value}");
    }

    /// `prefix` and a number, without the cost of [`Writer::show`].
    pub(crate) fn numbered(&mut self, prefix: &str, number: u32) {
        if number < 10 {
            self.text(prefix);
        } else {
            self.numbered(prefix, number / 10);
        }
        self.out.push(char::from(b'0' + (number % 10) as u8));
    }

    pub(crate) fn commas<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            each(self, item);
        }
    }

    pub(crate) fn quoted(&mut self, bytes: &[u8]) {
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => self.show(format_args!("\\{byte:02X}")),
            }
        }
        self.out.push('"');
    }

    pub(crate) fn keyword_or_string(&mut self, text: &str) {
        let bare = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
        if bare { self.text(text) } else { self.quoted(text.as_bytes()) }
    }

    pub(crate) fn ty(&mut self, ty: &Type) {
        match type_prefix(ty) {
            Some(prefix) if self.aliases.is_some() => self.alias(&ty.clone().into(), prefix),
            _ => self.type_in_place(ty),
        }
    }

    pub(crate) fn function_type<'t>(
        &mut self,
        inputs: impl IntoIterator<Item = &'t Type>,
        results: &[Type],
    ) {
        self.text("(");
        self.commas(inputs, Self::ty);
        self.text(") -> ");
        self.result_types(results);
    }

    /// What follows an arrow: one type alone, or a list in parentheses.
    pub(crate) fn result_types(&mut self, results: &[Type]) {
        if let [only] = results
            && only.as_function().is_none()
        {
            return self.ty(only);
        }
        self.text("(");
        self.commas(results, Self::ty);
        self.text(")");
    }

    pub(crate) fn attribute(&mut self, attribute: &Attribute, elide: Elide) {
        match (attribute.kind(), attribute_prefix(attribute)) {
            (AttrKind::Type(ty), _) => self.ty(ty),
            (_, Some(prefix)) if self.aliases.is_some() => self.alias(attribute, prefix),
            _ => self.attribute_in_place(attribute, elide),
        }
    }

    pub(crate) fn dictionary<'d>(
        &mut self,
        entries: impl IntoIterator<Item = (&'d str, &'d Attribute)>,
    ) {
        self.text("{");
        self.commas(entries, |this, (name, value)| {
            this.keyword_or_string(name);
            if *value.kind() != AttrKind::Unit {
                this.text(" = ");
                this.attribute(value, Elide::Never);
            }
        });
        self.text("}");
    }

    /// Forgets what was written, but not the aliases.
    pub(super) fn restart(&mut self) {
        *self = Self { aliases: self.aliases.take(), ..Self::default() };
    }

    /// The text after the mnemonic of a dialect's type or attribute.
    pub(crate) fn stripped(&mut self, value: &DialectValue) {
        let needs_no_blank = self.out.ends_with([' ', '(', '<', '[']);
        self.dialect_body(value, usize::from(needs_no_blank && value.body().starts_with(' ')));
    }

    pub(crate) fn stripped_attribute(&mut self, attribute: &Attribute) {
        match attribute.kind() {
            AttrKind::Dialect(value, None) if !value.body().is_empty() => self.stripped(value),
            AttrKind::DenseArray(elements) => {
                self.text("[");
                self.dense_array_items(elements);
                self.text("]");
            }
            _ => self.attribute(attribute, Elide::Never),
        }
    }

    fn dialect_body(&mut self, value: &DialectValue, mut written: usize) {
        for (range, param) in &value.embedded {
            self.text(&value.body()[written..range.start]);
            match param {
                Param::Type(ty) => self.ty(ty),
                Param::Attr(attribute) => self.attribute(attribute, Elide::Never),
                _ => self.text(&value.body()[range.clone()]),
            }
            written = range.end;
        }
        self.text(&value.body()[written..]);
    }

    fn dense_array_items(&mut self, elements: &DenseElements) {
        self.commas(0..elements.len(), |this, index| {
            this.attribute(&elements.element(index), Elide::Always);
        });
    }

    fn alias(&mut self, value: &Attribute, prefix: &'static str) {
        let Some(aliases) = &mut self.aliases else { return };
        if let Some((name, depth)) = aliases.get(value) {
            self.depth = self.depth.max(depth);
            return self.out.push_str(name);
        }
        if aliases.assigned {
            return self.attribute_in_place(value, Elide::Never);
        }
        let position = aliases.add(value, prefix);
        let outer = std::mem::take(&mut self.depth);
        self.attribute_in_place(value, Elide::Never);
        if let Some(aliases) = &mut self.aliases {
            aliases.set_depth(position, self.depth + 1);
        }
        self.depth = outer.max(self.depth + 1);
    }

    fn type_in_place(&mut self, ty: &Type) {
        match ty.kind() {
            TypeKind::Integer { width, signedness } => {
                let prefix = match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                };
                self.numbered(prefix, *width);
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Token => self.text("token"),
            TypeKind::Complex(part) => {
                self.text("complex<");
                self.ty(part);
                self.text(">");
            }
            TypeKind::Tuple(types) => {
                self.text("tuple<");
                self.commas(types, Self::ty);
                self.text(">");
            }
            TypeKind::Function { inputs, results } => self.function_type(inputs, results),
            TypeKind::Vector { shape, scalable, element } => {
                self.text("vector<");
                for (size, &scalable) in shape.iter().zip(scalable) {
                    let (open, close) = if scalable { ("[", "]") } else { ("", "") };
                    self.show(format_args!("{open}{size}{close}x"));
                }
                self.ty(element);
                self.text(">");
            }
            TypeKind::Tensor { element, encoding, .. } => {
                self.shaped("tensor<", ty.shape(), element, &[encoding], Elide::Never);
            }
            TypeKind::MemRef { element, layout, memory_space, .. } => {
                self.shaped(
                    "memref<",
                    ty.shape(),
                    element,
                    &[layout, memory_space],
                    Elide::Default,
                );
            }
            TypeKind::Dialect(value) => self.dialect_value("!", value),
            TypeKind::Unknown => self.text("..."),
        }
    }

    fn shaped(
        &mut self,
        opening: &str,
        shape: Option<&[i64]>,
        element: &Type,
        attributes: &[&Option<Attribute>],
        elide: Elide,
    ) {
        self.text(opening);
        if shape.is_none() {
            self.text("*x");
        }
        for &size in shape.unwrap_or_default() {
            self.size(size);
            self.text("x");
        }
        self.ty(element);
        for attribute in attributes.iter().copied().flatten() {
            self.text(", ");
            self.attribute(attribute, elide);
        }
        self.text(">");
    }

    pub(crate) fn size(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.show(size) }
    }

    fn dialect_value(&mut self, sigil: &str, value: &DialectValue) {
        let name = value.written_name();
        let (dialect, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        let body = value.body();
        let dotted = mnemonic.starts_with(|first: char| first.is_ascii_alphabetic())
            && (body.is_empty() || body.starts_with('<') && body.ends_with('>'));
        self.show(format_args!("{sigil}{dialect}{}{mnemonic}", if dotted { '.' } else { '<' }));
        self.dialect_body(value, 0);
        self.text(if dotted { "" } else { ">" });
    }

    pub(super) fn attribute_in_place(&mut self, attribute: &Attribute, mut elide: Elide) {
        match attribute.kind() {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer { ty, .. } if ty.is_int(1) => {
                return self.show(attribute.as_i64() != Some(0));
            }
            AttrKind::Integer { value, ty } => {
                self.show(value);
                if elide == Elide::Default && ty.is_int(64) {
                    elide = Elide::Always;
                }
            }
            AttrKind::Float { bits, ty } => {
                let kind = ty.as_float().unwrap_or(FloatKind::F64);
                let text = kind.text(*bits);
                if elide == Elide::Default && kind == FloatKind::F64 && !text.starts_with("0x") {
                    elide = Elide::Always;
                }
                self.text(&text);
            }
            AttrKind::String { bytes, .. } => self.quoted(bytes),
            AttrKind::Type(ty) => self.type_in_place(ty),
            AttrKind::Array(items) => {
                self.text("[");
                self.commas(items, |this, item| this.attribute(item, Elide::Default));
                self.text("]");
            }
            AttrKind::Dictionary(entries) => self.dictionary(entries.iter()),
            AttrKind::SymbolRef(path) => {
                for (position, name) in path.iter().enumerate() {
                    self.text(if position == 0 { "@" } else { "::@" });
                    self.keyword_or_string(name);
                }
            }
            AttrKind::DenseArray(elements) => {
                self.text("array<");
                self.ty(elements.ty().element_or_self());
                self.text(if elements.is_empty() { "" } else { ": " });
                self.dense_array_items(elements);
                self.text(">");
            }
            AttrKind::Dense(_) | AttrKind::DenseStrings { .. } => {
                self.text("dense<");
                self.elements(attribute);
                self.text(">");
            }
            AttrKind::DenseResource { name, .. } => {
                self.text("dense_resource<");
                self.keyword_or_string(name);
                self.text(">");
                self.resources.push(name.clone());
            }
            AttrKind::Sparse { indices, values, .. } => {
                self.text("sparse<");
                if !indices.is_empty() {
                    self.listed(indices);
                    self.text(", ");
                    self.elements(values);
                }
                self.text(">");
            }
            AttrKind::AffineMap(map) => self.show(format_args!("affine_map<{map}>")),
            AttrKind::IntegerSet(set) => self.show(format_args!("affine_set<{set}>")),
            AttrKind::Strided { strides, offset } => {
                self.text("strided<[");
                self.commas(strides.iter().copied(), Self::size);
                self.text("]");
                if *offset != 0 {
                    self.text(", offset: ");
                    self.size(*offset);
                }
                self.text(">");
            }
            AttrKind::Location(location) => {
                self.text("loc(");
                self.location(location);
                self.text(")");
            }
            AttrKind::Distinct { id, referenced } => {
                let next = self.distinct_numbers.len();
                let number = *self.distinct_numbers.entry(*id).or_insert(next);
                self.show(format_args!("distinct[{number}]<"));
                if *referenced.kind() != AttrKind::Unit {
                    self.attribute(referenced, Elide::Never);
                }
                self.text(">");
            }
            AttrKind::Dialect(value, _) => self.dialect_value("#", value),
            AttrKind::Unknown => self.text("..."),
        }
        if let Some(ty) = attribute.ty().filter(|_| elide != Elide::Always) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// An op's or argument's location, in place, since a name for each would double the lines.
    pub(super) fn trailing_location(&mut self, location: &Attribute) {
        let aliases = self.aliases.take();
        let is_dialects = location.as_dialect().is_some();
        self.text(if is_dialects { "loc(" } else { "" });
        self.attribute(location, Elide::Never);
        self.text(if is_dialects { ")" } else { "" });
        self.aliases = aliases;
    }

    fn location(&mut self, location: &Location) {
        let nested = |this: &mut Self, child: &Attribute| match child.kind() {
            AttrKind::Location(child) if this.aliases.is_none() => this.location(child),
            _ => this.attribute(child, Elide::Never),
        };
        match location {
            Location::Unknown => self.text("unknown"),
            Location::File { file, position } => {
                self.quoted(file);
                self.text(position);
            }
            Location::Name { name, child } => {
                self.quoted(name);
                if let Some(child) = child {
                    self.text("(");
                    nested(self, child);
                    self.text(")");
                }
            }
            Location::CallSite { callee, caller } => {
                self.text("callsite(");
                nested(self, callee);
                self.text(" at ");
                nested(self, caller);
                self.text(")");
            }
            Location::Fused { metadata, locations } => {
                self.text("fused");
                if let Some(metadata) = metadata {
                    self.text("<");
                    self.attribute(metadata, Elide::Never);
                    self.text(">");
                }
                self.text("[");
                self.commas(locations, nested);
                self.text("]");
            }
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::default();
        writer.ty(self);
        f.write_str(&writer.out)
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer = Writer::default();
        writer.attribute(self, Elide::Never);
        f.write_str(&writer.out)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
