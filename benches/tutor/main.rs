//! Benchmarks of word analogies and the teacher: `cargo bench --bench tutor -- [PART]...`
//!
//! The parts are `analogies`, `hard`, `experiment`, `questions` and `posteriors`. All but `hard`
//! read the Finnish lists in `../shared/inflection/data/finnish`.

mod analogies;
mod teachers;

use std::path::Path;

use analogos::{WordList, WordListOptions};

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: [(&str, fn()); 5] = [
        ("analogies", analogies::by_length),
        ("hard", analogies::hard),
        ("experiment", teachers::experiment),
        ("questions", teachers::questions),
        ("posteriors", teachers::posteriors),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n# {name}");
            part();
        }
    }
}

fn finnish(file: &str, class: Option<&str>) -> WordList {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/inflection/data/finnish");
    let mut options = WordListOptions::default();
    options.class = class.map(str::to_owned);
    WordList::read(folder.join(file), &options).unwrap_or_else(|error| panic!("{error}")).0
}
