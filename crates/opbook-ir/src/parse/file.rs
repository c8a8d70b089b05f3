//! The top level of a file: ops, alias definitions and resources.

use std::ops::Range;

use opbook_source::Limit;
use rustc_hash::FxHashMap;

use super::lexer::{Kind, lex};
use super::{Parser, ops};
use crate::builtin::MODULE;
use crate::{
    AttrKind, Attribute, Context, Error, ErrorKind, Expected, InsertPoint, Ir, Module, OpState,
    Result, Type,
};

/// What [`parse`] lets pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    /// A value that is never defined is no error, but one of [`Module::free_values`].
    pub free_values: bool,
    /// Generic ops, types and attributes of dialects that cannot be found are opaque.
    pub allow_unregistered: bool,
}

/// Reads a file's worth of text, and stops at the first error. It does not verify.
pub fn parse(context: &Context, text: &str, options: ParseOptions) -> Result<Module> {
    Parser::new(context, text, options).module()
}

/// Reads a text that is one type.
pub fn parse_type(context: &Context, text: &str) -> Result<Type> {
    Parser::new(context, text, ParseOptions::default()).whole(Parser::ty)
}

/// Reads a text that is one attribute. With `ty`, a number or `dense<…>` needs no `: type`.
pub fn parse_attribute(context: &Context, text: &str, ty: Option<&Type>) -> Result<Attribute> {
    Parser::new(context, text, ParseOptions::default()).whole(|parser| parser.attribute_as(ty))
}

/// The aliases defined so far, and what expanding them has cost.
#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By name, with its sigil. A type is held as a type attribute.
    defined: FxHashMap<&'a str, Alias>,
    /// Trailing locations may name an alias that is defined later.
    pub(super) deferred: Vec<Range<usize>>,
    /// The bytes that all uses of aliases stand for.
    expanded: u64,
    /// The greatest nesting since the current definition began.
    pub(super) deepest: u64,
    /// What each `distinct[n]` refers to.
    pub(super) distinct: FxHashMap<u64, Attribute>,
}

#[derive(Clone)]
struct Alias {
    value: Attribute,
    offset: usize,
    size: u64,
    depth: u64,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(context: &'a Context, text: &'a str, options: ParseOptions) -> Self {
        Self {
            context,
            text,
            token: lex(text, 0),
            previous_end: 0,
            ir: Ir::default(),
            options,
            depth: 0,
            ahead: Default::default(),
            seen: Default::default(),
            spare_reads: Vec::new(),
            aliases: Aliases::default(),
            scopes: Default::default(),
            current: ops::Current::top_level(),
            unknowns: Vec::new(),
            warnings: Vec::new(),
            unverifiable: Default::default(),
            unprintable: None,
            dialect_text: None,
            interpreted_types: FxHashMap::default(),
            steps: 0,
            left_out: Default::default(),
        }
    }

    /// The value of the alias whose name is at `range`; `None` if there is no such alias.
    pub(super) fn alias(&mut self, range: Range<usize>) -> Result<Option<Attribute>> {
        let Some(alias) = self.aliases.defined.get(&self.text[range.clone()]).cloned() else {
            return Ok(None);
        };
        self.aliases.expanded += alias.size;
        self.within(Limit::FileSize, self.aliases.expanded, range.clone())?;
        self.reach(alias.depth).map_err(|error| Error { range, ..error })?;
        Ok(Some(alias.value))
    }

    pub(super) fn undefined_alias(&self, range: Range<usize>) -> Error {
        let name = &self.text[range.clone()];
        Error::new(ErrorKind::UndefinedAlias, range, format!("the alias `{name}` is not defined"))
            .suggesting(name, self.aliases.defined.keys().copied())
    }

    fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = read(&mut self)?;
        if self.token.kind == Kind::End { Ok(value) } else { Err(self.expected("nothing more")) }
    }

    pub(super) fn module(mut self) -> Result<Module> {
        // Mostly an op takes a line. Where lines are very long, they are not worth counting.
        let sample = &self.text.as_bytes()[..self.text.len().min(1 << 16)];
        let lines = memchr::memchr_iter(b'\n', sample).count().min(sample.len() / 16) + 2;
        self.ir.reserve((lines * self.text.len().div_ceil(1 << 16)).min(1 << 20));
        let region = self.ir.new_region();
        let block = self.ir.new_block(region, &[]);
        let mut resources = Vec::new();
        self.scopes.enter(false);
        loop {
            match self.token.kind {
                Kind::End => break,
                Kind::Hash | Kind::Bang => self.alias_definition()?,
                _ if self.at("{-#") => self.metadata(&mut resources)?,
                _ => {
                    let op = self.operation()?;
                    self.ir.insert(op, InsertPoint::End(block));
                }
            }
        }
        self.leave_region()?;
        for range in std::mem::take(&mut self.aliases.deferred) {
            let alias =
                self.alias(range.clone())?.ok_or_else(|| self.undefined_alias(range.clone()))?;
            if !matches!(alias.kind(), AttrKind::Location(_) | AttrKind::Dialect(..)) {
                return Err(self.error_at(range, "this is not a location"));
            }
        }
        for location in self.ir.locations_mut() {
            if let Some(alias) =
                location.as_symbol().and_then(|name| self.aliases.defined.get(&*name[0]))
            {
                *location = alias.value.clone();
            }
        }
        let free_values = self.finish_values()?;
        let root = match self.ir.ops(block).take(2).collect::<Vec<_>>()[..] {
            [only] if &*self.ir[only].name == MODULE => {
                self.ir.detach(only);
                only
            }
            _ => self.ir.create(OpState::new(MODULE).region(region)),
        };
        Ok(Module {
            ir: self.ir,
            root,
            free_values,
            unknowns: self.unknowns,
            warnings: self.warnings,
            unverifiable: self.unverifiable,
            unprintable: self.unprintable,
            is_interpreted: self.steps > 0,
            resources,
        })
    }

    fn alias_definition(&mut self) -> Result<()> {
        let (range, is_type) = (self.range(), self.token.kind == Kind::Bang);
        let name = self.bump();
        if let Some(earlier) = self.aliases.defined.get(name) {
            let message = format!("redefinition of the alias `{name}`");
            return Err(Error::new(ErrorKind::Redefinition, range, message).after(earlier.offset));
        }
        if name.contains('.') {
            let message = "an alias cannot have a `.` in its name, and an op cannot start so";
            return Err(self.error_at(range, message));
        }
        self.expect("=")?;
        self.aliases.deepest = 0;
        let before = self.aliases.expanded;
        let value = if is_type { self.ty()?.into() } else { self.attribute()? };
        let expansion = self.aliases.expanded - before;
        self.within(Limit::StringSize, expansion, range.clone())?;
        let size = expansion + self.since(range.end).len() as u64;
        let alias = Alias { value, offset: range.start, size, depth: self.aliases.deepest };
        self.aliases.defined.insert(name, alias);
        Ok(())
    }

    /// `{-# dialect_resources: { builtin: { name: "0x…" } } #-}`.
    fn metadata(&mut self, blobs: &mut Vec<(String, Vec<u8>)>) -> Result<()> {
        let sections = self.list("{-#", "#-}", |parser| {
            let of_dialects = parser.one_of(&["dialect_resources", "external_resources"])? == 0;
            parser.expect(":")?;
            parser.list("{", "}", |parser| {
                let is_builtin = parser.keyword_or_string()? == "builtin" && of_dialects;
                parser.expect(":")?;
                parser.list("{", "}", |parser| {
                    let name = parser.keyword_or_string()?;
                    parser.expect(":")?;
                    if is_builtin {
                        blobs.push((name, parser.blob()?));
                    } else {
                        parser.unchecked(parser.range(), "C++ reads this resource");
                        parser.bump();
                    }
                    Ok(())
                })
            })
        });
        sections.map(drop)
    }

    fn blob(&mut self) -> Result<Vec<u8>> {
        let range = self.range();
        let text = self.take(Kind::String).ok_or_else(|| self.missing(Expected::String))?;
        match crate::hex::decode(text) {
            Some(bytes) if bytes.len() >= 4 => Ok(bytes),
            _ => {
                Err(self.error_at(range, "a blob is `0x`, four bytes of alignment, then its data"))
            }
        }
    }
}
