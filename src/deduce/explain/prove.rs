//! Finding proofs: the query is backchained with its derivations recorded, and the smallest
//! derivation of each answer is chosen by Knuth's generalization of Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Place, Proof, Reason, Step, is_idle};
use crate::deduce::backchain::{AnswerId, Derivation, Premise, Tables};
use crate::deduce::builtin::find_justifications;
use crate::deduce::program::{Scope, ScopeKey};
use crate::deduce::query::NO_ALLOWANCE;
use crate::deduce::rule::{Clause, Provenance};
use crate::deduce::session::OWNED_BYTES;
use crate::deduce::{Asked, Fault, Outcome, Session, Stop};
use crate::store::{Context, unwrapped};
use crate::taxonomy::Extent;
use crate::term::{IdMap, IdSet, Term, TermId, known};

/// Every derivation is looked at if that takes at most this many steps; otherwise each answer
/// keeps the first that was found.
const EXHAUSTIVE_STEPS: u64 = 1 << 21;

/// An aggregate shows this many of its solutions.
const MOST_SOLUTIONS: usize = 10;

/// The derivations of a query, from which the proof of any answer can be taken.
pub(crate) struct Prover {
    tables: Tables,
    /// The index of each answer's smallest derivation.
    best: IdMap<AnswerId, usize>,
    by_row: IdMap<Vec<TermId>, AnswerId>,
}

impl Session<'_> {
    /// Answers a query, and keeps what is needed to prove the answers.
    pub fn answer_with_proofs(&mut self, asked: &Asked) -> Result<(Outcome, Prover), Fault> {
        let _span = tracing::info_span!("explain").entered();
        (self.is_recording, self.may_run_bottom_up) = (true, false);
        let (outcome, tables) = self.evaluate_three_valued(asked, |session, scope| {
            let mut tables = Tables::new(true, true);
            let outcome = match session.backchain(scope, asked, &mut tables, EXHAUSTIVE_STEPS) {
                Some(Ok(outcome)) if matches!(outcome.stop, None | Some(Stop::Undefined)) => {
                    outcome
                }
                _ => {
                    tables = Tables::new(false, true);
                    session.backchain(scope, asked, &mut tables, u64::MAX).expect(NO_ALLOWANCE)?
                }
            };
            Ok((outcome, tables))
        })?;
        let rows = tables.root().into_iter().flat_map(|root| {
            tables
                .answers_of(root)
                .iter()
                .enumerate()
                .map(move |(index, row)| (row.to_vec(), (root, index)))
        });
        Ok((
            outcome,
            Prover { by_row: rows.collect(), best: smallest(tables.derivations()), tables },
        ))
    }
}

fn smallest(derivations: &[Derivation]) -> IdMap<AnswerId, usize> {
    let mut users: IdMap<AnswerId, Vec<usize>> = IdMap::default();
    // For each derivation, its size so far and how many premises are not yet sized.
    let mut sizes = Vec::new();
    let mut ready = BinaryHeap::new();
    for (index, derivation) in derivations.iter().enumerate() {
        let mut open = 0;
        for premise in &derivation.premises {
            if let Premise::Answer(answer, _) = premise {
                users.entry(*answer).or_default().push(index);
                open += 1;
            }
        }
        sizes.push((1 + (derivation.premises.len() - open) as u64, open));
        ready.extend((open == 0).then_some(Reverse((sizes[index].0, index))));
    }
    let mut best = IdMap::default();
    while let Some(Reverse((size, index))) = ready.pop() {
        let answer = derivations[index].answer;
        if *best.entry(answer).or_insert(index) == index {
            for user in users.remove(&answer).unwrap_or_default() {
                sizes[user] = (sizes[user].0.saturating_add(size), sizes[user].1 - 1);
                ready.extend((sizes[user].1 == 0).then_some(Reverse((sizes[user].0, user))));
            }
        }
    }
    best
}

impl Prover {
    /// The proof of one answer to `goal`.
    pub fn proof(
        &self,
        session: &mut Session<'_>,
        goal: TermId,
        asked: &Asked,
        row: &[TermId],
    ) -> Proof {
        let instance = session.terms.substitute(goal, &asked.question.variables, row);
        let mut builder = Builder {
            prover: self,
            session,
            steps: Vec::new(),
            made: IdMap::default(),
            pair_steps: IdMap::default(),
            justified: IdSet::default(),
            pending: Vec::new(),
            bytes: 0,
        };
        let root = self.by_row[row];
        builder.step(Premise::Answer(root, self.tables.is_anonymous(root.0).then_some(instance)));
        while let Some((index, premise)) = builder.pending.pop() {
            builder.steps[index] = Some(builder.expand(premise));
        }
        Proof { steps: builder.steps.into_iter().flatten().collect() }
    }

    fn derivation(&self, answer: AnswerId) -> &Derivation {
        &self.tables.derivations()[self.best[&answer]]
    }
}

struct Builder<'b, 'a> {
    prover: &'b Prover,
    session: &'b mut Session<'a>,
    steps: Vec<Option<Step>>,
    made: IdMap<(AnswerId, Option<TermId>), usize>,
    pair_steps: IdMap<(Extent, [TermId; 2], ScopeKey), usize>,
    /// The facts whose justification is shown. Justifications can be circular, so each is shown once.
    justified: IdSet<TermId>,
    pending: Vec<(usize, Premise)>,
    /// Of the formulas so far.
    bytes: u64,
}

impl Builder<'_, '_> {
    /// The index that a premise's step has or will have.
    fn step(&mut self, premise: Premise) -> usize {
        let mut index = self.steps.len();
        match premise {
            Premise::Answer(answer, written) => {
                index = *self.made.entry((answer, written)).or_insert(index)
            }
            Premise::Pair(extent, pair, key) => {
                index = *self.pair_steps.entry((extent, pair, key)).or_insert(index)
            }
            _ => {}
        }
        if index == self.steps.len() {
            self.steps.push(None);
            self.pending.push((index, premise));
        }
        index
    }

    fn formula(&mut self, premise: &Premise) -> TermId {
        let terms = &mut self.session.terms;
        match *premise {
            Premise::Answer(answer, None) => self.prover.tables.formula(terms, answer),
            Premise::Effect(effect) => {
                let operator = terms.symbol(if effect.tell { "tell" } else { "untell" });
                terms.compound(&[operator, effect.formula])
            }
            Premise::Pair(extent, [first, second], _) => {
                terms.compound(&[extent.relation.predicate(), first, second])
            }
            Premise::Answer(_, Some(formula))
            | Premise::Given(formula)
            | Premise::Stated(formula, _)
            | Premise::Tested(formula, _)
            | Premise::Negation(formula)
            | Premise::Summary { formula, .. } => formula,
        }
    }

    fn expand(&mut self, mut premise: Premise) -> Step {
        let formula = self.formula(&premise);
        // A step that only repeats its one premise is left out.
        while let Premise::Answer(answer, _) = premise
            && let [only] = &self.prover.derivation(answer).premises[..]
            && self
                .prover
                .derivation(answer)
                .clause
                .as_ref()
                .is_none_or(|c| !matches!(c.provenance, Provenance::Rule { .. }))
            && self.formula(only) == formula
        {
            premise = only.clone();
        }
        let (mut premises, mut note) = (Vec::new(), None);
        let reason = match premise {
            Premise::Given(_) => Reason::Premise,
            Premise::Pair(extent, pair, key) => {
                let reason;
                (reason, premises) = self.session.explain_pair(extent, pair, key);
                reason
            }
            Premise::Stated(_, origin) => {
                Reason::Fact(Place::new(self.session.store, &self.session.terms, &origin))
            }
            Premise::Tested(_, said) => {
                note = said.map(|said| said.to_string());
                Reason::BuiltIn
            }
            Premise::Effect(_) => Reason::BuiltIn,
            Premise::Negation(_) => Reason::Negation,
            Premise::Summary { table, .. } => {
                let answers = self.prover.tables.answers_of(table);
                let order = answers.order(&self.session.terms);
                for &index in order.iter().take(MOST_SOLUTIONS) {
                    premises.extend_from_slice(&self.prover.derivation((table, index)).premises);
                }
                note = (answers.count > MOST_SOLUTIONS)
                    .then(|| format!("the first {MOST_SOLUTIONS} of {} solutions", answers.count));
                Reason::Parts
            }
            Premise::Answer(answer, _) => {
                let derivation = self.prover.derivation(answer);
                premises.extend_from_slice(&derivation.premises);
                note = derivation.clause.as_ref().and_then(|clause| self.session.note(clause));
                if let Some(clause) = &derivation.clause {
                    premises.extend(
                        self.cite_declarations(clause, self.prover.tables.scope_of(answer.0)),
                    );
                }
                derivation
                    .clause
                    .as_ref()
                    .map_or(Reason::Parts, |clause| self.session.reason(clause))
            }
        };
        if let Reason::Fact(place) = &reason {
            premises = self.cite_justification(formula, &place.microtheory);
            note = (!premises.is_empty()).then(|| "justified by".to_owned());
        }
        premises.retain(|premise| !matches!(premise, Premise::Effect(effect) if self.session.terms.arguments_of(known::JUSTIFICATION, effect.formula).is_some()));
        premises.retain(|premise| !matches!(premise, Premise::Tested(test, _) if is_idle(&self.session.terms, *test)));
        let premises = premises.into_iter().map(|premise| self.step(premise)).collect();
        Step { formula: self.spell(formula), reason, premises, note }
    }

    /// Shared parts are spelled out in every step, so past the memory budget large ones are cut.
    fn spell(&mut self, formula: TermId) -> Term {
        let (terms, size) = (&self.session.terms, self.session.terms.size(formula));
        self.bytes += size * OWNED_BYTES;
        match terms.elements(formula) {
            [operator, ..] if size > 100 && self.bytes > self.session.budget.memory => {
                Term::list([terms.as_symbol(*operator).unwrap_or("..."), "..."].map(Term::symbol))
            }
            _ => terms.to_term(formula),
        }
    }

    /// The declarations that imply a clause.
    fn cite_declarations(&mut self, clause: &Clause, scope: &Scope) -> Vec<Premise> {
        let Provenance::Inheritance { declarations, .. } = &clause.provenance else {
            return Vec::new();
        };
        declarations
            .iter()
            .filter_map(|&formula| self.session.cite_declaration(scope, formula))
            .collect()
    }

    /// The premises with which `justify` told a fact.
    fn cite_justification(&mut self, fact: TermId, microtheory: &Term) -> Vec<Premise> {
        let microtheory = self.session.terms.intern(microtheory);
        let (store, terms) = (self.session.store, &self.session.terms);
        let justifications = find_justifications(store, terms, fact, microtheory);
        let cite = |&premise: &TermId| {
            let (formula, microtheory) = unwrapped(terms, premise, microtheory);
            let find = |context| {
                terms
                    .elements(formula)
                    .split_first()
                    .and_then(|(&predicate, arguments)| store.find(&context, predicate, arguments))
            };
            // A query in the default view tells in `BaseKB`, from premises of any microtheory.
            let is_default = microtheory == known::BASE_KB;
            let statement = find(Context::inherited(store, terms, microtheory))
                .or_else(|| is_default.then(|| find(Context::everything(terms)))?);
            statement.map_or(Premise::Given(premise), |statement| {
                Premise::Stated(formula, *statement.origin)
            })
        };
        let first = justifications.first().filter(|_| self.justified.insert(fact));
        first.map_or_default(|premises| premises.iter().map(cite).collect())
    }
}

impl Session<'_> {
    fn note(&self, clause: &Clause) -> Option<String> {
        let Provenance::Rule { formula, .. } = &clause.provenance else { return None };
        (self.program.registry.rule_note)(self.store, &self.terms, formula)
    }

    pub(super) fn reason(&self, clause: &Clause) -> Reason {
        match &clause.provenance {
            Provenance::Rule { formula, origin } => Reason::Rule {
                rule: self.terms.to_list(formula),
                place: Place::new(self.store, &self.terms, origin),
            },
            Provenance::Inheritance { through, .. } => Reason::Inheritance { through },
            Provenance::Within(_) | Provenance::Query => Reason::Parts,
        }
    }
}
