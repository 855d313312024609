//! Predicates and functions written in Rust.

use super::{Error, KnowledgeBase, Transaction};
use crate::deduce::{FaultKind, Function, Halt, Positions, Predicate, Registry};
use crate::store::{Context, Origin};
use crate::term::{Term, TermId, known};

impl KnowledgeBase {
    /// Defines a predicate whose first `inputs` arguments are given, and whose other `outputs` it
    /// computes. A goal on it waits until its inputs are bound.
    ///
    /// `solve` gives the outputs of each solution: none to fail, one empty row for a test that
    /// holds. Its error stops the query. It may be called in any order and any number of times,
    /// so it should depend on its inputs alone.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.define_predicate("wordOf", 1, 1, |inputs| match &inputs[0] {
    ///     Term::String(text) => Ok(text.split(' ').map(|word| vec![Term::symbol(word)]).collect()),
    ///     other => Err(format!("{other} is not a string")),
    /// })?;
    /// assert_eq!(kb.ask(r#"(wordOf "to be or not to be" ?word)"#)?.len(), 4);
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn define_predicate(
        &self,
        name: &str,
        inputs: usize,
        outputs: usize,
        solve: impl Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        const MOST_ARGUMENTS: usize = 63;
        if inputs.saturating_add(outputs) > MOST_ARGUMENTS {
            return Err(Error::Argument(format!(
                "a defined predicate takes at most {MOST_ARGUMENTS} arguments"
            )));
        }
        let shown = name.to_owned();
        let given = Positions::of(&(0..inputs).collect::<Vec<_>>());
        let predicate = Predicate::new(Some(inputs + outputs), given, move |call, arguments| {
            let fail = |why| Halt::fault(FaultKind::Evaluation, format!("`{shown}` failed: {why}"));
            // The caller's code may take any time, so it cannot be counted in steps.
            call.session.budget.check(0)?;
            let given: Vec<_> =
                arguments[..inputs].iter().map(|&id| call.terms().to_term(id)).collect();
            for solution in solve(&given).map_err(fail)? {
                if solution.len() != outputs {
                    return Err(fail(format!("it gave {} outputs, not {outputs}", solution.len())));
                }
                let mut row = arguments[..inputs].to_vec();
                row.extend(solution.iter().map(|term| call.terms().intern(term)));
                call.answer(&row);
            }
            Ok(())
        });
        self.transaction(|transaction| {
            let arity = transaction.edit.terms.integer((inputs + outputs) as i64);
            transaction.define(name, &[known::PREDICATE_DEFINED_BY_HOST, arity], |registry, id| {
                registry.add_predicate(id, predicate)
            })
        })
    }

    /// Defines a function for `evaluate` and the comparisons. It gets its arguments evaluated,
    /// and should depend on them alone. Its error stops the query.
    ///
    /// ```
    /// use analogos::{KnowledgeBase, Term};
    /// let kb = KnowledgeBase::new();
    /// kb.define_function("ArityFn", |arguments| Ok(Term::from(arguments.len() as i64)))?;
    /// assert!(!kb.ask("(evaluate 2 (ArityFn a b))")?.is_empty());
    /// # Ok::<(), analogos::Error>(())
    /// ```
    pub fn define_function(
        &self,
        name: &str,
        apply: impl Fn(&[Term]) -> Result<Term, String> + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let function = Function::new(0..=usize::MAX, move |f| {
            f.session.budget.check(0)?;
            let arguments: Vec<_> =
                f.arguments.iter().map(|&id| f.session.terms.to_term(id)).collect();
            let value = apply(&arguments)
                .map_err(|why| Halt::fault(FaultKind::Evaluation, f.describe_failure(why)))?;
            Ok(f.terms().intern(&value))
        });
        self.transaction(|transaction| {
            transaction.define(name, &[known::FUNCTION_DEFINED_BY_HOST], |registry, id| {
                registry.add_function(id, function.accepting_terms())
            })
        })
    }
}

impl Transaction {
    /// A database records the definition as the fact `marker`, with the name as its first argument,
    /// so that a program without the handler finds its goals undefined rather than false.
    fn define(
        &mut self,
        name: &str,
        marker: &[TermId],
        add: impl FnOnce(&mut Registry, TermId),
    ) -> Result<(), Error> {
        let id = self.edit.terms.symbol(name);
        let mut registry = Registry::clone(&self.before.program.registry);
        if registry.is_taken(id) {
            return Err(Error::Argument(format!("`{name}` is built in already")));
        }
        add(&mut registry, id);
        self.registry = Some(registry);
        let fact = [&marker[..1], &[id], &marker[1..]].concat();
        if self.is_durable
            && self.before.store.find(&Context::Anywhere, fact[0], &fact[1..]).is_none()
        {
            let source = self.edit.source("<host>");
            self.edit.state(&fact, Origin { microtheory: known::BASE_KB, source, line: 0 });
        }
        Ok(())
    }
}
