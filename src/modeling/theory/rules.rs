//! The rules that a definition stands for.

use super::Definition;
use crate::deduce::Expansion;
use crate::modeling::apply;
use crate::term::{Kind, TermId, Terms, deep, known};

/// The instance. The participants have the slots after it.
const SELF: TermId = TermId::slot(0);

pub(super) fn of(name: TermId, definition: &Definition, terms: &mut Terms) -> Vec<Expansion> {
    let mut names = vec![terms.variable("?self")];
    for participant in &definition.participants {
        names.extend(Some(participant.name).filter(|name| !names.contains(name)));
    }
    let mut writer = Writer { terms, definition, names, instance: SELF, rules: Vec::new() };
    writer.instance = writer.instance(name);
    let active = writer.goals(&[&definition.constraints[..], &definition.conditions].concat());
    let exists =
        if definition.is_history { active.clone() } else { writer.goals(&definition.constraints) };
    for &source in &definition.sources {
        writer.instance_rules(name, source, &exists, &active);
    }
    writer.consequence_rules(&exists, &active);
    writer.rules
}

struct Writer<'a> {
    terms: &'a mut Terms,
    definition: &'a Definition,
    /// By slot.
    names: Vec<TermId>,
    /// The term for an instance that `mfiName` gives no name.
    instance: TermId,
    rules: Vec<Expansion>,
}

impl Writer<'_> {
    /// `(ModelFragmentInstanceFn name (TheSet (TheList role participant) ...))`, as FIRE writes it.
    fn instance(&mut self, name: TermId) -> TermId {
        let mut roles = self.roles();
        roles.sort_by(|a, b| self.terms.compare(a.0, b.0));
        let mut set = vec![known::THE_SET];
        set.extend(
            roles.iter().map(|&(role, slot)| self.terms.compound(&[known::THE_LIST, role, slot])),
        );
        let set = self.terms.compound(&set);
        apply(self.terms, "ModelFragmentInstanceFn", &[name, set])
    }

    fn roles(&self) -> Vec<(TermId, TermId)> {
        let all = self.definition.participants.iter();
        let roles: indexmap::IndexSet<_> =
            all.filter_map(|p| Some((p.role, self.slot(p.name)?))).collect();
        roles.into_iter().collect()
    }

    fn slot(&self, term: TermId) -> Option<TermId> {
        let is_self = self.terms.as_symbol(term) == Some(":self");
        is_self.then_some(SELF).or(self
            .names
            .iter()
            .position(|&name| name == term)
            .map(TermId::slot))
    }

    /// The formula with slots for the participants. A symbol is one only as an argument, and
    /// `(role :self)` is the participant in that role.
    fn open(&mut self, formula: TermId) -> TermId {
        let mut elements = self.terms.elements(formula).to_vec();
        for (at, element) in elements.iter_mut().enumerate() {
            let in_role = match *self.terms.elements(*element) {
                [role, of] if self.slot(of) == Some(SELF) => {
                    self.roles().into_iter().find(|r| r.0 == role)
                }
                _ => None,
            };
            *element = match (in_role, element.kind()) {
                (Some((_, participant)), _) => participant,
                (_, Kind::Compound) => deep(|| self.open(*element)),
                (_, Kind::Symbol) if at == 0 => *element,
                _ => self.slot(*element).unwrap_or(*element),
            };
        }
        if elements.is_empty() { formula } else { self.terms.compound(&elements) }
    }

    /// The tests in their order, each as soon as its participants have been chosen by their types.
    fn goals(&mut self, tests: &[TermId]) -> Vec<TermId> {
        let tests: Vec<_> = tests.iter().map(|&test| self.open(test)).collect();
        let (mut goals, mut tests) = (Vec::new(), tests.into_iter().peekable());
        let mut waiting: Vec<_> = (1..self.names.len()).map(TermId::slot).collect();
        for participant in &self.definition.participants {
            let slot = self.slot(participant.name).unwrap_or(SELF);
            goals.push(apply(self.terms, "participantType", &[slot, participant.collection]));
            if !self.definition.is_history {
                goals.push(self.unless("ignoreEntity", &[slot]));
            }
            waiting.retain(|&other| other != slot);
            let is_ready = |&test: &TermId| !waiting.iter().any(|&w| mentions(self.terms, test, w));
            goals.extend(std::iter::from_fn(|| tests.next_if(is_ready)));
        }
        goals.extend(tests);
        goals
    }

    fn unless(&mut self, predicate: &str, arguments: &[TermId]) -> TermId {
        let goal = apply(self.terms, predicate, arguments);
        apply(self.terms, "uninferredSentence", &[goal])
    }

    fn instance_rules(
        &mut self,
        name: TermId,
        source: usize,
        exists: &[TermId],
        active: &[TermId],
    ) {
        let mut heads = vec![[known::ISA, SELF, name]];
        heads.extend(self.roles().into_iter().map(|(role, slot)| [role, SELF, slot]));
        for head in heads {
            let head = self.terms.compound(&head);
            self.add(source, head, exists);
        }
        let head = apply(self.terms, "activeMF", &[SELF]);
        self.add(source, head, active);
        for &function in &self.definition.quantities {
            let quantity = self.terms.compound(&[function, SELF]);
            let head = apply(self.terms, "hasQuantity", &[SELF, quantity]);
            self.add(source, head, active);
        }
    }

    fn consequence_rules(&mut self, exists: &[TermId], active: &[TermId]) {
        for consequence in &self.definition.consequences {
            let formula = self.open(consequence.formula);
            match *self.terms.elements(formula) {
                [known::IMPLIES, condition, head] => {
                    self.add(consequence.source, head, &[active, &[condition]].concat())
                }
                _ => self.add(consequence.source, formula, active),
            }
            if consequence.is_biconditional {
                let denial = self.terms.compound(&[known::NOT, formula]);
                let conditions = self.terms.compound(&[&[known::AND], active].concat());
                let inactive = apply(self.terms, "uninferredSentence", &[conditions]);
                self.add(consequence.source, denial, &[exists, &[inactive]].concat());
            }
        }
    }

    /// A rule that mentions the instance is two: one for an instance with a name, and one without.
    fn add(&mut self, source: usize, head: TermId, body: &[TermId]) {
        let rule = [&[head], body].concat();
        let mut variants = Vec::new();
        if rule.iter().any(|&part| mentions(self.terms, part, SELF)) {
            let named = apply(self.terms, "mfiName", &[SELF, self.instance]);
            variants.push([&[head, named], body].concat());
            let any = self.terms.variable("?_");
            let mut unnamed: Vec<_> = rule.iter().map(|&part| self.spell_out(part)).collect();
            unnamed.push(self.unless("mfiName", &[any, self.instance]));
            variants.push(unnamed);
        } else {
            variants.push(rule);
        }
        for rule in variants {
            let (head, body, names) = (rule[0], rule[1..].to_vec(), self.names.clone());
            self.rules.push(Expansion { source, head, body, names });
        }
    }

    fn spell_out(&mut self, term: TermId) -> TermId {
        if term.kind() != Kind::Compound {
            return if term == SELF { self.instance } else { term };
        }
        let mut elements = self.terms.elements(term).to_vec();
        deep(|| elements.iter_mut().for_each(|element| *element = self.spell_out(*element)));
        self.terms.compound(&elements)
    }
}

fn mentions(terms: &Terms, term: TermId, slot: TermId) -> bool {
    term == slot || deep(|| terms.elements(term).iter().any(|&part| mentions(terms, part, slot)))
}
