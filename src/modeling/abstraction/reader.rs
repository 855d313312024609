//! Reading scenarios from the store. Of `BaseKB`, which may be huge, only what bears on them is read.

use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use super::facts::{Facts, is_query};
use super::{Scenario, worked};
use crate::analogy::{Knowledge, Traits};
use crate::deduce::is_rule_operator;
use crate::modeling::{Synonyms, UNIT_FACTS};
use crate::store::{Context, Statement, Store, is_defining};
use crate::term::{IdMap, IdSet, Kind, TermId, Terms, deep, known};

/// The microtheories that all others see.
const GLOBAL: [TermId; 2] = [known::BASE_KB, known::UNIVERSAL_VOCABULARY_MT];

/// The predicates of facts about a theory or a solution rather than a situation.
const ASIDE: [&str; 9] = [
    "abstractionMethod",
    "arity",
    "abstractionForObject",
    "genls",
    "genlPreds",
    "rewriteOf",
    "solutionAnswer",
    "workedSolutionFor",
    "defaultRank",
];

/// After this many passes over the global facts of one state, it pays to index them all.
const MOST_PASSES: usize = 8;

/// The facts that all microtheories see, as far as they have been read.
#[derive(Clone, Default)]
pub(super) struct Global {
    pub facts: Arc<Facts>,
    /// Every fact that mentions one of these is read, and all that it mentions is among them.
    covered: Arc<IdSet<TermId>>,
    is_whole: bool,
    passes: usize,
}

impl Global {
    /// `None` stands for every name.
    fn covers(&self, names: Option<&[TermId]>) -> bool {
        self.is_whole
            || names.is_some_and(|names| names.iter().all(|name| self.covered.contains(name)))
    }

    /// For a scenario that does not see these facts, or has them as its own.
    fn none() -> Global {
        Global { is_whole: true, ..Global::default() }
    }
}

/// Reads scenarios, which share the work on what they all see.
#[derive(Default)]
pub(crate) struct Reader {
    steps: Option<IdSet<TermId>>,
    /// Whether the facts of each predicate describe a situation.
    describing: IdMap<TermId, bool>,
    global: Arc<Mutex<Global>>,
    synonyms: Option<Rc<Synonyms>>,
}

impl Reader {
    pub(super) fn sharing(global: &Arc<Mutex<Global>>) -> Reader {
        Reader { global: global.clone(), ..Reader::default() }
    }

    /// It knows the names that its own facts mention. Any other must be [covered](Self::cover).
    pub fn scenario(&mut self, knowledge: Knowledge<'_>, context: &Context) -> Scenario {
        let Knowledge { store, terms, .. } = knowledge;
        let read = || Synonyms::read(store, terms, &Context::Anywhere).into();
        let synonyms = self.synonyms.get_or_insert_with(read).clone();
        let mixed = |own| Scenario {
            own,
            global: Global::none(),
            synonyms: synonyms.clone(),
            is_mixed: true,
        };
        let Some(visible) = context.microtheories() else {
            let all = store.statements().filter(|fact| context.sees(fact.origin.microtheory));
            return mixed(self.read(knowledge, all));
        };
        let sees_global = context.sees(known::BASE_KB);
        if visible.iter().all(|microtheory| GLOBAL.contains(microtheory)) {
            return mixed(if sees_global {
                self.global(knowledge, None).facts
            } else {
                Arc::default()
            });
        }
        let (own, mut names) = (self.read(knowledge, local(store, visible)), Vec::new());
        own.rows.iter().for_each(|row| add_names(terms, row[0], &row[1..], &mut names));
        let global =
            if sees_global { self.global(knowledge, Some(&names)) } else { Global::none() };
        Scenario { own, global, synonyms, is_mixed: false }
    }

    /// Makes the scenario know these names, or all.
    pub fn cover(
        &mut self,
        knowledge: Knowledge<'_>,
        scenario: &mut Scenario,
        names: Option<&[TermId]>,
    ) {
        if !scenario.global.covers(names) {
            scenario.global = self.global(knowledge, names);
        }
    }

    /// Reads what bears on these problems in one pass, rather than in one for each.
    pub(super) fn prepare(
        &mut self,
        knowledge: Knowledge<'_>,
        problems: impl Iterator<Item = TermId>,
    ) {
        let (Knowledge { store, terms, .. }, mut names) = (knowledge, Vec::new());
        for problem in problems {
            let context = Context::inherited(store, terms, problem);
            for fact in local(store, context.microtheories().unwrap_or_default()) {
                if self.describes(knowledge, &fact) {
                    add_names(terms, fact.predicate, fact.arguments, &mut names);
                }
            }
        }
        self.global(knowledge, Some(&names));
    }

    fn global(&mut self, knowledge: Knowledge<'_>, names: Option<&[TermId]>) -> Global {
        let (Knowledge { store, terms, .. }, shared) = (knowledge, self.global.clone());
        let mut global = shared.lock().unwrap_or_else(PoisonError::into_inner);
        if global.covers(names) {
            return global.clone();
        }
        let all = || GLOBAL.iter().flat_map(|&microtheory| store.statements_in(microtheory));
        let mut covered = IdSet::clone(&global.covered);
        covered.extend(names.unwrap_or_default());
        while names.is_some() && global.passes < MOST_PASSES {
            global.passes += 1;
            let is_near = |fact: &Statement<'_>| {
                any_name(terms, fact.predicate, fact.arguments, &mut |name| covered.contains(&name))
            };
            let (facts, mut found) = (self.read(knowledge, all().filter(is_near)), Vec::new());
            facts.rows.iter().for_each(|row| add_names(terms, row[0], &row[1..], &mut found));
            if found.iter().all(|name| covered.contains(name)) {
                (global.facts, global.covered) = (facts, covered.into());
                return global.clone();
            }
            covered.extend(found);
        }
        *global = Global { facts: self.read(knowledge, all()), ..Global::none() };
        global.clone()
    }

    fn read<'a>(
        &mut self,
        knowledge: Knowledge<'_>,
        all: impl Iterator<Item = Statement<'a>>,
    ) -> Arc<Facts> {
        let rows = all.filter(|fact| self.describes(knowledge, fact)).map(|fact| fact.formula());
        Arc::new(Facts::new(knowledge.terms, rows.collect()))
    }

    /// Whether the fact is about a situation.
    fn describes(
        &mut self,
        Knowledge { store, terms, vocabulary, .. }: Knowledge<'_>,
        fact: &Statement<'_>,
    ) -> bool {
        let (steps, predicate) =
            (self.steps.get_or_insert_with(|| worked::steps(store, terms)), fact.predicate);
        let is_kept = *self.describing.entry(predicate).or_insert_with(|| {
            !is_rule_operator(predicate)
                && !is_defining(terms, predicate)
                && !vocabulary.traits(terms, predicate).has(Traits::IGNORED)
                && !terms
                    .as_symbol(predicate)
                    .is_some_and(|name| ASIDE.contains(&name) || UNIT_FACTS.contains(&name))
        });
        let is_ground = !fact.arguments.iter().any(|&argument| terms.has_variables(argument));
        is_kept
            && fact.arguments.first().is_some_and(|subject| !steps.contains(subject))
            && (is_ground || is_query(terms, predicate))
    }
}

fn local<'a>(store: &'a Store, visible: &'a [TermId]) -> impl Iterator<Item = Statement<'a>> {
    let own = visible.iter().filter(|microtheory| !GLOBAL.contains(microtheory));
    own.flat_map(|&microtheory| store.statements_in(microtheory))
}

fn add_names(terms: &Terms, predicate: TermId, arguments: &[TermId], names: &mut Vec<TermId>) {
    any_name(terms, predicate, arguments, &mut |name| {
        names.push(name);
        false
    });
}

/// Tests the terms of a fact that may be names. A compound term is one if some fact gives it a type.
fn any_name(
    terms: &Terms,
    predicate: TermId,
    arguments: &[TermId],
    test: &mut impl FnMut(TermId) -> bool,
) -> bool {
    let count = if predicate == known::ISA && arguments.len() == 2 { 1 } else { arguments.len() };
    arguments[..count].iter().any(|&term| match term.kind() {
        Kind::Symbol => test(term),
        Kind::Compound => {
            let inner = terms.elements(term).get(1..).unwrap_or_default();
            test(term) || deep(|| any_name(terms, TermId::NONE, inner, test))
        }
        _ => false,
    })
}
