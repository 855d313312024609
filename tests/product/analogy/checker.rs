//! Checks a mapping against the definition of structure mapping, with none of the engine's code.

use std::collections::{HashMap, HashSet};

use analogos::{Mapping, Term};

/// The top-level forms of KRF text, less its directives.
pub fn facts(text: &str) -> Vec<Term> {
    let all = format!("({text}\n)").parse().unwrap();
    let is_fact = |form: &&Term| parts(form)[0] != Term::symbol("in-microtheory");
    parts(&all).iter().filter(is_fact).cloned().collect()
}

fn parts(term: &Term) -> &[Term] {
    if let Term::List(elements) = term { elements } else { &[] }
}

pub struct Checker {
    declarations: HashSet<Term>,
    /// The entities and expressions of the base, and of the target.
    items: [HashSet<Term>; 2],
}

impl Checker {
    pub fn new(vocabulary: &str, base: &str, target: &str) -> Checker {
        let declarations = facts(vocabulary).into_iter().collect();
        let mut checker = Checker { declarations, items: Default::default() };
        for (side, text) in [base, target].into_iter().enumerate() {
            let mut pending: Vec<_> = facts(text).iter().map(|fact| checker.plain(fact)).collect();
            while let Some(item) = pending.pop() {
                pending.extend(parts(&item).iter().skip(1).cloned());
                checker.items[side].insert(item);
            }
        }
        checker
    }

    fn is(&self, predicate: &Term, collection: &str) -> bool {
        let fact = Term::list([Term::symbol("isa"), predicate.clone(), Term::symbol(collection)]);
        self.declarations.contains(&fact)
    }

    /// One spelling for each item: attributes without `isa`, and symmetric arguments sorted.
    fn plain(&self, term: &Term) -> Term {
        match parts(term) {
            [] => term.clone(),
            [isa, thing, attribute] if *isa == Term::symbol("isa") => {
                Term::list([attribute.clone(), self.plain(thing)])
            }
            [predicate, arguments @ ..] => {
                let mut arguments: Vec<_> = arguments.iter().map(|a| self.plain(a)).collect();
                if self.is(predicate, "SymmetricBinaryPredicate") {
                    arguments.sort_by_key(Term::to_string);
                }
                Term::list([predicate.clone()].into_iter().chain(arguments))
            }
        }
    }

    /// Panics unless the mapping is one-to-one, maps the arguments of all that it maps, substitutes
    /// only functions, and scores what its correspondences are worth.
    pub fn check(&self, mapping: Mapping<'_>, name: &str) {
        let all = mapping.entities().into_iter().chain(mapping.expressions());
        let pairs: Vec<_> = all.map(|(b, t)| (self.plain(&b), self.plain(&t))).collect();
        let counterparts = one_to_one(pairs.iter().map(|(b, t)| (b, t)), name);
        let mut predicates = HashSet::new();
        let mut score = 0.0;
        for (base, target) in &pairs {
            assert!(
                self.items[0].contains(base) && self.items[1].contains(target),
                "{name}: {base}"
            );
            let ([p, xs @ ..], [q, ys @ ..]) = (parts(base), parts(target)) else {
                assert!(parts(base).is_empty() && parts(target).is_empty(), "{name}: {base}");
                continue;
            };
            let are_functions = [p, q].iter().all(|f| self.is(f, "Function-Denotational"));
            assert!(p == q || are_functions, "{name}: {p} is mapped to {q}");
            predicates.insert((p, q));
            let image =
                |x| counterparts.get(x).unwrap_or_else(|| panic!("{name}: {x} is unmapped"));
            let mut images: Vec<&Term> = xs.iter().map(|x| *image(x)).collect();
            let mut ys: Vec<&Term> = ys.iter().collect();
            if self.is(p, "CommutativeRelation") || self.is(p, "SymmetricBinaryPredicate") {
                images.sort_by_key(ToString::to_string);
                ys.sort_by_key(ToString::to_string);
            }
            assert_eq!(images, ys, "{name}: the arguments of {base}");
            score += reach(base) * if p == q { 0.0005 } else { 0.0002 };
        }
        one_to_one(predicates.into_iter(), name);
        assert!(
            (score - mapping.score()).abs() <= 1e-11 * score,
            "{name}: {mapping:?} is worth {score}"
        );
    }
}

fn one_to_one<'a>(
    pairs: impl Iterator<Item = (&'a Term, &'a Term)>,
    name: &str,
) -> HashMap<&'a Term, &'a Term> {
    let (mut forward, mut targets) = (HashMap::new(), HashSet::new());
    for (base, target) in pairs {
        assert!(forward.insert(base, target).is_none(), "{name}: {base} is mapped twice");
        assert!(targets.insert(target), "{name}: {target} is mapped twice");
    }
    forward
}

fn reach(item: &Term) -> f64 {
    let distinct: HashSet<_> = parts(item).iter().skip(1).collect();
    1.0 + 8.0 * distinct.into_iter().map(reach).sum::<f64>()
}
