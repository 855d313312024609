//! Formulas to clauses.

use std::sync::Arc;

use super::clause::only_goal;
use super::quoting::Quoting;
use super::{
    Aggregate, Clause, Control, Goal, GoalKind, Part, Pattern, Provenance, Slots, Special, Sub,
};
use crate::deduce::{MissingHandler, Operator, Registry};
use crate::term::{IdMap, Kind, TermId, Terms, View, deep, known};

/// A body has at most this many clauses; a further `or` runs as a predicate of its own.
const MOST_CLAUSES: usize = 32;

/// Alternatives, each a conjunction.
type Bodies = Vec<Vec<Goal>>;

/// Why a formula is not a goal.
pub(crate) type Malformed = String;

/// A compiled query.
#[derive(Clone)]
pub(crate) struct Question {
    /// Their shared head has the answer's variables.
    pub clauses: Arc<[Arc<Clause>]>,
    pub variables: Vec<TermId>,
}

impl Question {
    /// The goal, if the query is one call all of whose variables are reported.
    pub fn only_call(&self) -> Option<(&Goal, Part)> {
        let goal = only_goal(&self.clauses)?;
        let GoalKind::Call(part) = goal.kind else { return None };
        let is_plain =
            goal.atom[0].as_const().is_some() && goal.slots.end() == self.variables.len();
        is_plain.then_some((goal, part))
    }
}

/// Compiles one rule or query, numbering its variables as it meets them.
pub(crate) struct Compiler<'a> {
    terms: &'a Terms,
    registry: &'a Registry,
    /// That of the clauses made for formulas within goals.
    inner: Provenance,
    names: Vec<TermId>,
    slots: IdMap<TermId, usize>,
    is_implication: bool,
    quoting: Quoting,
}

impl<'a> Compiler<'a> {
    pub fn new(terms: &'a Terms, registry: &'a Registry, inner: Provenance) -> Compiler<'a> {
        let (names, slots, is_implication, quoting) = Default::default();
        Compiler { terms, registry, inner, names, slots, is_implication, quoting }
    }

    /// Gives names to the first slots of the formulas to come.
    pub fn naming(mut self, names: &[TermId]) -> Compiler<'a> {
        self.slots.extend((0..names.len()).map(|slot| (TermId::slot(slot), slot)));
        Compiler { names: names.to_vec(), ..self }
    }

    /// The clauses of a rule, for each of its heads.
    pub fn rule(
        mut self,
        heads: &[TermId],
        body: &[TermId],
        provenance: &Provenance,
    ) -> Result<Vec<Arc<Clause>>, Malformed> {
        self.is_implication = matches!(provenance, Provenance::Rule { formula, .. }
    if matches!(formula[0], known::IMPLIES | known::KIF_IMPLIES));
        self.quoting = Quoting::new(heads.iter().chain(body).copied());
        let heads: Vec<_> = heads.iter().map(|&head| self.atom(head)).collect();
        let bodies = self.conjunction(body, Part::Whole)?;
        let clauses = |head: &[Pattern]| self.clauses(head, bodies.clone(), provenance);
        Ok(heads.iter().flat_map(|head| clauses(head)).collect())
    }

    /// A query. It reports the variables that it can bind, but for `?_` and those like `??x`.
    pub fn question(mut self, formula: TermId, part: Part) -> Result<Question, Malformed> {
        self.quoting = Quoting::new([formula]);
        let bodies = self.formula(formula, part)?;
        let mut outputs = Slots::default();
        bodies.iter().flatten().for_each(|goal| outputs.add(&goal.outputs()));
        let is_reported = |&slot: &usize| match self.names[slot] {
            TermId::NONE => false,
            name => {
                !matches!(self.terms.view(name), View::Variable(n) if n == "?_" || n.starts_with("??"))
            }
        };
        let reported: Vec<usize> = outputs.iter().filter(is_reported).collect();
        let variables = reported.iter().map(|&slot| self.names[slot]).collect();
        Ok(Question { clauses: self.anonymous(reported.into_iter(), bodies), variables })
    }

    fn clauses(&self, head: &[Pattern], bodies: Bodies, from: &Provenance) -> Vec<Arc<Clause>> {
        let names: Arc<[TermId]> = self.names.as_slice().into();
        let is_implication = self.is_implication;
        let clause = |body| {
            Arc::new(Clause {
                is_implication,
                ..Clause::new(head, body, names.clone(), from.clone())
            })
        };
        bodies.into_iter().map(clause).collect()
    }

    fn fresh_slot(&mut self, name: TermId) -> usize {
        self.names.push(name);
        self.names.len() - 1
    }

    /// `@ROW` is data here, as in `(follows @ann ?x)`.
    fn is_variable(&self, term: TermId) -> bool {
        match term.kind() {
            Kind::Variable => {
                matches!(self.terms.view(term), View::Variable(n) if !n.starts_with('@'))
                    && !self.quoting.is_quoted(term)
            }
            kind => kind == Kind::Slot,
        }
    }

    fn pattern(&mut self, term: TermId) -> Pattern {
        if self.is_variable(term) {
            if let Some(&slot) = self.slots.get(&term) {
                return Pattern::Slot(slot);
            }
            let slot = self.fresh_slot(term);
            if !matches!(self.terms.view(term), View::Variable("?_" | "??")) {
                self.slots.insert(term, slot);
            }
            return Pattern::Slot(slot);
        }
        if term.kind() != Kind::Compound
            || !self.terms.has_variables(term) && !self.terms.has_slots(term)
        {
            return Pattern::Const(term);
        }
        let elements = deep(|| self.atom(term));
        if elements.iter().all(|element| element.as_const().is_some()) {
            Pattern::Const(term)
        } else {
            Pattern::List(elements)
        }
    }

    fn atom(&mut self, term: TermId) -> Box<[Pattern]> {
        self.terms.elements(term).iter().map(|&element| self.pattern(element)).collect()
    }

    fn conjunction(&mut self, formulas: &[TermId], part: Part) -> Result<Bodies, Malformed> {
        let mut bodies = vec![Vec::new()];
        for &formula in formulas {
            let mut next = self.formula(formula, part)?;
            if next.len() > 1 && bodies.len() * next.len() > MOST_CLAUSES {
                next = vec![vec![self.enclose(formula, Control::Plain, next, &[])]];
            }
            bodies = match next.as_slice() {
                [only] => {
                    bodies.iter_mut().for_each(|body| body.extend_from_slice(only));
                    bodies
                }
                _ => {
                    bodies.iter().flat_map(|a| next.iter().map(|b| [&a[..], b].concat())).collect()
                }
            };
        }
        Ok(bodies)
    }

    fn formula(&mut self, formula: TermId, part: Part) -> Result<Bodies, Malformed> {
        let one = |goal| Ok(vec![vec![goal]]);
        if self.is_variable(formula) {
            return one(Goal::new([self.pattern(formula)], GoalKind::Dynamic(part)));
        }
        let Some((&operator, arguments)) = self.terms.elements(formula).split_first() else {
            let shown = self.terms.show(formula);
            return Err(format!("`{shown}` is not a goal: write `(predicate argument ...)`"));
        };
        if arguments.len() > 1 && self.terms.as_symbol(arguments[arguments.len() - 2]) == Some(".")
        {
            return Err(format!("a dotted tail cannot be matched: {}", self.terms.show(formula)));
        }
        if let Some(&[parameters, body]) = self.terms.arguments_of(known::KAPPA, operator)
            && self.terms.elements(parameters).len() == arguments.len()
        {
            return deep(|| {
                self.apply_kappa(self.terms.elements(parameters), arguments, body, part)
            });
        }
        match self.registry.operator(operator, arguments.len()) {
            Some(Operator::Special(special)) => {
                deep(|| self.special(*special, formula, arguments, part))
            }
            Some(Operator::Predicate(predicate)) => {
                let mut goals = Vec::new();
                let mut atom = vec![Pattern::Const(operator)];
                for (position, &argument) in arguments.iter().enumerate() {
                    atom.push(match predicate.evaluates(position) {
                        true => self.expression(argument, part, &mut goals)?,
                        false => self.pattern(argument),
                    });
                }
                goals.push(Goal::new(atom, GoalKind::Builtin(predicate.clone())));
                Ok(vec![goals])
            }
            _ => one(Goal::new(self.atom(formula), GoalKind::Call(part))),
        }
    }

    /// `((Kappa parameters body) arguments...)`. The parameters shadow the rule's own variables.
    fn apply_kappa(
        &mut self,
        parameters: &[TermId],
        arguments: &[TermId],
        body: TermId,
        part: Part,
    ) -> Result<Bodies, Malformed> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| self.pattern(argument)).collect();
        let (mut bindings, mut shadowed) = (Vec::new(), Vec::new());
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            let slot = argument.as_slot().unwrap_or_else(|| {
                let slot = self.fresh_slot(TermId::NONE);
                let operator =
                    self.terms.find_symbol("unifies").expect("the standard operators are interned");
                let atom = [Pattern::Const(operator), Pattern::Slot(slot), argument];
                bindings.push(Goal::new(atom, GoalKind::Unify { one_way: false }));
                slot
            });
            shadowed.push((parameter, self.slots.insert(parameter, slot)));
        }
        let bodies = self.formula(body, part);
        for (parameter, outer) in shadowed.into_iter().rev() {
            self.slots.remove(&parameter);
            self.slots.extend(outer.map(|slot| (parameter, slot)));
        }
        Ok(bodies?.into_iter().map(|body| [&bindings[..], &body].concat()).collect())
    }

    fn special(
        &mut self,
        special: Special,
        formula: TermId,
        arguments: &[TermId],
        part: Part,
    ) -> Result<Bodies, Malformed> {
        const NOT: Control = Control::Not { waits: false };
        let last = arguments.last().copied().unwrap_or(TermId::NONE);
        let goal = match special {
            Special::And => return self.conjunction(arguments, part),
            Special::Or => {
                let branches = arguments.iter().map(|&branch| self.formula(branch, part));
                return Ok(branches.collect::<Result<Vec<_>, _>>()?.concat());
            }
            Special::Transparent => return self.formula(last, part),
            Special::Consult(part) => return self.formula(last, part),

            Special::Outsourced if self.is_built_in(last) => return self.formula(last, part),
            Special::Outsourced => self.compile_undefined(last),
            Special::Not if self.is_test(last) => {
                self.sub(formula, Control::Not { waits: true }, last, part)?
            }
            Special::Not => Goal::new(self.atom(formula), GoalKind::Call(part)),
            Special::Uninferred => self.sub(formula, NOT, last, part)?,
            Special::Unknown => self.sub(formula, NOT, last, Part::Facts)?,
            Special::False => self.denial(last, part),
            Special::Consistent => {
                let denial = self.denial(last, part);
                self.enclose(formula, NOT, vec![vec![denial]], &[])
            }
            Special::ForEffect => {
                return Ok(vec![vec![self.sub(formula, Control::Exists, last, part)?], vec![]]);
            }
            Special::In => self.within_microtheory(formula, arguments, part)?,
            Special::Local(local) => self.sub(formula, Control::Local(local), last, part)?,
            Special::First => {
                let control = Control::First(self.pattern(arguments[0]));
                self.sub(formula, control, last, part)?
            }
            Special::Timeout => {
                let control = Control::Timeout(self.pattern(arguments[0]));
                self.sub(formula, control, last, part)?
            }
            Special::Every | Special::Some => return self.quantifier(special, formula, part),
            Special::Unify { one_way } => {
                Goal::new(self.atom(formula), GoalKind::Unify { one_way })
            }
            Special::Effect { tell } => Goal::new(self.atom(formula), GoalKind::Effect { tell }),
            Special::Context => Goal::new(self.atom(formula), GoalKind::Context),
            Special::Aggregate(_) => {
                let shown = self.terms.show(formula);
                return Err(format!("an aggregate is a value: write `(evaluate ?value {shown})`"));
            }
        };
        Ok(vec![vec![goal]])
    }

    fn operator(&self, formula: TermId) -> Option<&'a Operator> {
        let (&operator, arguments) = self.terms.elements(formula).split_first()?;
        self.registry.operator(operator, arguments.len())
    }

    fn is_built_in(&self, formula: TermId) -> bool {
        self.operator(formula).is_some()
    }

    fn is_test(&self, formula: TermId) -> bool {
        match self.operator(formula) {
            Some(Operator::Special(Special::Not | Special::And | Special::Or)) => {
                let parts = &self.terms.elements(formula)[1..];
                !parts.is_empty() && deep(|| parts.iter().all(|&part| self.is_test(part)))
            }
            Some(Operator::Special(special)) => {
                matches!(
                    special,
                    Special::Unify { .. }
                        | Special::Uninferred
                        | Special::Unknown
                        | Special::Every
                        | Special::Some
                )
            }
            operator => matches!(operator, Some(Operator::Predicate(_))),
        }
    }

    fn compile_undefined(&mut self, formula: TermId) -> Goal {
        let name = self.terms.elements(formula).first().copied().unwrap_or(formula);
        let missing = MissingHandler::outsourced(self.terms.show(name).to_string());
        let mut atom = self.atom(formula);
        if atom.is_empty() {
            atom = Box::new([self.pattern(formula)]);
        }
        Goal::new(atom, GoalKind::Undefined(missing.into()))
    }

    /// The statement `(not formula)`.
    fn denial(&mut self, formula: TermId, part: Part) -> Goal {
        Goal::new([Pattern::Const(known::NOT), self.pattern(formula)], GoalKind::Call(part))
    }

    fn sub(
        &mut self,
        written: TermId,
        control: Control,
        formula: TermId,
        part: Part,
    ) -> Result<Goal, Malformed> {
        let bodies = self.formula(formula, part)?;
        Ok(self.enclose(written, control, bodies, &[]))
    }

    /// The goal `written`, which runs `bodies` under `control`. `more` also belongs in their head.
    fn enclose(
        &mut self,
        written: TermId,
        control: Control,
        bodies: Bodies,
        more: &[Pattern],
    ) -> Goal {
        let clauses = self.sub_clauses(bodies, more);
        let mut slots = Slots::of(&clauses[0].head);
        let atom = self.atom(written);
        // `atom` is only for show. Its anonymous variables are not those of the clauses.
        slots.add(&Slots::of(&atom));
        Goal { atom, kind: GoalKind::Sub(Arc::new(Sub { control, clauses })), slots }
    }

    fn sub_clauses(&self, bodies: Bodies, more: &[Pattern]) -> Arc<[Arc<Clause>]> {
        let mut slots = Slots::of(more);
        bodies.iter().flatten().for_each(|goal| slots.add(&goal.slots));
        self.anonymous(slots.iter(), bodies)
    }

    /// At least one clause, so that there is a head.
    fn anonymous(
        &self,
        slots: impl Iterator<Item = usize>,
        mut bodies: Bodies,
    ) -> Arc<[Arc<Clause>]> {
        if bodies.is_empty() {
            let clash = [known::AND, known::TRUE, known::FALSE].map(Pattern::Const);
            bodies.push(vec![Goal::new(clash, GoalKind::Unify { one_way: false })]);
        }
        self.clauses(&Clause::anonymous_head(slots), bodies, &self.inner).into()
    }

    fn within_microtheory(
        &mut self,
        written: TermId,
        arguments: &[TermId],
        part: Part,
    ) -> Result<Goal, Malformed> {
        let microtheory = self.pattern(arguments[0]);
        let bodies = self.formula(arguments[1], part)?;
        let lookup = match part {
            _ if microtheory.as_const().is_some() => Vec::new(),
            Part::Facts => bodies.clone(),
            _ => self.formula(arguments[1], Part::Facts)?,
        };
        let lookup = self.sub_clauses(lookup, &[]);
        let lookup_slots = Slots::of(&lookup[0].head);
        let mut goal = self.enclose(written, Control::In { microtheory, lookup }, bodies, &[]);
        goal.slots.add(&lookup_slots);
        Ok(goal)
    }

    /// `(everySatisfies ?v set goal)`: no member fails. `someSatisfies`: one succeeds.
    fn quantifier(
        &mut self,
        which: Special,
        written: TermId,
        part: Part,
    ) -> Result<Bodies, Malformed> {
        let &[_, variable, set, formula] = self.terms.elements(written) else {
            unreachable!("the registry checks the number of arguments")
        };
        let mut goals = Vec::new();
        let (name, member_of) = self.registry.member_of(self.terms);
        let atom =
            [Pattern::Const(name), self.pattern(variable), self.expression(set, part, &mut goals)?];
        let member = Goal::new(atom, GoalKind::Builtin(member_of));
        let (control, mut bodies) = match which {
            Special::Every => {
                let fails = self.sub(written, Control::Not { waits: false }, formula, part)?;
                (Control::Not { waits: false }, vec![vec![fails]])
            }
            _ => (Control::Exists, self.formula(formula, part)?),
        };
        bodies.iter_mut().for_each(|body| body.insert(0, member.clone()));
        goals.push(self.enclose(written, control, bodies, &[]));
        if which != Special::Every || !goals.iter().any(Goal::has_effect) {
            return Ok(vec![goals]);
        }
        // Nothing under a negation takes effect, so the goal is run on each member once more.
        let mut each = self.formula(formula, part)?;
        each.iter_mut().for_each(|body| body.insert(0, member.clone()));
        let for_effect = self.enclose(written, Control::Exists, each, &[]);
        Ok(vec![[&goals[..], &[for_effect]].concat(), goals])
    }

    /// An expression, with each aggregate replaced by a slot that a goal added to `goals` binds.
    fn expression(
        &mut self,
        term: TermId,
        part: Part,
        goals: &mut Vec<Goal>,
    ) -> Result<Pattern, Malformed> {
        let elements = self.terms.elements(term);
        match self.operator(term) {
            Some(&Operator::Special(Special::Aggregate(aggregate))) => {
                let (&formula, operands) = elements[1..].split_last().expect("it has arguments");
                let mut operands: Vec<_> =
                    operands.iter().map(|&term| self.pattern(term)).collect();
                let mut bodies = deep(|| self.formula(formula, part))?;
                // A value or key may be an aggregate itself, taken for each solution.
                if !matches!(aggregate, Aggregate::Set | Aggregate::Count) {
                    let (last, mut inner) = (operands.len() - 1, Vec::new());
                    operands[last] =
                        deep(|| self.expression(elements[1 + last], part, &mut inner))?;
                    bodies.iter_mut().for_each(|body| body.extend_from_slice(&inner));
                }
                let result = self.fresh_slot(TermId::NONE);
                let control = Control::Aggregate {
                    aggregate: (aggregate, elements[0]),
                    operands: operands.clone(),
                    result,
                };
                let mut goal = self.enclose(term, control, bodies, &operands);
                goal.atom = Box::new([
                    Pattern::Const(known::EVALUATE),
                    Pattern::Slot(result),
                    Pattern::List(goal.atom),
                ]);
                goal.slots.insert(result);
                goals.push(goal);
                Ok(Pattern::Slot(result))
            }
            Some(Operator::Function(_)) => {
                let outer = self.quoting.enter(self.terms, self.registry, term);
                let each = elements.iter().map(|&e| deep(|| self.expression(e, part, goals)));
                let arguments = each.collect::<Result<_, _>>();
                self.quoting.leave(outer);
                Ok(Pattern::List(arguments?))
            }
            _ if elements.first() == Some(&known::KAPPA) => {
                let outer = self.quoting.enter(self.terms, self.registry, term);
                let pattern = self.pattern(term);
                self.quoting.leave(outer);
                Ok(pattern)
            }
            _ => Ok(self.pattern(term)),
        }
    }
}
