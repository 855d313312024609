//! Units, and what is declared of kinds of quantity. All of it is facts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::modeling::algebra::{Dimension, tidy};
use crate::modeling::{UNIT_FACTS, form, kind, split};
use crate::store::{Context, Store};
use crate::term::{Number, Term, Terms, deep};

/// By predicate and then by subject: the last argument.
type Table = HashMap<String, HashMap<Term, Term>>;

/// These facts answer for the names that a knowledge base leaves undefined.
static STANDARD: LazyLock<Table> = LazyLock::new(|| {
    let (mut terms, mut table) = (Terms::default(), Table::new());
    let all = form(&mut terms, concat!("(", include_str!("../../../kb/physics/units.krf"), "\n)"));
    terms.elements(all).iter().for_each(|&fact| enter(&mut table, &terms.to_term(fact)));
    table
});

fn enter(table: &mut Table, fact: &Term) {
    if let (predicate, arguments @ [subject, ..]) = split(fact) {
        let object = arguments[arguments.len() - 1].clone();
        table.entry(predicate.to_owned()).or_default().insert(subject.clone(), object);
    }
}

/// A value in it is `value * factor + offset` in base units.
#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub factor: f64,
    pub offset: f64,
    pub dimension: Dimension,
}

impl Unit {
    fn number(factor: f64) -> Unit {
        Unit { factor, offset: 0.0, dimension: Dimension::default() }
    }

    fn times(self, other: &Unit, power: f64) -> Unit {
        let dimension = self.dimension.times(&other.dimension, power);
        Unit { factor: self.factor * other.factor.powf(power), offset: 0.0, dimension }
    }
}

pub(crate) struct Units {
    stated: Table,
    /// A unit is here as an error while its definition is being followed.
    resolved: RefCell<HashMap<Term, Result<Unit, String>>>,
    pub warnings: Vec<String>,
}

impl Units {
    pub fn read(store: &Store, terms: &Terms, context: &Context) -> Units {
        let (mut stated, mut warnings) = (Table::new(), Vec::new());
        for signature in UNIT_FACTS.into_iter().flat_map(|name| [(name, 1), (name, 2)]) {
            let mut facts = crate::modeling::stated(store, terms, context, signature);
            facts.dedup_by_key(|fact| fact.arguments);
            for pair in facts.windows(2).filter(|pair| pair[0].arguments[0] == pair[1].arguments[0])
            {
                let [unused, used] = [pair[0], pair[1]].map(|fact| terms.to_list(&fact.formula()));
                warnings.push(format!("{used} is used, although {unused} is stated too"));
            }
            facts.iter().for_each(|fact| enter(&mut stated, &terms.to_list(&fact.formula())));
        }
        Units { stated, resolved: RefCell::default(), warnings }
    }

    fn fact(&self, predicate: &str, subject: &Term) -> Option<&Term> {
        let find = |table: &'_ Table, predicate: &str| {
            table.get(predicate).is_some_and(|facts| facts.contains_key(subject))
        };
        let is_own = find(&self.stated, predicate)
            || UNIT_FACTS[..3].iter().any(|defining| find(&self.stated, defining));
        if is_own { &self.stated } else { &*STANDARD }.get(predicate)?.get(subject)
    }

    /// `value` in the unit `source`, as a value in the unit `target`.
    pub fn convert(&self, value: f64, source: &Term, target: &Term) -> Result<f64, String> {
        let (from, to) = (self.unit(source)?, self.unit(target)?);
        if !from.dimension.is_same(&to.dimension) {
            return Err(format!("`{source}` and `{target}` measure different dimensions"));
        }
        Ok(tidy((value * from.factor + from.offset - to.offset) / to.factor))
    }

    /// Every name that is defined as a unit.
    pub fn names(&self) -> impl Iterator<Item = &Term> {
        let tables = [&self.stated, &*STANDARD].into_iter();
        tables
            .flat_map(|table| UNIT_FACTS[..3].iter().filter_map(|p| table.get(*p)))
            .flat_map(HashMap::keys)
    }

    /// A unit by its name, or as a product of others.
    pub(super) fn unit(&self, term: &Term) -> Result<Unit, String> {
        let of = |part| deep(|| self.unit(part));
        let unit = match (term, split(term)) {
            (Term::Number(number), _) => Unit::number(number.to_f64()),
            (_, ("PerFn" | "QuotientFn", [above, below])) => of(above)?.times(&of(below)?, -1.0),
            (_, ("UnitProductFn" | "TimesFn", parts)) => {
                parts.iter().try_fold(Unit::number(1.0), |all, part| {
                    of(part).map(|next| all.times(&next, 1.0))
                })?
            }
            (_, ("ExponentFn", [base, Term::Number(n)])) => {
                Unit::number(1.0).times(&of(base)?, n.to_f64())
            }
            (Term::List(parts), _) if let [first, second] = &parts[..] => {
                match (self.fact("unitPrefix", first), second) {
                    (Some(factor), _) => of(factor)?.times(&of(second)?, 1.0),
                    (None, Term::Number(_)) => of(first)?.times(&of(second)?, 1.0),
                    _ => self.named(term)?,
                }
            }
            _ => self.named(term)?,
        };
        match unit.factor.is_normal() && unit.factor > 0.0 {
            true => Ok(unit),
            false => Err(format!("the unit `{term}` must have a positive, finite size")),
        }
    }

    fn named(&self, name: &Term) -> Result<Unit, String> {
        if let Some(known) = self.resolved.borrow().get(name) {
            return known.clone();
        }
        self.resolved
            .borrow_mut()
            .insert(name.clone(), Err(format!("the unit `{name}` is defined by itself")));
        let base = |is_ratio| {
            Ok(Unit {
                dimension: Dimension::base(&name.to_string(), is_ratio),
                ..Unit::number(1.0)
            })
        };
        let unit = match UNIT_FACTS.map(|predicate| self.fact(predicate, name)) {
            [Some(_), ..] => base(false),
            [_, Some(_), ..] => base(true),
            [_, _, Some(definition), Some(Term::Number(offset)), ..] => {
                self.unit(definition).map(|unit| Unit { offset: offset.to_f64(), ..unit })
            }
            [_, _, Some(definition), ..] => self.unit(definition),
            _ => Err(format!("unknown unit `{name}`")),
        };
        self.resolved.borrow_mut().insert(name.clone(), unit.clone());
        unit
    }

    /// The unit that the theory measures this quantity in.
    pub fn declared(&self, quantity: &Term) -> Option<&Term> {
        self.fact("quantityUnit", kind(quantity))
    }

    pub fn is_non_negative(&self, quantity: &Term) -> bool {
        self.fact("nonNegativeQuantity", kind(quantity)).is_some()
    }

    /// Whether the quantity is stated to be a point on its scale, or to be a difference.
    pub fn is_absolute(&self, quantity: &Term) -> Option<bool> {
        let kinds = [("absoluteQuantity", true), ("differenceQuantity", false)];
        [&self.stated, &*STANDARD].into_iter().find_map(|table| {
            let has =
                |predicate| table.get(predicate).is_some_and(|f| f.contains_key(kind(quantity)));
            kinds.into_iter().find(|pair| has(pair.0)).map(|pair| pair.1)
        })
    }

    /// The unit of this dimension that needs no factor: a named one, if there is any.
    pub fn coherent(&self, dimension: &Dimension) -> Option<Term> {
        let named = |dimension: &Dimension| {
            let fits = |unit: Unit| {
                tidy(unit.factor) == 1.0 && unit.offset == 0.0 && unit.dimension.is_same(dimension)
            };
            let fitting = self.names().filter(|name| self.unit(name).is_ok_and(fits));
            let is_plain = |name| {
                ["preferredUnit", "baseUnit", "ratioUnit"]
                    .iter()
                    .any(|p| self.fact(p, name).is_some())
            };
            fitting.min_by_key(|&name| (!is_plain(name), name.to_string())).cloned()
        };
        let plain = dimension.without_ratios();
        match dimension.is_number() {
            true => None,
            false => named(dimension)
                .or_else(|| named(&plain).filter(|_| !plain.is_number()))
                .or_else(|| compose(dimension)),
        }
    }
}

fn compose(dimension: &Dimension) -> Option<Term> {
    let product = |sign: f64| {
        let power = |(unit, exponent): (&str, f64)| match sign * exponent {
            ..0.0 => None,
            1.0 => Some(Term::symbol(unit)),
            n => {
                let n =
                    if n.fract() == 0.0 { Number::from(n as i64) } else { Number::from_f64(n)? };
                Some(Term::list([Term::symbol("ExponentFn"), Term::symbol(unit), Term::Number(n)]))
            }
        };
        match &dimension.powers().filter_map(power).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(only.clone()),
            many => Some(Term::List([&[Term::symbol("UnitProductFn")], many].concat())),
        }
    };
    match (product(1.0), product(-1.0)) {
        (above, None) => above,
        (above, Some(below)) => {
            Some(Term::list([Term::symbol("PerFn"), above.unwrap_or(1.into()), below]))
        }
    }
}
