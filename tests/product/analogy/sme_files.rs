//! Reading the vocabularies and descriptions of SME v4.

use analogos::{KnowledgeBase, MatchOptions};

use super::{entities, inferred, term};

const VOCABULARY: &str = "(in-package :sme-data) #| (sme:defpredicate Mass (x) relation) |#
    (sme:defPredicate Mass (thing) FUNCTION :expression-type number)
    (sme::defpredicate charge (thing) function :commutative? nil)
    (defpredicate near ((a thing) (b thing)) relation :set? t)
    (sme:defpredicate has (a) relation) (sme:defubiquitous-predicate HAS)";

#[test]
fn descriptions_have_labels_compound_entities_and_any_case() {
    let kb = KnowledgeBase::new();
    kb.load_text("language.VCB", VOCABULARY).unwrap();
    let text = r#"(sme:defentity sun :type star)
        (sme:defdescription Solar "a comment" :entities (Sun (moon-of Earth)) :notes ""
          :expressions (((cause Heavier close) :name why) ((greater (mass sun) m2) :NAME heavier)
                        ((p) :name m2) ((MASS (moon-of earth)) :name m2) (has sun)
                        ((near sun (moon-of earth)) :name close)))
        (sme::defdescription "Atom" (greater (charge |Core|) (charge shell)) (near shell |Core|))"#;
    assert_eq!(kb.load_text("cases.dgr", text).unwrap().files[0].forms, 3);
    let found = kb.match_cases(&term("solar"), &term("atom"), &MatchOptions::default()).unwrap();
    assert_eq!(entities(&found), "sun=Core (moon-of earth)=shell");
    assert_eq!(
        inferred(&found),
        ["(cause (greater (charge Core) (charge shell)) (near shell Core))"]
    );
}

#[test]
fn mistakes_are_located() {
    let doubling: String = (0..30).map(|n| format!("((p l{n} l{n}) :name l{})", n + 1)).collect();
    for (text, expected) in [
        (
            "(defpredicate p (x) relation)\n(defpredicate P (x) function)",
            "2:15 `p` is declared twice",
        ),
        ("(defpredicate p (x) verb)", "1:21 this is not a kind of predicate"),
        ("(defpredicate p relation)", "1:1 this `defpredicate` is malformed"),
        ("(defpredicate p (x) relation :n-ary?)", "1:30 expected a key followed by its value"),
        ("(defdescription d ((p a) :name a))", "1:23 the label `a` is part of what it names"),
        ("(defdescription d (p a) stray)", "1:25 this is not a fact"),
        ("(defdescription d facts ((p a)))", "1:25 the facts under `facts` would be lost"),
        ("(defdescription d expressions 3)", "1:31 `expressions` takes a list"),
        (&format!("(defdescription d\n{doubling})"), "with its labels expanded"),
    ] {
        let Err(analogos::Error::Unreadable(all)) = KnowledgeBase::new().load_text("x.dgr", text)
        else {
            panic!("{text} is read");
        };
        let found = format!("{}:{} {}", all[0].line, all[0].column, all[0].message);
        assert!(found.contains(expected), "{found}");
    }
}
