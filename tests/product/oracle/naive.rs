//! The obvious evaluator: goals from left to right over whole sets, level by level, until nothing
//! is new. It shares no code with the product beyond [`Term`].

use std::collections::{HashMap, HashSet};

use analogos::Term;

use super::hierarchy::{Facts, compute_types, infer_once};
use super::random::{LEVELS, MICROTHEORIES, get_level};

/// A microtheory and a form.
pub type Statement = (&'static str, Term);
pub type Bindings = HashMap<String, Term>;

/// All that holds in each microtheory, by predicate.
pub struct Model(HashMap<&'static str, Facts>);

fn parts(term: &Term) -> (String, &[Term]) {
    match term {
        Term::List(elements) => (elements[0].to_string(), &elements[1..]),
        _ => (String::new(), &[]),
    }
}

fn fill(term: &Term, bindings: &Bindings) -> Term {
    match term {
        Term::Variable(name) => bindings.get(name).unwrap_or(term).clone(),
        Term::List(elements) => Term::list(elements.iter().map(|element| fill(element, bindings))),
        _ => term.clone(),
    }
}

fn matches(pattern: &Term, value: &Term, bindings: &mut Bindings) -> bool {
    match (pattern, value) {
        (Term::Variable(name), _) => {
            bindings.entry(name.clone()).or_insert_with(|| value.clone()) == value
        }
        (Term::List(a), Term::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| matches(a, b, bindings))
        }
        _ => pattern == value,
    }
}

fn integer(term: &Term) -> Option<i64> {
    if let Term::Number(number) = term { number.as_i64() } else { None }
}

impl Model {
    pub fn new(statements: &[Statement]) -> Model {
        let mut model = Model(MICROTHEORIES.map(|name| (name, Facts::new())).into());
        for wanted in 0..LEVELS {
            loop {
                let mut found = Vec::new();
                for microtheory in MICROTHEORIES {
                    let visible = visible(statements, microtheory);
                    found.extend(
                        infer_once(&model.0[microtheory])
                            .into_iter()
                            .map(|fact| (microtheory, fact)),
                    );
                    for (_, form) in
                        statements.iter().filter(|statement| visible.contains(statement.0))
                    {
                        let (head, body) = match parts(form) {
                            (operator, [head, body @ ..]) if operator == "<==" => (head, body),
                            _ => (form, &[][..]),
                        };
                        if get_level(head) == wanted {
                            let solutions = model.all(microtheory, body, &Bindings::new());
                            found.extend(
                                solutions
                                    .iter()
                                    .map(|solution| (microtheory, fill(head, solution))),
                            );
                        }
                    }
                }
                let mut add = |(microtheory, fact): (&str, Term)| {
                    model
                        .0
                        .get_mut(microtheory)
                        .unwrap()
                        .entry(parts(&fact).0)
                        .or_default()
                        .insert(fact)
                };
                if found.into_iter().map(&mut add).filter(|&is_new| is_new).count() == 0 {
                    break;
                }
            }
        }
        model
    }

    fn all(&self, microtheory: &str, goals: &[Term], bindings: &Bindings) -> Vec<Bindings> {
        goals.iter().fold(vec![bindings.clone()], |so_far, goal| {
            so_far.iter().flat_map(|bindings| self.solve(microtheory, goal, bindings)).collect()
        })
    }

    pub fn solve(&self, microtheory: &str, goal: &Term, bindings: &Bindings) -> Vec<Bindings> {
        let test = |holds: bool| holds.then(|| bindings.clone()).into_iter().collect();
        let against = |pattern: &Term, value: &Term| {
            let mut more = bindings.clone();
            matches(pattern, value, &mut more).then_some(more)
        };
        let (operator, arguments) = parts(goal);
        match (operator.as_str(), arguments) {
            ("and", goals) => self.all(microtheory, goals, bindings),
            ("or", goals) => {
                goals.iter().flat_map(|goal| self.solve(microtheory, goal, bindings)).collect()
            }
            ("uninferredSentence", [goal]) => {
                test(self.solve(microtheory, goal, bindings).is_empty())
            }
            ("ist-Information", [other, goal]) => {
                self.solve(&fill(other, bindings).to_string(), goal, bindings)
            }
            ("different", [a, b]) => test(fill(a, bindings) != fill(b, bindings)),
            ("lessThan", [a, b]) => test(
                integer(&fill(a, bindings))
                    .zip(integer(&fill(b, bindings)))
                    .is_some_and(|(a, b)| a < b),
            ),
            ("unifies", [pattern, value]) => {
                against(pattern, &fill(value, bindings)).into_iter().collect()
            }
            ("evaluate", [pattern, expression]) => self
                .value(microtheory, expression, bindings)
                .and_then(|value| against(pattern, &value))
                .into_iter()
                .collect(),
            _ => {
                let all = &self.0[microtheory];
                let instance =
                    arguments.first().filter(|_| operator == "isa").map(|own| fill(own, bindings));
                let computed = instance.map_or_default(|instance| compute_types(all, &instance));
                all.get(&operator)
                    .into_iter()
                    .flatten()
                    .chain(&computed)
                    .filter_map(|fact| against(goal, fact))
                    .collect()
            }
        }
    }

    fn value(&self, microtheory: &str, expression: &Term, bindings: &Bindings) -> Option<Term> {
        let number = |term| integer(&self.value(microtheory, term, bindings).unwrap()).unwrap();
        let (operator, arguments) = parts(expression);
        Some(match (operator.as_str(), arguments) {
            ("PlusFn", [a, b]) => Term::from(number(a) + number(b)),
            ("ModuloFn", [a, b]) => Term::from(number(a).rem_euclid(number(b))),
            ("StringFn", [a]) => Term::String(number(a).to_string()),
            ("TheCountOf", [template, goal]) => {
                let values = self
                    .solve(microtheory, goal, bindings)
                    .into_iter()
                    .map(|solution| fill(template, &solution));
                Term::from(values.collect::<HashSet<_>>().len() as i64)
            }
            ("TheMaximumOf", [template, goal]) => {
                let values = self
                    .solve(microtheory, goal, bindings)
                    .into_iter()
                    .map(|solution| fill(template, &solution));
                Term::from(values.map(|value| integer(&value).unwrap()).max()?)
            }
            _ => fill(expression, bindings),
        })
    }
}

fn visible(statements: &[Statement], microtheory: &str) -> HashSet<String> {
    let mut visible = HashSet::from([microtheory.to_owned(), "BaseKB".to_owned()]);
    for _ in MICROTHEORIES {
        for (_, form) in statements {
            if let (operator, [below, above]) = parts(form)
                && operator == "genlMt"
                && visible.contains(&below.to_string())
            {
                visible.insert(above.to_string());
            }
        }
    }
    visible
}
