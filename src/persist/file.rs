//! Creating, checking, recovering and locking the file.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadableDatabase,
    ReadableTable, TableDefinition, TableError,
};

use super::blob::BLOBS;
use super::error::{DatabaseFault, Failure, Result};

/// The version of what `layout` writes.
const VERSION: u32 = 1;

/// How redb starts its files.
const MAGIC: &[u8; 5] = b"redb\x1a";

/// Every version has this table, so that each can tell the others.
pub(super) const FORMAT: TableDefinition<(), u32> = TableDefinition::new("analogos");

/// How long to wait for another writer. Commands that run side by side so take turns.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) fn builder() -> Builder {
    let mut builder = Builder::new();
    // Each page is read once, so a larger cache would only hold a second copy of the knowledge.
    builder.set_concurrency_mode(ConcurrencyMode::SingleWriter).set_cache_size(4 << 20);
    builder.set_check_integrity_on_open(true);
    builder
}

/// Opens a file whose checksums and version are right. It is written only to recover it.
pub(super) fn open_to_read(path: &Path) -> Result<ReadOnlyDatabase> {
    let _span = tracing::info_span!("verify").entered();
    match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err(Failure(DatabaseFault::Missing))
        }
        Ok(found) if !found.is_file() || found.len() == 0 => Err(Failure(DatabaseFault::Foreign)),
        other => Ok(other.map(drop)?),
    }?;
    let file = patiently(|| match builder().open_read_only(path) {
        Err(DatabaseError::RepairAborted) => {
            builder().open(path)?.close()?;
            builder().open_read_only(path)
        }
        opened => opened,
    })?;
    let version = match file.begin_read()?.open_table(FORMAT) {
        Err(TableError::Storage(error)) => return Err(error.into()),
        Err(_) => None,
        Ok(table) => table.get(())?.map(|version| version.value()),
    };
    match version {
        Some(VERSION) => Ok(file),
        Some(newer) if newer > VERSION => Err(Failure(DatabaseFault::Newer(newer))),
        _ => Err(Failure(DatabaseFault::Foreign)),
    }
}

/// Opening for writing marks a file, so one that is not ours and sound is refused before that.
/// Both opens must verify: the first so that the version can be read safely, and the second because
/// only a writer checks redb's own tables, which it goes on to use.
pub(super) fn open_to_write(path: &Path) -> Result<Database> {
    drop(open_to_read(path)?);
    patiently(|| builder().open(path))
}

/// Whether a file starts as a database does.
pub(crate) fn is_database(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC
}

/// Makes an empty database unless the path has content. The file appears whole or not at all.
pub(super) fn create(path: &Path) -> Result<()> {
    let placeholder = match path.metadata() {
        Ok(found) if found.is_file() && found.len() == 0 => Some(found.permissions()),
        Ok(_) => return Ok(()),
        Err(_) => None,
    };
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // The lock keeps two writers from each putting a new file in place.
    let turn = cfg!(unix).then(|| std::fs::File::open(folder)).transpose()?;
    turn.iter().for_each(|folder| drop(folder.lock()));
    if path.metadata().is_ok_and(|found| found.len() > 0) {
        return Ok(());
    }
    let draft =
        tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
    let draft = draft.into_temp_path();
    let file = builder().create(&draft)?;
    let writing = file.begin_write()?;
    writing.open_table(FORMAT)?.insert((), VERSION)?;
    writing.open_table(BLOBS)?;
    writing.commit()?;
    file.close()?;
    match placeholder {
        Some(permissions) => {
            std::fs::set_permissions(&draft, permissions)?;
            draft.persist(&path)
        }
        None => draft.persist_noclobber(&path),
    }
    .map_err(|refusal| refusal.error)?;
    Ok(turn.iter().try_for_each(std::fs::File::sync_all)?)
}

fn patiently<T>(open: impl Fn() -> std::result::Result<T, DatabaseError>) -> Result<T> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match open() {
            // A repair is refused while another process is making it.
            Err(DatabaseError::DatabaseAlreadyOpen | DatabaseError::RepairAborted)
                if Instant::now() < deadline =>
            {
                std::thread::sleep(Duration::from_millis(fastrand::u64(2..20)));
            }
            opened => return Ok(opened?),
        }
    }
}
