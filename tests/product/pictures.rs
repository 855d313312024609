//! Pictures: what they say, and that all of it can be read.

use analogos::{KnowledgeBase, LearnOptions, MatchOptions, Picture, Query, Term};

use crate::analogos;

/// One `text` element.
#[derive(Debug)]
struct Text {
    x: usize,
    y: usize,
    width: usize,
    content: String,
}

fn number(tag: &str, attribute: &str) -> usize {
    let (_, rest) = tag.split_once(&format!(" {attribute}=\"")).unwrap();
    rest.split('"').next().unwrap().parse().unwrap()
}

/// The rows of text, after checking that no two pieces overlap and none is outside the picture.
fn rows(picture: &Picture) -> Vec<String> {
    let (svg, mut texts, mut top) = (picture.svg(), Vec::new(), 0);
    for line in svg.lines() {
        if let Some(rest) = line.strip_prefix("<g transform=\"translate(0 ") {
            top = rest.split(')').next().unwrap().parse().unwrap();
        } else if let Some((tag, rest)) = line.strip_prefix("<text").and_then(|l| l.split_once('>'))
        {
            let content = rest.strip_suffix("</text>").unwrap();
            assert!(!content.contains(['<', '>']), "{content}");
            let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
            let content =
                entities.iter().fold(content.to_owned(), |text, (a, b)| text.replace(a, b));
            let [x, y, width] = ["x", "y", "textLength"].map(|name| number(tag, name));
            texts.push(Text { x, y: top + y, width, content });
        }
    }
    let (width, height) = (number(&svg, "width"), number(&svg, "height"));
    assert!(width <= 1150, "{width} is too wide to read without scrolling");
    texts.sort_by_key(|text| (text.y, text.x));
    for (at, a) in texts.iter().enumerate() {
        assert!(a.x + a.width <= width && a.y <= height, "{a:?} is outside");
        for b in texts[at + 1..].iter().take_while(|b| b.y < a.y + 14) {
            assert!(a.x + a.width <= b.x || b.x + b.width <= a.x, "{a:?} overlaps {b:?}");
        }
    }
    let row = |texts: &[Text]| {
        let gaps = texts.windows(2).map(|pair| pair[0].x + pair[0].width < pair[1].x);
        let pieces = texts.iter().zip(gaps.chain([false]));
        pieces.flat_map(|(text, gap)| [&*text.content, if gap { " " } else { "" }]).collect()
    };
    texts.chunk_by(|a, b| a.y == b.y).map(row).collect()
}

#[track_caller]
fn assert_has(rows: &[String], wanted: &[&str]) {
    for wanted in wanted {
        assert!(rows.iter().any(|row| row.contains(wanted)), "no `{wanted}` in {rows:#?}");
    }
}

fn loaded(path: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    kb
}

fn told(text: &str) -> KnowledgeBase {
    let kb = KnowledgeBase::new();
    kb.load_text("test.krf", text).unwrap();
    kb
}

fn matched(kb: &KnowledgeBase, base: &str, target: &str) -> analogos::Match {
    kb.match_cases(&Term::symbol(base), &Term::symbol(target), &MatchOptions::default()).unwrap()
}

fn explained(kb: &KnowledgeBase, goal: &str) -> Vec<String> {
    rows(&kb.ask(Query::new(goal).explain()).unwrap().picture())
}

#[test]
fn a_mapping_puts_counterparts_on_one_row() {
    let picture = matched(&loaded("kb/analogies"), "WaterFlow", "HeatFlow").picture();
    crate::snapshot("picture_water_heat", &rows(&picture).join("\n"));
    let shown = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/mapping.svg"));
    assert!(shown.unwrap() == picture.svg(), "draw docs/mapping.svg again; see docs/pictures.md");
}

#[test]
fn every_fact_of_the_two_legal_cases_is_drawn() {
    let (kb, cases) = (loaded("kb/torts"), ["Trout_v_Bank_of_Belleville", "Conklin_v_Newman"]);
    let found = matched(&kb, cases[0], cases[1]);
    let (best, rows) = (found.best().unwrap(), rows(&found.picture()));
    for (base, target) in best.entities() {
        assert!(rows.contains(&format!("{base} {target}")), "{base} {target}");
    }
    // A long fact is wrapped, so look for its predicate and first argument.
    let start = |fact: &Term| fact.to_string().split(' ').take(2).collect::<Vec<_>>().join(" ");
    let (mut facts, differences) = (Vec::new(), best.differences());
    facts.extend(best.expressions().into_iter().flat_map(|(base, target)| [base, target]));
    for sided in [differences.alignable, differences.nonalignable] {
        facts.extend(sided.base.into_iter().chain(sided.target));
    }
    assert_eq!(facts.len(), 40 + 53);
    facts.iter().for_each(|fact| assert_has(&rows, &[&start(fact)]));
    assert_has(&rows, &[&format!("Inferences, with their support ({})", best.inferences().len())]);
}

#[test]
fn cases_with_nothing_in_common_are_still_drawn() {
    let kb = told("(in-microtheory A) (p a b) (in-microtheory B) (q c)");
    assert_has(&rows(&matched(&kb, "A", "B").picture()), &["No mapping", "(p a b) (q c)"]);
}

#[test]
fn a_skolem_does_not_take_the_colour_of_its_namesake() {
    let kb = told("(in-microtheory A) (p a) (q a x) (in-microtheory B) (p x)");
    assert!(matched(&kb, "A", "B").picture().svg().contains("(AnalogySkolemFn x))</text>"));
}

#[test]
fn a_picture_does_not_depend_on_the_order_of_loading() {
    let facts = ["(p a b)", "(q b c)", "(r c a)", "(isa a Red)", "(causes (p a b) (q b c))"];
    let draw = |facts: &[&str]| {
        let base = facts.join(" ");
        let kb =
            told(&format!("(in-microtheory A) {base} (in-microtheory B) (q y z) (p x y) (s z)"));
        matched(&kb, "A", "B").picture().svg()
    };
    assert_eq!(draw(&facts), draw(&facts.iter().rev().copied().collect::<Vec<_>>()));
}

#[test]
fn a_large_mapping_says_what_it_leaves_out() {
    let case = |e| (0..1200).map(|n| format!("(p{n} {e}{n} {e}{})", n + 1)).collect::<String>();
    let kb = told(&format!("(in-microtheory A) {} (in-microtheory B) {}", case("a"), case("b")));
    let rows = rows(&matched(&kb, "A", "B").picture());
    assert_has(
        &rows,
        &["Entities (1201)", "… and 201 more", "Shared structure (1200)", "… and 200 more"],
    );
}

#[test]
fn a_proof_shows_its_rules_once_and_the_source_of_each_fact() {
    let kb = told(
        "(edge A B) (edge B C) (edge C D)
        (<== (path ?x ?y) (edge ?x ?y))
        (<== (path ?x ?z) (path ?x ?y) (edge ?y ?z))
        (<== (round ?x) (path ?x D) (path ?x C) (uninferredSentence (edge D ?x)))
        (<== (stuck ?x) (path A ?x) (edge ?x A))",
    );
    let rows = [explained(&kb, "(round A)"), explained(&kb, "(stuck B)")].concat();
    crate::snapshot("picture_proof", &rows.join("\n"));
}

#[test]
fn a_deep_proof_goes_on_below_and_gets_no_wider() {
    let edges: String = (0..3000).map(|n| format!("(edge N{n} N{})", n + 1)).collect();
    let kb = told(&format!("{edges} (reach N0) (<== (reach ?y) (edge ?x ?y) (reach ?x))"));
    let rows = explained(&kb, "(reach N60)");
    assert_has(
        &rows,
        &["(reach N53) continued below as step 8", "8. (reach N53)", "(reach N0) fact"],
    );
    assert!(!rows.iter().any(|row| row.contains("not drawn")));
    assert_has(&explained(&kb, "(reach N3000)"), &["Proof, in 6001 steps", "more, not drawn"]);
    assert_has(&explained(&kb, "(edge ?x ?y)"), &["2980 more answers, not drawn"]);
}

#[test]
fn a_generalization_shows_its_rule_and_probabilities() {
    let kb = told(
        "
        (in-microtheory A) (owns ann rex) (isa rex Dog) (isa ann Tall) (needsLicence ann)
        (in-microtheory B) (owns bob fido) (isa fido Dog) (isa bob Tall) (needsLicence bob)
        (in-microtheory C) (owns cy spot) (isa spot Dog) (isa cy Rich) (needsLicence cy)
        (caseLibraryContains Pets A) (caseLibraryContains Pets B) (caseLibraryContains Pets C)",
    );
    let (library, conclusion) = (Term::symbol("Pets"), Term::symbol("needsLicence"));
    let learned = kb.learn(&library, &[conclusion], &LearnOptions::default()).unwrap();
    crate::snapshot("picture_generalization", &rows(&learned.picture()).join("\n"));
    assert_has(&rows(&learned.generalizations[0].picture()), &["0.67 2/3"]);
}

#[test]
fn names_and_strings_stay_text() {
    let deep = format!("{}x{}", "(Fn ".repeat(900), ")".repeat(900));
    let cases = [
        ("|</text><script>alert&amp;</script>|", "|</text><script>alert&amp;</script>|"),
        ("\"a\u{1}\u{1b}[31m\n\tb\u{ffff}\"", r#""a\u{1}\u{1b}[31m\n\tb\u{ffff}""#),
        ("\"\u{202e}evil\"", r#""\u{202e}evil""#),
        ("שלום", "(says שלום end)"),
        (&"漢字".repeat(40), "漢字漢字"),
        (&"w".repeat(100_000), "…(+99760)"),
        (&deep, "… (cut short)"),
    ];
    for (name, shown) in cases {
        let kb =
            told(&format!("(in-microtheory A) (says {name} end) (in-microtheory B) (says b c)"));
        let proof = kb.ask(Query::new("(says ?x end)").explain()).unwrap().picture();
        for picture in [matched(&kb, "A", "B").picture(), matched(&kb, "B", "A").picture(), proof] {
            assert_has(&rows(&picture), &[shown]);
            let page = picture.html();
            assert!(
                !page.contains("<script") && !page.contains(|c: char| c.is_control() && c != '\n')
            );
            assert!(page.len() < 100_000);
        }
    }
    let kb = told("(in-microtheory |\"></title><b>|) (p a) (in-microtheory B) (p b)");
    assert!(!matched(&kb, "\"></title><b>", "B").picture().html().contains("<b>"));
}

#[test]
fn four_commands_draw_their_results() {
    let folder = tempfile::tempdir().unwrap();
    let commands = [
        ("match kb/analogies --base WaterFlow --target HeatFlow", "m.svg", "<svg", "Analogy from"),
        (
            "retrieve kb/analogies --probe HeatFlow --library ClassicAnalogies",
            "r.HTML",
            "<!DOCTYPE",
            "Analogy from",
        ),
        ("query kb/family.krf -q (heir~Bob~Cy)", "q.html", "<!DOCTYPE", "Why there is no answer"),
        (
            "learn kb/torts --library TortCases --conclusion batteryOnPartyByAction",
            "l.svg",
            "<svg",
            "Rule, covering 14",
        ),
    ];
    for (command, file, start, wanted) in commands {
        let path = folder.path().join(file);
        let words: Vec<_> = command.split(' ').map(|word| word.replace('~', " ")).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let run = |path: &str| analogos(&[&words[..], &["--picture", path]].concat());
        let (status, out, _) = run(path.to_str().unwrap());
        let drawn = std::fs::read_to_string(path).unwrap();
        assert!(
            status == 0 && !out.is_empty() && drawn.starts_with(start) && drawn.contains(wanted),
            "{command}"
        );
        let (status, _, message) = run("picture.png");
        assert!(status == 2 && message.contains("must end in .svg or .html"), "{message}");
    }
    let (status, _, message) =
        analogos(&["query", "kb/family.krf", "-q", "(p)", "--picture", "no/such.svg"]);
    assert!(status == 1 && message.contains("cannot write no/such.svg"), "{message}");
}
