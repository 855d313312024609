//! The predicates of modeling: those that are computed, and the rules that all microtheories have.

use std::rc::Rc;
use std::sync::Arc;

use crate::analogy::{Allowance, MatchError};
use crate::deduce::{
    Application, Call, FaultKind, Flow, Function, Halt, Implied, Positions, Predicate, Reads,
    Registry, Session,
};
use crate::kb::{Error, State};
use crate::learn::LearnError;
use crate::modeling::abstraction::{Decision, Learned, Reader, Scenario};
use crate::modeling::{form, solver::Units, theory};
use crate::term::{IdMap, Kind, Number, Term, TermId, Terms, deep};

/// By predicate: what they hold by, and the rules, each a head and then its goals. `lookupOnly` and
/// `inferenceOnly` reach only what users state, so that comes first without a negative cycle.
const RULES: [(&str, &str); 5] = [
    (
        "analogy",
        "(((abstractionForObject ?entity ?type)
           (learnedAbstraction ?entity ?type ?_)
           (unknownSentence (abstractionForObject ?entity ?_))
           (uninferredSentence (inferenceOnly (abstractionForObject ?entity ?_)))))",
    ),
    (
        "definition",
        "(((abstractionConfidence ?entity ?type 1.0)
           (or (lookupOnly (abstractionForObject ?entity ?type))
               (inferenceOnly (abstractionForObject ?entity ?type))))
          ((abstractionConfidence ?entity ?type ?confidence)
           (learnedAbstraction ?entity ?type ?confidence)
           (unknownSentence (abstractionForObject ?entity ?_))
           (uninferredSentence (inferenceOnly (abstractionForObject ?entity ?_)))))",
    ),
    (
        "definition",
        "(((participantType ?entity ?type)
           (or (isa ?entity ?type) (?type ?entity) (abstractionForObject ?entity ?type)))
          ((participantType ?entity ?type)
           (genls ?subtype ?type)
           (or (?subtype ?entity) (abstractionForObject ?entity ?subtype))))",
    ),
    (
        "definition",
        "(((relevantQuantity ?quantity)
           (or (lookupOnly (valueOf ?quantity ?_)) (queriedQuantity ?quantity))))",
    ),
    (
        "definition",
        "(((queriedQuantity ?quantity)
           (or (querySentence ?_ (valueOf ?quantity ?_))
               (querySentenceOfQuery ?_ (valueOf ?quantity ?_)))))",
    ),
];

pub(in crate::kb) fn register(registry: &mut Registry, terms: &mut Terms) {
    form(terms, theory::NAMES);
    registry.expand = theory::expand;
    let conversion = Function::new(2..=2, convert_quantity).reading_store();
    registry.add_function(
        terms.symbol("QuantityConversionFn"),
        conversion.accepting_terms().replaceable(),
    );
    for (name, answer) in [("learnedAbstraction", learned as Answer), ("abstractionScore", scores)]
    {
        let predicate = Predicate::new(Some(3), Positions::NONE, move |call, arguments| {
            each_entity(call, arguments, answer)
        });
        registry.add_predicate(terms.symbol(name), predicate.reading(Reads::Store));
    }
    for (through, text) in RULES {
        let all = form(terms, text);
        let rules: Vec<_> =
            terms.elements(all).iter().map(|&rule| terms.elements(rule).to_vec()).collect();
        let (predicate, arity) =
            (terms.elements(rules[0][0])[0], terms.elements(rules[0][0]).len() - 1);
        let rules = Box::new(move |_: &mut Session<'_>| Ok(rules.clone()));
        registry
            .implied
            .insert(predicate, Arc::new(Implied { through, arity, is_volatile: false, rules }));
    }
    let candidates = Implied {
        through: "generalization",
        arity: 2,
        is_volatile: true,
        rules: Box::new(candidate_rules),
    };
    registry.implied.insert(terms.symbol("candidateAbstraction"), Arc::new(candidates));
}

fn state<'a>(session: &Session<'a>) -> &'a State {
    session.host.downcast_ref().expect("a knowledge base hosts its queries")
}

/// The units that one query has read, by the microtheories that it asked in.
#[derive(Default)]
struct UnitTables(std::collections::HashMap<Option<Vec<TermId>>, Units>);

/// `(QuantityConversionFn unit quantity)`, by the unit definitions that the solver uses.
fn convert_quantity(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let terms = &f.session.terms;
    let quantity = match *terms.elements(f.arguments[1]) {
        [unit, magnitude] => terms.as_number(magnitude).map(|number| (unit, number)),
        _ => None,
    };
    let (source, magnitude) =
        quantity.ok_or_else(|| f.fail("argument 2 is not a quantity such as (Meter 3)"))?;
    if source == f.arguments[0] {
        return Ok(f.arguments[1]);
    }
    let mut tables = std::mem::take(f.session.memo::<UnitTables>());
    let (terms, context) = (&f.session.terms, f.context());
    let units = tables.0.entry(context.microtheories().map(<[_]>::to_vec));
    let units = units.or_insert_with(|| Units::read(f.session.store, terms, context));
    let converted =
        units.convert(magnitude.to_f64(), &terms.to_term(source), &terms.to_term(f.arguments[0]));
    *f.session.memo() = tables;
    let converted = converted.map_err(|why| f.fail(why))?;
    // A whole result of an exact magnitude stays an integer, so that it joins with stated ones.
    let is_integer = magnitude.is_exact() && converted.fract() == 0.0 && converted.abs() < 1e15;
    let number =
        if is_integer { Some(Number::from(converted as i64)) } else { Number::from_f64(converted) };
    let number = number.ok_or_else(|| f.fail("the result is not a finite real number"))?;
    let number = f.terms().number(number);
    Ok(f.session.terms.compound(&[f.arguments[0], number]))
}

fn allowance(session: &Session<'_>) -> Allowance {
    Allowance::new(session.budget.clone(), session.bytes())
}

fn halt(error: MatchError) -> Halt {
    match error {
        MatchError::Stopped(stop) => Halt::Stop(stop),
        _ => Halt::fault(FaultKind::Limit, Error::from(LearnError::Match(error)).to_string()),
    }
}

fn memory<'a>(session: &Session<'a>) -> Flow<&'a Learned> {
    let state = state(session);
    state
        .modeling
        .learned(state.knowledge(&state.terms), session.budget.hypotheses, &allowance(session))
        .map_err(halt)
}

/// The rule of each generalization.
fn candidate_rules(session: &mut Session<'_>) -> Flow<Vec<Vec<TermId>>> {
    let contexts = memory(session)?.contexts();
    let rules =
        contexts.iter().flat_map(|context| &context.generalizations).flat_map(|item| &item.rule);
    let clause = |rule: &Term| {
        let rule = session.terms.intern(rule);
        let (mut parts, mut variables) = (session.terms.elements(rule)[1..].to_vec(), Vec::new());
        let lasting =
            parts.iter_mut().all(|part| slotted(&mut session.terms, part, &mut variables));
        lasting.then_some(parts)
    };
    Ok(rules.filter_map(clause).collect())
}

/// Puts slots for the variables. Says whether all else is frozen, as a clause needs.
fn slotted(terms: &mut Terms, term: &mut TermId, variables: &mut Vec<TermId>) -> bool {
    if !terms.has_variables(*term) {
        return terms.is_frozen(*term);
    } else if term.kind() == Kind::Variable {
        variables.extend(Some(*term).filter(|variable| !variables.contains(variable)));
        *term = TermId::slot(variables.iter().take_while(|&variable| variable != term).count());
        return true;
    }
    let mut parts = terms.elements(*term).to_vec();
    let lasting = deep(|| parts.iter_mut().all(|part| slotted(terms, part, variables)));
    *term = terms.compound(&parts);
    lasting
}

/// What one query has read and decided, by the microtheories that it asked in.
#[derive(Default)]
pub(super) struct Decided {
    /// Whether to pass over the entities of `BaseKB` that have no link to the problem.
    pub is_solving: bool,
    reader: Option<Reader>,
    places: std::collections::HashMap<Option<Vec<TermId>>, Place>,
}

struct Place {
    scenario: Scenario,
    judgments: IdMap<TermId, Rc<Judgment>>,
}

struct Judgment {
    /// By a worked solution or a type.
    stated: Vec<TermId>,
    decision: Decision,
}

/// The abstractions that a predicate gives an entity, each with its confidence and a note.
type Answer = fn(&mut Terms, &Learned, &Judgment) -> Vec<(TermId, f64, String)>;

/// `(learnedAbstraction ?entity ?type ?confidence)`
fn learned(
    terms: &mut Terms,
    learned: &Learned,
    judgment: &Judgment,
) -> Vec<(TermId, f64, String)> {
    if !judgment.stated.is_empty() {
        let note = "stated by a worked solution or as a type";
        return judgment
            .stated
            .iter()
            .map(|&abstraction| (abstraction, 1.0, note.to_owned()))
            .collect();
    }
    let winners = usize::from(judgment.decision.winner().is_some());
    scores(terms, learned, judgment).into_iter().take(winners).collect()
}

/// `(abstractionScore ?entity ?type ?confidence)`
fn scores(terms: &mut Terms, learned: &Learned, judgment: &Judgment) -> Vec<(TermId, f64, String)> {
    let ratings = judgment.decision.ratings.iter();
    ratings
        .map(|rating| {
            (terms.intern(&rating.abstraction), rating.confidence, learned.likeness(rating))
        })
        .collect()
}

fn each_entity(call: &mut Call<'_, '_>, arguments: &[TermId], answer: Answer) -> Flow {
    let learned = memory(call.session)?;
    let wanted = Some(arguments[1]).filter(|&wanted| !call.terms().has_slots(wanted));
    if !learned.may_give(wanted.map(|wanted| call.terms().to_term(wanted))) {
        return Ok(());
    }
    let mut decided = std::mem::take(call.memo::<Decided>());
    let judgments = decided.judge(call, learned, arguments[0]);
    *call.memo() = decided;
    for (entity, judgment) in judgments? {
        for (abstraction, confidence, note) in answer(call.terms(), learned, &judgment) {
            let confidence =
                call.terms().number(Number::from_f64(confidence).expect("it is a share"));
            call.answer(&[entity, abstraction, confidence]);
            call.explain(|_| note);
        }
    }
    Ok(())
}

impl Decided {
    /// Judges one entity, or all if `entity` is open.
    fn judge(
        &mut self,
        call: &Call<'_, '_>,
        learned: &Learned,
        entity: TermId,
    ) -> Flow<Vec<(TermId, Rc<Judgment>)>> {
        let (session, context) = (&*call.session, call.context());
        let (knowledge, allowance) = (state(session).knowledge(&session.terms), allowance(session));
        let reader = self.reader.get_or_insert_with(|| state(session).modeling.reader());
        let place =
            self.places.entry(context.microtheories().map(<[_]>::to_vec)).or_insert_with(|| {
                Place { scenario: reader.scenario(knowledge, context), judgments: IdMap::default() }
            });
        let entities = match (session.terms.has_slots(entity), self.is_solving) {
            (true, true) => place.scenario.linked_names(&session.terms),
            (true, false) => {
                reader.cover(knowledge, &mut place.scenario, None);
                place.scenario.names(&session.terms)
            }
            (false, _) => {
                reader.cover(knowledge, &mut place.scenario, Some(&[entity]));
                vec![entity]
            }
        };
        let judge = |entity| {
            if !place.judgments.contains_key(&entity) {
                allowance.check(0).map_err(halt)?;
                let subject = (&place.scenario, entity);
                let decision = learned
                    .decide(knowledge, subject, session.budget.hypotheses, &allowance)
                    .map_err(halt)?;
                let stated = learned.stated(knowledge, context, &place.scenario, entity);
                place.judgments.insert(entity, Rc::new(Judgment { stated, decision }));
            }
            Ok((entity, place.judgments[&entity].clone()))
        };
        entities.into_iter().map(judge).collect()
    }
}
