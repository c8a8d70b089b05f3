//! Hugo 0.168 builds each text on the right, and each that stays as it is, and none of the others.

use opbook_prose::Prose;

fn mended(text: &str) -> String {
    let mut text = text.to_owned();
    let obstacles = Prose::markdown(&text.as_str().into()).hugo_obstacles();
    for change in obstacles.iter().flat_map(|it| &it.changes).rev() {
        text.replace_range(change.range.clone(), &change.replacement);
    }
    text
}

#[test]
fn every_fence_word_has_a_spelling_that_hugo_builds() {
    let fence = |words: &str| format!("```mlir {words}\nx\n```\n");
    for (words, expected) in [
        ("after=p{flag}", "after=p{flag=true}"),
        ("after=\"p{a=1 b}\"", "after=\"p{a=1 b=true}\""),
        ("after=p{a=x,y}", "{} after=p{a=x,y}"),
        ("invalid under=p{a=1,2}", "invalid {} under=p{a=1,2}"),
        ("after=p{a=x/y}", "{} after=p{a=x/y}"),
        ("after=p{a={1,2}}", "{} after=p{a={1,2}}"),
        ("after=p{a=1x}", "{} after=p{a=1x}"),
        ("{linenos}", "{linenos=true}"),
    ] {
        assert_eq!(mended(&fence(words)), fence(expected));
        assert_eq!(mended(&fence(expected)), fence(expected));
    }
    for words in ["after=p{a=-1},q{flag}", "after=p{a-b=x.y}", "{a=[1,2],b=\"x,y\"}"] {
        assert_eq!(mended(&fence(words)), fence(words));
    }
}

#[test]
fn only_what_is_no_shortcode_is_respelt() {
    assert_eq!(mended("A `{{%.*}}` and {{% b\n"), "A `{{[%].*}}` and {\\{% b\n");
    assert_eq!(mended("```mlir\na.b {{%c}}\n```\n"), "```mlir\na.b { {%c}}\n```\n");
    for text in ["A {{< highlight c >}}x{{< /highlight >}}\n", "A `{{%/* x */%}}` {{.*}}\n"] {
        assert_eq!(mended(text), text);
    }
}
