//! All that a knowledge base states about one term.

use std::fmt;

use serde::Serialize;

use super::query::read_microtheory;
use super::unknown::name_suggestion;
use super::{Error, KnowledgeBase, Listed, Stated};
use crate::store::{Context, Statement, Store, is_global};
use crate::taxonomy::{Direction, NodeSet, Relation, View};
use crate::term::{IdMap, Kind, Term, TermId, Terms, known};

/// Which part of a [`Description`] to list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DescribeOptions {
    /// Only what a query in this microtheory sees.
    pub microtheory: Option<String>,
    /// Only the facts with this predicate.
    pub predicate: Option<Term>,
    /// The number of facts to skip.
    pub offset: usize,
    /// The most facts to list, and the most entries of every other list. The default is 25.
    pub limit: usize,
}

impl Default for DescribeOptions {
    fn default() -> DescribeOptions {
        DescribeOptions { microtheory: None, predicate: None, offset: 0, limit: 25 }
    }
}

/// The result of [`KnowledgeBase::describe`]. Its lists are in content order.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The term that is described.
    pub term: Term,
    /// What `comment` says of it.
    pub comments: Vec<String>,
    /// The most specific collections that stated links make it an instance of.
    pub types: Listed<Term>,
    /// The nearest terms above it by `genls` or `genlPreds`.
    pub generalizations: Listed<Term>,
    /// The nearest terms below it by `genls` or `genlPreds`.
    pub specializations: Listed<Term>,
    /// Each predicate of a fact or rule that mentions it, with the number of those.
    pub predicates: Vec<MentionCount>,
    /// One page of the facts and rules that mention it, by predicate.
    pub facts: Listed<Stated>,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Set if no statement mentions the term, with the name that may have been meant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// How many statements of one predicate mention a term.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MentionCount {
    /// The predicate; `<==` for rules.
    pub predicate: Term,
    /// A formula counts once for each microtheory that states it.
    pub count: usize,
}

impl KnowledgeBase {
    /// Describes a term: its comments, its position in the hierarchies, and the facts and rules that
    /// mention it at any depth. It reads stated knowledge only, and every statement once.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(genls Dog Mammal) (genls Mammal Animal) (genls Dog Animal) (isa Rex Dog)")?;
    /// let dog = kb.describe(&Term::symbol("Dog"), &Default::default())?;
    /// assert_eq!(dog.generalizations.entries, [Term::symbol("Mammal")]);
    /// assert_eq!(dog.facts.total, 3);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn describe(&self, term: &Term, options: &DescribeOptions) -> Result<Description, Error> {
        let state = self.state();
        let (store, mut terms) = (&state.store, state.terms.fork());
        let named = options.microtheory.as_ref();
        let microtheory =
            named.map(|name| read_microtheory(name, self.limits, &mut terms)).transpose()?;
        let context =
            Context::inherited(store, &terms, microtheory.unwrap_or(known::EVERYTHING_PSC));
        let subject = terms.intern(term);
        let predicate = options.predicate.as_ref().map(|predicate| terms.intern(predicate));
        let (terms, view) = (&terms, &state.taxonomy().view(&terms, &context));
        let list_terms = |mut all: Vec<TermId>| {
            terms.sort_distinct(&mut all);
            let entries = all.iter().take(options.limit).map(|&own| terms.to_term(own)).collect();
            Listed { total: all.len(), entries }
        };
        let hierarchies = [Relation::Genls, Relation::GenlPreds].into_iter();
        let generalizations =
            hierarchies.clone().flat_map(|own| find_nearest_above(view, own, subject));
        let specializations = hierarchies.flat_map(|own| find_nearest_below(view, own, subject));
        let mut mentions = find_mentions(store, terms, &context, subject);
        let count_group = |group: &[Statement<'_>]| MentionCount {
            predicate: terms.to_term(group[0].predicate),
            count: group.len(),
        };
        let predicates: Vec<_> =
            mentions.chunk_by(|a, b| a.predicate == b.predicate).map(count_group).collect();
        let comments = mentions.iter().filter_map(|fact| {
            match (terms.as_symbol(fact.predicate), fact.arguments) {
                (Some("comment"), &[own, text])
                    if own == subject
                        && let Term::String(text) = terms.to_term(text) =>
                {
                    Some(text)
                }
                _ => None,
            }
        });
        let mut comments: Vec<_> = comments.collect();
        comments.dedup();
        mentions.retain(|fact| predicate.is_none_or(|own| own == fact.predicate));
        let to_stated = |fact: &Statement<'_>| Stated {
            formula: terms.to_list(&fact.formula()),
            microtheory: terms.to_term(fact.origin.microtheory),
        };
        let entries =
            mentions.iter().skip(options.offset).take(options.limit).map(to_stated).collect();
        let warning = predicates.is_empty().then(|| {
            let hint = terms
                .as_symbol(subject)
                .map_or_default(|name| name_suggestion(name, terms, std::iter::empty()));
            format!("no visible fact or rule mentions `{term}`{hint}")
        });
        Ok(Description {
            term: term.clone(),
            comments,
            types: list_terms(find_nearest_above(view, Relation::Isa, subject)),
            generalizations: list_terms(generalizations.collect()),
            specializations: list_terms(specializations.collect()),
            predicates,
            facts: Listed { total: mentions.len(), entries },
            next_offset: Some(options.offset.saturating_add(options.limit))
                .filter(|&next| next < mentions.len() && options.limit > 0),
            warning,
        })
    }
}

/// The targets of the links of `subject` that are not above another of them.
fn find_nearest_above(view: &View<'_>, relation: Relation, subject: TermId) -> Vec<TermId> {
    let hierarchy = if relation == Relation::Isa { Relation::Genls } else { relation };
    let mut parents = NodeSet::default();
    view.for_each_parent(relation, subject, |parent| _ = parents.insert(parent));
    let list_above = |&parent: &TermId| {
        (parent, view.list_ancestors(hierarchy, parent).into_iter().map(|own| own.0).collect())
    };
    let candidates =
        parents.as_slice().iter().filter(|&&parent| parent != subject || relation == Relation::Isa);
    let ancestors: Vec<(TermId, NodeSet)> = candidates.map(list_above).collect();
    // Terms on one cycle are equivalent, so neither hides the other.
    let is_hidden = |(own, above): &(TermId, NodeSet)| {
        let is_nearer =
            |other: &(TermId, NodeSet)| other.1.contains(*own) && !above.contains(other.0);
        ancestors.iter().any(|other| {
            is_nearer(other) && (relation == Relation::Isa || !other.1.contains(subject))
        })
    };
    ancestors.iter().filter(|entry| !is_hidden(entry)).map(|entry| entry.0).collect()
}

/// The terms linked to `subject` that are not also below another of them.
fn find_nearest_below(view: &View<'_>, relation: Relation, subject: TermId) -> Vec<TermId> {
    let mut children = view.list_neighbors(relation, Direction::Down, subject);
    children.retain(|&child| {
        let has_one_parent = view.list_neighbors(relation, Direction::Up, child).len() == 1;
        child != subject
            && (has_one_parent || find_nearest_above(view, relation, child).contains(&subject))
    });
    children
}

/// The distinct visible statements that contain `subject`, in content order.
fn find_mentions<'s>(
    store: &'s Store,
    terms: &Terms,
    context: &Context,
    subject: TermId,
) -> Vec<Statement<'s>> {
    let mut verdicts = IdMap::default();
    let mut contains_subject = |&term: &TermId| {
        term == subject
            || term.kind() == Kind::Compound
                && *verdicts.entry(term).or_insert_with(|| terms.contains(term, subject))
    };
    let mut mentions = Vec::new();
    store.statements().for_each(|fact| {
        if (contains_subject(&fact.predicate) || fact.arguments.iter().any(&mut contains_subject))
            && (is_global(fact.predicate) || context.sees(fact.origin.microtheory))
        {
            mentions.push(fact);
        }
    });
    let compare = |a: &Statement<'_>, b: &Statement<'_>| {
        (terms.compare(a.predicate, b.predicate))
            .then_with(|| terms.compare_rows(a.arguments, b.arguments))
            .then_with(|| terms.compare(a.origin.microtheory, b.origin.microtheory))
    };
    mentions.sort_unstable_by(compare);
    mentions.dedup_by(|a, b| compare(a, b).is_eq());
    mentions
}

impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.term)?;
        for line in self.comments.iter().flat_map(|comment| comment.lines()) {
            writeln!(out, "  ; {}", line.trim())?;
        }
        let lists = [
            ("types", &self.types),
            ("generalizations", &self.generalizations),
            ("specializations", &self.specializations),
        ];
        for (label, list) in lists.into_iter().filter(|(_, list)| list.total > 0) {
            let names: Vec<_> = list.entries.iter().map(Term::to_string).collect();
            let omitted_count = list.total - names.len();
            let rest = if omitted_count > 0 {
                format!(" and {omitted_count} more")
            } else {
                String::new()
            };
            writeln!(out, "{label}: {}{rest}", names.join(", "))?;
        }
        if !self.predicates.is_empty() {
            let counts =
                self.predicates.iter().map(|own| format!("{} {}", own.predicate, own.count));
            writeln!(out, "mentions: {}\n", counts.collect::<Vec<_>>().join(", "))?;
        }
        for Stated { formula, microtheory } in &self.facts.entries {
            writeln!(out, "{formula}  [{microtheory}]")?;
        }
        self.next_offset.iter().try_for_each(|offset| {
            writeln!(out, "... {} more, from offset {offset}", self.facts.total - offset)
        })
    }
}
