//! The time of one analogy, with all its solutions, complexities and distances.

use std::time::Instant;

use analogos::{Domain, TutorError, complete};
use fastrand::Rng;

/// Prints the median and the longest time.
fn time(title: &str, equations: impl Iterator<Item = [String; 3]>) {
    let mut refused = 0;
    let run = |[a, b, c]: [String; 3]| {
        let start = Instant::now();
        refused += usize::from(matches!(complete(&a, &b, &c), Err(TutorError::Limit(_))));
        1e3 * start.elapsed().as_secs_f64()
    };
    let mut times: Vec<_> = equations.map(run).collect();
    times.sort_by(f64::total_cmp);
    let (count, median, longest) = (times.len(), times[times.len() / 2], times[times.len() - 1]);
    println!(
        "{title:48} {count:4} equations  median {median:9.3} ms  longest {longest:9.3} ms  {refused} refused"
    );
}

/// Finnish genitives, where a and c have the same length.
pub fn by_length() {
    let (list, mut random) = (crate::finnish("gen.txt", None), Rng::with_seed(1));
    for length in [4, 8, 12, 16, 20] {
        let cases: Vec<_> = list
            .pool()
            .iter()
            .filter(|(word, _)| word.as_str().chars().count() == length)
            .collect();
        let equation = |_| {
            let [(a, b), (c, _)] = [0, 1].map(|_| cases[random.usize(..cases.len())]);
            [a, b.as_ref().unwrap(), c].map(ToString::to_string)
        };
        time(&format!("{length} letters"), (0..200).map(equation));
    }
}

/// Long and repetitive words.
pub fn hard() {
    const LETTERS: &str = "aaaiiittnneesslookkuäämvrjhyp";
    let mut random = Rng::with_seed(1);
    let mut word = |letters: &str, length| -> String {
        let letters: Vec<_> = letters.chars().collect();
        (0..length).map(|_| letters[random.usize(..letters.len())]).collect()
    };
    for n in [16, 32, 64] {
        let repeat = |unit: &str, length| unit.chars().cycle().take(length).collect::<String>();
        let periodic =
            [("a", "a"), ("a", "b"), ("ab", "ab"), ("ab", "cd"), ("abc", "ab"), ("aab", "abab")];
        let equation = |(a, c)| [repeat(a, n - 1), repeat(a, n), repeat(c, n - 2)];
        time(&format!("{n} letters, periodic"), periodic.into_iter().map(equation));
        let mut family = |title: &str, letters, shared: usize, is_related| {
            let equation = |_| {
                let stem = word(letters, shared);
                let [a, c] = [0, 1].map(|_| stem.clone() + &word(letters, n - 3 - shared));
                [a.clone(), if is_related { a + "ssa" } else { word(letters, n) }, c]
            };
            time(&format!("{n} letters, {title}"), (0..3).map(equation));
        };
        family("random, with a suffix", LETTERS, 0, true);
        family("random, half shared, with a suffix", LETTERS, n / 2, true);
        family("random, unrelated", LETTERS, 0, false);
        family("random in a and b, with a suffix", "ab", 0, true);
    }
}
