//! The variables that are data: those local to a `Kappa`, or to a formula that a function takes.

use std::cell::OnceCell;

use smallvec::SmallVec;

use crate::deduce::{Operator, Registry};
use crate::term::{IdSet, Kind, TermId, Terms, known};

#[derive(Default)]
pub(super) struct Quoting {
    /// The formulas of the rule or query.
    roots: SmallVec<TermId, 4>,
    /// The variables that occur outside every quoting term.
    rule_variables: OnceCell<IdSet<TermId>>,
    /// The number of enclosing quoting terms.
    depth: usize,
    /// The parameters of the enclosing `Kappa` terms, which shadow the rule's variables.
    parameters: Vec<TermId>,
}

/// The state to restore after a term has been compiled.
pub(super) struct Outer {
    depth: usize,
    parameter_count: usize,
}

fn is_quoting(terms: &Terms, registry: &Registry, term: TermId) -> bool {
    terms.elements(term).first().is_some_and(|&operator| {
        operator == known::KAPPA
            || matches!(registry.operator(operator, 0), Some(Operator::Function(function)) if function.takes_formulas())
    })
}

impl Quoting {
    pub fn new(roots: impl IntoIterator<Item = TermId>) -> Quoting {
        Quoting { roots: roots.into_iter().collect(), ..Quoting::default() }
    }

    #[inline]
    pub fn is_quoted(&self, variable: TermId) -> bool {
        self.depth > 0
            && (self.parameters.contains(&variable)
                || self.rule_variables.get().is_some_and(|own| !own.contains(&variable)))
    }

    /// Starts compiling the expression `term`.
    pub fn enter(&mut self, terms: &Terms, registry: &Registry, term: TermId) -> Outer {
        let outer = Outer { depth: self.depth, parameter_count: self.parameters.len() };
        if terms.has_variables(term) && is_quoting(terms, registry, term) {
            self.rule_variables.get_or_init(|| self.collect_rule_variables(terms, registry));
            self.depth += 1;
            if let Some(&[parameters, _]) = terms.arguments_of(known::KAPPA, term) {
                self.parameters.extend(terms.elements(parameters));
            }
        }
        outer
    }

    pub fn leave(&mut self, Outer { depth, parameter_count }: Outer) {
        self.depth = depth;
        self.parameters.truncate(parameter_count);
    }

    /// A variable that is a whole argument of a function is an input, and never a formula's own.
    fn collect_rule_variables(&self, terms: &Terms, registry: &Registry) -> IdSet<TermId> {
        let (mut variables, mut visited) = (IdSet::default(), IdSet::default());
        let mut pending: Vec<_> = self.roots.iter().map(|&root| (root, false)).collect();
        while let Some((term, is_argument)) = pending.pop() {
            let operator = terms.elements(term).first().copied();
            let is_application = operator.is_some_and(|operator| registry.names_function(operator));
            if term.kind() == Kind::Variable {
                variables.insert(term);
            } else if terms.has_variables(term)
                && operator != Some(known::KAPPA)
                && (is_application || !is_argument)
                && visited.insert((term, is_argument))
            {
                let are_arguments = is_argument
                    && is_application
                    && registry.operator(terms.elements(term)[0], 0).is_some()
                    || is_quoting(terms, registry, term);
                pending
                    .extend(terms.elements(term).iter().map(|&element| (element, are_arguments)));
            }
        }
        variables
    }
}
