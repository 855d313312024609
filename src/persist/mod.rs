//! The database file.
//!
//! The store and its terms are each a short list of immutable layers, and the file mirrors them: a
//! commit writes the layers that are new and deletes those that were merged away. Opening reads
//! flat arrays, with nothing to parse or to hash.

mod blob;
mod database;
mod error;
mod file;
mod layout;
mod rebuild;
#[cfg(test)]
mod tests;

pub(crate) use database::{Database, read};
pub use error::{DatabaseError, DatabaseFault};
pub(crate) use file::is_database;
