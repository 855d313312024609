//! KRF text to forms with positions, and diagnostics. `grammar/krf.ebnf` is the grammar.

mod balance;
mod blame;
mod diagnostic;
mod form;
mod reader;
mod recent;
mod sme;
mod source;
mod table;
mod token;

pub use balance::Balance;
pub(crate) use blame::spans_forms;
pub use diagnostic::{Diagnostic, Severity};
pub(crate) use form::{Form, Forms};
pub(crate) use reader::{DEFAULT_NESTING, Reader, list_node_offsets, read_term};
pub(crate) use recent::RecentNames;
pub(crate) use sme::{is_sme_file, read_sme};
pub(crate) use source::{Source, file_identity, files_under};
pub use table::TableOptions;
pub(crate) use table::{Table, TableFormat};
