//! `match` and `retrieve` on the analogies that ship.

use serde_json::{Value, json};

use crate::{analogos, snapshot};

fn run(line: &str) -> (i32, String, String) {
    let (command, options) = line.split_once(' ').unwrap();
    analogos(&[command, "kb/analogies"].into_iter().chain(options.split(' ')).collect::<Vec<_>>())
}

fn output(line: &str) -> String {
    let (status, out, messages) = run(line);
    assert_eq!((status, messages.as_str()), (0, ""));
    out
}

#[test]
fn the_classic_analogies_come_out_as_they_are_told() {
    snapshot("match_water_heat", &output("match --base WaterFlow --target HeatFlow"));
    let solar =
        "match --base SolarSystem --target RutherfordAtom --mappings 1 --reverse --differences";
    snapshot("match_solar_atom", &output(solar));
    snapshot("retrieve_tumor", &output("retrieve --probe Tumor --library ClassicAnalogies"));
}

#[test]
fn shared_causes_outscore_shared_looks() {
    let score = |target| {
        let text = output(&format!("match --base Hawk --target {target} --format json"));
        serde_json::from_str::<Value>(&text).unwrap()["mappings"][0]["score"].as_f64().unwrap()
    };
    assert!(score("Country") > 2.0 * score("Eagle"));
}

#[test]
fn json_spells_terms_as_strings() {
    let parsed = |line| serde_json::from_str::<Value>(&output(line)).unwrap();
    let found = parsed("match --base WaterFlow --target HeatFlow --format json");
    let best = &found["mappings"][0];
    assert!(found["seconds"].is_f64() && best["normalized"].is_f64());
    assert_eq!(
        (&best["score"], &best["entities"][0]),
        (&json!(0.0926), &json!(["Beaker", "Coffee"]))
    );
    assert_eq!(best["expressions"][0], json!(["(PressureFn Beaker)", "(TemperatureFn Coffee)"]));
    assert!(best["inferences"][0]["fact"].as_str().unwrap().starts_with("(causes (exceeds (Temp"));
    let found = parsed(
        "retrieve --probe HeatFlow --library ClassicAnalogies --closeness 0.5 --format json",
    );
    let first = &found["remindings"][0];
    assert_eq!((&first["case"], &first["score"]), (&json!("WaterFlow"), &json!(0.0926)));
    assert_eq!(first["mappings"][0], *best);
}

#[test]
fn refusals_name_their_cause() {
    let mut all = String::new();
    for (line, expected) in [
        ("match --base Waterflow --target HeatFlow", 1),
        ("match --base WaterFlow --target HeatFlow --cutoff 2", 1),
        ("match --base WaterFlow --target HeatFlow --constraint (sameFunctions)", 1),
        ("match --base WaterFlow --target HeatFlow --max-hypotheses 5", 3),
        ("match --base WaterFlow --target Country", 0),
        ("retrieve --probe Tumor --library Classics", 1),
        ("match --base WaterFlow --target HeatFlow --mappings 0", 1),
        ("retrieve --probe Tumor --library ClassicAnalogies --candidates 0", 1),
    ] {
        let (status, out, messages) = run(line);
        assert_eq!((status, out.as_str()), (expected, ""), "{line}");
        all += &messages;
    }
    snapshot("analogy_refusals", &all);
}
