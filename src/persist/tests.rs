//! What only the inside can bring about: failing storage, and files of other versions.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use redb::backends::FileBackend;
use redb::{BackendError, ConcurrencyMode, StorageBackend};

use super::blob::{BLOBS, Kind, Shelf};
use super::layout::Head;
use super::{Database, DatabaseFault, file, read};
use crate::store::{Store, Transaction};
use crate::syntax::Source;
use crate::term::{Terms, known};

/// A file whose changes fail from some count on. The write that fails is torn.
#[derive(Debug)]
struct Failing {
    file: FileBackend,
    left: Arc<AtomicI64>,
}

impl Failing {
    fn spend(&self) -> Result<(), BackendError> {
        match self.left.fetch_sub(1, Ordering::Relaxed) > 0 {
            true => Ok(()),
            false => Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into()),
        }
    }
}

impl StorageBackend for Failing {
    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(offset, out)
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.spend().and_then(|()| self.file.set_len(len))
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.spend()
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        if self.left.load(Ordering::Relaxed) == 0 {
            self.file.write(offset, &data[..data.len() / 2])?;
        }
        self.spend().and_then(|()| self.file.write(offset, data))
    }
}

/// Each step replaces one of three sources, with more or fewer facts.
fn step(number: usize, (store, terms): &(Store, Terms)) -> (Store, Terms) {
    let facts = (0..[3, 900, 1, 40][number % 4]).map(|n| format!("(p s{number} (f n{n}) {n}.5)\n"));
    let source = Source::new(format!("file{}", number % 3), facts.collect::<String>());
    let mut edit = Transaction::new(store, terms);
    edit.retract_source(&source, |_| true);
    edit.load(&source, known::BASE_KB, 10, |_, _| {}).unwrap();
    let (store, terms, _) = edit.commit();
    (store, terms)
}

fn listing((store, terms): &(Store, Terms)) -> Vec<String> {
    let lines = store.statements().map(|s| (s.formula(), store.place(s.origin)));
    let mut lines: Vec<_> =
        lines.map(|(fact, at)| format!("{} {at}", terms.show_list(&fact))).collect();
    lines.sort();
    lines
}

fn write_raw(path: &Path, change: impl FnOnce(&redb::WriteTransaction)) {
    let file = file::builder().open(path).unwrap();
    let writing = file.begin_write().unwrap();
    change(&writing);
    writing.commit().unwrap();
}

#[test]
fn storage_that_fails_at_any_write_keeps_what_was_acknowledged_and_nothing_partial() {
    const STEPS: usize = 7;
    let folder = tempfile::tempdir().unwrap();
    let (empty, path) = (folder.path().join("empty"), folder.path().join("db"));
    file::create(&empty).unwrap();
    let (mut lost_last, mut went_on) = (0, 0);
    for allowed in 0.. {
        std::fs::copy(&empty, &path).unwrap();
        let opened = std::fs::File::options().read(true).write(true).open(&path).unwrap();
        let left = Arc::new(AtomicI64::new(i64::MAX));
        let backend = Failing { file: FileBackend::new(opened), left: left.clone() };
        let mut builder = file::builder();
        let unlocked = builder.set_concurrency_mode(ConcurrencyMode::ExclusiveWriter);
        let (mut database, store, terms) =
            Database::over(unlocked.create_with_backend(backend).unwrap(), &path).unwrap();
        left.store(allowed, Ordering::Relaxed);
        let mut acknowledged = (store, terms);
        let failed = (0..STEPS).find_map(|number| {
            let next = step(number, &acknowledged);
            let Err(error) = database.commit(&next.0, &next.1) else {
                acknowledged = next;
                return None;
            };
            assert!(matches!(error.fault, DatabaseFault::Io(_)), "{error}");
            Some(next)
        });
        let Some(failed) = failed else { break };
        let crashed = folder.path().join("crashed");
        std::fs::copy(&path, &crashed).unwrap();
        let found = listing(&read(&crashed).unwrap());
        let is_lost = found == listing(&acknowledged);
        assert!(is_lost || found == listing(&failed), "after {allowed} writes");
        lost_last += usize::from(is_lost);

        // With room again the same handle goes on, or says why it cannot.
        let next = step(STEPS, &acknowledged);
        match database.commit(&next.0, &next.1) {
            Ok(()) => {
                assert_eq!(listing(&read(&path).unwrap()), listing(&next));
                went_on += 1;
            }
            Err(error) => assert!(!is_lost && matches!(error.fault, DatabaseFault::Diverged)),
        }
    }
    assert!(lost_last > 3 * STEPS && went_on > 3 * STEPS, "{lost_last} and {went_on}");
}

#[test]
fn a_newer_version_is_refused_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    file::create(&path).unwrap();
    write_raw(&path, |writing| {
        _ = writing.open_table(file::FORMAT).unwrap().insert((), 2).unwrap()
    });
    let bytes = std::fs::read(&path).unwrap();
    assert!(matches!(read(&path).err().unwrap().fault, DatabaseFault::Newer(2)));
    assert!(matches!(Database::open(&path).err().unwrap().fault, DatabaseFault::Newer(2)));
    assert!(std::fs::read(&path).unwrap() == bytes);
}

#[test]
fn another_programs_redb_file_is_foreign() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    drop(redb::Database::create(&path).unwrap());
    let bytes = std::fs::read(&path).unwrap();
    assert!(matches!(Database::open(&path).err().unwrap().fault, DatabaseFault::Foreign));
    assert!(std::fs::read(&path).unwrap() == bytes);
}

#[test]
fn terms_stored_under_other_conventions_are_interned_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("db");
    // As a release that knew no symbols would have numbered them.
    let (mut database, ..) = Database::open(&path).unwrap();
    let mut edit = Transaction::new(&Store::default(), &Terms::from_images(Vec::new()));
    let formula = ["Rex", "Dog", "isa", "BaseKB"].map(|name| edit.terms.symbol(name));
    let origin =
        crate::store::Origin { microtheory: formula[3], source: edit.source("old"), line: 1 };
    edit.state(&[formula[2], formula[0], formula[1]], origin);
    let (store, terms, _) = edit.commit();
    database.commit(&store, &terms).unwrap();
    drop(database);
    write_raw(&path, |writing| {
        let mut shelf = Shelf(writing.open_table(BLOBS).unwrap());
        shelf.remove(Kind::Head, 0).unwrap();
        shelf.append(Kind::Head, 0, Head { commits: 1, ..Head::default() }.write()).unwrap();
    });
    assert_eq!(read(&path).unwrap().0.statements().next().unwrap().predicate, known::ISA);

    let (mut database, store, terms) = Database::open(&path).unwrap();
    let next = step(0, &(store, terms));
    database.commit(&next.0, &next.1).unwrap();
    assert_eq!(listing(&read(&path).unwrap()), listing(&next));
    assert_eq!(listing(&next)[0], "(isa Rex Dog) old:1");
}
