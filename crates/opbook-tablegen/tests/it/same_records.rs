//! Compares two JSON dumps, whatever numbers their anonymous records got.

use std::collections::HashSet;

use serde_json::Value;

/// The first difference in a named record, or in an anonymous one that a named one reaches.
pub(crate) fn difference(expected: &[u8], actual: &[u8], skipped: &[&str]) -> Option<String> {
    if expected == actual {
        return None;
    }
    let [expected, actual] =
        [expected, actual].map(|dump| serde_json::from_slice::<Value>(dump).unwrap());
    let named = |dump: &Value| -> Vec<String> {
        let records = dump.as_object().unwrap().iter();
        records
            .filter(|(_, record)| record["!anonymous"] == false)
            .map(|(name, _)| name.clone())
            .collect()
    };
    let members = |dump: &Value| -> Vec<(String, Value)> {
        let classes = dump["!instanceof"].as_object().unwrap().iter();
        let pairs = classes.flat_map(|(class, names)| {
            names.as_array().unwrap().iter().map(move |name| (class, name))
        });
        let is_named = |name: &Value| dump[name.as_str().unwrap()]["!anonymous"] == false;
        pairs
            .filter(|(_, name)| is_named(name))
            .map(|(class, name)| (class.clone(), name.clone()))
            .collect()
    };
    let names = named(&expected);
    if names != named(&actual) || members(&expected) != members(&actual) {
        return Some("the records' names or classes differ".into());
    }
    let mut followed = HashSet::new();
    let mut todo: Vec<_> =
        names.iter().map(|name| (name, "", &expected[name], &actual[name])).collect();
    while let Some((record, field, a, b)) = todo.pop() {
        match (a, b) {
            (Value::Object(a), Value::Object(b)) if a.keys().eq(b.keys()) => {
                if let (Some(Value::String(x)), Some(Value::String(y))) =
                    (a.get("def"), b.get("def"))
                    && expected[x]["!anonymous"] == true
                    && followed.insert((x, y))
                {
                    todo.push((record, field, &expected[x], &actual[y]));
                }
                // An anonymous record stands where it happened to be made first.
                let anonymous = a.get("!anonymous") == Some(&Value::Bool(true));
                let compared = a.iter().filter(|(key, _)| {
                    !(anonymous && *key == "!locs" || skipped.contains(&key.as_str()))
                });
                todo.extend(compared.map(|(key, value)| (record, key.as_str(), value, &b[key])));
            }
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                todo.extend(a.iter().zip(b).map(|(a, b)| (record, field, a, b)));
            }
            _ if a == b => {}
            (Value::String(a), Value::String(b)) if unnumbered(a).eq(unnumbered(b)) => {}
            _ => return Some(format!("{record}, in `{field}`: expected {a}, got {b}")),
        }
    }
    None
}

fn unnumbered(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split("anonymous_").enumerate();
    parts.map(|(index, part)| part.trim_start_matches(|c: char| index > 0 && c.is_ascii_digit()))
}

#[test]
fn sees_a_difference_behind_an_anonymous_record() {
    let dump = |number: u32, value: u32| {
        format!(
            r#"{{"!instanceof": {{}}, "a": {{"!anonymous": false, "x": {{"def": "anonymous_{number}"}}}},
                "anonymous_{number}": {{"!anonymous": true, "v": {value}}}}}"#
        )
    };
    assert_eq!(difference(dump(0, 1).as_bytes(), dump(5, 1).as_bytes(), &[]), None);
    assert!(difference(dump(0, 1).as_bytes(), dump(5, 2).as_bytes(), &[]).is_some());
}
