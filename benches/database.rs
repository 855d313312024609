//! Opening a database beside loading its KRF, and the cost of a one-fact commit.
//!
//! `cargo bench --bench database [-- FACTS]`

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::Instant;

use analogos::KnowledgeBase;

/// Fact `n` of `all`. Each shape has a fact `(edge n7 _)`.
type Shape = fn(usize, usize, &mut fastrand::Rng) -> String;

const SHAPES: [(&str, Shape); 3] = [
    ("graph", |n, all, random| format!("(edge n{} n{})", n % (all / 10), random.usize(..all / 10))),
    ("distinct names", |n, _, _| format!("(edge n{n} \"text {n}\")")),
    ("compounds, floats", |n, _, random| format!("(edge n{} (Meter {}))", n / 5, random.f64())),
];

fn main() {
    let facts = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(5_000_000);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    println!("{facts} facts; medians in ms; each load and open includes a bound query");
    println!("shape               load   read  ratio   open  ratio  MiB  commit  in empty  ratio");
    for (name, shape) in SHAPES {
        let [text, full, empty] = ["krf", "full", "empty"].map(|end| folder.path().join(end));
        let (mut out, mut random) =
            (BufWriter::new(File::create(&text).unwrap()), fastrand::Rng::with_seed(1));
        (0..facts).for_each(|n| writeln!(out, "{}", shape(n, facts, &mut random)).unwrap());
        drop(out);
        KnowledgeBase::open(&full).unwrap().load(&text).unwrap();
        let load = answering(3, || {
            let kb = KnowledgeBase::new();
            kb.load(&text).map(|_| kb).unwrap()
        });
        let read = answering(5, || KnowledgeBase::open_read_only(&full).unwrap());
        let open = answering(5, || KnowledgeBase::open(&full).unwrap());
        let size = full.metadata().unwrap().len() >> 20;
        let [large, small] = commits([&full, &empty]);
        println!(
            "{name:18} {load:5.0} {read:6.0} {:6.1} {open:6.0} {:6.1} {size:4} {large:7.3} {small:9.3} {:6.2}",
            load / read,
            load / open,
            large / small
        );
        [full, empty].iter().for_each(|path| std::fs::remove_file(path).unwrap());
    }
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2] * 1e3
}

fn answering(runs: usize, get: impl Fn() -> KnowledgeBase) -> f64 {
    let run = |_| {
        let start = Instant::now();
        let kb = get();
        assert!(!kb.ask("(edge n7 ?to)").unwrap().is_empty());
        start.elapsed().as_secs_f64()
    };
    median((0..runs).map(run).collect())
}

/// The two take turns, so that both meet the same disk.
fn commits(paths: [&Path; 2]) -> [f64; 2] {
    let (open, mut times) =
        (paths.map(|path| KnowledgeBase::open(path).unwrap()), [vec![], vec![]]);
    for n in 0..300 {
        for (kb, times) in open.iter().zip(&mut times) {
            let start = Instant::now();
            assert_eq!(kb.tell(&format!("(edge new{n} n7)")).unwrap().added.len(), 1);
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(median)
}
