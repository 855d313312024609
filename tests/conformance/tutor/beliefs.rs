//! Beliefs step by step, to 1e-9 in the small scenarios and 1e-8 in the replayed runs.

use analogos::{
    Domain, Learner, Observation, Posterior, Teacher, TeacherOptions, Ties, Word, WordList,
};
use serde_json::Value;

use super::{expected, list};

fn pool(value: &Value) -> WordList {
    WordList::new(list::<(String, String)>(value)).unwrap()
}

fn words(value: &Value) -> Vec<Word> {
    list::<String>(value).into_iter().map(Word::from).collect()
}

fn learner(pool: &WordList, known: &[usize], retrieval: usize) -> Learner {
    let mut learner =
        Learner::new((0..pool.pool().len()).map(|case| known.contains(&case)).collect(), 0);
    learner.retrieval = retrieval;
    learner
}

/// d0, d1, d2, h, the score and the error.
fn measures(teacher: &mut Teacher<WordList>, learner: &Learner, tests: &[Word]) -> Vec<f64> {
    let belief = teacher.belief();
    let rest =
        [belief.adaptations[1].1, teacher.score(learner, tests).unwrap(), belief.error(learner)];
    belief.retrievals.iter().map(|&(_, chance)| chance).chain(rest).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], within: f64, place: &str) {
    assert_eq!(found.len(), expected.len());
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within);
    assert!(is_close, "{place}: {found:?} is not {expected:?}");
}

fn check_scenario(scenario: &Value, variant: &str, mut options: TeacherOptions, within: f64) {
    let (pool, tests) = (pool(&scenario["pool"]), words(&scenario["test_problems"]));
    let (state, prior) = (&scenario["learner"], &scenario["prior"]);
    let mut learner = learner(&pool, &list(&state["cases"]), state["d"].as_u64().unwrap() as usize);
    (learner.adaptation, learner.ties) = (state["h"].as_u64().unwrap() as usize, options.ties);
    let harmony = prior["h"].as_f64().unwrap();
    (options.prior, options.retrieval_prior) = (list(&prior["cases"]), list(&prior["d"]));
    options.adaptation_prior = vec![1.0 - harmony, harmony];
    let mut teacher = Teacher::new(pool, &options).unwrap();
    let steps = scenario["steps"].as_array().unwrap();
    for (at, step) in std::iter::once(&scenario["initial"]).chain(steps).enumerate() {
        let place = format!("{} {variant} step {at}", scenario["name"]);
        if let Some(problem) = step["problem"].as_str() {
            let answer = Observation::Answer(step["answer"].as_str().unwrap().into());
            let observed = teacher.observe(problem, &answer).unwrap();
            if let Some(evidence) = step["evidence"][variant].as_f64() {
                assert_close(&[observed.evidence], &[evidence], within, &place);
            }
        }
        if let Some(case) = step["pool_index"].as_u64() {
            teacher.show(case as usize, step["correct"].as_bool().unwrap()).unwrap();
            learner.cases[case as usize] |= step["retained"].as_bool().unwrap();
        }
        let expected = &step[variant];
        let rest = ["h", "score", "error"].map(|name| expected[name].as_f64().unwrap());
        assert_close(&teacher.belief().cases, &list(&expected["cases"]), within, &place);
        let found = measures(&mut teacher, &learner, &tests);
        assert_close(&found, &[list(&expected["d"]), rest.to_vec()].concat(), within, &place);
    }
}

#[test]
fn the_corrected_and_the_exact_beliefs_and_particles_near_them() {
    let scenarios = list::<Value>(&expected("inference")["scenarios"]);
    assert_eq!(scenarios.len(), 4);
    for scenario in &scenarios {
        for (ties, tie_name) in [(Ties::Ordered, "ordered"), (Ties::Uniform, "uniform")] {
            let posteriors = [
                (Posterior::Marginals, "marginal", 1e-9),
                (Posterior::Exact, "joint", 1e-9),
                (Posterior::Particles, "joint", 0.05),
            ];
            for (posterior, name, within) in posteriors {
                let mut options = TeacherOptions::paper();
                (options.posterior, options.ties, options.particles) = (posterior, ties, 4000);
                check_scenario(scenario, &format!("{name}_{tie_name}"), options, within);
            }
        }
    }
}

fn at_step(curves: &Value, step: usize) -> [f64; 6] {
    ["d0", "d1", "d2", "h", "score", "error"].map(|name| curves[name][step].as_f64().unwrap())
}

#[test]
fn the_replayed_run_of_experiment_1() {
    let run = &expected("experiments")["experiment1"]["replay"];
    let (pool, tests) = (pool(&run["pool"]), words(&run["test_problems"]));
    let mut learner = learner(&pool, &list(&run["learner_cases_in_its_own_order"]), 2);
    let mut teacher = Teacher::new(pool.clone(), &TeacherOptions::paper()).unwrap();
    let answers = words(&run["ordered"]["answers"]);
    for (step, (problem, answer)) in words(&run["problems"]).into_iter().zip(answers).enumerate() {
        assert_eq!(learner.answer(&pool, problem.clone()).unwrap().as_ref(), Some(&answer));
        teacher.observe(problem, &Observation::Answer(answer)).unwrap();
        let found = measures(&mut teacher, &learner, &tests);
        assert_close(&found, &at_step(&run["ordered"], step + 1), 1e-8, &format!("step {step}"));
    }
    assert_close(&teacher.belief().cases, &list(&run["ordered"]["final_cases"]), 1e-8, "the end");
}

#[test]
fn the_replayed_run_of_experiment_3() {
    let run = &expected("experiments")["experiment3"]["replay"];
    let (pool, tests) = (pool(&run["pool"]), words(&run["test_problems"]));
    let retained: Vec<usize> = list(&run["retained_pool_indices"]);
    let teachers = [
        ("teacher1_0.2", (0.2, 0.2)),
        ("teacher2_0.6", (0.6, 0.6)),
        ("teacher3_0.95", (0.95, 0.95)),
        ("teacher4_true_model", (0.5, 0.8)),
    ];
    for (name, retention) in teachers {
        let (mut learner, mut options) = (learner(&pool, &[0], 2), TeacherOptions::paper());
        options.prior = learner.cases.iter().map(|&known| known.into()).collect();
        options.retention = Some(retention);
        let mut teacher = Teacher::new(pool.clone(), &options).unwrap();
        for (answer, case) in words(&run["answers_from_step_1"]).into_iter().zip(1..) {
            teacher.teach(pool.pool()[case].0.clone(), &Observation::Answer(answer)).unwrap();
            learner.cases[case] = retained.contains(&case);
            let found = measures(&mut teacher, &learner, &tests);
            assert_close(
                &found,
                &at_step(&run["ordered"][name], case),
                1e-8,
                &format!("{name} {case}"),
            );
        }
    }
}
