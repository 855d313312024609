//! What all the statements together declare and define, whatever their microtheories.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::types::parse_argument_type;
use crate::deduce::{Registry, is_rule_operator};
use crate::store::Store;
use crate::term::{IdMap, IdSet, TermId, Terms, deep, known};

/// FIRE's own predicates, by number of arguments.
const PREDICATES: [(usize, &str); 2] = [
    (1, "in-microtheory defSuggestion"),
    (
        2,
        "isa genls genlMt genlPreds genlInverse disjointWith comment arity resultIsa resultGenl
         arg1Isa arg2Isa arg3Isa arg4Isa arg5Isa arg6Isa caseLibraryContains",
    ),
];

const COLLECTIONS: &str = "Thing Collection Individual Microtheory Predicate Relation
    UnaryPredicate BinaryPredicate TernaryPredicate Function-Denotational Integer CharacterString
    TransitiveBinaryPredicate SymmetricBinaryPredicate";

#[derive(Default)]
pub(super) struct Survey {
    /// For each predicate, how many facts and rule heads it has with each number of arguments.
    pub stated: IdMap<TermId, BTreeMap<usize, usize>>,
    /// Operators within facts or under `tell`, which a rule may reach in other ways.
    pub mentioned: IdSet<TermId>,
    /// The first arguments of declarations.
    pub declared: IdSet<TermId>,
    pub variadic: IdSet<TermId>,
    pub arities: IdMap<TermId, Vec<usize>>,
    /// The first arguments of `isa` facts.
    pub typed: IdSet<TermId>,
    /// The collections with stated instances.
    pub populated: IdSet<TermId>,
    pub predicates: Spellings,
    pub collections: Spellings,
    /// The ends of messages about unknown names.
    pub suggestions: IdMap<TermId, String>,
}

impl Survey {
    /// Knows FIRE's own names and the built-ins.
    pub fn new(terms: &mut Terms, registry: &Registry) -> Survey {
        let mut survey = Survey::default();
        for (arity, names) in PREDICATES {
            for id in names.split_whitespace().map(|name| terms.symbol(name)).collect::<Vec<_>>() {
                survey.arities.extend((arity > 1).then(|| (id, vec![arity])));
                survey.declared.insert(id);
                survey.predicates.accept(id, terms);
            }
        }
        for name in COLLECTIONS.split_whitespace() {
            survey.collections.accept(terms.symbol(name), terms);
        }
        registry.names().for_each(|(id, _)| survey.predicates.accept(id, terms));
        survey.declared.extend(registry.implied.keys());
        survey
    }

    pub fn add_statements(&mut self, store: &Store, terms: &Terms) {
        for statement in store.statements() {
            self.note(statement.predicate, statement.arguments, terms);
        }
    }

    fn note(&mut self, predicate: TermId, arguments: &[TermId], terms: &Terms) {
        if !is_rule_operator(predicate) {
            self.count(predicate, arguments.len());
            arguments.iter().for_each(|&argument| self.mention(argument, true, terms));
            return self.declare(predicate, arguments, terms);
        }
        let head = if predicate == known::RULE { arguments.first() } else { arguments.last() };
        if let Some(&head) = head {
            if let [operator, rest @ ..] = terms.elements(head) {
                self.count(*operator, rest.len());
            }
            self.mention(head, true, terms);
        }
        arguments.iter().for_each(|&argument| self.mention(argument, false, terms));
    }

    fn count(&mut self, predicate: TermId, arity: usize) {
        *self.stated.entry(predicate).or_default().entry(arity).or_default() += 1;
    }

    fn mention(&mut self, term: TermId, is_stated: bool, terms: &Terms) {
        if let [operator, rest @ ..] = terms.elements(term) {
            self.mentioned.extend(is_stated.then_some(*operator));
            let is_stated = is_stated || terms.as_symbol(*operator) == Some("tell");
            deep(|| self.mention(*operator, is_stated, terms));
            deep(|| rest.iter().for_each(|&part| self.mention(part, is_stated, terms)));
        }
    }

    fn declare(&mut self, predicate: TermId, arguments: &[TermId], terms: &Terms) {
        let number = |id: TermId| usize::try_from(id.as_small_integer()?).ok();
        let (Some(name), &[subject, .., object]) = (terms.as_symbol(predicate), arguments) else {
            return;
        };
        if terms.as_symbol(object) == Some("VariableArityRelation") {
            self.variadic.insert(subject);
        }
        match (name, arguments.len()) {
            ("isa", 2) => {
                self.typed.insert(subject);
                self.populated.insert(object);
                match terms.as_symbol(object) {
                    Some("Collection") => self.collections.accept(subject, terms),
                    Some(kind) if kind.ends_with("Predicate") => self.define(subject, terms),
                    _ => {}
                }
            }
            ("genls", 2) => self.collections.accept(subject, terms),
            ("genlPreds" | "genlInverse" | "inverseBinaryPredicateOf", 2) => {
                self.declared.extend([subject, object]);
            }
            ("arity", 2) => {
                self.define(subject, terms);
                if let Some(arity) = number(object) {
                    add(self.arities.entry(subject).or_default(), arity);
                }
            }
            _ => self.declared.extend(parse_argument_type(name, arguments).map(|own| own.0)),
        }
    }

    fn define(&mut self, predicate: TermId, terms: &Terms) {
        self.declared.insert(predicate);
        self.predicates.accept(predicate, terms);
    }
}

/// Keeps at most a few dozen, which bounds the work for each later fact about the subject.
fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < 64 && !list.contains(&item) {
        list.push(item);
    }
}

/// The accepted spellings of names.
#[derive(Default)]
pub(super) struct Spellings {
    accepted: IdSet<TermId>,
    /// The first accepted spelling of each name.
    by_lowercase: HashMap<String, TermId>,
    /// The results of [`find_other_case`](Self::find_other_case).
    corrections: IdMap<TermId, Option<TermId>>,
}

impl Spellings {
    fn accept(&mut self, id: TermId, terms: &Terms) {
        if self.accepted.insert(id)
            && let Some(name) = terms.as_symbol(id)
        {
            self.by_lowercase.entry(name.to_lowercase()).or_insert(id);
        }
    }

    pub fn accepted(&self) -> impl Iterator<Item = &TermId> + Clone {
        self.accepted.iter()
    }

    /// An accepted name that differs from `id` only in case, unless `id` is accepted itself.
    pub fn find_other_case(&mut self, id: TermId, terms: &Terms) -> Option<TermId> {
        if self.accepted.contains(&id) {
            return None;
        }
        let find = || self.by_lowercase.get(&terms.as_symbol(id)?.to_lowercase()).copied();
        *self.corrections.entry(id).or_insert_with(find)
    }
}
