//! The knowledge bases that come with Analogos.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/kb");

/// Writes the knowledge bases that come with Analogos below `folder`, and gives their files' paths.
///
/// If one of those files is there with other contents, it is an error and nothing is written.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// analogos::unpack_shipped(folder)?;
/// let kb = analogos::KnowledgeBase::new();
/// kb.load(folder.join("family.krf"))?;
/// assert!(!kb.ask("(ancestor Ann ?who)")?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unpack_shipped(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
    let (mut folders, mut files) = (vec![&SHIPPED], Vec::new());
    while let Some(shipped) = folders.pop() {
        folders.extend(shipped.dirs());
        files.extend(shipped.files().map(|file| (folder.as_ref().join(file.path()), file)));
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let differs = |(path, file): &&(PathBuf, &File<'_>)| {
        path.exists() && !fs::read(path).is_ok_and(|found| found == file.contents())
    };
    if let Some((path, _)) = files.iter().find(differs) {
        let message =
            format!("{} is there with other contents; name another folder", path.display());
        return Err(io::Error::new(ErrorKind::AlreadyExists, message));
    }
    for (path, file) in files.iter().filter(|(path, _)| !path.exists()) {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, file.contents())?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}
