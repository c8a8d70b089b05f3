//! What `opbook explain` says of each rule is true.

use opbook_check::Rule;

use crate::{check, sow};

#[test]
fn the_wrong_example_is_found_and_the_right_one_is_not() {
    for rule in Rule::all().filter(|rule| !rule.bad.is_empty()) {
        let bad = check(rule.name, &sow(rule.bad));
        assert!(!bad.findings.is_empty(), "{}", rule.name);
        assert_eq!(check(rule.name, &sow(rule.good)).findings, [], "{}", rule.name);
        if rule.has_fix {
            assert_eq!(bad.fixed(), sow(rule.good), "{}", rule.name);
        }
    }
}

#[test]
fn line_ends_tabs_and_trailing_blanks_change_nothing() {
    for rule in Rule::all().filter(|rule| !rule.bad.is_empty() && rule.name != "long-line") {
        let clean = check(rule.name, &sow(rule.bad));
        let forms: [fn(&str) -> String; 3] = [
            |text| text.replace('\n', "\r\n"),
            |text| text.replace('\n', "  \n"),
            |text| text.replace("\n    ", "\n\t"),
        ];
        for (index, form) in forms.into_iter().enumerate() {
            let messy = check(rule.name, &form(&sow(rule.bad)));
            let messages = |found: &crate::Found| -> Vec<String> {
                found.findings.iter().map(|it| it.message.clone()).collect()
            };
            assert_eq!(messages(&messy), messages(&clean), "{} {index}", rule.name);
            if rule.has_fix {
                assert_eq!(check(rule.name, &messy.fixed()).findings, [], "{} {index}", rule.name);
            }
            if rule.has_fix && index == 0 {
                assert_eq!(messy.fixed(), form(&clean.fixed()), "{}", rule.name);
            }
        }
    }
}
