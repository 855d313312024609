//! Names in the wrong case, unknown names, and wrong numbers of arguments.

use super::types::parse_restricted_position;
use super::{Judge, Node};
use crate::kb::unknown::{OTHER_ARITY, arguments, suggestion};
use crate::term::{Kind, TermId, View, known};

/// A suggestion reads every known name, so only this many unknown names get one.
const MOST_SUGGESTIONS: usize = 200;

impl Judge<'_> {
    /// Judges a fact, a head or a goal. Says whether its predicate is spelled as it should be.
    pub(super) fn literal(&mut self, operator: Node, arguments: &[Node]) -> bool {
        if operator.id.kind() != Kind::Symbol {
            return false;
        }
        if let Some(right) = self.survey.predicates.find_other_case(operator.id, self.terms) {
            self.wrong_case(operator, right);
            return false;
        }
        if let &[_, collection] = arguments
            && self.takes_collection(operator.id)
            && let Some(right) = self.survey.collections.find_other_case(collection.id, self.terms)
        {
            self.wrong_case(collection, right);
        }
        let is_row = |node: &Node| {
            node.id.kind() == Kind::Variable
                && matches!(self.terms.view(node.id), View::Variable(name) if name.starts_with('@'))
        };
        if !arguments.iter().any(is_row) && !self.survey.variadic.contains(&operator.id) {
            self.arity(operator, arguments.len());
        }
        true
    }

    fn takes_collection(&self, predicate: TermId) -> bool {
        matches!(predicate, known::ISA | known::GENLS)
            || self.terms.as_symbol(predicate).and_then(parse_restricted_position).is_some()
    }

    fn wrong_case(&mut self, node: Node, right: TermId) {
        let message = format!("`{}` is not `{}`", self.name(node.id), self.name(right));
        self.warn("wrong-case", node, message, "upper and lower case make different names");
    }

    fn arity(&mut self, operator: Node, found: usize) {
        let uses = self.survey.stated.get(&operator.id);
        let (expected, verb) = match (self.survey.arities.get(&operator.id), uses) {
            (Some(declared), _) if declared.contains(&found) => return,
            (Some(declared), _) if !declared.is_empty() => (declared[0], "takes"),
            _ if self.registry.operator(operator.id, found).is_some() => return,
            (_, Some(uses)) => {
                // Undeclared, a predicate may have several arities, so only a rare one is suspect.
                let own = uses.get(&found).copied().unwrap_or(0);
                let usual = uses.iter().max_by_key(|(_, count)| **count);
                let is_rare = |(_, count): &(_, &usize)| **count >= 10 * own && uses.len() <= 3;
                let Some((&usual, _)) = usual.filter(is_rare) else { return };
                (usual, "is stated elsewhere with")
            }
            _ => return,
        };
        let message = format!("`{}` {verb} {}", self.name(operator.id), arguments(expected, found));
        self.warn("arity", operator, message, OTHER_ARITY);
    }

    /// Warns of a goal's predicate if nothing states, concludes or declares it.
    pub(super) fn undefined(&mut self, operator: Node, arguments: usize) {
        let (id, survey) = (operator.id, &self.survey);
        if survey.stated.contains_key(&id)
            || survey.declared.contains(&id)
            || survey.mentioned.contains(&id)
        {
            return;
        }
        let name = self.name(id);
        if let Some((_, Some(own))) = self.registry.names().find(|&(other, _)| other == id) {
            let message = format!("the built-in `{name}` has arity {own}, not {arguments}");
            return self.warn("arity", operator, message, "this goal can never hold");
        }
        let meant = match arguments == 1 && survey.populated.contains(&id) {
            true => format!("; it is a collection, so write `(isa ?x {name})`"),
            false => self.suggest(id),
        };
        let message = format!("no fact, rule or declaration has the predicate `{name}`{meant}");
        let hint = "this goal has no answers, unless a file that was not checked defines it";
        self.warn("undefined", operator, message, hint);
    }

    fn suggest(&mut self, id: TermId) -> String {
        let survey = &self.survey;
        if survey.suggestions.len() < MOST_SUGGESTIONS && !survey.suggestions.contains_key(&id) {
            let ids = survey.stated.keys().chain(survey.predicates.accepted());
            let names = ids.filter_map(|&id| self.terms.as_symbol(id));
            let wanted = self.name(id);
            let mut meant = suggestion(&wanted, names.clone().map(str::to_owned));
            let ending = wanted.to_lowercase();
            let longer =
                names.filter(|name| ending.len() > 5 && name.to_lowercase().ends_with(&ending));
            if let Some(name) =
                longer.min_by_key(|name| (name.len(), *name)).filter(|_| meant.is_empty())
            {
                meant = format!("; did you mean `{name}`?");
            }
            self.survey.suggestions.insert(id, meant);
        }
        self.survey.suggestions.get(&id).cloned().unwrap_or_default()
    }

    /// Warns of an operator in an expression that is nearly the name of a function.
    pub(super) fn misspelled_function(&mut self, operator: Node) {
        if operator.id.kind() != Kind::Symbol || self.survey.typed.contains(&operator.id) {
            return;
        }
        let functions = self.registry.names().filter(|&(id, _)| self.registry.names_function(id));
        let name = self.name(operator.id);
        let meant = suggestion(&name, functions.map(|(id, _)| self.name(id)));
        if !meant.is_empty() {
            let message = format!("`{name}` is no function that can be evaluated{meant}");
            self.warn(
                "unknown-function",
                operator,
                message,
                "correct the name, or declare it with `isa`",
            );
        }
    }
}
