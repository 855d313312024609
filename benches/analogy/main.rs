//! Times matching, incremental matching and retrieval.
//!
//!     cargo bench --bench analogy [-- match | incremental | retrieval | hard]
//!
//! The first two read SME v4's pairs from `../shared/sme/generated`. The others make their own cases,
//! and `retrieval` leaves its vectors in `target/tmp` for `scipy_mac.py`.

mod hard;
mod matching;
mod retrieval;

use std::time::Instant;

fn main() {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|a| a.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return;
    }
    let parts: [(&str, fn()); 4] = [
        ("match", matching::fresh),
        ("incremental", matching::incremental),
        ("retrieval", retrieval::run),
        ("hard", hard::run_all),
    ];
    for (name, part) in parts {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            part();
        }
    }
}

/// The result, and the microseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (std::hint::black_box(work()), start.elapsed().as_secs_f64() * 1e6)
}

fn median(times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.into_iter().collect();
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}

/// The most that the process has held so far, where the system says.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.map_or("unknown", str::trim).to_owned()
}
