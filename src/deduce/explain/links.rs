//! The proof steps for pairs of the taxonomy, which is searched rather than backchained.

use super::{Place, Reason};
use crate::deduce::Session;
use crate::deduce::backchain::Premise;
use crate::deduce::program::{Scope, ScopeKey};
use crate::taxonomy::{Extent, Link, Relation};
use crate::term::TermId;

fn cite_link((relation, pair): Link, key: ScopeKey) -> Premise {
    Premise::Pair(Extent { relation, is_closed: false }, pair, key)
}

fn cite_genls(pair: [TermId; 2], key: ScopeKey) -> Premise {
    Premise::Pair(Extent { relation: Relation::Genls, is_closed: true }, pair, key)
}

impl Session<'_> {
    /// Why the pair holds, and the premises of that.
    pub(super) fn explain_pair(
        &mut self,
        extent: Extent,
        pair: [TermId; 2],
        key: ScopeKey,
    ) -> (Reason, Vec<Premise>) {
        let (scope, relation) = (self.scope(key), extent.relation);
        let links = if extent.is_closed {
            self.view(&scope).find_links(relation, pair)
        } else {
            Vec::new()
        };
        let [(_, first_link), _, ..] = links[..] else {
            return self.explain_link(&scope, (relation, pair));
        };
        let mut premises = vec![cite_link(links[0], key)];
        let through = match relation {
            Relation::Isa => {
                premises.push(cite_genls([first_link[1], pair[1]], key));
                "genls"
            }
            Relation::DisjointWith => {
                let climbs = [0, 1].map(|index| [pair[index], first_link[index]]);
                premises.extend(
                    climbs
                        .into_iter()
                        .filter(|own| own[0] != own[1])
                        .map(|own| cite_genls(own, key)),
                );
                "genls"
            }
            _ => {
                premises.extend(links[1..].iter().map(|&link| cite_link(link, key)));
                "transitivity"
            }
        };
        (Reason::Inheritance { through }, premises)
    }

    fn explain_link(&mut self, scope: &Scope, (relation, pair): Link) -> (Reason, Vec<Premise>) {
        let view = self.taxonomy.view_with(&self.terms, &scope.context, scope.sources.clone());
        let Some((source, statement)) = view.find_statement(relation, pair) else {
            let Some(&function) = self.terms.elements(pair[0]).first() else {
                return (Reason::BuiltIn, Vec::new());
            };
            let (through, relation) = match relation {
                Relation::Isa => ("resultIsa", Relation::ResultIsa),
                _ => ("resultGenl", Relation::ResultGenl),
            };
            return (
                Reason::Inheritance { through },
                vec![cite_link((relation, [function, pair[1]]), scope.key)],
            );
        };
        let (steps, formula, origin) =
            (view.sources().trace(relation, source), statement.formula(), *statement.origin);
        let Some(first_step) = steps.first() else {
            return (Reason::Fact(Place::new(self.store, &self.terms, &origin)), Vec::new());
        };
        let mut premises = vec![Premise::Stated(self.terms.compound(&formula), origin)];
        premises.extend(
            steps.iter().filter_map(|step| self.cite_declaration(scope, step.declaration?)),
        );
        (Reason::Inheritance { through: first_step.through }, premises)
    }

    /// `None` if only a rule derives the declaration.
    pub(super) fn cite_declaration(
        &mut self,
        scope: &Scope,
        formula: [TermId; 3],
    ) -> Option<Premise> {
        if let Some(statement) = self.store.find(&scope.context, formula[0], &formula[1..]) {
            return Some(Premise::Stated(self.terms.compound(&formula), *statement.origin));
        }
        let relation =
            Relation::ALL.into_iter().find(|relation| relation.predicate() == formula[0])?;
        let (extent, pair) =
            (Extent { relation, is_closed: relation == Relation::Isa }, [formula[1], formula[2]]);
        self.view(scope)
            .has_pair(extent, pair, None)
            .then_some(Premise::Pair(extent, pair, scope.key))
    }
}
