//! Constraints as callers write them, and as filters on the items of two cases.

use std::fmt;
use std::str::FromStr;

use crate::analogy::{Case, Filter, ItemId};
use crate::kb::Error;
use crate::term::{Term, Terms};

/// A condition on the mappings of a match. An item is an entity, an expression or a predicate.
///
/// It parses from its KRF form, and prints as that:
///
/// ```
/// use analogos::{Constraint, Term};
/// let required = Constraint::Required(Term::symbol("sun"), Term::symbol("nucleus"));
/// assert_eq!("(requiredCorrespondence sun nucleus)".parse::<Constraint>()?, required);
/// # Ok::<(), analogos::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// `(requiredCorrespondence base target)`: these items correspond, and so do their parts.
    Required(Term, Term),
    /// `(excludedCorrespondence base target)`: these items do not correspond.
    Excluded(Term, Term),
    /// `(requiredInMapping fact)`: this item of the base, or failing that of the target,
    /// corresponds to something.
    Mapped(Term),
    /// `(identicalFunctions)`: a function corresponds only to itself.
    IdenticalFunctions,
    /// `(requireWithinPartitionCorrespondences C)`: a `C` corresponds only to a `C`.
    WithinPartition(Term),
    /// `(excludedCross-PartitionCorrespondences (TheSet C ...))`: entities that both have some of
    /// these attributes correspond only if they have the same ones.
    CrossPartition(Vec<Term>),
}

impl TryFrom<&Term> for Constraint {
    type Error = Error;

    fn try_from(term: &Term) -> Result<Constraint, Error> {
        Ok(match split(term) {
            ("requiredCorrespondence", [b, t]) => Constraint::Required(b.clone(), t.clone()),
            ("excludedCorrespondence", [b, t]) => Constraint::Excluded(b.clone(), t.clone()),
            ("requiredInMapping", [fact]) => Constraint::Mapped(fact.clone()),
            ("identicalFunctions", []) => Constraint::IdenticalFunctions,
            ("requireWithinPartitionCorrespondences", [attribute]) => {
                Constraint::WithinPartition(attribute.clone())
            }
            (
                "excludedCross-PartitionCorrespondences" | "excludeCross-PartitionCorrespondences",
                [set],
            ) if split(set).0 == "TheSet" => Constraint::CrossPartition(split(set).1.to_vec()),
            _ => {
                return Err(Error::Argument(format!(
                    "`{term}` is not a constraint; write (requiredCorrespondence b t), \
                     (excludedCorrespondence b t), (requiredInMapping fact), (identicalFunctions), \
                     (requireWithinPartitionCorrespondences C) or \
                     (excludedCross-PartitionCorrespondences (TheSet C ...))"
                )));
            }
        })
    }
}

impl FromStr for Constraint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Constraint, Error> {
        Constraint::try_from(&text.parse::<Term>()?)
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Constraint::Required(b, t) => write!(out, "(requiredCorrespondence {b} {t})"),
            Constraint::Excluded(b, t) => write!(out, "(excludedCorrespondence {b} {t})"),
            Constraint::Mapped(item) => write!(out, "(requiredInMapping {item})"),
            Constraint::IdenticalFunctions => write!(out, "(identicalFunctions)"),
            Constraint::WithinPartition(attribute) => {
                write!(out, "(requireWithinPartitionCorrespondences {attribute})")
            }
            Constraint::CrossPartition(attributes) => {
                write!(out, "(excludedCross-PartitionCorrespondences (TheSet")?;
                attributes.iter().try_for_each(|attribute| write!(out, " {attribute}"))?;
                write!(out, "))")
            }
        }
    }
}

/// The operator's name and the arguments; neither unless `term` has both.
fn split(term: &Term) -> (&str, &[Term]) {
    match term {
        Term::List(elements) => match &elements[..] {
            [Term::Symbol(operator), arguments @ ..] => (operator, arguments),
            _ => ("", &[]),
        },
        _ => ("", &[]),
    }
}

/// Refuses two constraints that no mapping of any cases can meet together.
pub(super) fn check_consistent(constraints: &[Constraint]) -> Result<(), Error> {
    for required in constraints {
        let Constraint::Required(b, t) = required else { continue };
        let opposes = |other: &&Constraint| match other {
            Constraint::Required(x, y) => (x == b) != (y == t),
            Constraint::Excluded(x, y) => x == b && y == t,
            _ => false,
        };
        if let Some(other) = constraints.iter().find(opposes) {
            return Err(unmet(b, t, &format!("that contradicts `{other}`")));
        }
    }
    Ok(())
}

/// Says why a required correspondence cannot hold.
pub(super) fn unmet(base: &Term, target: &Term, why: &str) -> Error {
    Error::Argument(format!("`{base}` is required to correspond to `{target}`, but {why}"))
}

impl Constraint {
    /// The filter for these cases, or else a sentence on what the constraint names that they lack.
    pub(super) fn filter(
        &self,
        terms: &mut Terms,
        (base, target): (&Case, &Case),
    ) -> Result<Filter, String> {
        let pair = |terms: &mut Terms, b, t| -> Result<(ItemId, ItemId), String> {
            let (bs, ts) = (find(terms, base, "base", b)?, find(terms, target, "target", t)?);
            let pairs = bs.iter().flat_map(|&b| ts.iter().map(move |&t| (b, t)));
            let alike = pairs.into_iter().find(|&(b, t)| base[b].role == target[t].role);
            Ok(alike.unwrap_or((bs[0], ts[0])))
        };
        let present = |terms: &mut Terms, attributes: &[Term]| {
            let ids: Vec<_> = attributes.iter().map(|attribute| terms.intern(attribute)).collect();
            let has = |case: &Case| ids.iter().any(|&id| case.find_predicate(id).is_some());
            match attributes.first() {
                Some(first) if !has(base) && !has(target) => {
                    Err(ignored(first, "base or the target"))
                }
                _ => Ok(ids),
            }
        };
        Ok(match self {
            Constraint::Required(b, t) => pair(terms, b, t).map(|(b, t)| Filter::Required(b, t))?,
            Constraint::Excluded(b, t) => pair(terms, b, t).map(|(b, t)| Filter::Excluded(b, t))?,
            Constraint::Mapped(item) => match find(terms, base, "base", item) {
                Ok(items) => Filter::Mapped(items[0]),
                Err(_) => {
                    Filter::MappedInTarget(find(terms, target, "base or the target", item)?[0])
                }
            },
            Constraint::IdenticalFunctions => Filter::IdenticalFunctions,
            Constraint::WithinPartition(attribute) => {
                Filter::WithinPartition(present(terms, std::slice::from_ref(attribute))?[0])
            }
            Constraint::CrossPartition(attributes) => {
                Filter::CrossPartition(present(terms, attributes)?)
            }
        })
    }
}

/// The items that a term names: an entity or expression, a predicate, or both.
fn find(terms: &mut Terms, case: &Case, side: &str, term: &Term) -> Result<Vec<ItemId>, String> {
    let id = terms.intern(term);
    let items: Vec<_> = case.find(terms, id).into_iter().chain(case.find_predicate(id)).collect();
    if items.is_empty() { Err(ignored(term, side)) } else { Ok(items) }
}

fn ignored(term: &Term, side: &str) -> String {
    format!("the constraint on `{term}` is ignored: it is not in the {side}")
}
