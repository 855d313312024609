//! Functions that build formulas, take them apart and substitute in them.

use super::collections::list_of;
use super::{Application, ArgumentKind, Function, members, set_of};
use crate::deduce::Flow;
use crate::term::{IdSet, Kind, TermId, Terms, known};

const ARGUMENT_ACCESSORS: [&str; 8] =
    ["Arg0Fn", "Arg1Fn", "Arg2Fn", "Arg3Fn", "Arg4Fn", "Arg5Fn", "Arg6Fn", "Arg7Fn"];

type Body = fn(&mut Application<'_, '_>) -> Flow<TermId>;

pub(super) fn list_functions() -> Vec<(&'static str, Function)> {
    let bodies: [(&str, usize, Body); 15] = [
        ("MakeFormulaFn", 2, |f| {
            let elements = [&f.arguments[..1], f.get_listed(1)?].concat();
            Ok(f.terms().compound(&elements))
        }),
        ("FormulaArgListFn", 1, |f| {
            let arguments = f.get_elements(0)?.split_off(1);
            Ok(list_of(f.terms(), &arguments))
        }),
        ("MakeListFn", 1, |f| f.get_plain_list(0).map(|items| list_of(f.terms(), &items))),
        ("MakeSetFn", 1, |f| f.get_plain_list(0).map(|items| set_of(f.terms(), items))),
        ("ConsFn", 2, cons),
        ("FunctionToArg", 2, |f| {
            Ok(f.session.terms.compound(&[&[f.operator], f.arguments].concat()))
        }),
        ("AssocFn", 2, find_binding),
        ("SublisFn", 2, substitute_bindings),
        ("LogicSublisFn", 2, substitute_bindings),
        ("SubstituteFormulaFn", 3, |f| {
            Ok(f.session.terms.substitute(f.arguments[2], &f.arguments[1..2], &f.arguments[..1]))
        }),
        ("SubstituteFormulaArgPositionFn", 3, substitute_at_position),
        ("FormulaVariableListFn", 1, |f| {
            let variables = f.session.terms.list_variables(f.arguments[0]);
            Ok(list_of(f.terms(), &variables))
        }),
        ("GeneralizeFormulaFn", 1, generalize),
        ("UniquifyVariablesFn", 1, uniquify_variables),
        ("DeleteVariantsFn", 1, delete_variants),
    ];
    let accessors = ARGUMENT_ACCESSORS.into_iter().enumerate().map(|(index, name)| {
        let get_argument = move |f: &mut Application<'_, '_>| {
            f.get_elements(0)?
                .get(index)
                .copied()
                .ok_or_else(|| f.fail(format_args!("the formula has no argument {index}")))
        };
        (name, Function::new(1..=1, get_argument))
    });
    let functions =
        bodies.into_iter().map(|(name, arity, body)| (name, Function::new(arity..=arity, body)));
    let take_formulas = |function| Function { argument_kind: ArgumentKind::Formulas, ..function };
    functions.chain(accessors).map(|(name, function)| (name, take_formulas(function))).collect()
}

impl Application<'_, '_> {
    /// The operator and arguments of a formula.
    fn get_elements(&self, index: usize) -> Flow<Vec<TermId>> {
        match self.session.terms.elements(self.arguments[index]) {
            [] => Err(self.wrong_type(self.arguments[index], "a formula")),
            elements => Ok(elements.to_vec()),
        }
    }

    /// The members of a set or list as it stands, or the elements of a Lisp list.
    fn get_listed(&self, index: usize) -> Flow<&[TermId]> {
        let (terms, term) = (&self.session.terms, self.arguments[index]);
        let is_list = term.kind() == Kind::Compound || is_nil(terms, term);
        members(terms, term)
            .or(is_list.then(|| terms.elements(term)))
            .ok_or_else(|| self.wrong_type(term, "a list"))
    }

    /// Every element of a Lisp list, whatever the first is.
    fn get_plain_list(&self, index: usize) -> Flow<Vec<TermId>> {
        self.get_listed(index).map(|_| self.session.terms.elements(self.arguments[index]).to_vec())
    }

    /// The keys and values of a table of `(key value)`, `(TheList key value)` or `(key . value)`.
    fn get_bindings(&self, index: usize) -> Flow<(Vec<TermId>, Vec<TermId>)> {
        let terms = &self.session.terms;
        let to_pair = |&entry: &TermId| match *terms.elements(entry) {
            [known::THE_LIST, key, value] | [key, value] => Ok((key, value)),
            [key, dot, value] | [known::THE_LIST, key, dot, value]
                if terms.as_symbol(dot) == Some(".") =>
            {
                Ok((key, value))
            }
            _ => Err(self.wrong_type(entry, "a pair of a key and a value")),
        };
        self.get_listed(index)?.iter().map(to_pair).collect()
    }
}

fn is_nil(terms: &Terms, term: TermId) -> bool {
    terms.as_symbol(term).is_some_and(|name| name.eq_ignore_ascii_case("nil"))
}

/// Onto a `TheList` it adds a first member. Otherwise it is Lisp's `cons`.
fn cons(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (&[first, rest], terms) = (f.arguments, &mut f.session.terms) else {
        unreachable!("the arity is checked")
    };
    let elements = match terms.elements(rest) {
        [known::THE_LIST, members @ ..] if first != known::THE_LIST => {
            [&[known::THE_LIST, first], members].concat()
        }
        elements if rest.kind() == Kind::Compound || is_nil(terms, rest) => {
            [&[first], elements].concat()
        }
        _ => vec![first, terms.symbol("."), rest],
    };
    Ok(terms.compound(&elements))
}

/// The first entry with the key, or `nil`.
fn find_binding(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let terms = &f.session.terms;
    let has_key = |&&entry: &&TermId| {
        members(terms, entry).unwrap_or(terms.elements(entry)).first() == Some(&f.arguments[0])
    };
    let entry = f.get_listed(1)?.iter().find(has_key).copied();
    Ok(entry.unwrap_or_else(|| f.terms().symbol("nil")))
}

fn substitute_bindings(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (keys, values) = f.get_bindings(0)?;
    Ok(f.session.terms.substitute(f.arguments[1], &keys, &values))
}

/// The position is an argument number, or a list of them that leads into nested terms.
fn substitute_at_position(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let path = if f.arguments[0].is_number() { &f.arguments[..1] } else { f.get_listed(0)? };
    let (mut enclosing, mut term) = (Vec::new(), f.arguments[2]);
    for &step in path {
        let elements = f.session.terms.elements(term).to_vec();
        let index = step.as_small_integer().and_then(|index| usize::try_from(index).ok());
        let Some(index) = index.filter(|&index| index < elements.len()) else {
            return Err(f.fail("the formula has no such position"));
        };
        term = elements[index];
        enclosing.push((elements, index));
    }
    Ok(enclosing.into_iter().rfold(f.arguments[1], |part, (mut elements, index)| {
        elements[index] = part;
        f.session.terms.compound(&elements)
    }))
}

/// A name suffix that is the same for equal formulas, so that these functions stay functions.
fn compute_suffix(terms: &Terms, formula: TermId) -> String {
    format!("{:08x}", xxhash_rust::xxh3::xxh3_64(terms.show(formula).to_string().as_bytes()) >> 32)
}

fn generalize(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (mut elements, suffix) =
        (f.get_elements(0)?, compute_suffix(&f.session.terms, f.arguments[0]));
    for (index, element) in elements.iter_mut().enumerate().skip(1) {
        *element = f.terms().variable(&format!("?arg{index}-{suffix}"));
    }
    Ok(f.terms().compound(&elements))
}

fn uniquify_variables(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (formula, terms) = (f.arguments[0], &mut f.session.terms);
    let (variables, suffix) = (terms.list_variables(formula), compute_suffix(terms, formula));
    let rename = |&variable: &TermId| match terms.to_term(variable) {
        crate::term::Term::Variable(name) => terms.variable(&format!("{name}-{suffix}")),
        _ => variable,
    };
    let renamed: Vec<_> = variables.iter().map(rename).collect();
    Ok(terms.substitute(formula, &variables, &renamed))
}

/// Keeps the first of the formulas that differ only in the names of their variables.
fn delete_variants(f: &mut Application<'_, '_>) -> Flow<TermId> {
    let (mut formulas, mut canonical_forms) = (f.get_listed(0)?.to_vec(), IdSet::default());
    let terms = f.terms();
    formulas.retain(|&formula| {
        let variables = terms.list_variables(formula);
        let slots: Vec<_> = (0..variables.len()).map(TermId::slot).collect();
        canonical_forms.insert(terms.substitute(formula, &variables, &slots))
    });
    Ok(set_of(terms, formulas))
}
