//! The walk over facts and rules, and the mistakes that concern their variables and heads.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::{Judge, Node};
use crate::deduce::{Operator, Special};
use crate::kb::idle::{self, Idle};
use crate::term::{Kind, TermId, deep, known};

impl Judge<'_> {
    pub(super) fn formula(&mut self, formula: &[Node]) {
        match formula {
            [operator, head, body @ ..] if operator.id == known::RULE => {
                self.conclusion(&self.parts(*head));
                body.iter().for_each(|&goal| self.goal(goal));
                if !body.is_empty() {
                    self.single_uses(formula, *head);
                }
            }
            [operator, condition, _] if operator.id == known::IMPLIES => {
                if formula.iter().any(|part| self.terms.has_variables(part.id)) {
                    self.goal(*condition);
                }
            }
            [_, ..] => {
                self.conclusion(formula);
                self.warn_idle(idle::variable_in_fact(&ids(formula), self.terms), formula);
            }
            [] => {}
        }
    }

    /// A fact or the head of a rule.
    fn conclusion(&mut self, literal: &[Node]) {
        let Some((&operator, arguments)) = literal.split_first() else { return };
        self.literal(operator, arguments);
        self.warn_idle(idle::built_in(&ids(literal), self.terms, self.registry), literal);
    }

    fn warn_idle(&mut self, idle: Option<Idle>, parts: &[Node]) {
        if let Some(Idle { kind, at, message, hint }) = idle {
            self.warn(kind, parts[at], message, hint);
        }
    }

    fn goal(&mut self, goal: Node) {
        let parts = self.parts(goal);
        let Some((&operator, arguments)) = parts.split_first() else { return };
        match self.registry.operator(operator.id, arguments.len()) {
            Some(Operator::Special(special)) => {
                let goals = match special {
                    Special::And | Special::Or => arguments,
                    Special::Unify { .. } | Special::Effect { .. } | Special::Context => &[],
                    // Loading has warned of these.
                    Special::Outsourced => &[],
                    _ => &arguments[arguments.len().saturating_sub(1)..],
                };
                deep(|| goals.iter().for_each(|&goal| self.goal(goal)));
            }
            Some(Operator::Predicate(built_in)) => {
                for (at, &argument) in arguments.iter().enumerate() {
                    if built_in.evaluated.has(at) || operator.id == known::EVALUATE && at == 1 {
                        self.expression(argument);
                    }
                }
            }
            Some(Operator::Function(_)) => {}
            None => {
                if self.literal(operator, arguments) {
                    self.undefined(operator, arguments.len());
                }
            }
        }
    }

    fn expression(&mut self, expression: Node) {
        let parts = self.parts(expression);
        let Some((&operator, arguments)) = parts.split_first() else { return };
        match self.registry.operator(operator.id, arguments.len()) {
            Some(Operator::Special(Special::Aggregate(_))) => deep(|| self.goal(expression)),
            Some(_) => deep(|| arguments.iter().for_each(|&part| self.expression(part))),
            None => self.misspelled_function(operator),
        }
    }

    fn single_uses(&mut self, rule: &[Node], head: Node) {
        let mut uses: IndexMap<TermId, (Node, usize)> = IndexMap::new();
        let mut open: Vec<_> = rule.iter().rev().copied().collect();
        while let Some(node) = open.pop() {
            if node.id.kind() == Kind::Variable {
                uses.entry(node.id).or_insert((node, 0)).1 += 1;
            }
            open.extend(self.parts(node).into_iter().rev());
        }
        let is_meant = |name: &str| name.starts_with("?_") || name.starts_with("??");
        let once =
            uses.values().filter(|(node, count)| *count == 1 && !is_meant(&self.name(node.id)));
        let once: Vec<_> = once.map(|(node, _)| *node).collect();
        let Some(&first) = once.first() else { return };
        let names: Vec<_> = once.iter().map(|node| self.name(node.id)).collect();
        let concluded = self.name(self.terms.elements(head.id).first().copied().unwrap_or(head.id));
        let message =
            format!("used only once in this rule for `{concluded}`: {}", names.join(", "));
        let hint = "correct the spelling, or start the name with `?_` if any value will do";
        self.warn("single-use", first, message, hint);
    }
}

fn ids(nodes: &[Node]) -> SmallVec<TermId, 4> {
    nodes.iter().map(|node| node.id).collect()
}
