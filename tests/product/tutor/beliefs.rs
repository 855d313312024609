//! The three ways to hold a belief, against Bayes' rule and against each other.

use analogos::{
    Belief, Domain, Learner, Observation, Posterior, Rates, Teacher, TeacherOptions, Ties, WordList,
};

use super::assert_close;
use super::toy::{Toy, habits};

fn numbers(belief: &Belief) -> Vec<f64> {
    let styles = belief.retrievals.iter().chain(&belief.adaptations).map(|&(_, chance)| chance);
    belief.cases.iter().copied().chain(styles).collect()
}

fn teacher<D: Domain + Clone>(
    domain: &D,
    options: &TeacherOptions,
    posterior: Posterior,
) -> Teacher<D> {
    let mut options = options.clone();
    options.posterior = posterior;
    Teacher::new(domain.clone(), &options).unwrap()
}

fn ask<D: Domain>(
    learner: &mut Learner,
    domain: &D,
    problem: D::Problem,
) -> Observation<D::Answer> {
    learner.answer(domain, problem).unwrap().map_or(Observation::NoAnswer, Observation::Answer)
}

#[test]
fn one_update_is_bayes_rule_whatever_is_seen_of_the_answer() {
    let (toy, mut five) = (Toy::new(6), habits()[0].clone());
    five.neighbours = 5;
    let sights = [[0.0, 1.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 1.0], [0.9, 0.1, 0.0, 0.5, 0.2]];
    for options in habits().into_iter().chain([five]) {
        for (problem, likelihoods) in (3..9).zip(sights.iter().cycle()) {
            let (mut sums, mut evidence) = (vec![0.0; 11], 0.0);
            for (known, style, prior) in toy.states(&options.prior) {
                let chances = toy.chances(problem, &known, style, &options);
                let mass = prior * chances.iter().zip(likelihoods).map(|(a, b)| a * b).sum::<f64>();
                let held = (0..6).filter(|&case| known[case]).chain([6 + style.0, 9 + style.1]);
                held.for_each(|at| sums[at] += mass);
                evidence += mass;
            }
            sums.iter_mut().for_each(|sum| *sum /= evidence);
            let marginals = (options.neighbours <= 3).then_some(Posterior::Marginals);
            for posterior in marginals.into_iter().chain([Posterior::Exact]) {
                let mut teacher = teacher(&toy, &options, posterior);
                let likelihood = |answer: Option<&u8>| likelihoods[answer.map_or(4, |&a| a.into())];
                let predicted = teacher.predict(problem).unwrap();
                let predicted =
                    predicted.iter().map(|(answer, p)| p * likelihood(answer.as_ref())).sum();
                let observed = teacher.observe_with(problem, likelihood).unwrap();
                assert_close(&[observed.evidence, predicted], &[evidence; 2], 1e-12);
                assert_close(&numbers(&teacher.belief()), &sums, 1e-12);
            }
        }
    }
}

#[test]
fn particles_follow_the_exact_posterior_of_a_learner_that_slips_retains_and_forgets() {
    let toy = Toy::new(6);
    for (seed, mut options) in (0..).zip(habits()) {
        (options.slip, options.retention, options.forgetting) = (0.1, None, None);
        let mut learner = Learner::new(vec![false, false, true, false, true, false], seed);
        (learner.retrieval, learner.slip) = (seed as usize % 3, 0.1);
        (learner.neighbours, learner.ties) = (options.neighbours, options.ties);
        learner.rates = Rates { retention_if_right: 0.3, retention_if_wrong: 0.7, forgetting: 0.1 };
        let mut teachers =
            [Posterior::Exact, Posterior::Particles].map(|kind| teacher(&toy, &options, kind));
        for problem in (0..16).map(|step| step * 5 % 9) {
            let answer = ask(&mut learner, &toy, problem);
            let observed =
                teachers.each_mut().map(|teacher| teacher.teach(problem, &answer).unwrap());
            observed[0].right.iter().for_each(|&right| learner.study(problem, right));
        }
        let [exact, sampled] = teachers.map(|teacher| teacher.belief());
        let rates = |rates: Rates| {
            [rates.retention_if_right, rates.retention_if_wrong, 5.0 * rates.forgetting]
        };
        assert_close(&numbers(&sampled), &numbers(&exact), 0.1);
        assert_close(&rates(sampled.rates), &rates(exact.rates), 0.06);
    }
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let run = |threads| {
        let (toy, mut options) = (Toy::new(40), TeacherOptions::default());
        options.particles = 100;
        let mut learner = Learner::new((0..40).map(|case| case % 3 == 0).collect(), 1);
        let mut teacher = Teacher::new(toy.clone(), &options).unwrap();
        assert_eq!(teacher.posterior(), Posterior::Particles);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            (30..45).for_each(|problem| {
                _ = teacher.teach(problem, &ask(&mut learner, &toy, problem)).unwrap()
            });
            teacher.belief()
        })
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn retention_and_forgetting_are_inferred() {
    let toy = Toy::new(5);
    for posterior in [Posterior::Exact, Posterior::Marginals] {
        let inferred = |retention, forgetting| {
            let mut teacher = teacher(&toy, &TeacherOptions::default(), posterior);
            let mut learner = Learner::new(vec![false; 5], 3);
            learner.rates =
                Rates { retention_if_right: retention, retention_if_wrong: retention, forgetting };
            for case in (0..5).cycle().take(60) {
                let right = teacher.teach(case, &ask(&mut learner, &toy, case)).unwrap().right;
                learner.study(case, right == Some(true));
            }
            teacher.belief().rates
        };
        let (quick, slow, leaky) = (inferred(0.9, 0.0), inferred(0.1, 0.0), inferred(0.9, 0.1));
        assert!(
            quick.retention_if_wrong > 0.6 && slow.retention_if_wrong < 0.3,
            "{quick:?} {slow:?}"
        );
        assert!(quick.forgetting < 0.01 && leaky.forgetting > 0.05, "{quick:?} {leaky:?}");
    }
}

fn three_words() -> WordList {
    WordList::new([("aine", "aineessa"), ("hyve", "hyveessä"), ("sade", "sateessa")]).unwrap()
}

#[test]
fn an_answer_that_cannot_be_explained_is_reported_and_changes_nothing() {
    for posterior in [Posterior::Marginals, Posterior::Exact, Posterior::Particles] {
        let mut options = TeacherOptions::paper();
        options.adaptation_prior = vec![1.0, 0.0];
        let mut teacher = teacher(&three_words(), &options, posterior);
        assert!(teacher.observe("sade", &Observation::Right).unwrap().explained);
        let before = numbers(&teacher.belief());
        // No case gives the first, and the second contradicts what was seen.
        for answer in [Observation::Answer("xyz".into()), Observation::Wrong] {
            let observed = teacher.observe("sade", &answer).unwrap();
            assert_eq!((observed.explained, observed.evidence, observed.slip), (false, 0.0, 0.0));
            assert_close(&numbers(&teacher.belief()), &before, 0.06);
        }
        assert!(teacher.observe("aine", &Observation::Right).unwrap().explained);
    }
}

#[test]
fn one_slip_does_not_rule_out_the_truth() {
    let known_after = |slip| {
        let mut options = TeacherOptions::default();
        options.slip = slip;
        let mut teacher = Teacher::new(three_words(), &options).unwrap();
        teacher.observe("sade", &Observation::Answer("sadeessa".into())).unwrap();
        (0..3).for_each(|_| _ = teacher.observe("sade", &Observation::Right).unwrap());
        teacher.belief().cases[2]
    };
    assert_eq!(known_after(0.0), 0.0);
    assert!(known_after(0.05) > 0.95);
}

#[test]
fn a_probability_is_never_rounded_into_certainty() {
    let mut options = TeacherOptions::paper();
    options.slip = 0.01;
    let mut teacher = Teacher::new(three_words(), &options).unwrap();
    (0..300).for_each(|_| _ = teacher.observe("sade", &Observation::Right).unwrap());
    (0..300).for_each(|_| {
        _ = teacher.observe("sade", &Observation::Answer("sadeessa".into())).unwrap()
    });
    assert!(teacher.belief().cases[2] < 0.01);
}

#[test]
fn bad_settings_are_refused() {
    let refusal = |cases, change: fn(&mut TeacherOptions)| {
        let mut options = TeacherOptions::default();
        change(&mut options);
        Teacher::new(Toy::new(cases), &options).err().expect("a refusal").to_string()
    };
    assert!(refusal(0, |_| ()).contains("no case"));
    assert!(refusal(3, |o| o.slip = f64::NAN).contains("slip must be from 0 to 1"));
    assert!(refusal(3, |o| o.prior = vec![0.5; 2]).contains("3 cases, but 2 priors"));
    assert!(refusal(3, |o| o.retrieval_prior = vec![0.0; 3]).contains("coarse, fine, staged"));
    assert!(refusal(3, |o| o.retention = Some((0.5, 2.0))).contains("retention"));
    assert!(refusal(3, |o| o.neighbours = 0).contains("one neighbour"));
    assert!(refusal(3, |o| (o.neighbours, o.ties) = (3, Ties::Uniform)).contains("uniform"));
    assert!(refusal(3, |o| o.particles = 0).contains("particles"));
    assert!(refusal(17, |o| o.posterior = Posterior::Exact).contains("16 cases"));
    let mut teacher = Teacher::new(Toy::new(3), &TeacherOptions::default()).unwrap();
    assert!(teacher.observe(9_usize, &Observation::Right).is_err());
    assert!(teacher.observe_with(0_usize, |_| -1.0).is_err());
    assert!(teacher.show(3, true).is_err());
    assert!(teacher.score(&Learner::new(vec![true], 0), &[0]).is_err());
}
