//! Keeping the file in step with a store.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use imbl::ordset::DiffItem;
use redb::ReadableDatabase;

use super::blob::{self, BLOBS, Blobs, Kind, Reader, Shelf};
use super::error::{DatabaseError, DatabaseFault, Failure, Result};
use super::layout::{self, Head};
use super::{file, rebuild::rebuild};
use crate::store::{Part, Store};
use crate::term::{Layer, Terms, conventions};

/// Fewer retractions than this leave too few unused terms to be worth dropping.
const LEAST_WASTE: u64 = 1000;

/// A database that is open for writing.
pub(crate) struct Database {
    path: PathBuf,
    /// The canonical path, which holds even if the working directory changes.
    place: PathBuf,
    file: Option<redb::Database>,
    /// redb must be opened again after a failure.
    has_failed: bool,
    stored: Stored,
}

/// What the file holds, as the values in memory that it was written from or read into.
#[derive(Default)]
struct Stored {
    head: Head,
    layers: Vec<Arc<Layer>>,
    parts: Vec<(u64, Part)>,
    sources: usize,
    /// Whether the store in memory was rebuilt, and shares nothing with the file.
    is_outdated: bool,
}

fn at(path: &Path) -> impl Fn(Failure) -> DatabaseError {
    move |Failure(fault)| DatabaseError { path: path.to_owned(), fault }
}

fn folder(place: &Path) -> &Path {
    place.parent().unwrap_or(place)
}

/// What a database holds now. The file is closed again, and need not be writable.
pub(crate) fn read(path: &Path) -> std::result::Result<(Store, Terms), DatabaseError> {
    let read = || contents(&file::open_to_read(path)?, &path.canonicalize()?);
    let (stored, store, terms) = read().map_err(at(path))?;
    Ok(if stored.is_usable() { (store, terms) } else { rebuild(&store, &terms) })
}

impl Database {
    /// Opens the file, or creates it, and gives what it holds.
    pub fn open(path: &Path) -> std::result::Result<(Database, Store, Terms), DatabaseError> {
        let file = file::create(path).and_then(|()| file::open_to_write(path));
        file.and_then(|file| Database::over(file, path)).map_err(at(path))
    }

    pub(super) fn over(file: redb::Database, path: &Path) -> Result<(Database, Store, Terms)> {
        let place = path.canonicalize()?;
        let (mut stored, mut store, mut terms) = contents(&file, &place)?;
        // The retractions have paid for it. The next commit stores the result.
        if !stored.is_usable() || store.retractions > LEAST_WASTE.max(store.len() as u64) {
            (store, terms) = rebuild(&store, &terms);
            stored.is_outdated = true;
        }
        let (path, file) = (path.to_owned(), Some(file));
        Ok((Database { path, place, file, has_failed: false, stored }, store, terms))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the file hold `store`, durably. After an error it holds that or what it held before.
    pub fn commit(
        &mut self,
        store: &Store,
        terms: &Terms,
    ) -> std::result::Result<(), DatabaseError> {
        let _span = tracing::info_span!("write").entered();
        let written = self.recover().and_then(|()| self.write(store, terms));
        self.has_failed = written.is_err();
        self.stored = written.map_err(at(&self.path))?;
        Ok(())
    }

    fn write(&self, store: &Store, terms: &Terms) -> Result<Stored> {
        let writing = self.file.as_ref().ok_or(Failure(DatabaseFault::ReadOnly))?.begin_write()?;
        let mut shelf = Shelf(writing.open_table(BLOBS)?);
        let stored = self.stored.follow(&mut shelf, store, terms, folder(&self.place))?;
        drop(shelf);
        writing.commit()?;
        Ok(stored)
    }

    /// Lets writing go on once a full disk has room again.
    fn recover(&mut self) -> Result<()> {
        if self.has_failed {
            self.file = None;
            let file = file::open_to_write(&self.place)?;
            let blobs = file.begin_read()?.open_table(BLOBS)?;
            if Head::read(Reader::new(&blobs, Kind::Head, 0)?)? != self.stored.head {
                return Err(Failure(DatabaseFault::Diverged));
            }
            self.file = Some(file);
        }
        Ok(())
    }
}

fn contents(file: &impl ReadableDatabase, place: &Path) -> Result<(Stored, Store, Terms)> {
    let _span = tracing::info_span!("read").entered();
    let blobs = &file.begin_read()?.open_table(BLOBS)?;
    let head = Head::read(Reader::new(blobs, Kind::Head, 0)?)?;
    if head.commits == 0 {
        return Ok((Stored::default(), Store::default(), Terms::default()));
    }
    let sources = layout::read_sources(Reader::new(blobs, Kind::Sources, 0)?, folder(place))?;
    let (terms, parts) = rayon::join(|| read_terms(blobs), || read_parts(blobs));
    let (terms, parts) = (terms?, parts?);
    let held = parts.iter().map(|(_, part)| part.clone()).collect();
    let store = Store { parts: held, sources, retractions: head.retractions };
    let (layers, sources) = (terms.layers().to_vec(), store.sources.len());
    Ok((Stored { head, layers, parts, sources, is_outdated: false }, store, terms))
}

fn read_terms(blobs: &Blobs) -> Result<Terms> {
    let read = |number| layout::read_terms(Reader::new(blobs, Kind::Terms, number)?);
    let images = blob::numbers(blobs, Kind::Terms)?.into_iter().map(read);
    Ok(Terms::from_images(images.collect::<Result<_>>()?))
}

fn read_parts(blobs: &Blobs) -> Result<Vec<(u64, Part)>> {
    let read = |number| {
        let segment = layout::read_statements(Reader::new(blobs, Kind::Statements, number)?)?;
        let retracted = layout::read_retractions(Reader::new(blobs, Kind::Retractions, number)?)?;
        Ok((number, Part { segment: Arc::new(segment), retracted }))
    };
    blob::numbers(blobs, Kind::Statements)?.into_iter().map(read).collect()
}

impl Stored {
    fn is_usable(&self) -> bool {
        self.head.commits == 0 || self.head.conventions == conventions()
    }

    /// Writes how `store` and `terms` differ from this, and gives what the file then holds.
    fn follow(
        &self,
        shelf: &mut Shelf<'_>,
        store: &Store,
        terms: &Terms,
        folder: &Path,
    ) -> Result<Stored> {
        let first_source = if self.is_outdated { 0 } else { self.sources };
        if self.is_outdated {
            shelf.remove(Kind::Sources, 0)?;
        }
        if first_source < store.sources.len() {
            let added = layout::write_sources(&store.sources, first_source, folder);
            shelf.append(Kind::Sources, 0, added)?;
        }
        self.follow_terms(shelf, terms.layers())?;
        let parts = self.follow_parts(shelf, &store.parts)?;
        let (commits, retractions) = (self.head.commits + 1, store.retractions);
        let head = Head { commits, conventions: conventions(), retractions };
        shelf.remove(Kind::Head, 0)?;
        shelf.append(Kind::Head, 0, head.write())?;
        let (layers, sources) = (terms.layers().to_vec(), store.sources.len());
        Ok(Stored { head, layers, parts, sources, is_outdated: false })
    }

    fn follow_terms(&self, shelf: &mut Shelf<'_>, layers: &[Arc<Layer>]) -> Result<()> {
        let kept = self.layers.iter().zip(layers).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        (kept..self.layers.len()).try_for_each(|at| shelf.remove(Kind::Terms, at as u64))?;
        (kept..layers.len()).try_for_each(|at| {
            shelf.append(Kind::Terms, at as u64, layout::write_terms(&layers[at].image()))
        })
    }

    fn follow_parts(&self, shelf: &mut Shelf<'_>, parts: &[Part]) -> Result<Vec<(u64, Part)>> {
        let is_same = |a: &Part, b: &Part| Arc::ptr_eq(&a.segment, &b.segment);
        for (number, old) in &self.parts {
            if !parts.iter().any(|part| is_same(part, old)) {
                shelf.remove(Kind::Statements, *number)?;
                shelf.remove(Kind::Retractions, *number)?;
            }
        }
        let mut unused = self.parts.iter().map(|(number, _)| number + 1).max().unwrap_or(0);
        let follow = |part: &Part| {
            let (number, marked) = match self.parts.iter().find(|(_, old)| is_same(part, old)) {
                Some((number, old)) => (*number, old.retracted.clone()),
                None => {
                    shelf.append(
                        Kind::Statements,
                        unused,
                        layout::write_statements(&part.segment),
                    )?;
                    unused += 1;
                    (unused - 1, imbl::OrdSet::new())
                }
            };
            let marks = marked.diff(&part.retracted).filter_map(|change| match change {
                DiffItem::Add(&place) => Some(place),
                DiffItem::Remove(_) => None,
            });
            let marks: Vec<_> = marks.collect();
            if !marks.is_empty() {
                shelf.append(Kind::Retractions, number, layout::write_retractions(&marks))?;
            }
            Ok((number, part.clone()))
        };
        parts.iter().map(follow).collect()
    }
}
