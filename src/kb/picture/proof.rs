//! Proofs, and the failures of goals, as trees.

use super::canvas::Tone;
use super::tree::{self, Node};
use super::{Picture, counted};
use crate::deduce::{Attempt, Proof, Reason, Step, WhyNot};
use crate::kb::Answers;
use crate::term::Term;

/// The answers whose proofs are drawn.
const MOST_PROOFS: usize = 20;

impl Proof {
    /// The derivation as a tree, with each rule and the source of each fact.
    pub fn picture(&self) -> Picture {
        let nodes = self.steps.iter().map(|Step { formula, reason, premises, note }| Node {
            note: note.as_deref(),
            children: premises.clone(),
            ..reasoned(formula, reason)
        });
        let title = format!("Proof, in {}", counted(self.steps.len(), "step"));
        tree::draw(&title, &nodes.collect::<Vec<_>>())
    }
}

impl WhyNot {
    /// Each rule that was tried, with the goals that hold and the one that fails.
    pub fn picture(&self) -> Picture {
        let mut nodes = Vec::new();
        add_failure(self, &mut nodes);
        tree::draw("Why there is no answer", &nodes)
    }
}

impl Answers {
    /// The proofs of the first 20 answers, or why there is none. The query must have been asked
    /// with [`explain`](crate::Query::explain).
    pub fn picture(&self) -> Picture {
        let proofs = self.iter().take(MOST_PROOFS).filter_map(|answer| answer.proof());
        let mut pictures: Vec<_> = proofs.map(Proof::picture).collect();
        let left = self.len() - pictures.len();
        if left > 0 {
            pictures.push(Picture::saying(&match pictures.is_empty() {
                true => format!("{}, asked without `explain`", counted(left, "answer")),
                false => format!("{}, not drawn", counted(left, "more answer")),
            }));
        }
        pictures.extend(self.why_not().map(WhyNot::picture));
        pictures.extend(self.stop().map(|stop| Picture::saying(&format!("Incomplete: {stop}"))));
        pictures.into_iter().collect()
    }
}

fn reasoned<'a>(formula: &'a Term, reason: &'a Reason) -> Node<'a> {
    let (tone, rule) = match reason {
        Reason::Fact(_) => (Tone::GREEN, None),
        Reason::Rule { rule, .. } => (Tone::BLUE, Some(rule)),
        Reason::Inheritance { .. } => (Tone::PURPLE, None),
        Reason::Negation => (Tone::AMBER, None),
        Reason::BuiltIn | Reason::Parts | Reason::Premise => (Tone::GREY, None),
    };
    Node { rule, ..leaf(formula, tone, reason.to_string()) }
}

fn leaf(formula: &Term, tone: Tone, caption: String) -> Node<'_> {
    Node { formula, tone, caption, rule: None, note: None, children: Vec::new() }
}

/// Gives the index of the goal's node. A failure is traced only a few rules deep.
fn add_failure<'a>(why_not: &'a WhyNot, nodes: &mut Vec<Node<'a>>) -> usize {
    let (WhyNot { goal, note, nearest, attempts }, index) = (why_not, nodes.len());
    nodes.push(Node { note: note.as_deref(), ..leaf(goal, Tone::RED, "fails".to_owned()) });
    if let Some(fact) = nearest {
        adopt(nodes, index, leaf(fact, Tone::GREY, "nearest fact".to_owned()));
    }
    for Attempt { reason, satisfied, failed, .. } in attempts {
        let mut parent = index;
        if *reason != Reason::Parts {
            let node = reasoned(goal, reason);
            let tried =
                Node { tone: node.tone.dashed(), caption: format!("tried {reason}"), ..node };
            parent = adopt(nodes, index, tried);
        }
        for goal in satisfied {
            adopt(nodes, parent, leaf(goal, Tone::GREEN, "holds".to_owned()));
        }
        let child = add_failure(failed, nodes);
        nodes[parent].children.push(child);
    }
    index
}

fn adopt<'a>(nodes: &mut Vec<Node<'a>>, parent: usize, child: Node<'a>) -> usize {
    let index = nodes.len();
    nodes.push(child);
    nodes[parent].children.push(index);
    index
}
