//! Checks against the reference data in `../shared`. They fail if it is missing.

mod analogy;
mod cases;
mod check;
mod corpus;
mod learn;
mod modeling;
mod nextkb;
mod tutor;

use std::path::{Path, PathBuf};

/// A path within the reference data.
fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}
