//! The results of changing and asking.

use analogos::{Formulas, Listed, Place, Proof, Reason, WhyNot};
use pyo3::prelude::*;

use super::{Later, drawing, json, names, records};
use crate::classes::imported;
use crate::values::{Native, Object, Out};

names!(Severity, Stop);

records! {
    Diagnostic { severity, path, line, column, kind, message, hint, source_line }
        |it| _text = it.to_string();
    FileReport { path, forms };
    LoadReport { files, diagnostics, inert };
    Stated { formula, microtheory } |it| _text = it.to_string();
    Edit { added, already_there, removed, not_found, still_derivable, warnings }
        |it| _text = it.to_string();

    Place { microtheory, path, line } |it| _text = it.to_string();
    Reason {} |it|
        by = json(it)["by"].as_str(),
        place = place(it),
        rule = if let Reason::Rule { rule, .. } = it { Some(rule.clone()) } else { None },
        through = if let Reason::Inheritance { through } = it { Some(*through) } else { None },
        _text = it.to_string();
    Step { formula, reason, premises, note };
    Proof { steps } |it| _text = it.to_string(), _draw = drawing(it, Proof::picture);
    Attempt { reason, satisfied, failed };
    WhyNot { goal, note, nearest, attempts } |it| _text = it.to_string(), _draw = drawing(it, WhyNot::picture);
    RuleProfile { rule, source, plans, seconds, tuples } |it| _text = it.to_string();

    Vocabulary { predicates, collections, microtheories, libraries, names, built_ins };
    PredicateEntry { name, arity, facts, rules, comment, example };
    NameEntry { name, count, comment };
    UndefinedGoal { goal, name, reason, rule } |it| _text = it.to_string();
    MentionCount { predicate, count };
    Description {
        term, comments, types, generalizations, specializations, predicates, facts, next_offset
    } |it| _text = it.to_string();
}

fn place(reason: &Reason) -> Option<Place> {
    match reason {
        Reason::Fact(place) | Reason::Rule { place, .. } => Some(place.clone()),
        _ => None,
    }
}

impl Native for Formulas {
    fn native(self, py: Python<'_>) -> Object<'_> {
        /// A longer list is spelled out only if it is read.
        const MOST_SPELLED: usize = 16;
        let (length, spell) = (self.len(), move || self.iter().collect::<Vec<_>>());
        if length <= MOST_SPELLED {
            return spell().native(py);
        }
        imported!(py, "analogos.results.base", "LazyList")?.call1((length, Out(Later(spell))))
    }
}

impl<T: Native> Native for Listed<T> {
    fn native(self, py: Python<'_>) -> Object<'_> {
        imported!(py, "analogos", "Listed")?.call1((self.total, Out(self.entries)))
    }
}
