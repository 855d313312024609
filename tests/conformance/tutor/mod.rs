//! Word analogies and the teacher's belief, against the reference results.

mod analogies;
mod beliefs;
mod experiments;

use serde_json::Value;

fn expected(name: &str) -> Value {
    let path = crate::shared(&format!("inflection/expected-{name}.json"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn list<T: serde::de::DeserializeOwned>(value: &Value) -> Vec<T> {
    serde_json::from_value(value.clone()).unwrap()
}
