//! The names that a knowledge base uses, for those who must write in them.

mod census;

use std::cmp::Reverse;

use census::{Census, Uses};
use serde::Serialize;

use super::query::read_microtheory;
use super::{Error, KnowledgeBase};
use crate::deduce::is_rule_operator;
use crate::learn::Record;
use crate::store::{Context, Signature, Statement, Store, is_global};
use crate::term::{IdMap, Term, TermId, Terms, known};

/// Which names to list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VocabularyOptions {
    /// What each name must start with, in either letter case.
    pub prefix: String,
    /// Only what a query in this microtheory sees.
    pub microtheory: Option<String>,
    /// The most entries of each list. The default is 100.
    pub limit: usize,
}

impl Default for VocabularyOptions {
    fn default() -> VocabularyOptions {
        VocabularyOptions { prefix: String::new(), microtheory: None, limit: 100 }
    }
}

/// The result of [`KnowledgeBase::vocabulary`]. Counts are of statements, so a fact that two
/// sources state counts twice.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Vocabulary {
    /// Those that are stated, declared, or used in a rule.
    pub predicates: Listed<PredicateEntry>,
    /// Each with the number of its stated instances.
    pub collections: Listed<NameEntry>,
    /// Each with the number of its own facts and rules.
    pub microtheories: Listed<NameEntry>,
    /// Each with the number of its cases.
    pub libraries: Listed<NameEntry>,
    /// Every symbol, with the number of times that it is used.
    pub names: Listed<NameEntry>,
    /// The built-in predicates and functions, by name. The limit does not apply to them.
    pub built_ins: Listed<Term>,
}

/// The start of a list: the most used first, and then by name.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Listed<T> {
    /// The length of the whole list.
    pub total: usize,
    /// As many as the limit allows.
    pub entries: Vec<T>,
}

/// A predicate with one number of arguments.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PredicateEntry {
    /// The predicate.
    pub name: Term,
    /// Its number of arguments.
    pub arity: usize,
    /// How many facts state it.
    pub facts: usize,
    /// How many rules conclude it.
    pub rules: usize,
    /// What `comment` says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// Its first fact in content order, or else a rule that concludes or uses it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Term>,
}

/// A name and a count.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NameEntry {
    /// The name.
    pub name: Term,
    /// What its list counts.
    pub count: usize,
    /// What `comment` says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

impl KnowledgeBase {
    /// Lists the names in use. It reads every statement once.
    ///
    /// The facts by which learning records its pools are listed only under a prefix.
    ///
    /// ```
    /// let kb = analogos::KnowledgeBase::new();
    /// kb.tell(r#"(likes Ann Tea) (likes Bob Tea) (comment likes "Who enjoys what.")"#)?;
    /// let likes = &kb.vocabulary(&Default::default())?.predicates.entries[0];
    /// assert_eq!((likes.arity, likes.facts), (2, 2));
    /// assert_eq!(likes.comment.as_deref(), Some("Who enjoys what."));
    /// assert_eq!(likes.example, Some("(likes Ann Tea)".parse()?));
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn vocabulary(&self, options: &VocabularyOptions) -> Result<Vocabulary, Error> {
        let state = self.state();
        let (store, registry, mut terms) =
            (&state.store, &*state.program.registry, state.terms.fork());
        let named = options.microtheory.as_ref();
        let place =
            named.map(|name| read_microtheory(name, self.limits, &mut terms)).transpose()?;
        let context = Context::inherited(store, &terms, place.unwrap_or(known::EVERYTHING_PSC));
        let (terms, prefix) = (&terms, options.prefix.to_lowercase());
        let lister = Lister { store, terms, context, prefix, limit: options.limit };
        let is_wanted = |name| lister.has_prefix(name);
        let mut census = Census::new(terms, registry, &is_wanted);
        let learned = store.sources.with_identity(Record::SOURCE);
        for statement @ Statement { predicate, origin, .. } in store.statements() {
            let is_record = learned.contains(&origin.source) && !is_rule_operator(predicate);
            let is_seen = is_global(predicate) || lister.context.sees(origin.microtheory);
            if is_seen && !(is_record && options.prefix.is_empty()) {
                census.count(statement);
            }
        }
        let built_ins = registry.names().map(|(name, _)| (name, 0, 0));
        let symbols = census.symbols.iter().filter(|(_, count)| *count > 0);
        Ok(Vocabulary {
            predicates: lister.predicates(&census.predicates),
            collections: lister.names(census.collections),
            microtheories: lister.names(census.microtheories),
            libraries: lister.names(census.libraries),
            names: lister.names(symbols.map(|&(name, count)| (name, count as usize))),
            built_ins: Lister { limit: usize::MAX, ..lister }
                .list(built_ins, |(name, ..)| terms.to_term(name)),
        })
    }
}

/// A name, its arity if it is a predicate's, and how much it is used.
type Row = (TermId, usize, usize);

struct Lister<'a> {
    store: &'a Store,
    terms: &'a Terms,
    context: Context,
    /// In lower case.
    prefix: String,
    limit: usize,
}

impl Lister<'_> {
    fn predicates(&self, all: &IdMap<Signature, Uses<'_>>) -> Listed<PredicateEntry> {
        let rows = all.iter().map(|(s, uses)| (s.predicate, s.arity, uses.counts.iter().sum()));
        self.list(rows, |(predicate, arity, _)| {
            let Uses { counts: [facts, rules, _], example, .. } =
                all[&Signature { predicate, arity }];
            let example = example.map(|(_, statement)| self.terms.to_list(&statement.formula()));
            let (name, comment) = (self.terms.to_term(predicate), self.comment(predicate));
            PredicateEntry { name, arity, facts, rules, comment, example }
        })
    }

    fn names(&self, counts: impl IntoIterator<Item = (TermId, usize)>) -> Listed<NameEntry> {
        self.list(counts.into_iter().map(|(name, count)| (name, 0, count)), |(name, _, count)| {
            NameEntry { name: self.terms.to_term(name), count, comment: self.comment(name) }
        })
    }

    fn list<T>(&self, rows: impl Iterator<Item = Row>, entry: impl Fn(Row) -> T) -> Listed<T> {
        let mut rows: Vec<_> = rows.filter(|row| self.has_prefix(row.0)).collect();
        let order = |a: &Row, b: &Row| {
            Reverse(a.2)
                .cmp(&Reverse(b.2))
                .then_with(|| self.terms.compare(a.0, b.0).then(a.1.cmp(&b.1)))
        };
        let total = rows.len();
        if total > self.limit {
            rows.select_nth_unstable_by(self.limit, order);
            rows.truncate(self.limit);
        }
        rows.sort_unstable_by(order);
        Listed { total, entries: rows.into_iter().map(entry).collect() }
    }

    /// A compound name goes by its function.
    fn has_prefix(&self, name: TermId) -> bool {
        let first = self.terms.elements(name).first().copied().unwrap_or(name);
        let mut letters =
            self.terms.as_symbol(first).unwrap_or_default().chars().flat_map(char::to_lowercase);
        self.prefix.chars().all(|wanted| letters.next() == Some(wanted))
    }

    fn comment(&self, name: TermId) -> Option<String> {
        let mut comments = Vec::new();
        let predicate = self.terms.find_symbol("comment")?;
        self.store.for_each(&self.context, predicate, &[name, TermId::NONE], |statement| {
            if let Term::String(text) = self.terms.to_term(statement.arguments[1]) {
                comments.push(text);
            }
        });
        comments.into_iter().min()
    }
}
