//! Warnings with their locations, and their conversion to diagnostics.

use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::syntax::{Diagnostic, Source, list_node_offsets};
use crate::term::{TermId, Terms};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    /// The byte offset of a form.
    pub form_offset: usize,
    /// The index of an atom or list within that form, in preorder.
    pub node_index: usize,
}

/// A term with the location at which it is written.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub id: TermId,
    pub location: Location,
}

/// The elements of a list.
pub(super) type Parts = SmallVec<Node, 4>;

impl Location {
    /// Locates the `elements` of the list at this location.
    pub fn locate_elements(self, elements: &[TermId], terms: &Terms) -> Parts {
        let mut node_index = self.node_index + 1;
        let locate = |&id: &TermId| {
            let location = Location { node_index, ..self };
            node_index += terms.size(id) as usize;
            Node { id, location }
        };
        elements.iter().map(locate).collect()
    }
}

pub(super) struct Finding {
    pub kind: &'static str,
    pub location: Location,
    pub message: String,
    pub hint: &'static str,
}

/// One diagnostic for each distinct message, at its first location.
pub(super) fn build_diagnostics(source: &Source, mut findings: Vec<Finding>) -> Vec<Diagnostic> {
    findings.sort_by_key(|finding| finding.location);
    let mut by_message = IndexMap::<&str, (&Finding, usize)>::new();
    for finding in &findings {
        by_message.entry(&finding.message).or_insert((finding, 0)).1 += 1;
    }
    let (mut parsed_offset, mut node_offsets) = (None, Vec::new());
    let build_diagnostic = |(finding, count): (&Finding, usize)| {
        let Location { form_offset, node_index } = finding.location;
        if parsed_offset.replace(form_offset) != Some(form_offset) {
            node_offsets = list_node_offsets(source, form_offset);
        }
        let offset = node_offsets.get(node_index).copied().unwrap_or(form_offset);
        let mut warning = source.warning(offset, &finding.message).with_hint(finding.hint);
        warning.kind = Some(finding.kind);
        if count > 1 {
            warning.message += &format!(" (and {} more in this file)", count - 1);
        }
        warning
    };
    by_message.into_values().map(build_diagnostic).collect()
}
