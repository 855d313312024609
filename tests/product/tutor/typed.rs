//! Files as people type them.

use crate::analogos_in;

#[test]
fn capitals_that_a_spreadsheet_adds_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, capital] = ["side,siteessä", "Side,Siteessä"].map(|row| {
        std::fs::write(folder.path().join("log.csv"), format!("word,answer\n{row}\n")).unwrap();
        analogos_in(
            folder.path(),
            &["tutor", "report", "log.csv", "--class", "48", "--posterior", "marginals"],
        )
    });
    assert!(plain.1.contains("1 right") && plain == capital, "{capital:?}");
}

#[test]
fn a_line_in_another_encoding_does_not_stop_a_batch() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in.tsv"), b"p\xe4\tp\xe4n\tmaa\nmaa\tmaan\tpuu\n").unwrap();
    let (status, output, messages) = analogos_in(folder.path(), &["complete", "--batch", "in.tsv"]);
    assert!(status == 1 && messages.contains("in.tsv:1") && messages.contains("--encoding"));
    assert!(output.lines().nth(1).unwrap().contains("puun"));
}
