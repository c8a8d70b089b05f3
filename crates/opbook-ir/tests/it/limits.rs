//! Input that is huge or deep ends in a message, and input that is merely cut short in no panic.

use std::sync::{Arc, LazyLock};

use opbook_ir::{Context, ErrorKind, Natives, ParseOptions};
use opbook_source::{Limit, Limits};

use crate::{NoDialects, generic, read};

fn attribute(text: &str) -> String {
    format!("\"t.op\"() {{a = {text}}} : () -> ()")
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn refused_by(text: &str, limit: Limit) {
    let error = read(text).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Limit, "{error}");
    assert_eq!(error.help, Some(limit.how_to_raise()));
}

#[test]
fn deep_nesting_is_refused() {
    let map = |expression: String| attribute(&format!("affine_map<(i)[n] -> ({expression})>"));
    let texts = |depth| {
        [
            attribute(&nest("[", "", "]", depth)),
            attribute(&nest("{a = ", "1", "}", depth)),
            attribute(&nest("tuple<", "", ">", depth)),
            attribute(&nest("(", "i1", ") -> i1", depth)),
            attribute(&format!("loc({})", nest("\"a\"(", "unknown", ")", depth))),
            attribute(&format!(
                "dense<{}> : tensor<{}i1>",
                nest("[", "1", "]", depth),
                "1x".repeat(depth)
            )),
            map(nest("(", "i", ")", depth)),
            map(nest("-", "i", "", depth)),
            map(nest("", "i", " floordiv n", depth)),
            nest("\"t.op\"() ({", "", "}) : () -> ()", depth),
            nest("module {", "", "}", depth),
        ]
    };
    texts(10_000).iter().for_each(|text| refused_by(text, Limit::Nesting));
    for text in texts(120) {
        read(&generic(&read(&text).unwrap())).unwrap();
    }
}

#[test]
fn a_raised_limit_on_nesting_holds() {
    static NATIVES: LazyLock<Natives> = LazyLock::new(Natives::default);
    let mut limits = Limits::default();
    limits.set(Limit::Nesting, 5000);
    let context = Context::new(Arc::new(NoDialects), &NATIVES, limits);
    let module =
        opbook_ir::parse(&context, &nest("module {", "", "}", 2000), ParseOptions::default())
            .unwrap();
    assert_eq!(opbook_ir::verify(&context, &module).errors, []);
    assert_eq!(generic(&module).matches("builtin.module").count(), 2000);
}

#[test]
fn aliases_cannot_hide_size_or_depth() {
    let chain = |count: usize, step: &str| {
        let define =
            |at: usize| format!("#a{} = {}\n", at + 1, step.replace('_', &format!("#a{at}")));
        format!("#a0 = 1\n{}", (0..count).map(define).collect::<String>())
    };
    refused_by(&chain(100, "[_, _]"), Limit::StringSize);
    refused_by(&chain(100, "#farm.pair<_, _>"), Limit::StringSize);
    refused_by(&chain(10_000, "[_]"), Limit::Nesting);
    refused_by(&(chain(18, "[_, _]") + &attribute("#a18").repeat(100)), Limit::FileSize);
}

#[test]
fn sizes_that_are_only_claimed_cost_nothing() {
    let splat = "dense<1> : tensor<99999999999x99999999999x99999999999xi64>";
    assert!(generic(&read(&attribute(splat)).unwrap()).contains(splat));
    refused_by("%a:4000000000 = \"t.op\"() : () -> ()", Limit::ListSize);
    let wide = format!("dense<[{}1]> : tensor<1000xi16777215>", "1, ".repeat(999));
    refused_by(&attribute(&wide), Limit::TensorMemory);
}

#[test]
fn every_prefix_and_every_gap_gives_a_module_or_a_place() {
    for part in include_str!("valid.mlir").split("// -----\n") {
        for (at, character) in part.char_indices() {
            for text in
                [&part[..at], &format!("{}{}", &part[..at], &part[at + character.len_utf8()..])]
            {
                match read(text) {
                    Ok(module) => drop(
                        read(&generic(&module)).unwrap_or_else(|error| panic!("{error}: {text}")),
                    ),
                    Err(error) => assert!(text.get(error.range).is_some(), "{text}"),
                }
            }
        }
    }
}
