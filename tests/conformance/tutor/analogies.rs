//! The solver, against the table of the authors' results.

use analogos::{CompleteOptions, TutorError};

use crate::shared;

#[test]
fn every_known_cell_of_the_table_of_analogies() {
    let text = std::fs::read_to_string(shared("inflection/expected-analogies.tsv")).unwrap();
    // The table counts a combining accent as a letter.
    let mut options = CompleteOptions::default();
    options.normalize = false;
    let rows: Vec<Vec<_>> = text.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 1497);
    for row in rows {
        let (a, b, c) = (row[1], row[2], row[3]);
        let found = match options.complete(a, b, c) {
            Ok(found) => {
                let (parts, solutions) = (found.parts, found.solutions.join("|"));
                format!(
                    "ok\t{solutions}\t{}\t{}\t{}\t{}\t{}\t{}\t{}\t{}",
                    found.bits,
                    found.programs,
                    parts.k_a,
                    parts.k_ab,
                    parts.k_ac,
                    found.d0,
                    found.d1,
                    found.d2
                )
            }
            Err(TutorError::Unsolvable(_)) => {
                let parts = options.complexities(a, b, c).unwrap();
                let (k_a, k_ab, k_ac) = (parts.k_a, parts.k_ab, parts.k_ac);
                format!("unsolvable\t-\tinf\t0\t{k_a}\t{k_ab}\t{k_ac}\tinf\tinf\t{}", k_ac - k_a)
            }
            Err(TutorError::Argument(_)) => format!("invalid{}", "\t-".repeat(9)),
            Err(error) => panic!("{row:?}: {error}"),
        };
        let agrees = |(found, expected): (&str, &&str)| found == *expected || *expected == "?";
        assert!(found.split('\t').zip(&row[4..]).all(agrees), "{row:?} gave {found}");
    }
}

#[test]
fn accuracy_on_sigmorphon_is_that_of_the_reference() {
    let expected =
        [("arabic", 220), ("finnish", 161), ("german", 430), ("spanish", 412), ("turkish", 178)];
    let mut options = CompleteOptions::default();
    options.normalize = false;
    for (language, expected) in expected {
        let path = shared(&format!("inflection/data/sigmorphon2016/{language}.tsv"));
        let text = std::fs::read_to_string(path).unwrap();
        let is_right = |line: &&str| {
            let row: Vec<_> = line.split('\t').collect();
            options.complete(row[0], row[1], row[2]).is_ok_and(|found| found.solutions[0] == row[3])
        };
        assert_eq!(text.lines().skip(1).filter(is_right).count(), expected, "{language}");
    }
}
