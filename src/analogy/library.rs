//! Case libraries by name: their members, and the first stage of retrieval over them.

use super::constructors::listed;
use super::{Allowance, ContentVector, Knowledge, MatchError, Memory, Selector, mac};
use crate::store::{Context, Store};
use crate::term::{IdSet, TermId, Terms, known};

const SUB_LIBRARY: &str = "subCaseLibrary";

/// A library as plain libraries, each less some of its cases.
pub(crate) struct Library {
    parts: Vec<(TermId, Vec<TermId>)>,
}

impl Library {
    /// Follows `subCaseLibrary` and FIRE's library constructors.
    pub fn named(store: &Store, terms: &Terms, name: TermId) -> Library {
        let sub_library = terms.find_symbol(SUB_LIBRARY);
        let (mut pending, mut seen) = (vec![(name, Vec::new())], IdSet::default());
        let mut parts = Vec::new();
        while let Some((name, without)) = pending.pop() {
            if !seen.insert((name, without.clone())) {
                continue;
            }
            let mut include = |library, less: &[TermId]| {
                let mut without = [&without, less].concat();
                without.sort_unstable();
                without.dedup();
                pending.push((library, without));
            };
            let (operator, arguments) = terms.elements(name).split_first().unwrap_or((&name, &[]));
            match (terms.as_symbol(*operator).unwrap_or_default(), arguments) {
                ("CaseLibrarySansFn", &[library, case]) => include(library, &[case]),
                ("CaseLibraryMinusFn", [library, set @ ..]) => {
                    include(*library, listed(terms, set))
                }
                ("CaseLibraryUnionFn", _) => {
                    listed(terms, arguments).iter().for_each(|&l| include(l, &[]))
                }
                _ => {}
            }
            if let Some(link) = sub_library {
                let pattern = [TermId::NONE, name];
                store
                    .for_each(&Context::Anywhere, link, &pattern, |s| include(s.arguments[0], &[]));
            }
            if contains(store, name, TermId::NONE) {
                parts.push((name, without));
            }
        }
        Library { parts }
    }

    /// Whether no `caseLibraryContains` fact has anything to do with it.
    pub fn is_unknown(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn has(&self, store: &Store, case: TermId) -> bool {
        let mut parts = self.parts.iter();
        parts.any(|(library, without)| !without.contains(&case) && contains(store, *library, case))
    }

    /// Its cases, in content order.
    pub fn members(&self, store: &Store, terms: &Terms) -> Vec<TermId> {
        let mut all = self.listed(store);
        terms.sort_distinct(&mut all);
        all
    }

    /// Its cases, in no order that users may see, and perhaps with repeats.
    pub fn listed(&self, store: &Store) -> Vec<TermId> {
        let mut all = Vec::new();
        for (library, without) in &self.parts {
            let own = direct_members(store, *library).into_iter();
            all.extend(own.filter(|case| without.binary_search(case).is_err()));
        }
        all
    }

    /// The first stage of MAC/FAC, through the indexes in `memory`: cases with their similarities,
    /// best first, and ties in content order.
    pub fn call(
        &self,
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        memory: &Memory,
        probe: &ContentVector,
        selector: Selector,
    ) -> Result<Vec<(TermId, f64)>, MatchError> {
        let _span = tracing::info_span!("mac").entered();
        let mut found = Vec::new();
        for (library, without) in &self.parts {
            let wanted = |case| without.binary_search(&case).is_err();
            let index = memory.index(allowance, knowledge, *library)?;
            found.extend(index.nearest(allowance, knowledge, probe, selector, wanted)?);
        }
        found.sort_unstable_by_key(|entry| entry.0);
        found.dedup_by_key(|entry| entry.0);
        Ok(selector.select(found, |&a, &b| knowledge.terms.compare(a, b)))
    }

    /// The same as [`call`](Library::call), by reading every case and with no index.
    pub fn scan(
        &self,
        allowance: &Allowance,
        knowledge: Knowledge<'_>,
        probe: &ContentVector,
        selector: Selector,
    ) -> Result<Vec<(TermId, f64)>, MatchError> {
        let members = self.members(knowledge.store, knowledge.terms);
        let nearest = mac(probe, &ContentVector::of_all(allowance, knowledge, &members)?, selector);
        Ok(nearest.into_iter().map(|(at, similarity)| (members[at], similarity)).collect())
    }
}

/// Whether facts of this predicate say which cases a library has.
pub(crate) fn is_membership(terms: &Terms, predicate: TermId) -> bool {
    predicate == known::CASE_LIBRARY_CONTAINS || terms.as_symbol(predicate) == Some(SUB_LIBRARY)
}

/// With [`TermId::NONE`] for the case, whether the library has any.
pub(super) fn contains(store: &Store, library: TermId, case: TermId) -> bool {
    store.find(&Context::Anywhere, known::CASE_LIBRARY_CONTAINS, &[library, case]).is_some()
}

/// In no order, and perhaps with repeats.
pub(super) fn direct_members(store: &Store, library: TermId) -> Vec<TermId> {
    let (mut members, pattern) = (Vec::new(), [library, TermId::NONE]);
    store.for_each(&Context::Anywhere, known::CASE_LIBRARY_CONTAINS, &pattern, |statement| {
        members.push(statement.arguments[1]);
    });
    members
}
