//! Predicting the outcome of a case: by rule, or else by precedent.

use std::collections::BTreeSet;

use super::analogy::{cases, cut_short};
use super::learn::{name, owned};
use super::unknown::suggestion;
use super::{Basis, Derived, Error, Freshness, KnowledgeBase, Precedent, Prediction, Query, State};
use crate::analogy::Library;
use crate::deduce::{Proof, Reason};
use crate::learn::{self, Inquiry, Standing, Workspace, provenance};
use crate::store::{Context, Origin, Signature, is_global};
use crate::term::{Term, TermId, Terms, known};

impl KnowledgeBase {
    /// Predicts the facts of the predicate `conclusion` for a case, which is a microtheory.
    ///
    /// Rules decide if any applies, whether learned or written. Rules that were learned with
    /// negative cases also decide by not applying. Otherwise the outcome is that of the most
    /// similar solved case of `library`. An outcome that the case itself states is not used.
    ///
    /// ```
    /// use analogos::{Freshness, KnowledgeBase, LearnOptions, Term};
    /// let kb = KnowledgeBase::new();
    /// let [pets, licence, new] = ["Pets", "needsLicence", "New"].map(Term::symbol);
    /// kb.add_case(&pets, &Term::symbol("A"), "(owns ann rex) (isa rex Dog)", "(needsLicence ann)")?;
    /// kb.tell_in("New", "(owns di spot) (isa spot Dog)")?;
    /// let prediction = kb.predict(&pets, &new, &licence)?;
    /// assert_eq!(prediction.outcomes[0].to_string(), "(needsLicence di)");
    /// assert_eq!(prediction.precedent.unwrap().case, Term::symbol("A"));
    ///
    /// kb.add_case(&pets, &Term::symbol("B"), "(owns bob fido) (isa fido Dog)", "(needsLicence bob)")?;
    /// kb.learn(&pets, &[licence.clone()], &LearnOptions::default())?;
    /// let prediction = kb.predict(&pets, &new, &licence)?;
    /// assert_eq!(prediction.derived[0].support.unwrap().positive, 2);
    /// assert_eq!(prediction.rules, Freshness::Current);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn predict(
        &self,
        library: &Term,
        case: &Term,
        conclusion: &Term,
    ) -> Result<Prediction, Error> {
        let trial = self.snapshot();
        let (state, allowance) = (trial.state(), self.bounds.allowance());
        let mut work = state.workspace(self.limits, &allowance);
        let predicate = name(&mut work.terms, "the conclusion predicate", conclusion)?;
        let library = name(&mut work.terms, "the library", library)?;
        let goals = goals(&state, &work.terms, predicate)?;
        let inquiry = Inquiry { case: cases::stored(&state, case)?, predicate };
        let pools = Standing::of_pools(&mut work, &state.fingerprints, [library, predicate]);
        let solved = Library::named(work.store, &work.terms, library);
        // Rules can also be learned from a collection, which gives no precedents.
        if solved.is_unknown() && pools.is_empty() {
            return Err(cases::unknown_library(work.knowledge(), library));
        }
        let derived = trial.derive(&mut work, inquiry, &pools, goals)?;
        let nearest = match derived.is_empty() {
            true => inquiry.precedent(&mut work, &state.analogy, &solved).map_err(cut_short)?,
            false => None,
        };
        let (basis, outcomes) = match &nearest {
            _ if !derived.is_empty() => {
                (Basis::Rule, derived.iter().map(|found| found.fact.clone()).collect())
            }
            _ if pools.iter().any(|pool| pool.discriminates) => (Basis::NoRule, Vec::new()),
            Some(found) => (Basis::Precedent, owned(&work.terms, &found.carried_over)),
            None => (Basis::Nothing, Vec::new()),
        };
        let precedent = nearest.map(|found| spell(&work.terms, found));
        Ok(Prediction { outcomes, basis, derived, precedent, rules: freshness(&pools) })
    }

    /// What rules conclude of the case. It changes this knowledge base, so that the case sees the
    /// learned rules wherever they went, and not its own outcome.
    fn derive(
        self,
        work: &mut Workspace<'_>,
        inquiry: Inquiry,
        pools: &[Standing],
        goals: Vec<String>,
    ) -> Result<Vec<Derived>, Error> {
        let (case, own) = (inquiry.case, inquiry.outcomes(work, inquiry.case));
        self.transaction(|transaction| {
            own.iter()
                .for_each(|&fact| _ = transaction.edit.retract(work.terms.elements(fact), case));
            let source = transaction.edit.source("<predict>");
            for pool in pools.iter().filter(|pool| pool.destination != known::BASE_KB) {
                let origin = Origin { microtheory: known::BASE_KB, source, line: 0 };
                transaction.edit.state(&[known::GENL_MT, case, pool.destination], origin);
            }
            Ok(())
        })?;
        let mut derived = Vec::new();
        for goal in goals {
            let answers = self.ask(Query::new(goal).within(work.text(case)).explain())?;
            if let Some(stop) = answers.stop() {
                return Err(Error::Limit(format!("the prediction was stopped: {stop}")));
            }
            let proofs = answers.iter().filter_map(|answer| answer.proof());
            derived.extend(proofs.filter_map(|proof| by_rule(work, proof, case)));
        }
        Ok(derived)
    }
}

/// A goal for each way in which the conclusion is stated or concluded, and one for its denial.
fn goals(state: &State, terms: &Terms, predicate: TermId) -> Result<Vec<String>, Error> {
    let store = &state.store;
    let mut all: Vec<_> =
        store.signatures().into_iter().chain(state.program.rules.heads()).collect();
    // No index finds denials by predicate, so they are read only as a last resort.
    if all.iter().all(|signature| signature.predicate != predicate) {
        store.for_each(&Context::Anywhere, known::NOT, &[TermId::NONE], |denial| {
            if let [predicate, arguments @ ..] = terms.elements(denial.arguments[0]) {
                all.push(Signature { predicate: *predicate, arity: arguments.len() });
            }
        });
    }
    let own = all.iter().filter(|signature| signature.predicate == predicate);
    let arities: BTreeSet<_> = own.map(|signature| signature.arity).collect();
    let name = terms.show(predicate).to_string();
    let variables = |arity| (1..=arity).map(|at| format!(" ?x{at}")).collect::<String>();
    let mut goals: Vec<_> =
        arities.into_iter().map(|n| format!("({name}{})", variables(n))).collect();
    if store.find(&Context::Anywhere, known::ISA, &[TermId::NONE, predicate]).is_some() {
        goals.push(format!("(isa ?x1 {name})"));
    }
    if goals.is_empty() {
        let known = all.iter().filter_map(|other| terms.as_symbol(other.predicate));
        let hint = suggestion(&name, known.map(str::to_owned));
        let message =
            format!("unknown conclusion predicate `{name}`: no fact or rule has it{hint}");
        return Err(Error::Argument(message));
    }
    Ok(goals.into_iter().flat_map(|goal| [format!("(not {goal})"), goal]).rev().collect())
}

/// Nothing if the proof uses no rule, or rests only on the background. A case with no facts of its
/// own is made of what it inherits.
fn by_rule(work: &mut Workspace<'_>, proof: &Proof, case: TermId) -> Option<Derived> {
    let [base, own] = [known::BASE_KB, case].map(|id| work.terms.to_term(id));
    let is_hollow = work.store.statements_in(case).all(|fact| is_global(fact.predicate));
    let is_of_case = |place: &Term| *place == own || is_hollow && *place != base;
    let mut reasons = proof.steps.iter().map(|step| &step.reason);
    let rule = reasons.clone().find_map(|reason| match reason {
        Reason::Rule { rule, .. } => Some(rule.clone()),
        _ => None,
    })?;
    reasons
        .find(|reason| matches!(reason, Reason::Fact(place) if is_of_case(&place.microtheory)))?;
    let id = work.terms.intern(&rule);
    let support = provenance(work.store, &work.terms, id).first().map(|found| found.support);
    Some(Derived { fact: proof.steps[0].formula.clone(), rule, support, proof: proof.clone() })
}

fn freshness(pools: &[Standing]) -> Freshness {
    match pools.iter().all(|pool| pool.is_current) {
        _ if pools.is_empty() => Freshness::NotLearned,
        true => Freshness::Current,
        false => Freshness::Stale,
    }
}

fn spell(terms: &Terms, found: learn::Precedent) -> Precedent {
    let pair = |&(entity, image): &_| (terms.to_term(entity), terms.to_term(image));
    Precedent {
        case: terms.to_term(found.case),
        similarity: found.similarity,
        outcomes: owned(terms, &found.outcomes),
        entities: found.entities.iter().map(pair).collect(),
    }
}
