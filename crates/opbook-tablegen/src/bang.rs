//! The names of the bang operators.

macro_rules! bangs {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Bang { $($variant),* }

        impl Bang {
            pub(crate) const ALL: &[Bang] = &[$(Bang::$variant),*];

            pub(crate) fn named(name: &str) -> Option<Bang> {
                match name {
                    $($name => Some(Bang::$variant),)*
                    // Spellings that LLVM 22 dropped, and that older trees use.
                    "getop" => Some(Bang::GetDagOp),
                    "setop" => Some(Bang::SetDagOp),
                    _ => None,
                }
            }

            pub(crate) fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

bangs! {
    Add "add" And "and" Cast "cast" Con "con" Cond "cond" Dag "dag" Div "div" Empty "empty" Eq "eq"
    Exists "exists" Filter "filter" Find "find" Foldl "foldl" Foreach "foreach" Ge "ge"
    GetDagArg "getdagarg" GetDagName "getdagname" GetDagOp "getdagop" GetDagOpName "getdagopname"
    Gt "gt" Head "head" If "if" Initialized "initialized" Instances "instances"
    Interleave "interleave" Isa "isa" Le "le" ListConcat "listconcat" ListFlatten "listflatten"
    ListRemove "listremove" ListSplat "listsplat" LogTwo "logtwo" Lt "lt" Match "match" Mul "mul"
    Ne "ne" Not "not" Or "or" Range "range" Repr "repr" SetDagArg "setdagarg"
    SetDagName "setdagname" SetDagOp "setdagop" SetDagOpName "setdagopname" Shl "shl" Size "size"
    Sort "sort" Switch "switch"
    Sra "sra" Srl "srl" StrConcat "strconcat" Sub "sub" Subst "subst" Substr "substr" Tail "tail"
    ToLower "tolower" ToUpper "toupper" Xor "xor"
}
