//! Any text either gets an error or loads, and what loads is exported as text that loads the same.
//!
//! `FORMAT` is the file extension: `krf` (the default), `dgr`, `vcb`, `csv` or `jsonl`.

#![no_main]

use std::sync::LazyLock;

use analogos::KnowledgeBase;

static EMPTY: LazyLock<KnowledgeBase> = LazyLock::new(KnowledgeBase::new);
static NAME: LazyLock<String> =
    LazyLock::new(|| format!("input.{}", std::env::var("FORMAT").as_deref().unwrap_or("krf")));

fn exported(kb: &KnowledgeBase) -> String {
    let mut text = Vec::new();
    kb.export(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (kb, copy) = (EMPTY.snapshot(), EMPTY.snapshot());
    match kb.load_text(&NAME, text) {
        Ok(report) => report.diagnostics.iter().for_each(|warning| drop(warning.to_string())),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
    copy.load_text("export.krf", &exported(&kb)).unwrap();
    assert_eq!(exported(&copy), exported(&kb));
});
