//! The part of a test that a fence names with `from=`.

use opbook_ir::Context;
use opbook_source::nearest;
use opbook_syntax::TokenId;
use opbook_syntax::lit::{self, Step};

use crate::cut::{Cut, Extent};
use crate::module::Module;
use crate::print::Comments;

/// A test, or one of its functions with what that needs, without the lines for lit and FileCheck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// Where it starts in the test.
    pub line: usize,
    runs: Vec<lit::Run>,
}

impl Excerpt {
    /// The function or other symbol called `name`. Without a name, the first part that expects no
    /// error. The error says what is missing, to follow the file's name.
    pub fn cut(file: &str, name: Option<&str>) -> Result<Excerpt, String> {
        // No dialect is consulted, so that every command cuts alike, whichever dialects it has.
        let context = &Context::bare();
        let whole = lit::Part { text: file, offset: 0, line: 1, expects_error: false };
        let lit::Test { runs, mut parts } =
            lit::Test::parse(file).unwrap_or(lit::Test { runs: Vec::new(), parts: vec![whole] });
        parts.sort_by_key(|part| part.expects_error);
        let mut modules = parts.iter().map(|part| Module::new(context, part.text, part.line));
        let Some(name) = name.map(|name| name.trim_start_matches('@')) else {
            let module = modules.find(|it| !it.outline.top.is_empty()).ok_or("holds no MLIR")?;
            let text = Cut::everything(&module).text(Comments::Remarks);
            return Ok(Excerpt { text, line: module.line(TokenId::FIRST), runs });
        };
        let mut names = Vec::new();
        for module in modules {
            for id in module.ids() {
                let Some(token) = module.defined_symbol(id) else { continue };
                let own = module.outline.word(token)[1..].trim_matches('"');
                if own == name
                    && let Some(cut) = Cut::new(&module, id, Extent::WithCallees)
                {
                    let text = cut.text(Comments::Remarks);
                    return Ok(Excerpt { text, line: module.line(token), runs });
                }
                names.push(own);
            }
        }
        Err(match nearest(name, names) {
            Some(near) => format!("has no `@{name}`; did you mean `{near}`?"),
            None => format!("has no `@{name}`"),
        })
    }

    /// The pipeline of the first `RUN:` line that has `pass`, or else that pass alone.
    pub fn pipeline(&self, pass: &str) -> String {
        let run = self.runs.iter().find(|run| run.steps.iter().any(|step| step.pass == pass));
        run.map_or_else(|| pass.to_owned(), |run| Step::pipeline(&run.steps))
    }
}
