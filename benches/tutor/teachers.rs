//! The speed of Experiment 1, and what choosing questions and a joint posterior gain.

use std::time::Instant;

use analogos::{Curve, Experiment, ExperimentOptions, Posterior};

/// The curves, and the seconds from reading the list on.
fn run(experiment: Experiment, posterior: Posterior) -> (Vec<Curve>, f64) {
    let (start, mut options) = (Instant::now(), ExperimentOptions::default());
    options.posterior = posterior;
    let curves = experiment.run(&crate::finnish("ine.txt", Some("48")), &options, &|| ());
    (curves.unwrap(), start.elapsed().as_secs_f64())
}

fn means<'a>(curves: &'a [Curve], measure: &str, series: &str) -> &'a [f64] {
    &curves.iter().find(|curve| (curve.measure, curve.series) == (measure, series)).unwrap().mean
}

pub fn experiment() {
    for threads in [1, rayon::current_num_threads()] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (_, seconds) = pool.install(|| run(Experiment::FixedCases, Posterior::Marginals));
        println!("Experiment 1, 20 runs with scoring, {threads} threads: {seconds:.2} s");
    }
}

pub fn questions() {
    let (curves, seconds) = run(Experiment::ChosenQuestions, Posterior::Marginals);
    let (random, chosen) = (means(&curves, "error", "random"), means(&curves, "error", "chosen"));
    let needed = chosen.iter().position(|&error| error <= random[50]);
    println!(
        "error after 50 random questions {:.3}, and after 25 chosen {:.3}",
        random[50], chosen[25]
    );
    println!("chosen questions that reach the first: {needed:?} ({seconds:.1} s)");
    let (curves, seconds) = run(Experiment::ChosenLessons, Posterior::Marginals);
    let (random, chosen) = (means(&curves, "right", "random"), means(&curves, "right", "chosen"));
    let needed = chosen.iter().position(|&right| right >= random[30]);
    println!(
        "right after 30 random lessons {:.3}, and after 30 chosen {:.3}",
        random[30], chosen[30]
    );
    println!("chosen lessons that reach the first: {needed:?} ({seconds:.1} s)");
}

pub fn posteriors() {
    for posterior in [Posterior::Marginals, Posterior::Particles] {
        let (curves, seconds) = run(Experiment::FixedCases, posterior);
        let [score, error] =
            ["score", "error"].map(|measure| means(&curves, measure, "teacher")[50]);
        println!(
            "Experiment 1, {posterior:?}: score {score:.3}, error {error:.3} ({seconds:.1} s)"
        );
    }
}
