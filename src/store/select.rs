//! The store, and reading it.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::context::is_global;
use super::segment::{MICROTHEORY, Place, Segment, Table};
use super::{Context, Signature, SourceId, Sources, Statement};
use crate::term::{IdSet, TermId, Terms, known};

/// Up to this many rows are scanned rather than indexed.
const SCAN_ROWS: usize = 8;

/// A segment, less the statements retracted since it was made.
#[derive(Clone)]
pub(crate) struct Part {
    pub segment: Arc<Segment>,
    pub retracted: imbl::OrdSet<Place>,
}

impl Part {
    pub fn len(&self) -> usize {
        self.segment.len - self.retracted.len()
    }

    #[inline]
    pub fn has(&self, place: Place) -> bool {
        self.retracted.is_empty() || !self.retracted.contains(&place)
    }

    pub fn statements(
        &self,
        places: impl Iterator<Item = Place>,
    ) -> impl Iterator<Item = Statement<'_>> {
        places.filter(|&place| self.has(place)).map(|place| self.segment.statement(place))
    }

    /// Visits the statements in `context` that agree with `pattern`, through the narrowest index.
    #[inline]
    pub fn matching<'a, B>(
        &'a self,
        context: &Context,
        predicate: TermId,
        pattern: &[TermId],
        mut visit: impl FnMut(Place, Statement<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let found = self.segment.table(Signature { predicate, arity: pattern.len() });
        let Some((at, table)) = found else { return ControlFlow::Continue(()) };
        let context = match table.only_microtheory {
            _ if is_global(predicate) => &Context::Anywhere,
            Some(only) if context.sees(only) => &Context::Anywhere,
            Some(_) => return ControlFlow::Continue(()),
            None => context,
        };
        candidates(table, pattern, context.microtheories(), |row, sought| {
            let statement = table.statement(row as usize);
            let mut pairs = pattern.iter().zip(statement.arguments);
            let agrees = pairs.all(|(wanted, found)| *wanted == TermId::NONE || wanted == found)
                && match (context, sought) {
                    (Context::Anywhere, _) => true,
                    (_, Some(sought)) => sought == statement.origin.microtheory,
                    (_, None) => context.sees(statement.origin.microtheory),
                };
            if agrees && self.has((at, row)) {
                visit((at, row), statement)?;
            }
            ControlFlow::Continue(())
        })
    }
}

/// Visits candidate rows, each with the microtheory it was sought under, if any.
#[inline]
fn candidates<B>(
    table: &Table,
    pattern: &[TermId],
    microtheories: Option<&[TermId]>,
    mut visit: impl FnMut(u32, Option<TermId>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let indexable = &pattern[..pattern.len().min(63)];
    let columns =
        indexable.iter().rfold(0, |columns, &id| columns << 1 | u64::from(id != TermId::NONE));
    if columns != 0 && table.is_better_scanned(columns) {
        let column = columns.trailing_zeros() as usize;
        return table.scan(column, pattern[column]).try_for_each(|row| visit(row, None));
    }
    let by_arguments = (columns != 0 && table.len() > SCAN_ROWS)
        .then(|| table.candidates(columns, pattern, TermId::NONE));
    let count = by_arguments.map_or(table.len(), <[u32]>::len);
    match (microtheories, by_arguments) {
        (Some(visible), _) if count > SCAN_ROWS * visible.len() => {
            visible.iter().try_for_each(|&microtheory| {
                let rows = table.candidates(columns | MICROTHEORY, pattern, microtheory);
                rows.iter().try_for_each(|&row| visit(row, Some(microtheory)))
            })
        }
        (_, Some(rows)) => rows.iter().try_for_each(|&row| visit(row, None)),
        (_, None) => (0..table.len() as u32).try_for_each(|row| visit(row, None)),
    }
}

/// Every statement of one moment. Cloning shares them.
///
/// Reading yields statements, so a fact with several sources comes more than once.
#[derive(Clone, Default)]
pub(crate) struct Store {
    pub parts: Vec<Part>,
    pub sources: Sources,
    /// How many statements have ever been retracted. Their terms may now be unused.
    pub retractions: u64,
}

impl Store {
    /// Visits the statements visible in `context` whose arguments agree with `pattern`, where
    /// [`TermId::NONE`] agrees with anything.
    #[inline]
    pub fn select<'a, B>(
        &'a self,
        context: &Context,
        predicate: TermId,
        pattern: &[TermId],
        mut visit: impl FnMut(Statement<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.parts.iter().try_for_each(|part| {
            part.matching(context, predicate, pattern, |_, statement| visit(statement))
        })
    }

    /// [`select`](Store::select) for a visitor that never stops early.
    #[inline]
    pub fn for_each<'a>(
        &'a self,
        context: &Context,
        predicate: TermId,
        pattern: &[TermId],
        mut visit: impl FnMut(Statement<'a>),
    ) {
        let _ = self.select::<()>(context, predicate, pattern, |statement| {
            visit(statement);
            ControlFlow::Continue(())
        });
    }

    /// The first statement that [`select`](Store::select) would visit.
    pub fn find(
        &self,
        context: &Context,
        predicate: TermId,
        pattern: &[TermId],
    ) -> Option<Statement<'_>> {
        self.select(context, predicate, pattern, ControlFlow::Break).break_value()
    }

    /// `microtheories` and all that they inherit by stated `genlMt` links, nearest first.
    pub fn close_microtheories(&self, mut microtheories: Vec<TermId>) -> Vec<TermId> {
        let mut seen = IdSet::with_capacity_and_hasher(microtheories.len() + 4, Default::default());
        microtheories.retain(|&microtheory| seen.insert(microtheory));
        let mut index = 0;
        while let Some(&child) = microtheories.get(index) {
            self.for_each(&Context::Anywhere, known::GENL_MT, &[child, TermId::NONE], |link| {
                microtheories.extend(Some(link.arguments[1]).filter(|&parent| seen.insert(parent)));
            });
            index += 1;
        }
        microtheories
    }

    /// Visits at least the signatures that have a statement with `argument` among its arguments,
    /// or without one, all signatures.
    pub fn for_each_signature(&self, argument: Option<TermId>, mut visit: impl FnMut(Signature)) {
        for Part { segment, .. } in &self.parts {
            match argument {
                Some(argument) => {
                    segment.find_tables(argument).for_each(|table| visit(table.signature))
                }
                None => segment.tables.iter().for_each(|table| visit(table.signature)),
            }
        }
    }

    /// How many statements have this signature, in any microtheory, counting some retracted ones.
    pub fn estimate(&self, signature: Signature) -> usize {
        self.parts.iter().filter_map(|part| part.segment.table(signature)).map(|t| t.1.len()).sum()
    }

    /// How many statements there are.
    pub fn len(&self) -> usize {
        self.parts.iter().map(Part::len).sum()
    }

    /// Every statement.
    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.parts.iter().flat_map(|part| part.statements(part.segment.places()))
    }

    /// The statements whose signature is `wanted`, at no cost for the others.
    pub fn statements_with<'a>(
        &'a self,
        wanted: impl Fn(Signature) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = Statement<'a>> {
        self.parts.iter().flat_map(move |part| {
            let signatures = part.segment.tables.iter().map(|table| table.signature);
            let chosen = signatures.filter(move |&signature| wanted(signature));
            part.statements(chosen.flat_map(|signature| part.segment.places_with(signature)))
        })
    }

    /// The statements made in one microtheory, without inheritance.
    pub fn statements_in(&self, microtheory: TermId) -> impl Iterator<Item = Statement<'_>> {
        self.parts.iter().flat_map(move |part| part.statements(part.segment.places_in(microtheory)))
    }

    pub fn statements_from(&self, source: SourceId) -> impl Iterator<Item = Statement<'_>> {
        self.parts.iter().flat_map(move |part| part.statements(part.segment.places_from(source)))
    }

    /// The signatures that have a statement, in no order that users may see.
    pub fn signatures(&self) -> IdSet<Signature> {
        let mut signatures = IdSet::default();
        for part in &self.parts {
            for (at, table) in (0..).zip(&part.segment.tables) {
                if (0..table.len() as u32).any(|row| part.has((at, row))) {
                    signatures.insert(table.signature);
                }
            }
        }
        signatures
    }

    /// The microtheories that have a statement, in content order.
    pub fn microtheories(&self, terms: &Terms) -> Vec<TermId> {
        let mut all: Vec<_> = self.parts.iter().flat_map(|p| p.segment.microtheories()).collect();
        all.retain(|&microtheory| self.statements_in(microtheory).next().is_some());
        terms.sort_distinct(&mut all);
        all
    }

    /// Where a statement was made, as `file:line`.
    pub fn place(&self, origin: &super::Origin) -> String {
        match (self.source_name(origin.source), origin.line) {
            (name, 0) => name.to_owned(),
            (name, line) => format!("{name}:{line}"),
        }
    }

    pub fn source_name(&self, source: SourceId) -> &str {
        &self.sources.name(source).shown
    }
}
