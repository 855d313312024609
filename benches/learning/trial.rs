//! Learning from some labelled cases and asking about the others, through the public API alone.

use std::time::{Duration, Instant};

use analogos::{KnowledgeBase, LearnOptions, Learned, Query, Term};

pub struct Case {
    pub name: String,
    /// As KRF, without the conclusion.
    pub facts: String,
    /// The conclusion that is in question.
    pub conclusion: String,
    pub is_positive: bool,
}

impl Case {
    /// The case as KRF, solved and in a library.
    pub fn solved(&self, library: &str) -> String {
        let conclusion = if self.is_positive { &self.conclusion[..] } else { "" };
        format!("{}{conclusion} (caseLibraryContains {library} {})\n", self.unsolved(), self.name)
    }

    pub fn unsolved(&self) -> String {
        format!("(in-microtheory {})\n{}\n", self.name, self.facts)
    }

    pub fn predicate(&self) -> Term {
        Term::symbol(self.conclusion[1..].split(' ').next().unwrap())
    }
}

pub struct Trial {
    pub learned: Learned,
    /// For loading the training cases and learning.
    pub elapsed: Duration,
    /// The test cases that backchaining on the learned rules gets right.
    pub right: usize,
}

/// The rules reach the test cases only as KRF, in a knowledge base that never held a label.
pub fn trial(training: &[&Case], test: &[&Case]) -> Trial {
    let text: String = training.iter().map(|case| case.solved("Training")).collect();
    let (start, kb) = (Instant::now(), KnowledgeBase::new());
    kb.load_text("training", &text).unwrap();
    let (library, predicate) = (Term::symbol("Training"), training[0].predicate());
    let learned = kb.learn(&library, &[predicate], &LearnOptions::default()).unwrap();
    let (elapsed, kb) = (start.elapsed(), KnowledgeBase::new());
    kb.load_text("learned", &learned.krf().to_string()).unwrap();
    kb.load_text("test", &test.iter().map(|case| case.unsolved()).collect::<String>()).unwrap();
    let holds =
        |case: &Case| !kb.ask(Query::new(&case.conclusion).within(&case.name)).unwrap().is_empty();
    let right = test.iter().filter(|case| holds(case) == case.is_positive).count();
    Trial { learned, elapsed, right }
}
