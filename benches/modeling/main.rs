//! Accuracy and time of modeling: `cargo bench --bench modeling`.

mod trial;
mod variations;

use std::time::Instant;

use trial::{gives, ladder, left_out, load, solve, varied};

/// The tests and the development of the method use seeds below these.
const FRESH: std::ops::Range<u64> = 1_000_000..1_001_000;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), 1000.0 * start.elapsed().as_secs_f64())
}

fn main() {
    let (evaluation, time) = timed(|| load("physics").evaluate_abstractions(&[]).unwrap());
    println!("{evaluation}\nLoading and all trials, for both methods: {time:.0} ms\n");

    println!("| Task | Right | Time |\n|---|--:|--:|");
    let dropped = || load("physics").solve(&"Linear-01".parse().unwrap(), &Default::default());
    let (solution, time) = timed(|| dropped().unwrap());
    let right = usize::from(gives(&solution, 45.0));
    println!("| Load, learn and solve the dropped ball | {right} of 1 | {time:.1} ms |");
    for folder in ["physics", "circuits"] {
        let kb = load(folder);
        let ((wrong, all), time) = timed(|| left_out(&kb));
        let (right, each) = (all - wrong.len(), time / all as f64);
        println!("| `kb/{folder}`, own solution left out | {right} of {all} | {each:.1} ms each |");
    }
    let (physics, all) = (load("physics"), FRESH.count());
    let (wrong, time) = timed(|| varied(&physics, FRESH));
    let (right, each) = (all - wrong.len(), time / all as f64);
    println!("| Generated kinematics problems | {right} of {all} | {each:.1} ms each |");
    let circuits = load("circuits");
    for rungs in [10, 100, 500] {
        let (text, current) = ladder(rungs);
        let (solution, time) = timed(|| solve(&circuits, &text));
        let (parts, right) = (2 * rungs, usize::from(gives(&solution, current)));
        println!("| A ladder of {parts} resistors | {right} of 1 | {time:.0} ms |");
    }
}
