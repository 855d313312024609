//! Both evaluators, and maintenance, against a naive evaluator on seeded random programs.

mod hierarchy;
mod naive;
mod random;
mod random_hierarchy;

use std::collections::{BTreeSet, HashMap};

use analogos::{Answers, Evaluator, KnowledgeBase, Query, Reason, Term};
use naive::Statement;
use random::Random;

type Rows = BTreeSet<Vec<String>>;

/// `ORACLE_SEED_FACTOR=50 cargo test --release oracle` runs that many times as many programs.
fn get_seed_factor() -> u64 {
    std::env::var("ORACLE_SEED_FACTOR").map_or(1, |factor| factor.parse().unwrap())
}

fn show<'a>(row: impl IntoIterator<Item = &'a Term>) -> Vec<String> {
    row.into_iter().map(Term::to_string).collect()
}

fn rows(answers: &Answers) -> Rows {
    assert!(answers.is_complete());
    let rows: Rows =
        answers.iter().map(|answer| answer.values().map(|v| v.to_string()).collect()).collect();
    assert_eq!(rows.len(), answers.len(), "an answer came twice");
    rows
}

fn text(statements: &[Statement]) -> String {
    statements
        .iter()
        .map(|(microtheory, form)| format!("(in-microtheory {microtheory}) {form}\n"))
        .collect()
}

/// The oracle's answers, over the goal's variables as the product lists them.
fn expected(model: &naive::Model, microtheory: &str, goal: &Term, variables: &[&str]) -> Rows {
    let solutions = model.solve(microtheory, goal, &HashMap::new());
    solutions.iter().map(|solution| show(variables.iter().map(|name| &solution[*name]))).collect()
}

#[test]
fn every_way_of_asking_agrees_with_the_naive_evaluator() {
    let mut nonempty = 0;
    for seed in 0..200 * get_seed_factor() {
        let mut random = Random::new(seed);
        let statements = random.program();
        let (kb, model) = (KnowledgeBase::new(), naive::Model::new(&statements));
        kb.load_text("program", &text(&statements)).unwrap();
        for (microtheory, goal) in (0..24).map(|_| random.query()) {
            let query = Query::from(goal.clone()).within(microtheory);
            let evaluators = [
                Evaluator::Automatic,
                Evaluator::Tabling,
                Evaluator::BottomUp,
                Evaluator::Alternating,
            ];
            let by_evaluator = evaluators.map(|evaluator| query.clone().evaluator(evaluator));
            for query in
                by_evaluator.into_iter().chain([query.clone().limit(1 << 20), query.explain()])
            {
                let context = || format!("seed {seed}, {query:?}\n{}", text(&statements));
                let answers =
                    kb.ask(query.clone()).unwrap_or_else(|error| panic!("{error}\n{}", context()));
                let wanted =
                    expected(&model, microtheory, &goal, &answers.variables().collect::<Vec<_>>());
                assert_eq!(rows(&answers), wanted, "{}", context());
                nonempty += usize::from(!wanted.is_empty());
                for step in
                    answers.iter().flat_map(|answer| answer.proof()).flat_map(|proof| &proof.steps)
                {
                    if let Reason::Fact(place) = &step.reason {
                        assert_eq!(statements[place.line - 1].1, step.formula, "{}", context());
                    }
                }
            }
        }
    }
    assert!(nonempty > 8000, "only {nonempty} queries had answers");
}

#[test]
fn edits_give_the_answers_of_a_fresh_load_and_standing_queries_report_the_difference() {
    let mut reported = 0;
    for seed in 1000..1000 + 40 * get_seed_factor() {
        let mut random = Random::new(seed);
        let mut statements = random.program();
        let kb = KnowledgeBase::new();
        kb.load_text("program", &text(&statements)).unwrap();
        let queries: Vec<_> = (0..8).map(|_| random.query()).collect();
        let watch = |(microtheory, goal): &(&str, Term)| {
            kb.watch(Query::from(goal.clone()).within(*microtheory))
        };
        let mut watches: Vec<_> =
            queries.iter().map(|query| (watch(query).unwrap(), Rows::new())).collect();
        for step in 0..25 {
            let (told, untold) = random.edit(&statements);
            kb.transaction(|edit| {
                edit.untell(&text(&untold)).and_then(|_| edit.tell(&text(&told)))
            })
            .unwrap();
            statements.retain(|statement| !untold.contains(statement));
            statements.extend(told);
            let model = naive::Model::new(&statements);
            for ((microtheory, goal), (watch, held)) in queries.iter().zip(&mut watches) {
                let context = || {
                    format!(
                        "seed {seed}, step {step}, {goal} in {microtheory}\n{}",
                        text(&statements)
                    )
                };
                while let Some(change) = watch.next_change() {
                    let change = change.unwrap();
                    assert!(
                        change.removed.iter().all(|row| held.remove(&show(row))),
                        "{}",
                        context()
                    );
                    assert!(change.added.iter().all(|row| held.insert(show(row))), "{}", context());
                    reported += 1;
                }
                let variables: Vec<_> = watch.variables().iter().map(String::as_str).collect();
                assert_eq!(*held, expected(&model, microtheory, goal, &variables), "{}", context());
                let asked = kb.ask(Query::from(goal.clone()).within(*microtheory)).unwrap();
                assert_eq!(*held, rows(&asked), "{}", context());
            }
        }
    }
    assert!(reported > 300, "only {reported} changes were reported");
}

/// Large enough for threads, bitmaps and logs that are reduced on the way, which the small
/// programs never reach. The oracle here is a graph search.
#[test]
fn large_closures_agree_with_a_graph_search_before_and_after_edits() {
    let mut random = fastrand::Rng::with_seed(7);
    for (nodes, edges, spacing) in [(400, 900, 1), (3000, 2600, 1), (300, 500, 1_000_003)] {
        let name = |node: usize| {
            if spacing == 1 { format!("n{node}") } else { (node * spacing).to_string() }
        };
        let mut graph: BTreeSet<_> =
            (0..edges).map(|_| (random.usize(..nodes), random.usize(..nodes))).collect();
        let fact = |&(from, to): &(usize, usize)| format!("(edge {} {})", name(from), name(to));
        let reachable = |graph: &BTreeSet<(usize, usize)>| -> usize {
            let from = |start| {
                let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
                while let Some(node) = pending.pop() {
                    pending.extend(
                        graph
                            .range((node, 0)..(node + 1, 0))
                            .map(|e| e.1)
                            .filter(|&to| seen.insert(to)),
                    );
                }
                seen.len()
            };
            (0..nodes).map(from).sum()
        };
        for recursion in
            ["(path ?x ?y) (edge ?y ?z)", "(edge ?x ?y) (path ?y ?z)", "(path ?x ?y) (path ?y ?z)"]
        {
            let kb = KnowledgeBase::new();
            kb.tell(&format!("(<== (path ?x ?y) (edge ?x ?y)) (<== (path ?x ?z) {recursion})"))
                .unwrap();
            kb.tell(&graph.iter().map(fact).collect::<String>()).unwrap();
            assert_eq!(kb.count("(path ?x ?y)").unwrap().answers, reachable(&graph));
            if nodes < 1000 {
                continue;
            }
            let (watch, mut held) = (kb.watch("(path ?x ?y)").unwrap(), 0);
            for _ in 0..20 {
                let (gone, new) = (
                    *random.choice(&graph).unwrap(),
                    (random.usize(..nodes), random.usize(..nodes)),
                );
                kb.transaction(|edit| {
                    edit.untell(&fact(&gone)).and_then(|_| edit.tell(&fact(&new)))
                })
                .unwrap();
                graph.remove(&gone);
                graph.insert(new);
            }
            while let Some(change) = watch.next_change().map(Result::unwrap) {
                held = held + change.added.len() - change.removed.len();
            }
            assert_eq!(held, reachable(&graph));
        }
    }
}
