//! Lexical forms, directives, encodings, limits and the reader's errors.

mod grammar;

use analogos::{KnowledgeBase, Number, Query, Term};
use fastrand::Rng;

use crate::{analogos, snapshot};

const AWKWARD: &[char] = &[
    '(', ')', '"', '|', '\\', ';', ',', '\'', '`', '#', '$', '+', '-', '.', '/', ':', '?', '@',
    '0', '1', 'e', 'd', ' ', '\n', '\r', '\t', '\0', '\x1a', '\u{85}', '\u{a0}', '\u{feff}', 'é',
    '“', '𝔸',
];

fn any_term(rng: &mut Rng, depth: usize) -> Term {
    let text: String = (0..rng.usize(..5)).map(|_| AWKWARD[rng.usize(..AWKWARD.len())]).collect();
    match rng.usize(..if depth == 0 { 6 } else { 9 }) {
        0 => Term::Symbol(text),
        1 => Term::String(text),
        2 => Term::Variable(format!("{}{text}", ['?', '@'][rng.usize(..2)])),
        3 => Term::from(rng.i64(..) >> rng.u32(..64)),
        4 => Term::Number(Number::from_f64(f64::from_bits(rng.u64(..))).unwrap_or(0.into())),
        5 => format!("{}/{}", rng.i128(..), rng.u8(1..)).parse().unwrap(),
        _ => Term::list((0..rng.usize(..4)).map(|_| any_term(rng, depth - 1))),
    }
}

#[test]
fn a_printed_term_reads_back_the_same() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let term = any_term(&mut rng, 3);
        assert_eq!(term.to_string().parse(), Ok(term));
    }
}

#[test]
fn each_lexical_form_reads_as_its_term() {
    for name in ["2DNonDiagonal", "2.5D", "St.", "F-L>G", "i+", "q=", ":key", "Zoë\u{fffd}", "-"] {
        assert_eq!(name.parse(), Ok(Term::symbol(name)));
    }
    for (text, printed) in [
        ("(a;glued\r\n b) ; after", "(a b)"),
        ("(a #| outer #| inner |# |# b)", "(a b)"),
        ("\"one\r\n\\\"two\\\" #$X\"", "\"one\n\\\"two\\\" #$X\""),
        ("(#$isa d::Ann |a b| a\\,b)", "(isa Ann |a b| |a,b|)"),
        ("(00 +7 5. 6.0 .5 1.0d0 2/4 1e3)", "(0 7 5 6.0 0.5 1.0 1/2 1000.0)"),
        ("((Fn x) ?y ??z @ROW (and ) ())", "((Fn x) ?y ??z @ROW (and) ())"),
        ("(a . (b c))", "(a b c)"),
        ("'(a #'b)", "(quote (a (quote b)))"),
        ("(#+:rc4 a #-:rc4 b #+(not x) c #-(and) d)", "(b c)"),
        ("\u{feff}(a)", "(a)"),
    ] {
        assert_eq!(text.parse::<Term>().unwrap().to_string(), printed);
    }
}

#[test]
fn directives_place_and_expand_facts() {
    let kb = KnowledgeBase::new();
    let text =
        "(p Base) (in-microtheory (MtFn A)) (p A) (in-microtheory B :exclude-globals t) (p B)
        (defSuggestion Try (goal ?x) :test (p ?x) :subgoals ((s ?x)))";
    kb.load_text("t", text).unwrap();
    let count = |goal, within| kb.ask(Query::new(goal).within(within)).unwrap().iter().count();
    assert_eq!((count("(p ?x)", "(MtFn A)"), count("(p ?x)", "B")), (2, 1));
    assert_eq!(count("(suggestFor (goal B) Try)", "B"), 1);
    assert_eq!(count("(suggestionSubgoals Try ?list)", "B"), 1);
}

#[test]
fn folders_and_encodings_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let wide: Vec<_> = "\u{feff}(p Bé)\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    write("a.krf", "\u{feff}(p Aé)\r\n".as_bytes());
    write("b.MELD", &wide);
    write("c.krf", b"(p C\xe9)");
    write("notes.txt", b"(p Not)");
    let query = ["query", folder.path().to_str().unwrap(), "-q", "(p ?x)", "--encoding", "latin1"];
    assert_eq!(analogos(&query).1, "?x\nAé\nBé\nCé\n");
    let (status, _, error) = analogos(&query[..4]);
    assert!(status == 1 && error.contains("c.krf:1:5"), "{error}");
}

#[test]
fn nesting_is_read_to_the_limit_on_a_small_stack_and_refused_past_it() {
    let nested = |depth| format!("{}x{}", "(f ".repeat(depth), ")".repeat(depth));
    let run = move || {
        assert_eq!(nested(1000).parse::<Term>().unwrap().to_string(), nested(1000));
        for text in [nested(1001), "(".repeat(1 << 20), "'".repeat(1 << 20)] {
            assert!(text.parse::<Term>().unwrap_err().message.contains("limit of 1000"));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn each_error_names_its_cause_and_changes_nothing() {
    let kb = KnowledgeBase::new();
    kb.load_text("t.krf", "(p Old)").unwrap();
    let errors = [
        "(comment A \"open)\n(isa A B)\n(comment B \"closed\")",
        "(comment A “mixed\")",
        "(<== (a ?x)\n  (b ?x\n  (c ?x))",
        "(a b))",
        "(<== (a ?x)\n  (b ?x))\n  (c ?x)\n  (d ?x))",
        "(name Steins;Gate)",
        "(a b, c)",
        "(a |b)",
        "#| open",
        "(a ')",
        "(a \0)",
        "(a 1/0)",
        "(a 1e999)",
        "(in-microtheory)",
        "(defSuggestion A)",
    ]
    .map(|text| kb.load_text("t.krf", &format!("(p New)\n{text}")).unwrap_err().to_string());
    snapshot("reader_errors", &errors.join("\n\n"));
    assert_eq!(kb.ask("(p ?x)").unwrap().to_string(), "?x\nOld\n");
}
