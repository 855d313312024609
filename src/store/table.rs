//! The rows of a table into a transaction, as facts of one predicate.

use std::path::Path;

use super::{Loaded, Origin, Transaction};
use crate::syntax::{Diagnostic, Source, Table, TableFormat, TableOptions};
use crate::term::{Term, known};

impl Transaction {
    /// After an error the transaction holds part of the table, and must be dropped.
    pub fn load_table(
        &mut self,
        source: &Source,
        format: TableFormat,
        options: &TableOptions,
        nesting: usize,
    ) -> Result<Loaded, Diagnostic> {
        let _span = tracing::info_span!("load", source = source.name).entered();
        let stem = Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy();
        let predicate =
            self.terms.intern(options.predicate.as_ref().unwrap_or(&Term::symbol(stem)));
        let named = options.microtheory.as_ref().map(|name| self.terms.intern(name));
        let (microtheory, id) = (named.unwrap_or(known::BASE_KB), self.source_of(source));
        if !self.terms.is_name(microtheory) {
            let name = self.terms.show(microtheory);
            return Err(source.error(0, format!("`{name}` is not the name of a microtheory")));
        }
        // One wide table may be loaded several times, for a predicate each.
        self.retract_source(source, |old| {
            old.predicate == predicate && old.origin.microtheory == microtheory
        });
        let mut loaded = Loaded::default();
        let mut table = Table::open(source, format, options, nesting, &mut loaded.warnings)?;
        let mut formula = vec![predicate];
        while let Some(line) = table.next_row(&mut self.terms, &mut formula)? {
            self.state(&formula, Origin { microtheory, source: id, line });
            // Room for the next row, with a margin for cells that hold lists.
            self.need_room(source, formula.len() + (1 << 16))?;
            formula.truncate(1);
            loaded.forms += 1;
        }
        Ok(loaded)
    }
}
