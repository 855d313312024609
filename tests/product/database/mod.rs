//! Knowledge in a database file.

mod command;
mod failures;
mod keeping;

use std::path::PathBuf;

use analogos::KnowledgeBase;

/// A path in a new folder, which goes with the first value.
fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kb.db");
    (folder, path)
}

fn exported(kb: &KnowledgeBase) -> String {
    let mut text = Vec::new();
    kb.export(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}
