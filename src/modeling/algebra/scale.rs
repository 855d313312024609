//! Scales with an offset, such as Celsius: which values are *points* on one, and which are
//! differences, to which the offset does not apply.
//!
//! Let a point weigh 1 and a difference 0. Moving the scale's zero must change nothing in a sum, so
//! the two sides of an equation weigh the same. A *reading* is a choice of weights that does this. Of
//! those, the ones with the most points are meant. But a product says nothing of its factors, as
//! `m c ΔT` and `n R T` show, so readings that differ on a factor all stand.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::expression::add;
use super::{Equation, Expression, Function, Quantity};
use crate::term::deep;

/// There are too many readings to try past this many, or past this many steps to find them.
const MOST_READINGS: usize = 64;
const MOST_STEPS: usize = 1_000_000;

/// The number of a weight. Those of the kinds of quantity come first.
type Weight = usize;

/// A sum of weights, each with its coefficient.
type Form = Vec<(Weight, f64)>;

/// A kind of quantity. All that are of it are points, or none is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Kind {
    /// Whether they are stated to be points.
    pub is_point: Option<bool>,
    /// Whether one is to be shown on a scale with an offset.
    pub is_shown: bool,
}

/// Whether each weight is that of a point.
#[derive(Clone)]
pub(crate) struct Reading(Vec<bool>);

pub(crate) enum Unread {
    /// No reading fits these equations.
    Impossible(Vec<usize>),
    /// Too many fit those with these kinds.
    TooMany(Vec<usize>),
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A quantity, a measure with an offset, or a number that starts a sum: a point if it can be.
    Named,
    /// Any other number, which is whatever makes its sum balance.
    Filler,
    /// So is a product, a power or a function.
    Product,
}

pub(crate) struct Scales<'a> {
    kinds: &'a [Kind],
    /// By quantity.
    kind_of: &'a [usize],
    roles: Vec<Role>,
    /// The weights of lone factors, and of what is equal to a product.
    factors: IndexSet<Weight>,
    /// Those of the measures with an offset, in the order of [`Equation::read_offsets`].
    measures: Vec<Weight>,
    /// Forms that must be zero, each with the position of its equation.
    balances: Vec<(Form, usize)>,
    equation: usize,
}

impl<'a> Scales<'a> {
    pub fn new<'e>(
        kinds: &'a [Kind],
        kind_of: &'a [usize],
        equations: impl Iterator<Item = &'e Equation>,
    ) -> Scales<'a> {
        let mut scales = Scales {
            kinds,
            kind_of,
            roles: vec![Role::Named; kinds.len()],
            factors: IndexSet::new(),
            measures: Vec::new(),
            balances: Vec::new(),
            equation: 0,
        };
        for equation in equations {
            scales.equate(&equation.sides);
            scales.equation += 1;
        }
        scales
    }

    pub fn is_point(&self, reading: &Reading, quantity: Quantity) -> bool {
        reading.0[self.kind_of[quantity]]
    }

    /// Whether each measure with an offset is a point.
    pub fn measures(&self, reading: &Reading) -> impl Iterator<Item = bool> {
        self.measures.iter().map(|&weight| reading.0[weight])
    }

    fn fresh(&mut self, role: Role) -> Form {
        self.roles.push(role);
        vec![(self.roles.len() - 1, 1.0)]
    }

    fn balance(&mut self, form: Form) {
        self.balances.push((merged(form), self.equation));
    }

    /// What is a multiple of one term weighs what that does: twice a rise is a rise.
    fn equate(&mut self, sides: &[Expression; 2]) {
        let mut forms = sides.each_ref().map(|side| self.weigh(side));
        let is_ratio = forms.iter().all(|form| form.len() == 1);
        for form in &mut forms {
            let [(weight, coefficient)] = &mut form[..] else { continue };
            if is_ratio && coefficient.abs() != 1.0 || self.roles[*weight] == Role::Product {
                self.factors.insert(*weight);
                *coefficient = coefficient.signum();
            }
        }
        let [left, right] = forms;
        self.balance([left, scaled(right, -1.0)].concat());
    }

    fn weigh(&mut self, expression: &Expression) -> Form {
        use Expression::*;
        deep(|| match expression {
            Quantity(quantity) => vec![(self.kind_of[*quantity], 1.0)],
            Offset(..) => {
                self.measures.push(self.roles.len());
                self.fresh(Role::Named)
            }
            Number(..) => self.fresh(Role::Filler),
            Sum(parts) => {
                let form: Form = parts.iter().flat_map(|part| self.weigh(part)).collect();
                if let [Number(..), _, ..] = parts[..] {
                    self.roles[form[0].0] = Role::Named;
                }
                form
            }
            Negation(part) => scaled(self.weigh(part), -1.0),
            Apply(Function::Absolute, part) => {
                let form = self.weigh(part);
                if form.len() > 1 && is_difference(&form) {
                    self.balance(form.clone());
                }
                form
            }
            Product(parts) if let Some((part, factor)) = multiple(parts) => {
                scaled(self.weigh(part), factor)
            }
            _ => {
                expression.parts().iter().for_each(|part| self.factor(part));
                self.fresh(Role::Product)
            }
        })
    }

    /// A factor that is a sum must be a point or a difference too. `a - b` is the latter if it can be.
    fn factor(&mut self, factor: &Expression) {
        let form = merged(self.weigh(factor));
        if let [(weight, _)] = form[..] {
            self.factors.insert(weight);
        } else {
            let own = self.fresh(Role::Filler);
            self.factors.extend((!is_difference(&form)).then_some(own[0].0));
            self.balance([form, scaled(own, -1.0)].concat());
        }
    }

    /// The readings that may be meant. There is at least one.
    pub fn readings(&self) -> Result<Vec<Reading>, Unread> {
        let mut uses = vec![Vec::new(); self.roles.len()];
        for (at, (form, _)) in self.balances.iter().enumerate() {
            form.iter().for_each(|&(weight, _)| uses[weight].push(at));
        }
        let mut search =
            Search { scales: self, uses, chosen: vec![None; self.roles.len()], steps: 0 };
        let mut readings = vec![Reading(vec![true; self.roles.len()])];
        let shown = (0..self.kinds.len()).filter(|&kind| self.kinds[kind].is_shown);
        let mut is_read = vec![false; self.roles.len()];
        for start in self.measures.iter().copied().chain(shown) {
            if is_read[start] {
                continue;
            }
            let group = search.linked(start);
            group.iter().for_each(|&weight| is_read[weight] = true);
            let choices = search.choices(&group)?;
            if readings.len() * choices.len() > MOST_READINGS {
                return Err(self.too_many(&group));
            }
            readings =
                choices.iter().flat_map(|choice| extended(&readings, &group, choice)).collect();
        }
        Ok(readings)
    }

    fn too_many(&self, group: &[Weight]) -> Unread {
        Unread::TooMany(group.iter().copied().filter(|&kind| kind < self.kinds.len()).collect())
    }
}

fn extended(readings: &[Reading], group: &[Weight], choice: &[bool]) -> Vec<Reading> {
    let mut readings = readings.to_vec();
    for Reading(all) in &mut readings {
        group.iter().zip(choice).for_each(|(&weight, &is_point)| all[weight] = is_point);
    }
    readings
}

struct Search<'a> {
    scales: &'a Scales<'a>,
    /// For each weight, the balances that have it.
    uses: Vec<Vec<usize>>,
    chosen: Vec<Option<bool>>,
    steps: usize,
}

impl Search<'_> {
    /// The weights that chains of balances link to one, nearest first.
    fn linked(&self, start: Weight) -> Vec<Weight> {
        let (mut found, mut met, mut next) = (IndexSet::from([start]), IndexSet::new(), 0);
        while let Some(&weight) = found.get_index(next) {
            for &at in self.uses[weight].iter().filter(|&&at| met.insert(at)) {
                found.extend(self.scales.balances[at].0.iter().map(|term| term.0));
            }
            next += 1;
        }
        found.into_iter().collect()
    }

    /// The ways to weigh a group that no other outdoes.
    fn choices(&mut self, group: &[Weight]) -> Result<Vec<Vec<bool>>, Unread> {
        let mut found = Vec::new();
        self.steps = 0;
        self.choose(group, 0, &mut found).ok_or_else(|| self.scales.too_many(group))?;
        if found.is_empty() {
            let balances = group.iter().flat_map(|&weight| &self.uses[weight]);
            let equations = balances.map(|&at| &self.scales.balances[at]);
            let sums = equations.filter(|(form, _)| !is_difference(form) || form.len() > 2);
            return Err(Unread::Impossible(sums.map(|balance| balance.1).collect()));
        }
        Ok(found)
    }

    /// Gives nothing at a limit.
    fn choose(&mut self, group: &[Weight], at: usize, found: &mut Vec<Vec<bool>>) -> Option<()> {
        let Some(&weight) = group.get(at) else {
            let new: Vec<_> =
                group.iter().map(|&weight| self.chosen[weight] == Some(true)).collect();
            self.steps += group.len() * (1 + found.len());
            if !found.iter().any(|old| self.outdoes(group, old, &new)) {
                found.retain(|old| !self.outdoes(group, &new, old));
                found.push(new);
            }
            return (found.len() <= MOST_READINGS).then_some(());
        };
        let stated = self.scales.kinds.get(weight).and_then(|kind| kind.is_point);
        for is_point in [true, false].into_iter().filter(|&is_point| stated != Some(!is_point)) {
            self.chosen[weight] = Some(is_point);
            self.steps = Some(self.steps + 1).filter(|&steps| steps < MOST_STEPS)?;
            if self.uses[weight].iter().all(|&balance| self.may_balance(balance)) {
                deep(|| self.choose(group, at + 1, found))?;
            }
        }
        self.chosen[weight] = None;
        Some(())
    }

    fn may_balance(&self, balance: usize) -> bool {
        let (mut least, mut most) = (0.0, 0.0);
        for &(weight, coefficient) in &self.scales.balances[balance].0 {
            let [low, high] = match self.chosen[weight] {
                Some(is_point) => [coefficient * f64::from(is_point); 2],
                None => [coefficient.min(0.0), coefficient.max(0.0)],
            };
            (least, most) = (add(least, low), add(most, high));
        }
        least <= 0.0 && 0.0 <= most
    }

    /// Whether `a` has all the points of `b`, and agrees with it on every factor.
    fn outdoes(&self, group: &[Weight], a: &[bool], b: &[bool]) -> bool {
        group.iter().zip(a.iter().zip(b)).all(|(weight, (a, b))| {
            a == b
                || !self.scales.factors.contains(weight)
                    && (*a || self.scales.roles[*weight] != Role::Named)
        })
    }
}

/// The one factor that is no plain number, with the product of the others.
fn multiple(parts: &[Expression]) -> Option<(&Expression, f64)> {
    let mut others = parts.iter().filter(|part| plain(part).is_none());
    let (Some(only), None) = (others.next(), others.next()) else { return None };
    Some((only, parts.iter().filter_map(plain).product())).filter(|found| f64::is_finite(found.1))
}

fn plain(expression: &Expression) -> Option<f64> {
    match expression {
        Expression::Number(value, dimension) => {
            dimension.as_ref().is_none_or(|dimension| dimension.is_number()).then_some(*value)
        }
        Expression::Inverse(part) => deep(|| plain(part)).map(f64::recip),
        _ => None,
    }
}

fn scaled(form: Form, factor: f64) -> Form {
    form.into_iter().map(|(weight, coefficient)| (weight, coefficient * factor)).collect()
}

/// With each weight once, and no coefficient of zero.
fn merged(form: Form) -> Form {
    let mut sums = BTreeMap::new();
    for (weight, coefficient) in form {
        sums.entry(weight).and_modify(|sum| *sum = add(*sum, coefficient)).or_insert(coefficient);
    }
    sums.into_iter().filter(|term| term.1 != 0.0).collect()
}

/// Whether it weighs nothing if all its terms are points.
fn is_difference(form: &Form) -> bool {
    form.iter().fold(0.0, |sum, term| add(sum, term.1)) == 0.0
}
