//! Holds the JSON in the reflection snapshots to the schema, which must also know every key that they have.

use std::{fs, path::Path};

use serde_json::Value;

/// `schema`, and all the schemas that it refers to or is made of.
fn parts<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let referred = schema["$ref"].as_str().map(|path| root.pointer(&path[1..]).unwrap());
    let others = referred.into_iter().chain(schema["allOf"].as_array().into_iter().flatten());
    others.flat_map(|other| parts(root, other)).chain([schema]).collect()
}

fn has_type(value: &Value, ty: &Value) -> bool {
    match (value, ty.as_str()) {
        (_, None) => ty.as_array().is_none_or(|types| types.iter().any(|ty| has_type(value, ty))),
        (Value::Number(number), Some("integer")) => !number.is_f64(),
        (Value::Number(_), Some("number")) | (Value::Null, Some("null")) | (Value::Bool(_), Some("boolean")) => true,
        (Value::String(_), Some("string")) | (Value::Array(_), Some("array")) | (Value::Object(_), Some("object")) => {
            true
        }
        _ => false,
    }
}

fn check(root: &Value, schema: &Value, value: &Value, path: &str) {
    let parts = parts(root, schema);
    for part in &parts {
        assert!(has_type(value, &part["type"]), "{path} has the wrong type");
        assert!(part["enum"].as_array().is_none_or(|words| words.contains(value)), "{path} can't be {value}");
        for key in part["required"].as_array().into_iter().flatten() {
            assert!(value.get(key.as_str().unwrap()).is_some(), "{path} lacks {key}");
        }
        if let Some((items, elements)) = part.get("items").zip(value.as_array()) {
            elements.iter().for_each(|element| check(root, items, element, path));
        }
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        let (path, known) = (format!("{path}.{key}"), parts.iter().find_map(|part| part["properties"].get(key)));
        check(root, known.unwrap_or_else(|| panic!("the schema lacks {path}")), inner, &path);
    }
}

#[test]
fn reflection_follows_its_schema() {
    let schema: Value = serde_json::from_str(hachure::reflect::SCHEMA).unwrap();
    let mut documents = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/reflect")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        for (start, _) in text.match_indices("{\n  \"version\"") {
            let document = serde_json::Deserializer::from_str(&text[start..]).into_iter().next().unwrap().unwrap();
            check(&schema, &schema, &document, &path.display().to_string());
            documents += 1;
        }
    }
    assert!(documents > 0);
}
