//! Analogos inside a program: load solved cases, tell it a new one, learn, and ask.

use analogos::{Error, KnowledgeBase, LearnOptions, Query, Term};

fn main() -> Result<(), Error> {
    let kb = KnowledgeBase::new();
    kb.load(concat!(env!("CARGO_MANIFEST_DIR"), "/kb/torts"))?;

    kb.tell_in(
        "Ash_v_Birch",
        "(genlMt Ash_v_Birch TortsVocabularyMt)
         (isa ash Plaintiff) (isa birch Defendant)
         (isa slap Slapping) (performedBy slap birch) (objectOfContact slap ash)
         (isa shame Humiliation) (experiencer shame ash) (causedBy shame slap)",
    )?;

    let (library, battery) = (Term::symbol("TortCases"), Term::symbol("batteryOnPartyByAction"));
    let learned = kb.learn(&library, &[battery], &LearnOptions::default())?;
    for rule in &learned.rules {
        println!(";; Supported by {} cases\n{rule}\n", rule.support.positive);
    }

    let query = Query::new("(batteryOnPartyByAction ?who ?victim ?act)").within("Ash_v_Birch");
    for answer in kb.ask(query.explain())?.iter() {
        if let (Some(who), Some(proof)) = (answer.get("?who"), answer.proof()) {
            println!("{who} is liable:\n{proof}");
        }
    }
    Ok(())
}
