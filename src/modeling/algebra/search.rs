//! The search for values: propagation, elimination, and a branch for each root.

use std::collections::VecDeque;
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::eliminate::{Row, eliminate};
use super::linear::Linear;
use super::polynomial::Polynomial;
use super::{Equation, Quantity, Relation, isolate, roots};
use crate::deduce::{FaultKind, Flow, Halt};

/// Once there is a solution, others are looked for in at most this many branches.
const ENOUGH_BRANCHES: usize = 256;
/// The search for a first solution is refused past this many.
const MOST_BRANCHES: usize = 100_000;

/// How a quantity got its value.
#[derive(Clone)]
pub(crate) struct Derivation {
    pub quantity: Quantity,
    grounds: Grounds,
    /// The values that its equations allow.
    pub roots: Vec<f64>,
}

#[derive(Clone)]
enum Grounds {
    Equations(Vec<usize>),
    /// A row of a linear system. To list the equations of every row would take quadratic room.
    Row(Rc<Linear>, usize),
}

impl Derivation {
    /// Several are solved together.
    pub fn equations(&self) -> Vec<usize> {
        match &self.grounds {
            Grounds::Equations(equations) => equations.clone(),
            Grounds::Row(linear, row) => linear.equations(*row),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Branch {
    pub values: Vec<Option<f64>>,
    /// In the order of finding.
    pub derivations: Vec<Derivation>,
    /// Whether some equations were beyond the methods here, so that more may follow from them.
    pub is_partial: bool,
    /// The equations to look at again, each once.
    queue: VecDeque<usize>,
    is_queued: FixedBitSet,
    /// The linear equations that were solved together, and have had no other value put in since.
    is_solved: FixedBitSet,
    /// The equations of higher degree in one unknown. They wait, in case a linear one decides it.
    deferred: VecDeque<usize>,
    /// What is left of the last elimination, to substitute back into.
    triangle: Vec<Row>,
}

pub(crate) enum Outcome {
    /// The branches in which all holds, in the order of their roots: positive ones from the least
    /// up, then zero, then negative ones.
    Consistent(Vec<Branch>),
    /// No branch holds. This is the first, with the equations that fail in it.
    Contradictory(Box<Branch>, Vec<usize>),
}

/// The equations that fail.
type Conflict = Vec<usize>;

pub(crate) struct System<'a> {
    equations: &'a [&'a Equation],
    goals: &'a [Quantity],
    /// For each quantity, the equations that have it.
    uses: Vec<Vec<usize>>,
    spend: &'a mut dyn FnMut(usize) -> Flow,
}

impl<'a> System<'a> {
    pub fn new(
        quantities: usize,
        equations: &'a [&'a Equation],
        goals: &'a [Quantity],
        spend: &'a mut dyn FnMut(usize) -> Flow,
    ) -> System<'a> {
        let mut uses = vec![Vec::new(); quantities];
        for (at, equation) in equations.iter().enumerate() {
            equation.quantities.iter().for_each(|&quantity| uses[quantity].push(at));
        }
        System { equations, goals, uses, spend }
    }

    pub fn solve(&mut self) -> Flow<Outcome> {
        let (mut pending, mut found, mut failed) = (vec![self.start()], Vec::new(), None);
        for tried in 0.. {
            let Some(mut branch) = pending.pop() else { break };
            if tried >= ENOUGH_BRANCHES && !found.is_empty() {
                break;
            } else if tried >= MOST_BRANCHES {
                let message =
                    format!("the equations have more than {MOST_BRANCHES} choices of roots");
                return Err(Halt::fault(FaultKind::Limit, message));
            }
            match self.advance(&mut branch)? {
                Ok(None) => found.push(branch),
                Ok(Some(choice)) => pending.extend(choice.roots.iter().rev().map(|&root| {
                    let mut next = branch.clone();
                    self.assign(&mut next, choice.clone(), root);
                    next
                })),
                Err(conflict) => failed = failed.or(Some((branch, conflict))),
            }
        }
        Ok(match failed.filter(|_| found.is_empty()) {
            Some((branch, conflict)) => Outcome::Contradictory(Box::new(branch), conflict),
            None => Outcome::Consistent(found),
        })
    }

    fn start(&self) -> Branch {
        let mut is_queued = FixedBitSet::with_capacity(self.equations.len());
        is_queued.insert_range(..);
        Branch {
            values: vec![None; self.uses.len()],
            derivations: Vec::new(),
            is_partial: false,
            queue: (0..self.equations.len()).collect(),
            is_queued,
            is_solved: FixedBitSet::with_capacity(self.equations.len()),
            deferred: VecDeque::new(),
            triangle: Vec::new(),
        }
    }

    fn assign(&self, branch: &mut Branch, derivation: Derivation, value: f64) {
        branch.values[derivation.quantity] = Some(value + 0.0);
        for &at in &self.uses[derivation.quantity] {
            branch.is_solved.remove(at);
            match (branch.is_queued.put(at), self.equations[at].relation) {
                (true, _) => {}
                (_, Relation::Equal) => branch.queue.push_back(at),
                _ => branch.queue.push_front(at),
            }
        }
        branch.derivations.push(derivation);
    }

    /// Goes on until nothing more follows, or until there is a choice of roots.
    fn advance(&mut self, branch: &mut Branch) -> Flow<Result<Option<Derivation>, Conflict>> {
        loop {
            let next = if let Some(at) = branch.queue.pop_front() {
                (self.spend)(64 * self.equations[at].quantities.len())?;
                branch.is_queued.remove(at);
                self.visit(branch, at, false)
            } else if let Some(at) = branch.deferred.pop_front() {
                self.visit(branch, at, true)
            } else if let Some(Row { polynomial, sources }) = branch.triangle.pop() {
                solve_for_one(&polynomial.substituted(&branch.values), sources.ones().collect())
            } else {
                match self.solve_together(branch)? {
                    Ok(true) => continue,
                    stuck => return Ok(stuck.map(|_| None)),
                }
            };
            match next {
                Ok(None) => {}
                Ok(Some(one)) if one.roots.len() == 1 => {
                    self.assign(branch, one.clone(), one.roots[0])
                }
                _ => return Ok(next),
            }
        }
    }

    /// Checks an equation, or solves it if it has one unknown.
    fn visit(
        &self,
        branch: &mut Branch,
        at: usize,
        is_due: bool,
    ) -> Result<Option<Derivation>, Conflict> {
        if branch.is_solved[at] {
            return Ok(None);
        }
        let (equation, values) = (self.equations[at], &branch.values);
        let mut unknowns =
            equation.quantities.iter().filter(|&&quantity| values[quantity].is_none());
        let holds =
            |guess| equation.holds(&|quantity| values[quantity].or(Some(guess))) == Some(true);
        let check = || if holds(1.0) { Ok(None) } else { Err(vec![at]) };
        let Some(&first) = unknowns.next() else { return check() };
        if equation.relation != Relation::Equal {
            return Ok(None);
        }
        match isolate::polynomial(equation, values) {
            Some(rest) if rest.is_zero() => return Ok(None),
            Some(rest) => match rest.unknowns()[..] {
                [] => return check(),
                [only] if is_due || rest.degree(only) == 1 => {
                    return solve_for_one(&rest, vec![at]);
                }
                [_] => {}
                _ => return Ok(None),
            },
            None if unknowns.next().is_some() => return Ok(None),
            None if is_due => {
                let excess = |x| equation.excess(&|q| values[q].or(Some(x))).unwrap_or(f64::NAN);
                let mut roots = roots::by_scanning(excess);
                roots.retain(|&root| holds(root));
                // An identity holds everywhere, and a scan that finds nothing proves nothing.
                let is_identity = holds(0.7) && holds(1.9);
                return Ok(derivation(first, vec![at], roots).ok().filter(|_| !is_identity));
            }
            None => {}
        }
        branch.deferred.push_back(at);
        Ok(None)
    }

    /// Works on the equations with several unknowns, and says whether anything came of it.
    fn solve_together(&mut self, branch: &mut Branch) -> Flow<Result<bool, Conflict>> {
        let open = self.open(branch);
        let is_linear = |(at, polynomial): &&(usize, Polynomial)| {
            polynomial.terms().all(|(monomial, _)| monomial.len() < 2)
                && self.equations[*at].sides.iter().all(|side| side.is_polynomial(&branch.values))
        };
        let linear: Vec<_> = open.iter().filter(is_linear).map(|row| (row.0, &row.1)).collect();
        if linear.iter().any(|row| !branch.is_solved[row.0]) {
            return self.solve_linear(branch, &linear);
        } else if linear.len() == open.len() {
            return Ok(Ok(false));
        }
        let row = |(at, polynomial): (usize, Polynomial)| Row {
            polynomial: polynomial.normalized(),
            sources: FixedBitSet::from_iter([at]),
        };
        let triangle = eliminate(open.into_iter().map(row).collect(), self.goals, self.spend)?;
        branch.is_partial |= triangle.is_partial;
        branch.triangle = triangle.rows;
        Ok(match branch.triangle.last() {
            Some(row) if row.polynomial.as_constant().is_some() => {
                Err(row.sources.ones().collect())
            }
            last => Ok(last.is_some()),
        })
    }

    /// The equations with several unknowns, as polynomials.
    fn open(&self, branch: &mut Branch) -> Vec<(usize, Polynomial)> {
        let mut open = Vec::new();
        branch.is_partial = false;
        for (at, equation) in self.equations.iter().enumerate() {
            let is_open = equation.quantities.iter().any(|&q| branch.values[q].is_none());
            if is_open && equation.relation == Relation::Equal {
                match isolate::polynomial(equation, &branch.values) {
                    Some(polynomial) if polynomial.unknowns().len() > 1 => {
                        open.push((at, polynomial))
                    }
                    Some(_) => {}
                    None => branch.is_partial = true,
                }
            }
        }
        open
    }

    fn solve_linear(
        &mut self,
        branch: &mut Branch,
        rows: &[(usize, &Polynomial)],
    ) -> Flow<Result<bool, Conflict>> {
        let mut linear = Linear::eliminate(rows.iter().copied(), self.goals, self.spend)?;
        if let Some(row) = linear.conflict() {
            return Ok(Err(linear.equations(row)));
        }
        let (fixed, linear) = (linear.substitute_back(), Rc::new(linear));
        for (quantity, value, row) in fixed {
            let grounds = Grounds::Row(linear.clone(), row);
            self.assign(branch, Derivation { quantity, grounds, roots: vec![value] }, value);
        }
        branch.is_solved.extend(rows.iter().map(|row| row.0));
        Ok(Ok(true))
    }
}

/// Gives nothing unless the polynomial has exactly one unknown.
fn solve_for_one(rest: &Polynomial, equations: Vec<usize>) -> Result<Option<Derivation>, Conflict> {
    let [quantity] = rest.unknowns()[..] else { return Ok(None) };
    derivation(quantity, equations, roots::of_polynomial(&rest.coefficients())).map(Some)
}

fn derivation(
    quantity: Quantity,
    equations: Vec<usize>,
    mut roots: Vec<f64>,
) -> Result<Derivation, Conflict> {
    roots.retain(|root| root.is_finite());
    let class = |root: f64| if root > 0.0 { 0 } else { 1 + u8::from(root < 0.0) };
    roots.sort_by(|&a, &b| class(a).cmp(&class(b)).then(a.abs().total_cmp(&b.abs())));
    match roots.is_empty() {
        true => Err(equations),
        false => Ok(Derivation { quantity, grounds: Grounds::Equations(equations), roots }),
    }
}
