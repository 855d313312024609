//! Counting how each name is used, in one pass over the statements.

use crate::deduce::{Registry, is_rule_operator};
use crate::store::{Signature, Statement};
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, deep, known};

type Counts = IdMap<TermId, usize>;

/// How a statement uses a predicate. The earlier kinds make the better examples.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Fact,
    Head,
    Goal,
}

pub struct Uses<'a> {
    /// By [`Use`].
    pub counts: [usize; 3],
    pub example: Option<(Use, Statement<'a>)>,
    /// Comparing examples is most of the work, so it is spared for a name that will not be listed.
    is_wanted: bool,
}

pub struct Census<'a> {
    terms: &'a Terms,
    registry: &'a Registry,
    is_wanted: &'a dyn Fn(TermId) -> bool,
    arity: Option<TermId>,
    pub predicates: IdMap<Signature, Uses<'a>>,
    pub collections: Counts,
    pub microtheories: Counts,
    pub libraries: Counts,
    /// By index, since this is reached for every argument. Unused symbols have a count of 0.
    pub symbols: Vec<(TermId, u32)>,
    /// Shared parts can make a term exponentially large, so each compound is read once.
    compounds: IdSet<TermId>,
}

impl<'a> Census<'a> {
    pub fn new(
        terms: &'a Terms,
        registry: &'a Registry,
        is_wanted: &'a dyn Fn(TermId) -> bool,
    ) -> Census<'a> {
        let (predicates, collections, microtheories, libraries, symbols, compounds) =
            Default::default();
        let arity = terms.find_symbol("arity");
        Census {
            terms,
            registry,
            is_wanted,
            arity,
            predicates,
            collections,
            microtheories,
            libraries,
            symbols,
            compounds,
        }
    }

    pub fn count(&mut self, statement: Statement<'a>) {
        let Statement { predicate, arguments, origin } = statement;
        *self.microtheories.entry(origin.microtheory).or_default() += 1;
        [predicate].iter().chain(arguments).for_each(|&term| self.mention(term));
        match (predicate, arguments) {
            _ if is_rule_operator(predicate) => {
                let head =
                    if predicate == known::RULE { 0 } else { arguments.len().wrapping_sub(1) };
                for (at, &part) in arguments.iter().enumerate() {
                    self.literal(part, if at == head { Use::Head } else { Use::Goal }, statement);
                }
                return;
            }
            (known::ISA, &[_, collection]) => *self.collections.entry(collection).or_default() += 1,
            (known::GENLS, _) => {
                arguments.iter().for_each(|&c| _ = self.collections.entry(c).or_default())
            }
            (known::CASE_LIBRARY_CONTAINS, &[library, _]) => {
                *self.libraries.entry(library).or_default() += 1
            }
            (_, &[declared, arity]) if Some(predicate) == self.arity => {
                if let Some(Ok(arity)) = arity.as_small_integer().map(usize::try_from) {
                    self.uses(Signature { predicate: declared, arity });
                }
            }
            _ => {}
        }
        self.note(statement.signature(), Use::Fact, statement);
    }

    fn mention(&mut self, term: TermId) {
        match term.kind() {
            Kind::Symbol => {
                if self.symbols.len() <= term.index() {
                    self.symbols.resize(term.index() + 1, (TermId::NONE, 0));
                }
                let entry = &mut self.symbols[term.index()];
                *entry = (term, entry.1.saturating_add(1));
            }
            Kind::Compound if self.compounds.insert(term) => {
                deep(|| self.terms.elements(term).iter().for_each(|&part| self.mention(part)));
            }
            _ => {}
        }
    }

    /// The head or a goal of a rule, under any connectives.
    fn literal(&mut self, literal: TermId, role: Use, rule: Statement<'a>) {
        let [predicate, ref arguments @ ..] = *self.terms.elements(literal) else { return };
        let name = self.terms.as_symbol(predicate);
        let mut enter =
            |parts: &[TermId]| parts.iter().for_each(|&p| deep(|| self.literal(p, role, rule)));
        match name {
            Some("and" | "or" | "not" | "uninferredSentence") => enter(arguments),
            Some("ist-Information") => enter(arguments.get(1..).unwrap_or_default()),
            Some(_) if self.registry.operator(predicate, arguments.len()).is_none() => {
                self.note(Signature { predicate, arity: arguments.len() }, role, rule);
            }
            _ => {}
        }
    }

    fn uses(&mut self, signature: Signature) -> &mut Uses<'a> {
        self.predicates.entry(signature).or_insert_with(|| Uses {
            counts: [0; 3],
            example: None,
            is_wanted: (self.is_wanted)(signature.predicate),
        })
    }

    fn note(&mut self, signature: Signature, role: Use, statement: Statement<'a>) {
        let (terms, uses) = (self.terms, self.uses(signature));
        uses.counts[role as usize] += 1;
        let is_better = |(known_role, known): (Use, Statement<'_>)| {
            (role.cmp(&known_role))
                .then_with(|| terms.compare(statement.predicate, known.predicate))
                .then_with(|| terms.compare_rows(statement.arguments, known.arguments))
                .is_lt()
        };
        if uses.is_wanted && uses.example.is_none_or(is_better) {
            uses.example = Some((role, statement));
        }
    }
}
