//! `(withCounterfactual assumption goal)`: a goal asked as if some formulas were stated.

use super::State;
use crate::deduce::{Call, FaultKind, Flow, Halt, Positions, Predicate, Reads, Registry};
use crate::store::{self, Origin, unwrapped};
use crate::term::{TermId, Terms, known};

pub(super) fn register(registry: &mut Registry, terms: &mut Terms) {
    let predicate =
        Predicate::new(Some(2), Positions::of(&[0]), ask_assuming).reading(Reads::Store);
    registry.add_predicate(terms.symbol("withCounterfactual"), predicate.replaceable());
}

fn ask_assuming(call: &mut Call<'_, '_>, arguments: &[TermId]) -> Flow {
    let microtheory = call.microtheory();
    let instances = call.session.nest(|outer| {
        let state = outer.host.downcast_ref::<State>().expect("a knowledge base hosts its queries");
        let mut edit = store::Transaction::new(&state.store, &state.terms);
        let [assumption, microtheory] =
            [arguments[0], microtheory].map(|id| edit.terms.import(&outer.terms, id));
        assume(&mut edit, assumption, microtheory)?;
        let (store, terms, changes) = edit.commit();
        let world = state.next(store, terms, &changes, None);
        let mut inner = outer.fork(world.inputs(), world.terms.fork());
        let goal = inner.terms.import(&outer.terms, arguments[1]);
        let instances = inner.find_instances(goal, microtheory)?;
        Ok(instances
            .into_iter()
            .map(|instance| outer.terms.import(&inner.terms, instance))
            .collect::<Vec<_>>())
    })?;
    instances.into_iter().for_each(|instance| call.answer(&[arguments[0], instance]));
    Ok(())
}

/// States each conjunct of `assumption` where a goal in `microtheory` sees it.
fn assume(edit: &mut store::Transaction, assumption: TermId, microtheory: TermId) -> Flow {
    let source = edit.source("<assumed>");
    let home = if microtheory == known::EVERYTHING_PSC { known::BASE_KB } else { microtheory };
    let mut pending = vec![(assumption, home)];
    while let Some((formula, microtheory)) = pending.pop() {
        let (formula, microtheory) = unwrapped(&edit.terms, formula, microtheory);
        match *edit.terms.elements(formula).to_vec() {
            [known::AND | known::THE_SET | known::THE_LIST, ref parts @ ..] => {
                pending.extend(parts.iter().map(|&part| (part, microtheory)));
            }
            [] => {
                let message = format!(
                    "`withCounterfactual` assumes a formula, not {}",
                    edit.terms.show(formula)
                );
                return Err(Halt::fault(FaultKind::Evaluation, message));
            }
            ref elements => edit.state(elements, Origin { microtheory, source, line: 0 }),
        }
    }
    Ok(())
}
