//! The meaning of hierarchies and declarations, as forward rules over a set of ground facts.

use std::collections::{HashMap, HashSet};

use analogos::Term;

/// The facts of one microtheory, by predicate.
pub type Facts = HashMap<String, HashSet<Term>>;

fn list_pairs(facts: &Facts, predicate: &str) -> Vec<(Term, Term)> {
    let to_pair = |fact: &Term| match fact {
        Term::List(parts) if parts.len() == 3 => Some((parts[1].clone(), parts[2].clone())),
        _ => None,
    };
    facts.get(predicate).into_iter().flatten().filter_map(to_pair).collect()
}

fn build_fact(predicate: &str, first: &Term, second: &Term) -> Term {
    Term::list([Term::symbol(predicate), first.clone(), second.clone()])
}

/// The collections that `relation` (`resultIsa` or `resultGenl`) gives a function term.
fn list_results(facts: &Facts, relation: &str, term: &Term) -> Vec<Term> {
    let Term::List(parts) = term else { return Vec::new() };
    list_pairs(facts, relation)
        .into_iter()
        .filter(|pair| pair.0 == parts[0])
        .map(|pair| pair.1)
        .collect()
}

/// The facts that follow from `facts` in one step.
pub fn infer_once(facts: &Facts) -> Vec<Term> {
    let mut inferred = Vec::new();
    let mut compose = |left: &str, right: &str| {
        let rights = list_pairs(facts, right);
        for (a, b) in list_pairs(facts, left) {
            let mut seconds: Vec<_> =
                rights.iter().filter(|own| own.0 == b).map(|own| own.1.clone()).collect();
            seconds.extend(if right == "genls" {
                list_results(facts, "resultGenl", &b)
            } else {
                Vec::new()
            });
            inferred.extend(seconds.iter().map(|c| build_fact(left, &a, c)));
        }
    };
    let list_declared = |collection: &str| -> Vec<_> {
        let instances =
            list_pairs(facts, "isa").into_iter().filter(|pair| pair.1 == Term::symbol(collection));
        instances.map(|pair| pair.0).collect()
    };
    compose("isa", "genls");
    compose("genls", "genls");
    compose("genlPreds", "genlPreds");
    for predicate in list_declared("TransitiveBinaryPredicate") {
        compose(&predicate.to_string(), &predicate.to_string());
    }
    let disjoint = list_pairs(facts, "disjointWith");
    for (below, above) in list_pairs(facts, "genls") {
        let others = disjoint.iter().filter(|pair| pair.0 == above);
        inferred.extend(others.map(|pair| build_fact("disjointWith", &below, &pair.1)));
    }
    let mut inverses = list_pairs(facts, "genlInverse");
    inverses.extend(
        list_pairs(facts, "inverseBinaryPredicateOf")
            .into_iter()
            .flat_map(|(p, q)| [(p.clone(), q.clone()), (q, p)]),
    );
    let symmetric =
        list_declared("SymmetricBinaryPredicate").into_iter().chain([Term::symbol("disjointWith")]);
    inverses.extend(symmetric.map(|predicate| (predicate.clone(), predicate)));
    for (special, general) in inverses {
        let pairs = list_pairs(facts, &special.to_string());
        inferred.extend(pairs.iter().map(|(a, b)| build_fact(&general.to_string(), b, a)));
    }
    for (special, general) in list_pairs(facts, "genlPreds") {
        for fact in facts.get(&special.to_string()).into_iter().flatten() {
            let Term::List(parts) = fact else { unreachable!("a fact is a list") };
            inferred
                .push(Term::list([general.clone()].into_iter().chain(parts[1..].iter().cloned())));
        }
    }
    inferred
}

/// The `isa` facts that hold of a bound term by its function or its kind of value.
pub fn compute_types(facts: &Facts, term: &Term) -> Vec<Term> {
    let direct_names = match term {
        Term::String(_) => "CharacterString".to_owned(),
        Term::Number(number) => {
            let value = number.as_i64().expect("programs have small integers only");
            let sign = if value > 0 {
                "PositiveNumber PositiveInteger"
            } else {
                "NonPositiveNumber NonPositiveInteger"
            };
            let parity = if value % 2 == 0 { "EvenNumber" } else { "OddNumber" };
            format!(
                "Number-General RealNumber RationalNumber Integer NonNegativeNumber NonNegativeInteger {sign} {parity}"
            )
        }
        _ => String::new(),
    };
    let mut types: Vec<_> = direct_names.split_whitespace().map(Term::symbol).collect();
    types.extend(list_results(facts, "resultIsa", term));
    let inherited: Vec<_> =
        list_pairs(facts, "genls").into_iter().filter(|pair| types.contains(&pair.0)).collect();
    types.extend(inherited.into_iter().map(|pair| pair.1));
    types.iter().map(|collection| build_fact("isa", term, collection)).collect()
}
