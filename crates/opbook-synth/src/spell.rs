//! Writes the types and attributes that a dialect defines, from their parameters and formats.

use opbook_ods::format::{self, Element, ElementKind};
use opbook_ods::{Enum, EnumCase, Model, Parameter, TypeOrAttr};

use super::words::{distinct, numbers};

/// How deep parameters may hold other definitions.
const DEEPEST: usize = 3;

/// Values for the parameters.
#[derive(Clone, Copy)]
pub(crate) struct ParameterValues<'a> {
    pub number: i64,
    pub ty: &'a str,
    /// If it is empty, a string holds its parameter's name.
    pub text: &'a str,
    /// Which case of each enum.
    pub case: usize,
    /// Whether to write the parameters that may be left out.
    pub is_full: bool,
}

impl ParameterValues<'_> {
    pub(crate) const PLAIN: ParameterValues<'static> =
        ParameterValues { number: 4, ty: "f32", text: "", case: 0, is_full: false };
}

/// The definition as it is written on its own. If C++ parses it, this is a guess.
pub(crate) fn spell(
    model: &Model,
    definition: &TypeOrAttr,
    filling: ParameterValues<'_>,
) -> Option<String> {
    Speller { model, filling, depth: 0 }.qualified(definition)
}

/// A few spellings that differ in one respect each, the plainest first.
///
/// Numbers and strings come from `cpp`, the predicate that is to be met.
pub(crate) fn variants(
    model: &Model,
    definition: &TypeOrAttr,
    cpp: &str,
    types: &[&str],
) -> Vec<String> {
    let plain = ParameterValues::PLAIN;
    let by_type = types.iter().map(|&ty| ParameterValues { ty, ..plain });
    let numbers = numbers(cpp).into_iter().chain([1, 2, 8, 16, 32, 0, 3]);
    let by_number = numbers.map(|number| ParameterValues { number, is_full: true, ..plain });
    let by_text =
        cpp.split('"').skip(1).step_by(2).take(4).map(|text| ParameterValues { text, ..plain });
    let by_case = (1..4).map(|case| ParameterValues { case, ..plain });
    let fillings =
        [plain].into_iter().chain(by_type).chain(by_number).chain(by_case).chain(by_text);
    let fillings = fillings.take(if definition.parameters.is_empty() { 1 } else { usize::MAX });
    // A list of types that C++ parses is most often written as a tuple.
    let has_members = definition.is_type
        && definition.assembly_format.is_none()
        && definition.parameters.iter().any(|it| it.cpp_type.ends_with("Type>"));
    let tuples = [plain.ty].into_iter().chain(types.iter().copied()).filter(|_| has_members);
    let tuples = tuples.map(|ty| format!("{}<({ty}, {ty})>", definition.name));
    distinct(tuples.chain(fillings.filter_map(|filling| spell(model, definition, filling))))
}

/// A case of an enum that no `AttrDef` wraps.
pub(crate) fn bare_case(enumeration: &Enum, case: &EnumCase) -> String {
    match enumeration.is_string {
        true => format!("{:?}", case.keyword),
        false => format!(
            "{} : i{}",
            case.value,
            if enumeration.bit_width == 0 { 32 } else { enumeration.bit_width }
        ),
    }
}

#[derive(Clone, Copy)]
struct Speller<'a> {
    model: &'a Model,
    filling: ParameterValues<'a>,
    depth: usize,
}

impl Speller<'_> {
    fn qualified(self, definition: &TypeOrAttr) -> Option<String> {
        let sigil = if definition.is_type { '!' } else { '#' };
        let (dialect, mnemonic) = (&definition.dialect.name, definition.mnemonic.as_ref()?);
        let body = self.body(definition)?;
        let has_self_type = definition.parameters.iter().any(|it| it.is_self_type);
        let suffix = if has_self_type { format!(" : {}", self.filling.ty) } else { String::new() };
        Some(match body.is_empty() || body.starts_with('<') && body.ends_with('>') {
            true => format!("{sigil}{dialect}.{mnemonic}{body}{suffix}"),
            false => format!("{sigil}{dialect}<{mnemonic} {body}>{suffix}"),
        })
    }

    fn body(self, definition: &TypeOrAttr) -> Option<String> {
        if self.depth > DEEPEST {
            return None;
        }
        if let Some(text) = &definition.assembly_format {
            return self.sequence(definition, &format::parse(text.as_str()).ok()?);
        }
        // Hand-written parsers mostly take the parameters in order, with a shape as MLIR has it.
        let mut body = String::new();
        for parameter in definition.parameters.iter().filter(|it| self.writes(it)) {
            let Some(value) = self.value(definition, parameter, false) else { continue };
            body.extend([
                value.as_str(),
                if parameter.name.ends_with("hape") { "x" } else { ", " },
            ]);
        }
        let has_list = definition.parameters.iter().any(|it| it.cpp_type.contains("ArrayRef"));
        Some(if body.is_empty() && !has_list {
            body
        } else {
            format!("<{}>", body.trim_end_matches([',', ' ']))
        })
    }

    fn writes(self, parameter: &Parameter) -> bool {
        !parameter.is_self_type && (self.filling.is_full || parameter.default_value.is_none())
    }

    fn sequence(self, definition: &TypeOrAttr, elements: &[Element]) -> Option<String> {
        let mut text = String::new();
        for element in elements {
            let piece = self.element(definition, element)?;
            let is_tight = text.is_empty()
                || piece.is_empty()
                || text.ends_with(['<', '(', '['])
                || piece.starts_with(['>', ')', ']', ',']);
            text.extend([if is_tight { "" } else { " " }, &piece]);
        }
        Some(text)
    }

    fn element(self, definition: &TypeOrAttr, element: &Element) -> Option<String> {
        let parameters = |elements: &[Element]| {
            let mut named: Vec<&Parameter> = Vec::new();
            for element in elements {
                element.walk(&mut |it| match &it.kind {
                    ElementKind::Variable(name) => {
                        named.extend(definition.parameters.iter().find(|it| it.name == *name))
                    }
                    ElementKind::Params => named.extend(&definition.parameters),
                    _ => {}
                });
            }
            named.retain(|it| self.writes(it));
            named
        };
        let list = |elements: &[Element], is_qualified: bool, has_keys: bool| {
            let item = |parameter: &Parameter| {
                let value = self.value(definition, parameter, is_qualified)?;
                Some(if has_keys { format!("{} = {value}", parameter.name) } else { value })
            };
            Some(parameters(elements).into_iter().map(item).collect::<Option<Vec<_>>>()?.join(", "))
        };
        let alone = std::slice::from_ref(element);
        match &element.kind {
            ElementKind::Literal(text) => Some(text.clone()),
            ElementKind::Variable(_) | ElementKind::Params => list(alone, false, false),
            ElementKind::Qualified(_) => list(alone, true, false),
            ElementKind::Struct(_) => list(alone, false, true),
            ElementKind::Custom { arguments, .. } => {
                list(&arguments[..arguments.len().min(1)], false, false)
            }
            ElementKind::Optional { then, otherwise } => self
                .sequence(definition, if parameters(then).is_empty() { otherwise } else { then }),
            _ => Some(String::new()),
        }
    }

    fn value(
        self,
        owner: &TypeOrAttr,
        parameter: &Parameter,
        is_qualified: bool,
    ) -> Option<String> {
        let ParameterValues { number, ty, text, case, .. } = self.filling;
        // An array gets one item, so only the innermost name matters.
        let cpp = parameter.cpp_type.trim_end_matches(['>', ' ', '&', '*']);
        let class = cpp.rsplit([':', '<', ' ']).next().unwrap_or(cpp);
        let declared = parameter.enumeration.as_ref().or(owner.enumeration.as_ref());
        if let Some(Enum { cases, .. }) = declared
            .or_else(|| self.model.enums.iter().find(|it| it.name == class && class != "Type"))
            .map(|it| &**it)
        {
            return cases.get(case).or(cases.first()).map(|it| it.keyword.clone());
        }
        let definitions = || {
            self.model.types.iter().chain(&self.model.attributes).filter(|it| it.mnemonic.is_some())
        };
        let deeper = Speller { depth: self.depth + 1, ..self };
        let named = || definitions().filter(|it| it.cpp_class == class);
        if let Some(inner) =
            named().find(|it| it.dialect.name == owner.dialect.name).or_else(|| named().next())
        {
            let stripped = deeper.body(inner).filter(|body| !is_qualified && !body.is_empty());
            return stripped.or_else(|| deeper.qualified(inner));
        }
        Some(match class {
            "bool" | "BoolAttr" => "false".into(),
            "StringRef" | "string" | "StringAttr" => {
                format!("{:?}", if text.is_empty() { &parameter.name } else { text })
            }
            "float" | "double" | "APFloat" | "FloatAttr" => "1.0".into(),
            "int" | "unsigned" | "long" | "size_t" | "APInt" | "IntegerAttr" | "Attribute" => {
                number.to_string()
            }
            _ if class.ends_with("_t") => number.to_string(),
            "IntegerType" => "i32".into(),
            "FloatType" => "f32".into(),
            "MemRefType" | "BaseMemRefType" => format!("memref<{number}x{ty}>"),
            "VectorType" => format!("vector<{number}x{ty}>"),
            "TensorType" | "RankedTensorType" | "ShapedType" => format!("tensor<{number}x{ty}>"),
            "FunctionType" => format!("({ty}) -> {ty}"),
            "Type" | "TypeAttr" => ty.into(),
            "TypedAttr" => "1 : i32".into(),
            "ArrayAttr" | "DenseI64ArrayAttr" | "DenseI32ArrayAttr" => format!("[{number}]"),
            "DictionaryAttr" => "{}".into(),
            "SymbolRefAttr" | "FlatSymbolRefAttr" => format!("@{}", parameter.name),
            "AffineMap" | "AffineMapAttr" => "affine_map<(d0) -> (d0)>".into(),
            _ => definitions()
                .filter(|it| it.has_trait(class))
                .find_map(|it| deeper.qualified(it))?,
        })
    }
}
