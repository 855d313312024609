//! Asking.

use super::answers::{Answers, Listing};
use super::query::Prepared;
use super::{Edit, Error, KnowledgeBase, Query, Transaction, unknown};
use crate::deduce::{Halt, Outcome, RuleProfile, Stop, UndefinedGoal};

/// How many answers a query has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of distinct answers found.
    pub answers: usize,
    /// The budget that cut the query short, in which case there may be more.
    pub stop: Option<Stop>,
    /// As [`Answers::undefined_goals`].
    pub undefined_goals: Vec<UndefinedGoal>,
    /// As [`Answers::warnings`].
    pub warnings: Vec<String>,
    /// As [`Answers::profile`].
    pub profile: Vec<RuleProfile>,
}

impl KnowledgeBase {
    /// The distinct answers to a goal, in content order.
    ///
    /// It only reads: a rule that would `tell` or `untell` is an error. A budget that runs out is
    /// not one; see [`Answers::stop`].
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.tell("(edge A B) (edge B C)
    ///          (<== (path ?x ?y) (edge ?x ?y))
    ///          (<== (path ?x ?z) (path ?x ?y) (edge ?y ?z))")?;
    /// let reached: Vec<_> = kb.ask("(path A ?y)")?.iter().flat_map(|answer| answer.get("?y")).collect();
    /// assert_eq!(reached, [Term::symbol("B"), Term::symbol("C")]);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn ask(&self, query: impl Into<Query>) -> Result<Answers, Error> {
        let (query, state) = (self.bounds.apply(query.into()), self.state());
        let mut prepared = query.prepare(&state, self.limits)?;
        if query.explain {
            return prepared.explain();
        }
        let outcome = prepared.session.answer(&prepared.asked)?;
        Ok(prepared.answers(outcome))
    }

    /// The number of answers, which is much quicker than listing them.
    pub fn count(&self, query: impl Into<Query>) -> Result<Count, Error> {
        let (query, state) = (self.bounds.apply(query.into()), self.state());
        let Prepared { mut session, goal, asked } = query.prepare(&state, self.limits)?;
        let outcome = session.answer(&asked)?;
        let answers = outcome.count().min(asked.limit.unwrap_or(usize::MAX));
        let (mut warnings, profile) =
            (unknown::warnings(&mut session, goal, &asked), session.take_profile());
        warnings.append(&mut session.warnings);
        Ok(Count {
            answers,
            stop: outcome.stop,
            undefined_goals: outcome.undefined.goals,
            warnings,
            profile,
        })
    }

    /// Asks with write access; see [`Transaction::execute`].
    pub fn execute(&self, query: impl Into<Query>) -> Result<(Answers, Edit), Error> {
        self.transaction(|transaction| transaction.execute(query))
    }
}

impl Transaction {
    /// Answers a query whose rules may `tell` and `untell`, with the changes made so far.
    ///
    /// The effects of every derivation of an answer take place once, when the query has ended:
    /// first each `untell`, then each `tell`. A query that fails or is cut short has none.
    pub fn execute(&mut self, query: impl Into<Query>) -> Result<(Answers, Edit), Error> {
        let state = self.so_far();
        let query = self.bounds.apply(query.into());
        let mut prepared = query.prepare(&state, self.limits)?;
        let (outcome, mut effects) = prepared.session.answer_with_effects(&prepared.asked)?;
        let terms = &prepared.session.terms;
        if let Some(odd) = effects.iter().find(|e| !terms.is_name(e.microtheory)) {
            let name = terms.show(odd.microtheory);
            return Err(Error::Argument(format!("`{name}` is not the name of a microtheory")));
        }
        effects
            .sort_by(|a, b| a.tell.cmp(&b.tell).then_with(|| terms.compare(a.formula, b.formula)));
        let (untold, told) = effects.split_at(effects.partition_point(|effect| !effect.tell));
        let mut edit = Edit::default();
        let [untold, told] = [untold, told].map(|effects| {
            let formulas = effects.iter().map(|effect| {
                let [formula, microtheory] = [effect.formula, effect.microtheory]
                    .map(|id| self.edit.terms.import(terms, id));
                (self.edit.terms.elements(formula).to_vec(), microtheory)
            });
            formulas.collect::<Vec<_>>()
        });
        untold.into_iter().for_each(|entry| self.retract(entry, &mut edit));
        self.state_all(told, query.source.as_deref(), &mut edit);
        let edit = edit.finish(self.edit.view().1);
        Ok((prepared.answers(outcome), edit))
    }
}

impl Prepared<'_> {
    fn answers(mut self, outcome: Outcome) -> Answers {
        let answers = self.listing(outcome);
        answers.finish(self.session.terms)
    }

    fn listing(&mut self, mut outcome: Outcome) -> Listing {
        let Prepared { session, asked, goal } = self;
        // The usual query is one call with answers, and then everything it names is known.
        let is_known = outcome.count() > 0
            && asked.question.only_call().is_some()
            && session.terms.is_frozen(asked.microtheory);
        let mut warnings =
            if is_known { Vec::new() } else { unknown::warnings(session, *goal, asked) };
        warnings.append(&mut session.warnings);
        let mut undefined = std::mem::take(&mut outcome.undefined);
        undefined.rows.truncate(asked.limit.unwrap_or(usize::MAX));
        let variables = asked.question.variables.clone();
        let (mut rows, stop) = outcome.into_rows(variables.len(), session.budget.memory);
        rows.sort(&session.terms);
        rows.truncate(asked.limit.unwrap_or(usize::MAX));
        let (proofs, why_not, profile) = (Vec::new(), None, session.take_profile());
        Listing {
            goal: *goal,
            variables,
            rows,
            stop,
            undefined,
            warnings,
            proofs,
            why_not,
            profile,
        }
    }

    fn explain(mut self) -> Result<Answers, Error> {
        let (outcome, prover) = self.session.answer_with_proofs(&self.asked)?;
        let mut listing = self.listing(outcome);
        let Prepared { mut session, goal, asked } = self;
        let mut held = 0;
        for row in listing.rows.iter() {
            // The first proof is always given: it is no larger than what was recorded for it.
            if let Some(stop) = session.budget.check(held).err().filter(|_| held > 0) {
                listing.stop = Some(stop);
                break;
            }
            let proof = prover.proof(&mut session, goal, &asked, row);
            held += 512 * proof.steps.len();
            listing.proofs.push(proof);
        }
        listing.rows.truncate(listing.proofs.len());
        if listing.rows.count == 0 && listing.stop.is_none() {
            match session.why_not(goal, &asked) {
                Ok(why_not) => listing.why_not = Some(why_not),
                Err(Halt::Fault(fault)) => {
                    listing.warnings.push(format!("cannot say why not: {fault}"))
                }
                Err(_) => listing
                    .warnings
                    .push("a budget ran out before the failure was traced".to_owned()),
            }
        }
        Ok(listing.finish(session.terms))
    }
}
