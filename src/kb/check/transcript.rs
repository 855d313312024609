//! The forms of one file as term ids, recorded during the load so that no file is parsed twice.

use super::findings::{Finding, Location};
use super::spelling::find_typo;
use crate::syntax::Form;
use crate::term::TermId;

#[derive(Default)]
pub(super) struct Transcript {
    /// The elements of all formulas, concatenated.
    elements: Vec<TermId>,
    /// For each formula, its byte offset and its number of elements.
    formulas: Vec<(usize, usize)>,
    /// A form with a typo is not what its author meant, so its formula is not recorded.
    pub typos: Vec<Finding>,
}

impl Transcript {
    pub fn record_form(&mut self, form: Form<'_>, formula: &[TermId]) {
        match find_typo(form) {
            Some(typo) => self.typos.push(typo),
            None => {
                self.elements.extend(formula);
                self.formulas.push((form.offset(), formula.len()));
            }
        }
    }

    /// Drops the forms that start at or after `offset`.
    pub fn truncate(&mut self, offset: usize) {
        self.formulas.retain(|formula| formula.0 < offset);
        self.typos.retain(|typo| typo.location.form_offset < offset);
    }

    pub fn formulas(&self) -> impl Iterator<Item = (Location, &[TermId])> {
        self.formulas.iter().scan(&self.elements[..], |rest, &(form_offset, length)| {
            Some((Location { form_offset, node_index: 0 }, rest.split_off(..length)?))
        })
    }
}
