//! Changing IR, and running passes over it.

use std::sync::{Arc, LazyLock};

use opbook_ir::{Attribute, Builder, Context, Natives, OpState, Pass, PassRun, Pipeline, Type};

use crate::{NoDialects, generic, read};

#[test]
fn replacing_and_cloning_keep_the_uses_right() {
    let text = r#"%a = "t.old"() : () -> i1
                  "t.loop"(%a) ({ ^b(%x: i8): "t.use"(%a, %x) : (i1, i8) -> () }) : (i1) -> ()"#;
    let mut module = read(text).unwrap();
    let (ir, root) = (&mut module.ir, module.root);
    let [old, looping] = ir.children(root).collect::<Vec<_>>()[..] else { panic!() };
    let new = Builder::before(ir, old).value(OpState::new("t.new"), Type::int(1));
    ir.replace_op(old, &[new]);
    Builder::before(ir, looping).clone_op(looping, &mut Default::default());
    assert_eq!(ir.users(new).len(), 4);
    ir.erase(looping);
    assert_eq!(ir.users(new).len(), 2);
    assert_eq!(generic(&module), generic(&read(&text.replace("t.old", "t.new")).unwrap()));
}

#[test]
fn symbols_are_found_after_a_change() {
    let mut module = read("module @a {} module @b {}").unwrap();
    let (ir, root) = (&mut module.ir, module.root);
    let (a, b) = (ir.symbol(root, "a").unwrap(), ir.symbol(root, "b").unwrap());
    ir.erase(a);
    assert_eq!(ir.symbol(root, "a"), None);
    ir.attributes_mut(b).set("sym_name", Attribute::string("a"));
    assert_eq!((ir.symbol(root, "a"), ir.symbol(root, "b")), (Some(b), None));
}

fn context() -> Context {
    fn mark(run: &mut PassRun<'_>) -> opbook_ir::Result<()> {
        let name = run.option("name").unwrap_or("t.marked").to_owned();
        let value = Attribute::string(run.option("value").unwrap_or_default());
        run.ir.attributes_mut(run.root).set(&name, value);
        Ok(())
    }
    static NATIVES: LazyLock<Natives> = LazyLock::new(|| {
        let mut natives = Natives::default();
        natives.pass(Pass { name: "mark", summary: "", options: &["name", "value"], run: mark });
        natives
    });
    Context::new(Arc::new(NoDialects), &NATIVES, Default::default())
}

#[test]
fn a_pipeline_runs_each_pass_where_it_is_nested() {
    let mut module = read(r#"module { module {} "t.op"() : () -> () }"#).unwrap();
    let text =
        "builtin.module( t.op(mark{value='a b' name=t.x}), any(mark{value={1,2}}), mark{value} )";
    Pipeline::parse(&context(), text).unwrap().run(&context(), &mut module).unwrap();
    let expected = r#"module attributes {t.marked = "true"} {
        module attributes {t.marked = "1,2"} {} "t.op"() {t.x = "a b"} : () -> () }"#;
    assert_eq!(generic(&module), generic(&read(expected).unwrap()));
}

#[test]
fn what_a_pass_breaks_is_blamed_on_it() {
    let pipeline = Pipeline::parse(&context(), "mark{name=bare}").unwrap();
    let errors = pipeline.run(&context(), &mut read("").unwrap()).unwrap_err();
    assert_eq!(errors[0].note.as_deref(), Some("the pass `mark` produced this op"));
}

#[test]
fn a_faulty_pipeline_is_explained() {
    for (text, message) in [
        ("makr", "there is no pass `makr`; did you mean `mark`?"),
        ("mark{nme=1}", "the pass `mark` has no option `nme`; did you mean `name`?"),
        ("mark{name", "the `{` after `mark` is never closed"),
        ("func.func(mark", "the `(` after `func.func` is never closed"),
        ("mark)", "unexpected `)` in the pipeline"),
        (&"any(".repeat(10_000), "the pipeline nests more than 64 deep"),
    ] {
        assert_eq!(Pipeline::parse(&context(), text).err().unwrap().message, message);
    }
}
